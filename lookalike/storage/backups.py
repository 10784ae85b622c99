"""pg_dump and pg_restore, run so that nothing is overwritten and no password shows in a command line."""

import os
import subprocess
import tempfile
from pathlib import Path

from psycopg.conninfo import make_conninfo

from lookalike.model.errors import ConflictError, InvalidInputError, UnavailableError
from lookalike.storage.database import Database
from lookalike.storage.health import schema_revision
from lookalike.storage.programs import find_client
from lookalike.storage.scratch import opened_folder

# Roles and tablespaces differ from one PostgreSQL to the next, and only a superuser may comment on some objects.
_PORTABLE = ("--no-owner", "--no-privileges", "--no-tablespaces", "--no-comments")
_SIGNATURE = b"PGDMP"


def back_up(database: Database, file: Path) -> None:
    """One snapshot, readable by its owner alone. The file appears only once it is whole and on disk."""
    if os.path.lexists(file):
        raise ConflictError(f"{file} exists already; name a new file")
    with database.visit() as connection:
        if schema_revision(connection) is None:
            raise InvalidInputError("no Lookalike has used this database, so there is nothing to back up")
        program = find_client("pg_dump", connection.info.server_version // 10_000)
    try:
        with tempfile.TemporaryDirectory(".partial", f"{file.name}.", file.parent) as folder:
            with Path(folder, "dump").open("wb") as draft:
                os.fchmod(draft.fileno(), 0o600)
                # Samples hardly compress, and trying takes most of the time.
                _run(database, [program, "--format=custom", "--compress=0", *_PORTABLE, f"--file={draft.name}"])
                os.fsync(draft.fileno())
            file.touch(0o600, exist_ok=False)
            Path(draft.name).replace(file)
        with opened_folder(file.parent) as descriptor:
            os.fsync(descriptor)
    except OSError as error:
        raise InvalidInputError(f"cannot write {file}: {error.strerror}") from None


def check_backup(file: Path) -> None:
    try:
        with file.open("rb") as backup:
            signature = backup.read(len(_SIGNATURE))
    except OSError as error:
        raise InvalidInputError(f"cannot read {file}: {error.strerror}") from None
    if signature != _SIGNATURE:
        raise InvalidInputError(f"{file} was not written by `lookalike backup` or `pg_dump --format=custom`")


def restore(database: Database, file: Path) -> None:
    """All or nothing, and only into a database that no Lookalike has used."""
    with database.visit() as connection:
        if schema_revision(connection) is not None:
            raise ConflictError(
                "a server has used this database already, and nothing in it was changed; "
                "restore into a new --data-dir, or a new database"
            )
        program = find_client("pg_restore", connection.info.server_version // 10_000)
    _run(database, [program, "--single-transaction", *_PORTABLE, file.absolute()])


def _run(database: Database, command: list[str | Path]) -> None:
    settings = database.settings.copy()
    if "sslpassword" in settings:
        raise InvalidInputError("sslpassword would show in a command line; put it in a service file of libpq's")
    secret = {"PGPASSWORD": settings.pop("password")} if "password" in settings else {}
    program, *options = command
    ended = subprocess.run(
        [program, "--no-password", f"--dbname={make_conninfo(**settings)}", *options],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | secret,
    )
    if ended.returncode:
        cause = ended.stderr.decode(errors="replace").strip() or f"status {ended.returncode}"
        raise UnavailableError(f"{Path(program).name} failed, and nothing was changed: {cause}")
