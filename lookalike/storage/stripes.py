"""Which keys belong to a shard, and one snapshot for all the processes that hold shards.

Keys are dealt out in stripes, so a shard reads only its own rows, and those lie side by side on disk.
"""

from typing import NamedTuple

import numpy as np
from psycopg import sql
from psycopg.errors import InvalidParameterValue, ObjectNotInPrerequisiteState, UndefinedObject

from lookalike.kernels.ragged import members_of
from lookalike.storage.database import Connection, one_row
from lookalike.storage.fetch import StaleError
from lookalike.storage.keys import BATCH_BITS, NO_KEYS, Keys, Ranges, ranges_of_batches
from lookalike.storage.reads import keys_in_ranges

_STRIPE_BITS = 8
_STRIPES_A_READ = 4096


class Share(NamedTuple):
    """One shard's keys."""

    number: int
    of: int

    def keys_in(self, connection: Connection, batches: list[int]) -> Keys:
        statement = """
            SELECT first, last FROM unnest(%b::bigint[], %b::bigint[]) AS range (low, high),
            LATERAL (
                SELECT min(key) AS first, max(key) AS last FROM lookalike_series WHERE key BETWEEN low AND high OFFSET 0
            ) AS span
            WHERE first IS NOT NULL
        """
        spans = connection.execute(statement, ranges_of_batches(batches), binary=True).fetchall()
        firsts, lasts = np.array(spans, np.int64).reshape(-1, 2).T >> _STRIPE_BITS
        batch, place = members_of(lasts - firsts + 1)
        stripes = firsts[batch] + place
        stripes = stripes[self._has(stripes)]
        pieces = (stripes[start : start + _STRIPES_A_READ] for start in range(0, len(stripes), _STRIPES_A_READ))
        return np.concatenate([NO_KEYS, *(keys_in_ranges(connection, _ranges(piece)) for piece in pieces)])

    def _has(self, stripes: Keys) -> np.ndarray:
        """A batch's stripes go round the shards, from one that its number gives by Fibonacci hashing."""
        batches, places = np.divmod(stripes.astype(np.uint64), 1 << (BATCH_BITS - _STRIPE_BITS))
        starts = (batches * np.uint64(0x9E3779B97F4A7C15) >> 32) * self.of >> 32
        return np.asarray((starts + places) % self.of == self.number)


def stripes_around(keys: Keys) -> Ranges:
    return _ranges(np.unique(keys >> _STRIPE_BITS))


def batches_of(connection: Connection, collection: int) -> list[int]:
    """It hops from batch to batch in the primary key, and reads one row of each."""
    statement = f"""
        WITH RECURSIVE batches (batch, collection) AS (
            SELECT -1::bigint, NULL::integer
            UNION ALL
            SELECT next.key >> {BATCH_BITS}, next.collection FROM batches, LATERAL (
                SELECT key, collection FROM lookalike_series WHERE key >= (batch + 1) << {BATCH_BITS}
                ORDER BY key LIMIT 1
            ) AS next
        )
        SELECT batch FROM batches WHERE collection = %s
    """
    return [batch for (batch,) in connection.execute(statement, (collection,), binary=True).fetchall()]


def export_snapshot(connection: Connection) -> str:
    """Inside `snapshot`. Others can join it until that ends."""
    return str(one_row(connection, "SELECT pg_export_snapshot()")[0])


def join_snapshot(connection: Connection, name: str) -> None:
    """First thing inside `snapshot`."""
    try:
        connection.execute(sql.SQL("SET TRANSACTION SNAPSHOT {}").format(name))
    except (InvalidParameterValue, ObjectNotInPrerequisiteState, UndefinedObject):
        raise StaleError from None


def _ranges(stripes: Keys) -> Ranges:
    return (stripes << _STRIPE_BITS).tolist(), (((stripes + 1) << _STRIPE_BITS) - 1).tolist()
