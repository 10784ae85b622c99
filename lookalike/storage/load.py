"""An upsert of any size.

Rows are copied inside a transaction that holds no lock, so nobody sees them and nobody waits. Only `publish`
locks the collection, to delete the rows that they replace and to take the next version. If anything fails,
PostgreSQL discards them.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.documents import repeated_id
from lookalike.storage.catalog import Collection, find_collection, no_such_collection
from lookalike.storage.changes import changes_since, log_change, next_batch
from lookalike.storage.chunks import CHUNK_SAMPLES, copy_chunks, take_last_chunks
from lookalike.storage.copying import Column, Copier, as_rows_of_bytes
from lookalike.storage.database import Connection, one_row
from lookalike.storage.keys import GATHERED_KEYS, IN_BATCHES, NO_KEYS, Keys, first_key, unpack_keys
from lookalike.storage.reads import WITH_IDS
from lookalike.storage.writes import remove_rows

_JSONB_VERSION = b"\x01"  # The binary form of jsonb is this, and then the text.
_IDS_A_LOOKUP = 50_000


class Load:
    def __init__(self, connection: Connection, copier: Copier, name: str) -> None:
        self._connection, self._copier = connection, copier
        self.collection = find_collection(connection, name)
        self.batch = next_batch(connection)
        self._ids: list[str] = []  # in order, which keeps lookups near one another
        self._seen: set[str] = set()

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, ids: Sequence[str], blocks: Sequence[NDArray[Any]], metadata: Sequence[bytes]) -> Keys:
        """Each block is (series, length, channels)."""
        keys = self._take_keys(ids)
        shapes = np.array([(*block.shape[1:], block.itemsize) for block in blocks])
        lengths, channels, item_bytes = shapes.repeat([len(block) for block in blocks], axis=0).T
        columns: dict[str, Column] = {
            "key": keys,
            "collection": np.full(len(keys), self.collection.id, np.int32),
            "length": lengths,
            "channels": channels.astype(np.int16),
            "item_bytes": item_bytes.astype(np.int16),
            "id": list(map(str.encode, ids)),
            "metadata": list(map(_JSONB_VERSION.__add__, metadata)),
        }
        if self.collection.settings.length:
            self._copier.copy("lookalike_series", {**columns, "data": [*chain(*map(as_rows_of_bytes, blocks))]})
        else:
            self._copier.copy("lookalike_series", {"recording": keys, **columns})
            copy_chunks(self._copier, zip(keys.tolist(), repeat(0), chain(*blocks)))
        return keys

    def continue_recording(self, values: NDArray[Any]) -> None:
        """Add samples to the recording that was added last. They have its dtype and channels."""
        key = first_key(self.batch) + len(self) - 1
        self._copier.finish()
        statement = "UPDATE lookalike_series SET length = length + %s WHERE key = %s RETURNING length"
        length = one_row(self._connection, statement, (len(values), key))[0] - len(values)
        values = np.concatenate([take_last_chunks(self._connection, key, length, values), values])
        copy_chunks(self._copier, [(key, length - length % CHUNK_SAMPLES, values)])

    def publish(self) -> tuple[int, int]:
        """Return how many series were replaced, and the collection's version."""
        self._copier.finish()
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
        self._ids += ids
        self._seen.update(ids)
        if len(self._seen) < len(self._ids):
            raise repeated_id(self._ids)
        return np.arange(len(ids)) + first_key(self.batch) + count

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
        return [series_id for (series_id,) in written if series_id in self._seen]

    def _keys_of_others(self, ids: Iterable[str]) -> Keys:
        statement = f"SELECT {GATHERED_KEYS} FROM {WITH_IDS} WHERE key NOT BETWEEN %s AND %s"
        own = (first_key(self.batch), first_key(self.batch + 1) - 1)
        found, remaining = [NO_KEYS], iter(ids)
        while some := list(islice(remaining, _IDS_A_LOOKUP)):
            found.append(unpack_keys(one_row(self._connection, statement, (some, self.collection.id, *own))[0]))
        return np.concatenate(found)
