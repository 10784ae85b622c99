"""Deleting series and changing their metadata. Each takes a collection that the caller has locked."""

from collections.abc import Sequence

import numpy as np

from lookalike.storage.catalog import Collection
from lookalike.storage.changes import log_change, next_batch
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import GATHERED_KEYS, Keys, first_key, unpack_keys


def remove_rows(connection: Connection, keys: Keys) -> Keys:
    """Delete rows and their chunks; return the keys that were there."""
    if not len(keys):
        return keys
    statement = f"""
        WITH series AS (DELETE FROM lookalike_series WHERE key = ANY(%b::bigint[]) RETURNING key, recording),
             chunks AS (DELETE FROM lookalike_chunks
                        WHERE recording = ANY(ARRAY(SELECT recording FROM series WHERE recording IS NOT NULL)))
        SELECT {GATHERED_KEYS} FROM series
    """
    return np.sort(unpack_keys(one_row(connection, statement, (keys.tolist(),))[0]))


def delete_series(connection: Connection, locked: Collection, keys: Keys) -> int:
    """Return the collection's version afterwards."""
    if not len(keys):
        return locked.version
    return log_change(connection, locked, None, 0, remove_rows(connection, keys))


def update_metadata(
    connection: Connection, locked: Collection, keys: Keys, metadata: Sequence[str], replace: bool
) -> int:
    """Apply one JSON object to all the keys, or one to each; return the collection's version afterwards."""
    if not len(keys):
        return locked.version
    batch = next_batch(connection)
    connection.execute(
        f"""
        UPDATE lookalike_series AS series
        SET key = %(first)s::bigint + given.number - 1,
            metadata = {"" if replace else "series.metadata ||"} coalesce(given.metadata::jsonb, %(common)s::jsonb)
        FROM unnest(%(keys)b::bigint[], %(each)b::text[]) WITH ORDINALITY AS given (key, metadata, number)
        WHERE series.key = given.key
        """,
        {"first": first_key(batch), "keys": keys.tolist(), "each": list(metadata), "common": metadata[0]},
    )
    return log_change(connection, locked, batch, len(keys), np.sort(keys))
