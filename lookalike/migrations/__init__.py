"""Alembic revisions of the database schema."""

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, text

from lookalike.model.errors import UnavailableError

VERSION_TABLE = "lookalike_schema"

_ADVISORY_LOCK = int.from_bytes(b"lookalik")


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date, in the caller's transaction. Servers that start together take turns."""
    connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _ADVISORY_LOCK})
    try:
        command.upgrade(_config(connection), "head")
    except CommandError as error:
        raise UnavailableError(f"the database was written by a newer Lookalike; upgrade this one ({error})") from None


def revisions() -> list[str]:
    """The oldest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config(None)).walk_revisions()][::-1]


def _config(connection: Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "lookalike:migrations")
    return config
