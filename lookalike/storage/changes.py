"""The change log: for each version of a collection, the keys that were born and those that died."""

from typing import NamedTuple

from lookalike.storage.catalog import CollectionRow, new_token
from lookalike.storage.database import Connection, prepared
from lookalike.storage.keys import Keys, pack_keys, unpack_keys

# An index that is further behind than either is rebuilt.
_KEPT_VERSIONS = 100_000
_KEPT_AGE = "7 days"


class Changes(NamedTuple):
    batches: list[int]
    died: Keys


def next_batch(connection: Connection) -> int:
    return int(prepared(connection, "SELECT nextval('lookalike_batches')")[0][0])


def log_change(connection: Connection, locked: CollectionRow, batch: int | None, born: int, died: Keys) -> int:
    """Give a collection the version after that of `locked`, and return it."""
    prepared(
        connection,
        """
        WITH changed AS (
            UPDATE lookalike_collections SET version = %s, token = %s, count = count + %s
            WHERE id = %s RETURNING id, version, token
        )
        INSERT INTO lookalike_changes (collection, version, token, batch, died)
        SELECT id, version, token, %s, %s FROM changed
        """,
        (locked.version + 1, new_token(), born - len(died), locked.id, batch, pack_keys(died)),
    )
    return locked.version + 1


def changes_since(connection: Connection, collection: CollectionRow, version: int, token: int) -> Changes | None:
    """What led from a version to the collection's own; None if the log does not hold that version."""
    rows = prepared(
        connection,
        """
        SELECT token, batch, CASE WHEN version > %(version)s THEN died END FROM lookalike_changes
        WHERE collection = %(id)s AND version BETWEEN %(version)s AND %(latest)s ORDER BY version
        """,
        {"id": collection.id, "version": version, "latest": collection.version},
    )
    if not rows or rows[0][0] != token:
        return None
    batches = [batch for _, batch, _ in rows[1:] if batch is not None]
    return Changes(batches, unpack_keys(b"".join(died for _, _, died in rows[1:])))


def trim_log(connection: Connection) -> None:
    """Forget each collection's oldest changes, without leaving a hole, and never its latest."""
    connection.execute(
        f"""
        DELETE FROM lookalike_changes AS change USING (
            SELECT id, greatest(version - {_KEPT_VERSIONS}, (
                SELECT max(version) FROM lookalike_changes
                WHERE collection = id AND at < now() - interval '{_KEPT_AGE}'
            )) AS oldest_kept FROM lookalike_collections OFFSET 0
        ) AS kept
        WHERE change.collection = kept.id AND change.version < kept.oldest_kept
        """
    )
