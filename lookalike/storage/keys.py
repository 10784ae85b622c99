"""Keys: the numbers by which an index knows series.

A key stands for one id with one set of values and metadata; any change gives the row a new key. Each write
takes a batch number and counts its keys up from there, so the change log needs only that number.
"""

import struct

import numpy as np
from numpy.typing import NDArray
from psycopg.postgres import types

Keys = NDArray[np.int64]

BATCH_BITS = 30
NO_KEYS: Keys = np.zeros(0, np.int64)

# SQL that gathers `key` into one value for `unpack_keys`: far quicker than a row for each.
GATHERED_KEYS = "coalesce(string_agg(int8send(key), ''), '')"

# A FROM clause for the rows in `Ranges` of keys. OFFSET 0 keeps the planner on the primary key.
IN_RANGES = """
    unnest(%b::bigint[], %b::bigint[]) AS range (low, high),
    LATERAL (SELECT * FROM lookalike_series WHERE key BETWEEN low AND high OFFSET 0) AS series
"""

# Chunks and annotations belong to a series' first key, which outlasts changes.
RECORDING_ID = "coalesce(recording, key)"

# The first and the last key of each.
Ranges = tuple[list[int], list[int]]

_BIGINT = types["int8"].oid
_ELEMENT = np.dtype([("size", ">i4"), ("key", ">i8")])


def first_key(batch: int) -> int:
    return batch << BATCH_BITS


def ranges_of_batches(batches: list[int]) -> Ranges:
    return [first_key(batch) for batch in batches], [first_key(batch + 1) - 1 for batch in batches]


def ranges_around(keys: Keys) -> Ranges:
    """Each within one batch, and so within one collection."""
    keys = np.sort(keys)
    firsts = np.flatnonzero(np.diff(keys >> BATCH_BITS, prepend=-1))
    return keys[firsts].tolist(), np.append(keys[firsts[1:] - 1], keys[-1:]).tolist()


def pack_keys(keys: Keys) -> bytes:
    return keys.astype(">i8").tobytes()


def unpack_keys(packed: bytes) -> Keys:
    return np.frombuffer(packed, ">i8").astype(np.int64)


def as_binary_array(keys: Keys) -> bytes:
    """PostgreSQL's binary form of bigint[]: a header, then each value behind its size."""
    elements = np.empty(len(keys), _ELEMENT)
    elements["size"], elements["key"] = 8, keys
    return struct.pack(">5i", 1, 0, _BIGINT, len(keys), 1) + elements.tobytes()
