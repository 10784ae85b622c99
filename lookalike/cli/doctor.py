"""`lookalike doctor`."""

import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lookalike.cli.backups import DatabaseUrl
from lookalike.cli.options import client_of, connection_options, taking_options_of
from lookalike.cli.output import print_json, print_table, say
from lookalike.cli.serve import Device, data_directory, stop_in_good_order
from lookalike.model.errors import LookalikeError, NotFoundError
from lookalike.model.local_server import running_server

if TYPE_CHECKING:
    from lookalike.server.diagnosis import Finding


@taking_options_of(connection_options)
def doctor(
    *,
    full: Annotated[bool, typer.Option("--full", help="Compare every series' values, not only a sample's.")] = False,
    database_url: DatabaseUrl = None,
    device: Device = "auto",
    **arguments: Any,
) -> None:
    """Check the server, its database, its indexes and the device. The exit status is 1 if there is a problem."""
    stop_in_good_order()
    directory = data_directory(arguments["data_dir"])
    findings = [
        *_check_server(arguments | {"data_dir": directory if not arguments["url"] else arguments["data_dir"]}, full),
        *_check_storage(None if arguments["url"] else directory, database_url),
        _check_device(device),
    ]
    problems = sum(finding.status == "problem" for finding in findings)
    if arguments["as_json"]:
        print_json({"ok": not problems, "findings": [finding._asdict() for finding in findings]})
    else:
        print_table(("check", "status", "detail"), findings)
        say(f"Problems: {problems}" if problems else "All is well.")
    raise typer.Exit(1 if problems else 0)


def _check_server(arguments: dict[str, Any], full: bool) -> Iterator["Finding"]:
    from lookalike.server.diagnosis import Finding

    try:
        with client_of(arguments) as client:
            names = [collection.name for collection in client.collections()]
            yield Finding("server", "ok", "it answers, and reaches its database")
            for name in names:
                try:
                    found = client.check_index(name, full=full)
                except NotFoundError:  # It was dropped meanwhile.
                    continue
                except LookalikeError as error:
                    yield Finding(f"index {name}", "problem", str(error))
                    continue
                yield from (Finding(f"index {name}", "problem", problem) for problem in found.problems)
                if not found.problems:
                    values = f"; the values of {found.compared:,} were compared" if found.compared else ""
                    yield Finding(f"index {name}", "ok", f"it holds the database's {found.series:,} series{values}")
    except LookalikeError as error:
        yield Finding("server", "problem", str(error))


def _check_storage(directory: Path | None, url: str | None) -> Iterator["Finding"]:
    """The directory is None where the server is not the local one."""
    from lookalike.server.diagnosis import Finding, check_database, check_disk
    from lookalike.server.directory import has_private_database, visiting

    try:
        if directory and directory.is_dir():
            yield check_disk(directory)
        if not url and not (directory and has_private_database(directory)):
            yield Finding("database", "note", "not checked, as there is no private one; set LOOKALIKE_DATABASE_URL")
            return
        saved = directory / "index" if directory and not running_server(directory) else None
        with visiting(directory or Path(), url) as database, database.visit() as connection:
            yield from check_database(connection, saved)
    except (LookalikeError, OSError) as error:
        yield Finding("database", "problem", str(error))


def _check_device(setting: str) -> "Finding":
    """Of this machine. Where there is a card, small kernels run on it."""
    from lookalike.kernels import devices
    from lookalike.server.diagnosis import Finding

    if setting == "cpu" or (setting == "auto" and not importlib.util.find_spec("numba_cuda")):
        return Finding("device", "ok", "the CPU")
    try:
        from lookalike.kernels.cuda import card_name

        if devices.Card(always=True).open():
            return Finding("device", "ok", f"{card_name()}, which runs kernels")
    except Exception as error:  # A driver can fail in any way.
        return Finding("device", "problem", f"the GPU cannot be used: {error}")
    return Finding("device", "problem" if setting == "cuda" else "ok", "the CPU, as there is no usable GPU")
