"""The one statement of a search: its candidates' rows, and the collection's version at that moment.

It goes straight through libpq, because a cursor would cost as much again as the statement does.
"""

import struct
from itertools import repeat
from typing import Any

import numpy as np
import psycopg
from numpy.typing import NDArray
from psycopg import pq
from psycopg.errors import error_from_result

from lookalike.storage.keys import Keys, as_binary_array

_NAME = b"lookalike_fetch"
# The subquery hides the number of keys from the planner, which then settles on one plan.
_STATEMENT = b"""
    SELECT series.key, series.id, series.metadata::text, series.data, collection.token
    FROM lookalike_collections AS collection
    LEFT JOIN lookalike_series AS series ON series.key = ANY((SELECT $2::bigint[])::bigint[])
    WHERE collection.id = $1::integer
"""
_BINARY = pq.Format.BINARY


class StaleError(Exception):
    """The collection is no longer at the version that the caller knows."""


# A series' id as UTF-8, which sorts by code point; its metadata as JSON; and its key, big-endian.
Fetched = tuple[bytes, bytes, bytes]


def prepare_fetch(connection: psycopg.Connection[Any]) -> None:
    _check(connection, connection.pgconn.prepare(_NAME, _STATEMENT))


def fetch(
    connection: psycopg.Connection[Any], collection: int, token: int, keys: Keys
) -> tuple[list[Fetched], list[bytes]]:
    """The row and the data of each key, provided that the collection's latest change is still the one with `token`."""
    parameters = [struct.pack(">i", collection), as_binary_array(keys)]
    result = connection.pgconn.exec_prepared(_NAME, parameters, [_BINARY, _BINARY], _BINARY)
    _check(connection, result)
    value: Any = result.get_value
    if not result.ntuples or value(0, 4) != token.to_bytes(8):
        raise StaleError
    row_of = {value(row, 0): row for row in range(result.ntuples)}
    packed = keys.astype(">i8").view("V8").tolist()
    rows = [row_of[key] for key in packed]
    ids, metadata, data = (map(value, rows, repeat(column)) for column in (1, 2, 3))
    return list(zip(ids, metadata, packed, strict=True)), list(data)


def values_of(data: list[bytes], size: int) -> NDArray[Any]:
    """(rows, size): float32 if every row is, otherwise float64."""
    joined = b"".join(data)
    for dtype, item_bytes in (("<f4", 4), ("<f8", 8)):
        if len(joined) == len(data) * size * item_bytes:
            return np.frombuffer(joined, dtype).reshape(-1, size)
    return np.stack([values_of([each], size)[0] for each in data])


def _check(connection: psycopg.Connection[Any], result: pq.abc.PGresult) -> None:
    if result.status == pq.ExecStatus.FATAL_ERROR:
        if connection.closed:
            raise psycopg.OperationalError(result.get_error_message())
        raise error_from_result(result)
