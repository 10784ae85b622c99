"""An upsert of any size.

Rows are copied inside a transaction that holds no lock, so nobody sees them and nobody waits. Only `publish`
locks the collection, to delete the rows that they replace and to take the next version. If anything fails,
PostgreSQL discards them.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.documents import repeated_id
from lookalike.model.samples import NewAnnotation
from lookalike.storage.annotations import add_annotations
from lookalike.storage.catalog import CollectionRow, find_collection, no_such_collection
from lookalike.storage.changes import changes_since, log_change, next_batch
from lookalike.storage.chunks import TIME_CHANNEL, Growth, Stretch, copy_chunks, extend_recordings
from lookalike.storage.copying import Column, Copier, as_rows_of_bytes
from lookalike.storage.database import Connection, one_row
from lookalike.storage.headers import Axes, Header
from lookalike.storage.keys import GATHERED_KEYS, IN_RANGES, NO_KEYS, Keys, first_key, ranges_of_batches, unpack_keys
from lookalike.storage.reads import WITH_IDS
from lookalike.storage.retention import trim_unpublished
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
        self._extended: dict[int, Header] = {}  # Their rows are brought up to date last, so one COPY can run on.

    def __contains__(self, series_id: object) -> bool:
        return series_id in self._seen

    def __len__(self) -> int:
        return len(self._ids)

    def add(
        self, ids: Sequence[str], blocks: Sequence[NDArray[Any]], metadata: Sequence[bytes], axes: Sequence[Axes] = ()
    ) -> Keys:
        """Each block is (series, length, channels). There are axes for every series, or for none."""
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
        if axes:
            columns["axes"] = [_JSONB_VERSION + each.as_json() for each in axes]
        if self.collection.settings.length:
            self._copier.copy("lookalike_series", {**columns, "data": [*chain(*map(as_rows_of_bytes, blocks))]})
        else:
            self._copier.copy("lookalike_series", columns)
            copy_chunks(self._copier, map(Stretch, keys.tolist(), repeat(0), repeat(0), chain(*blocks)))
        return keys

    def add_extras(
        self, timestamps: Mapping[int, NDArray[Any]], annotations: Mapping[int, Sequence[NewAnnotation]]
    ) -> None:
        """By key."""
        if timestamps:
            copy_chunks(
                self._copier, (Stretch(key, TIME_CHANNEL, 0, times[:, None]) for key, times in timestamps.items())
            )
        if any(annotations.values()):
            self._copier.finish()
            add_annotations(self._connection, annotations)

    def extend(self, header: Header, values: NDArray[Any], timestamps: NDArray[Any] | None) -> Header:
        """Add samples to a recording of this load."""
        (self._extended[header.key],) = extend_recordings(
            self._connection, [Growth(header, values, timestamps)], self.collection.settings.max_gap, self._copier
        )
        return self._extended[header.key]

    def publish(self) -> tuple[int, int]:
        """Return how many series were replaced, and the collection's version."""
        self._copier.finish()
        for key, header in self._extended.items():
            statement = "UPDATE lookalike_series SET length = %s, item_bytes = %s, axes = %s WHERE key = %s"
            self._connection.execute(statement, (header.length, header.item_bytes, header.axes.as_json().decode(), key))
        # The long search for the rows to replace comes before the lock. Under it, only newer rows are left.
        before = self._current(lock=False)
        if not self._ids:
            return 0, before.version
        replaced = [self._keys_of_others(self._ids if before.size else ())]
        locked = self._current(lock=True)
        if locked.version != before.version:
            replaced.append(self._keys_of_others(self._ids_written_between(before, locked)))
        died = remove_rows(self._connection, np.concatenate(replaced))
        trim_unpublished(self._connection, locked.id, locked.settings, np.arange(len(self)) + first_key(self.batch))
        return len(died), log_change(self._connection, locked, self.batch, len(self), died)

    def _take_keys(self, ids: Sequence[str]) -> Keys:
        count = len(self._ids)
        self._ids += ids
        self._seen.update(ids)
        if len(self._seen) < len(self._ids):
            raise repeated_id(self._ids)
        return np.arange(len(ids)) + first_key(self.batch) + count

    def _current(self, lock: bool) -> CollectionRow:
        current = find_collection(self._connection, self.collection.settings.name, lock=lock)
        if current.uuid != self.collection.uuid:
            raise no_such_collection(self.collection.settings.name)
        return current

    def _ids_written_between(self, before: CollectionRow, after: CollectionRow) -> Iterable[str]:
        changes = changes_since(self._connection, after, before.version, before.token)
        if changes is None:
            return self._ids
        written = self._connection.execute(f"SELECT id FROM {IN_RANGES}", ranges_of_batches(changes.batches))
        return [series_id for (series_id,) in written if series_id in self._seen]

    def _keys_of_others(self, ids: Iterable[str]) -> Keys:
        statement = f"SELECT {GATHERED_KEYS} FROM {WITH_IDS} WHERE key NOT BETWEEN %s AND %s"
        own = (first_key(self.batch), first_key(self.batch + 1) - 1)
        found, remaining = [NO_KEYS], iter(ids)
        while some := list(islice(remaining, _IDS_A_LOOKUP)):
            found.append(unpack_keys(one_row(self._connection, statement, (some, self.collection.id, *own))[0]))
        return np.concatenate(found)
