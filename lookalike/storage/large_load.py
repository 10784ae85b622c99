"""An upsert that keeps no ids in memory: PostgreSQL finds the repeated and the replaced ones, among the new rows."""

from collections.abc import Sequence

import numpy as np

from lookalike.model.documents import repeated_id
from lookalike.storage.changes import changes_since, log_change
from lookalike.storage.copying import Copier
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import BATCH_BITS, NO_KEYS, Keys, Ranges, first_key, ranges_of_batches, unpack_keys
from lookalike.storage.load import Load
from lookalike.storage.writes import remove_rows

_ROWS_A_STEP = 50_000

# Pairs of rows with one id. OFFSET 0 keeps the planner on the primary key, and then on one lookup for each id.
_NAMESAKES = """
    unnest(%b::bigint[], %b::bigint[]) AS range (low, high),
    LATERAL (SELECT key, id FROM lookalike_series WHERE key BETWEEN low AND high OFFSET 0) AS one,
    LATERAL (SELECT key FROM lookalike_series WHERE collection = %s AND id = one.id OFFSET 0) AS other
    WHERE other.key <> one.key
"""


class LargeLoad(Load):
    def __init__(self, connection: Connection, copier: Copier, name: str) -> None:
        super().__init__(connection, copier, name)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def publish(self) -> tuple[int, int]:
        self._copier.finish()
        before = self._current(lock=False)
        if not self._count:
            return 0, before.version
        replaced = self._replaced()
        locked = self._current(lock=True)
        if locked.version != before.version:
            changes = changes_since(self._connection, locked, before.version, before.token)
            replaced += [self._namesakes(ranges_of_batches(changes.batches), "one")] if changes else self._replaced()
        died = np.concatenate([NO_KEYS, *(remove_rows(self._connection, keys) for keys in replaced)])
        return len(died), log_change(self._connection, locked, self.batch, self._count, died)

    def _take_keys(self, ids: Sequence[str]) -> Keys:
        self._count += len(ids)
        return np.arange(self._count - len(ids), self._count) + first_key(self.batch)

    def _replaced(self) -> list[Keys]:
        found, first = [], first_key(self.batch)
        for low in range(first, first + self._count, _ROWS_A_STEP):
            high = min(low + _ROWS_A_STEP, first + self._count) - 1
            found.append(keys := self._namesakes(([low], [high]), "other"))
            if len(own := keys[keys >> BATCH_BITS == self.batch]):
                raise repeated_id(
                    one_row(self._connection, "SELECT id FROM lookalike_series WHERE key = %s", (int(own[0]),))
                )
        return found

    def _namesakes(self, ranges: Ranges, side: str) -> Keys:
        """The keys of the rows in the ranges that share an id with some row (`one`), or of those rows (`other`)."""
        statement = f"SELECT coalesce(string_agg(int8send({side}.key), ''), '') FROM {_NAMESAKES}"
        return unpack_keys(one_row(self._connection, statement, (*ranges, self.collection.id))[0])
