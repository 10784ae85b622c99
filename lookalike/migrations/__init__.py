"""Alembic revisions of the database schema."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, text

from lookalike.model.errors import UnavailableError

VERSION_TABLE = "lookalike_schema"

_ADVISORY_LOCK = int.from_bytes(b"lookalik")


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date, in the caller's transaction. Servers that start together take turns."""
    connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _ADVISORY_LOCK})
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "lookalike:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise UnavailableError(f"the database was written by a newer Lookalike; upgrade this one ({error})") from None
