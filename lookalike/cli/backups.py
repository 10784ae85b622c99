"""`lookalike backup` and `lookalike restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lookalike.cli.options import DataDir
from lookalike.cli.output import say
from lookalike.cli.serve import data_directory, stop_in_good_order

if TYPE_CHECKING:
    from lookalike.storage.database import Database

File = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        help="By default the data directory's private one. Other users can see a command line, so prefer the variable."
    ),
]


def backup(file: File, database_url: DatabaseUrl = None, data_dir: DataDir = None) -> None:
    """Write the whole database to a new file. A server may be running."""
    from lookalike.server.directory import visiting
    from lookalike.storage.backups import back_up

    stop_in_good_order()
    with visiting(directory := data_directory(data_dir), database_url) as database:
        back_up(database, file)
    source = "the given database" if database_url else f"the private database in {directory}"
    say(f"Backed up {source} to {file}: {file.stat().st_size:,} bytes.")


def restore(file: File, database_url: DatabaseUrl = None, data_dir: DataDir = None) -> None:
    """Fill a new data directory, or a new database, from a backup."""
    from lookalike.server.directory import visiting
    from lookalike.storage import backups

    stop_in_good_order()
    backups.check_backup(file)
    with visiting(data_directory(data_dir), database_url, create=True) as database:
        backups.restore(database, file)
        say(f"Restored {_contents(database)}.")


def _contents(database: "Database") -> str:
    from lookalike.model.errors import InvalidInputError
    from lookalike.storage.database import one_row
    from lookalike.storage.health import schema_revision

    with database.visit() as connection:
        if schema_revision(connection) is None:
            raise InvalidInputError(
                "the backup was restored, but this role finds no table of Lookalike's in it; "
                "if they were in a schema of their own, put that on its search_path"
            )
        collections, series = one_row(connection, "SELECT count(*), coalesce(sum(count), 0) FROM lookalike_collections")
    return f"{collections:,} collections, with {series:,} series"
