"""An upsert of any size.

Rows are copied inside a transaction that holds no lock, so nobody sees them and nobody waits. Only `publish`
locks the collection, to delete the rows that they replace and to take the next version. If anything fails,
PostgreSQL discards them.
"""

from collections.abc import Iterable, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.storage.catalog import Collection, find_collection, no_such_collection
from lookalike.storage.changes import changes_since, log_change, next_batch
from lookalike.storage.chunks import CHUNK_SAMPLES, CHUNKS, chunk_rows, take_last_chunks
from lookalike.storage.copying import Copier, Target
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import GATHERED_KEYS, IN_BATCHES, NO_KEYS, Keys, first_key, unpack_keys
from lookalike.storage.reads import WITH_IDS
from lookalike.storage.writes import remove_rows

_SHARED_COLUMNS = {
    "key": "int8",
    "collection": "int4",
    "id": "text",
    "metadata": "bytea",  # jsonb's binary form is a version byte and then the text
    "length": "int8",
    "channels": "int2",
    "item_bytes": "int2",
}
_SERIES = Target("lookalike_series", {**_SHARED_COLUMNS, "data": "bytea"})
_RECORDINGS = Target("lookalike_series", {**_SHARED_COLUMNS, "recording": "int8"})
_JSONB_VERSION = b"\x01"
_IDS_A_LOOKUP = 50_000


class Load:
    def __init__(self, connection: Connection, copier: Copier, name: str) -> None:
        self._connection, self._copier = connection, copier
        self.collection = find_collection(connection, name)
        self.batch = next_batch(connection)
        self._ids: dict[str, None] = {}  # in order, which keeps lookups near one another

    def __len__(self) -> int:
        return len(self._ids)

    def add_series(
        self, ids: Sequence[str], blocks: Sequence[NDArray[Any]], metadata: Sequence[bytes]
    ) -> Keys:
        """For a collection with a length. Each block is (series, length, channels)."""
        keys = self._take_keys(ids)
        _, length, channels = blocks[0].shape
        data: list[bytes] = []
        item_bytes: list[int] = []
        for block in blocks:
            data += np.ascontiguousarray(block).ravel().view(f"V{block[0].nbytes}").tolist()
            item_bytes += [block.itemsize] * len(block)
        rows = self._rows(keys, ids, metadata, repeat(length), repeat(channels), item_bytes, data)
        self._copier.copy(_SERIES, rows)
        return keys

    def add_recordings(
        self, ids: Sequence[str], values: Sequence[NDArray[Any]], metadata: Sequence[bytes]
    ) -> Keys:
        """Each of `values` is (samples, channels)."""
        keys = self._take_keys(ids)
        shapes = zip(*((*each.shape, each.itemsize) for each in values), strict=True)
        self._copier.copy(_RECORDINGS, self._rows(keys, ids, metadata, *shapes, keys.tolist()))
        pairs = zip(keys.tolist(), values, strict=True)
        self._copier.copy(CHUNKS, (row for key, each in pairs for row in chunk_rows(key, 0, each)))
        return keys

    def continue_recording(self, values: NDArray[Any]) -> None:
        """Add samples to the recording that was added last. They have its dtype and channels."""
        key = first_key(self.batch) + len(self) - 1
        self._copier.wait()
        statement = "UPDATE lookalike_series SET length = length + %s WHERE key = %s RETURNING length"
        length = one_row(self._connection, statement, (len(values), key))[0] - len(values)
        values = np.concatenate([take_last_chunks(self._connection, key, length, values), values])
        self._copier.copy(CHUNKS, chunk_rows(key, length - length % CHUNK_SAMPLES, values))

    def publish(self) -> tuple[int, int]:
        """Return how many series were replaced, and the collection's version."""
        self._copier.wait()
        # The long search for the rows to replace comes before the lock. Under it, only newer rows are left.
        before = self._current(lock=False)
        if not self._ids:
            return 0, before.version
        replaced = [self._keys_of_others(self._ids if before.size else ())]
        locked = self._current(lock=True)
        if locked.version != before.version:
            replaced.append(self._keys_of_others(self._ids_written_between(before, locked)))
        died = remove_rows(self._connection, np.concatenate(replaced))
        return len(died), log_change(self._connection, locked, self.batch, len(self), died)

    def _take_keys(self, ids: Sequence[str]) -> Keys:
        count = len(self._ids)
        self._ids.update(zip(ids, repeat(None)))
        if len(self._ids) < count + len(ids):
            firsts = islice(self._ids, count, None)
            repeated = next(series_id for series_id in ids if series_id != next(firsts, None))
            raise InvalidInputError(f"id {quoted(repeated)} is given more than once")
        return np.arange(len(ids)) + first_key(self.batch) + count

    def _rows(
        self, keys: Keys, ids: Sequence[str], metadata: Sequence[bytes], *others: Iterable[Any]
    ) -> Iterable[Sequence[Any]]:
        documents = map(_JSONB_VERSION.__add__, metadata)
        return zip(keys.tolist(), repeat(self.collection.id), ids, documents, *others, strict=False)

    def _current(self, lock: bool) -> Collection:
        current = find_collection(self._connection, self.collection.settings.name, lock=lock)
        if current.uuid != self.collection.uuid:
            raise no_such_collection(self.collection.settings.name)
        return current

    def _ids_written_between(self, before: Collection, after: Collection) -> Iterable[str]:
        changes = changes_since(self._connection, after, before.version, before.token)
        if changes is None:
            return self._ids
        written = self._connection.execute(f"SELECT id FROM {IN_BATCHES}", (changes.batches,))
        return [series_id for (series_id,) in written if series_id in self._ids]

    def _keys_of_others(self, ids: Iterable[str]) -> Keys:
        statement = f"SELECT {GATHERED_KEYS} FROM {WITH_IDS} WHERE key NOT BETWEEN %s AND %s"
        own = (first_key(self.batch), first_key(self.batch + 1) - 1)
        found, remaining = [NO_KEYS], iter(ids)
        while some := list(islice(remaining, _IDS_A_LOOKUP)):
            found.append(
                unpack_keys(one_row(self._connection, statement, (some, self.collection.id, *own))[0])
            )
        return np.concatenate(found)
