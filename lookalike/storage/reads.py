"""Reading series, and asking about their metadata."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.storage.chunks import read_recording
from lookalike.storage.conditions import field_sql, filter_sql
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import GATHERED_KEYS, IN_BATCHES, Keys, unpack_keys

# A FROM clause for the rows of an array of ids. OFFSET 0 keeps the planner on one index lookup for each.
WITH_IDS = """
    unnest(%b::text[]) AS wanted,
    LATERAL (SELECT key, id, metadata FROM lookalike_series WHERE collection = %s AND id = wanted OFFSET 0) AS series
"""


class Header(NamedTuple):
    """A series without its values."""

    key: int
    id: str
    length: int
    channels: int
    item_bytes: int
    recording: int | None
    metadata: str  # JSON

    @property
    def nbytes(self) -> int:
        return self.length * self.channels * self.item_bytes


_HEADER = "key, id, length, channels, item_bytes, recording, metadata::text"


def find_header(connection: Connection, collection: int, series_id: str) -> Header | None:
    statement = f"SELECT {_HEADER} FROM lookalike_series WHERE collection = %s AND id = %s"
    return next((Header(*row) for row in connection.execute(statement, (collection, series_id))), None)


def list_headers(
    connection: Connection,
    collection: int,
    filter: dict[str, Any] | None,
    after: str,
    limit: int,
    most_bytes: int,
) -> tuple[list[Header], bool]:
    """The next series by id, as far as their metadata fits `most_bytes`, and whether more follow."""
    condition = filter_sql(filter)
    statement = f"""
        SELECT * FROM (
            SELECT *, sum(octet_length(metadata)) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING)
                      AS bytes_before
            FROM (SELECT {_HEADER} FROM lookalike_series
                  WHERE collection = %s AND id > %s AND ({condition.text}) ORDER BY id LIMIT %s) AS page
        ) AS sized WHERE coalesce(bytes_before, 0) < %s ORDER BY id
    """
    rows = connection.execute(statement, (collection, after, *condition.parameters, limit + 1, most_bytes))
    headers = [Header(*row[:-1]) for row in rows]
    # One series more than fits was asked for, to learn whether there is one.
    more = len(headers) > limit or sum(len(header.metadata.encode()) for header in headers[:-1]) >= most_bytes
    return (headers[:-1] if more else headers), more


def read_values(connection: Connection, headers: Sequence[Header]) -> list[NDArray[Any]]:
    """(length, channels) for each. The headers must come from the same snapshot."""
    statement = "SELECT key, data FROM lookalike_series WHERE key = ANY(%b::bigint[])"
    inline: dict[int, bytes | None] = dict(
        connection.execute(statement, ([header.key for header in headers],), binary=True)
    )
    arrays: list[NDArray[Any]] = []
    for header in headers:
        shape, dtype = (header.length, header.channels), f"<f{header.item_bytes}"
        arrays.append(np.ndarray(shape, dtype, inline[header.key]))
        if header.recording is not None:
            read_recording(connection, header.recording, arrays[-1])
    return arrays


def count_series(connection: Connection, collection: int, filter: dict[str, Any]) -> int:
    condition = filter_sql(filter)
    statement = f"SELECT count(*) FROM lookalike_series WHERE collection = %s AND ({condition.text})"
    return int(one_row(connection, statement, (collection, *condition.parameters))[0])


def keys_in_collection(connection: Connection, collection: int, filter: dict[str, Any] | None = None) -> Keys:
    condition = filter_sql(filter)
    statement = f"SELECT {GATHERED_KEYS} FROM lookalike_series WHERE collection = %s AND ({condition.text})"
    return np.sort(unpack_keys(one_row(connection, statement, (collection, *condition.parameters))[0]))


def keys_in_batches(connection: Connection, batches: list[int], filter: dict[str, Any] | None = None) -> Keys:
    condition = filter_sql(filter)
    statement = f"SELECT {GATHERED_KEYS} FROM {IN_BATCHES} WHERE {condition.text}"
    return unpack_keys(one_row(connection, statement, (batches, *condition.parameters))[0])


def keys_by_value(connection: Connection, batches: list[int], field: str) -> list[tuple[Any, Keys]]:
    """Each value that a metadata field has in some batches (None if missing), with the keys that have it."""
    value = field_sql(field)
    statement = f"SELECT coalesce({value.text}, 'null')::text, {GATHERED_KEYS} FROM {IN_BATCHES} GROUP BY 1"
    rows = connection.execute(statement, (*value.parameters, batches), binary=True)
    return [(orjson.loads(text), unpack_keys(keys)) for text, keys in rows]


def keys_of_ids(connection: Connection, collection: int, ids: Sequence[str]) -> dict[str, int]:
    """For those of the ids that are there."""
    return dict(connection.execute(f"SELECT id, key FROM {WITH_IDS}", (list(ids), collection), binary=True))
