"""Named keys. Only their digests are stored."""

from sqlalchemy import ARRAY, Column, DateTime, LargeBinary, Table, Text, func

from lookalike.model.errors import AlreadyExistsError, NotFoundError
from lookalike.model.keys import CreateKey, KeyInfo
from lookalike.storage.database import Connection, prepared
from lookalike.storage.notices import CHANNEL
from lookalike.storage.tables import schema

# The subject of the notice that each change sends.
KEYS_CHANGED = "keys"

keys = Table(
    "lookalike_keys",
    schema,
    Column("name", Text(collation="C"), primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("permission", Text, nullable=False),
    Column("collections", ARRAY(Text), nullable=False),  # empty for all
    Column("created", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("revoked", DateTime(timezone=True)),
)

_NOTIFY = f"pg_notify('{CHANNEL}', '{KEYS_CHANGED}')"


def add_key(connection: Connection, request: CreateKey, digest: bytes) -> None:
    """It may take the name of one that was revoked."""
    statement = f"""
        INSERT INTO lookalike_keys AS key (name, digest, permission, collections) VALUES (%s, %s, %s, %s::text[])
        ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, permission = excluded.permission,
            collections = excluded.collections, created = excluded.created, revoked = NULL
        WHERE key.revoked IS NOT NULL RETURNING {_NOTIFY}
    """
    if not connection.execute(statement, (request.name, digest, request.permission, request.collections)).rowcount:
        raise AlreadyExistsError(f'there is a key named "{request.name}" already; revoke it first')


def revoke_key(connection: Connection, name: str) -> None:
    statement = f"UPDATE lookalike_keys SET revoked = coalesce(revoked, now()) WHERE name = %s RETURNING {_NOTIFY}"
    if not connection.execute(statement, (name,)).rowcount:
        raise NotFoundError(f'there is no key named "{name}"')


def keys_by_digest(connection: Connection) -> dict[bytes, KeyInfo]:
    statement = """
        SELECT digest, name, permission, collections,
               extract(epoch FROM created)::float8, extract(epoch FROM revoked)::float8
        FROM lookalike_keys ORDER BY name
    """
    rows = prepared(connection, statement)
    return {digest: KeyInfo(**dict(zip(KeyInfo.model_fields, row, strict=False))) for digest, *row in rows}
