"""Deleting and changing series. Each takes a collection that the caller has locked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from lookalike.storage.bigints import Bigints
from lookalike.storage.catalog import CollectionRow, remove_series
from lookalike.storage.changes import log_change, next_batch
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import Header
from lookalike.storage.keys import BATCH_BITS, Keys, first_key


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


def rewrite_headers(connection: Connection, locked: CollectionRow, headers: Sequence[Header], batch: int) -> int:
    """Store series' new shapes under the keys of a new batch; return the collection's version.

    Their metadata is merged into what is stored. Those whose keys are of that batch already are new.
    """
    first = first_key(batch)
    # An UPDATE would be a join, whose kept plan could outlive the small table that it suited.
    statement = """
        WITH gone AS (DELETE FROM lookalike_series WHERE key = ANY(%(died)b))
        INSERT INTO lookalike_series
            (key, recording, collection, id, length, channels, item_bytes, axes, metadata, data, kept_from)
        SELECT %(first)s::bigint + place - 1, given.recording, %(in)s, texts ->> 0, given.length, given.channels,
               given.item_bytes, texts -> 1, coalesce(old.metadata, '{}') || (texts -> 2), old.data, given.kept_from
        FROM ROWS FROM (
            unnest(%(key)b, %(recording)b, %(length)b, %(channels)b, %(item_bytes)b, %(kept_from)b),
            jsonb_array_elements(%(texts)s::jsonb)
        ) WITH ORDINALITY AS given (key, recording, length, channels, item_bytes, kept_from, texts, place)
        LEFT JOIN LATERAL (SELECT metadata, data FROM lookalike_series WHERE key = given.key OFFSET 0) AS old ON true
    """
    columns = dict(zip(Header._fields, zip(*headers, strict=True), strict=True))
    texts = zip(
        columns.pop("id"),
        [orjson.Fragment(axes.as_json()) for axes in columns.pop("axes")],
        map(orjson.Fragment, columns.pop("metadata")),
        strict=True,
    )
    fields: dict[str, Any] = {"first": first, "in": locked.id, "texts": orjson.dumps(list(texts)).decode()}
    keys = np.array(columns["key"])
    died = keys[keys >> BATCH_BITS != batch]
    prepared(connection, statement, fields | {name: Bigints(each) for name, each in (columns | {"died": died}).items()})
    return log_change(connection, locked, batch, len(headers), died)
