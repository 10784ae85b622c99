"""Collections' rows."""

import secrets
import uuid
from typing import Any, NamedTuple

from lookalike.model.collections import CollectionSettings
from lookalike.model.documents import quoted
from lookalike.model.errors import NotFoundError
from lookalike.storage.database import Connection, one_row, prepared
from lookalike.storage.keys import GATHERED_KEYS, RECORDING_ID, Keys, unpack_keys

_COLUMNS = "id, uuid, settings, version, token, count"


class CollectionRow(NamedTuple):
    id: int
    uuid: uuid.UUID
    settings: CollectionSettings
    version: int
    token: int
    size: int  # in series


def new_token() -> int:
    return secrets.randbits(63)


def no_such_collection(name: str) -> NotFoundError:
    return NotFoundError(f"there is no collection {quoted(name)}")


def create_collection(connection: Connection, settings: CollectionSettings) -> bool:
    """Whether the name was free."""
    created = connection.execute(
        """
        WITH created AS (
            INSERT INTO lookalike_collections (uuid, name, settings, version, token, count)
            VALUES (%s, %s, %s, 0, %s, 0) ON CONFLICT (name) DO NOTHING RETURNING id, token
        )
        INSERT INTO lookalike_changes (collection, version, token, died) SELECT id, 0, token, '' FROM created
        """,
        (uuid.uuid4(), settings.name, settings.model_dump_json(), new_token()),
    )
    return created.rowcount == 1


def list_collections(connection: Connection) -> list[CollectionRow]:
    return [_parse(row) for row in connection.execute(f"SELECT {_COLUMNS} FROM lookalike_collections ORDER BY name")]


def find_collection(connection: Connection, name: str, *, lock: bool = False) -> CollectionRow:
    """With `lock`, wait for the collection's other writers, and keep them out until the transaction ends."""
    statement = f"SELECT {_COLUMNS} FROM lookalike_collections WHERE name = %s {'FOR NO KEY UPDATE' if lock else ''}"
    for row in prepared(connection, statement, (name,)):
        return _parse(row)
    raise no_such_collection(name)


def store_settings(connection: Connection, locked: CollectionRow, settings: CollectionSettings) -> None:
    """The caller must log a change too, or no server would notice."""
    statement = "UPDATE lookalike_collections SET settings = %s WHERE id = %s"
    connection.execute(statement, (settings.model_dump_json(), locked.id))


def drop_collection(connection: Connection, name: str) -> None:
    collection = find_collection(connection, name, lock=True).id
    remove_series(connection, "collection = %s", collection)
    connection.execute("DELETE FROM lookalike_collections WHERE id = %s", (collection,))


def remove_series(connection: Connection, condition: str, parameter: Any) -> Keys:
    """Delete rows with their chunks and annotations; return their keys."""
    statement = f"""
        WITH series AS (DELETE FROM lookalike_series WHERE {condition} RETURNING key, {RECORDING_ID} AS owner),
             chunks AS (DELETE FROM lookalike_chunks WHERE recording = ANY(ARRAY(SELECT owner FROM series))),
             marks AS (DELETE FROM lookalike_annotations WHERE recording = ANY(ARRAY(SELECT owner FROM series)))
        SELECT {GATHERED_KEYS} FROM series
    """
    return unpack_keys(one_row(connection, statement, (parameter,))[0])


def _parse(row: tuple[Any, ...]) -> CollectionRow:
    return CollectionRow(row[0], row[1], CollectionSettings.model_validate(row[2]), *row[3:])
