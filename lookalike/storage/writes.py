"""Deleting and changing series. Each takes a collection that the caller has locked."""

from collections.abc import Sequence

import numpy as np

from lookalike.storage.catalog import CollectionRow, remove_series
from lookalike.storage.changes import log_change, next_batch
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import Header
from lookalike.storage.keys import Keys, first_key


def remove_rows(connection: Connection, keys: Keys) -> Keys:
    """Return the keys that were there."""
    return remove_series(connection, "key = ANY(%b::bigint[])", keys.tolist()) if len(keys) else keys


def delete_series(connection: Connection, locked: CollectionRow, keys: Keys) -> int:
    """Return the collection's version afterwards."""
    if not len(keys):
        return locked.version
    return log_change(connection, locked, None, 0, remove_rows(connection, keys))


def update_metadata(
    connection: Connection, locked: CollectionRow, keys: Keys, metadata: Sequence[str], replace: bool
) -> int:
    """Apply one JSON object to all the keys, or one to each; return the collection's version afterwards."""
    if not len(keys):
        return locked.version
    batch = next_batch(connection)
    connection.execute(
        f"""
        UPDATE lookalike_series AS series
        SET key = %(first)s::bigint + given.number - 1, recording = coalesce(recording, series.key),
            metadata = {"" if replace else "series.metadata ||"} coalesce(given.metadata::jsonb, %(common)s::jsonb)
        FROM unnest(%(keys)b::bigint[], %(each)b::text[]) WITH ORDINALITY AS given (key, metadata, number)
        WHERE series.key = given.key
        """,
        {"first": first_key(batch), "keys": keys.tolist(), "each": list(metadata), "common": metadata[0]},
    )
    return log_change(connection, locked, batch, len(keys), keys)


def rewrite_header(
    connection: Connection, locked: CollectionRow, header: Header, is_new: bool, metadata: str = "{}"
) -> int:
    """Store a series' new shape, and any more metadata, under a new key; return the collection's version."""
    batch = next_batch(connection)
    fields = header._asdict() | {"axes": header.axes.as_json().decode(), "new": first_key(batch), "in": locked.id}
    fields["metadata"] = metadata
    statement = """
        UPDATE lookalike_series SET key = %(new)s, recording = %(recording)s, length = %(length)s,
            item_bytes = %(item_bytes)s, axes = %(axes)s, metadata = metadata || %(metadata)s
        WHERE key = %(key)s
    """
    if is_new:
        statement = """
            INSERT INTO lookalike_series (key, recording, collection, id, length, channels, item_bytes, axes, metadata)
            VALUES (%(new)s, %(recording)s, %(in)s, %(id)s, %(length)s, %(channels)s, %(item_bytes)s,
                    %(axes)s, %(metadata)s)
        """
    prepared(connection, statement, fields)
    return log_change(connection, locked, batch, 1, np.array([] if is_new else [header.key], np.int64))
