"""The index that `search` uses, of a collection with a length."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.files import load_view, save_view
from lookalike.index.segment import Part, encode, unpack_mask
from lookalike.index.space import Space
from lookalike.index.view import Sizes, View, merge
from lookalike.index.warmup import compile_sifter
from lookalike.model.collections import CollectionSettings, IndexInfo
from lookalike.server.replica import Replica, Result
from lookalike.storage.catalog import CollectionRow
from lookalike.storage.changes import Changes
from lookalike.storage.database import Connection, Database
from lookalike.storage.fetch import StaleError, fetch, values_of
from lookalike.storage.keys import NO_KEYS, Keys, ranges_of_batches
from lookalike.storage.reads import keys_in_collection, keys_in_ranges

_VALUES_A_READ = 1 << 20

logger = logging.getLogger(__name__)


def space_of(settings: CollectionSettings) -> Space:
    assert settings.length
    assert settings.dimensions
    return Space(
        settings.length,
        settings.channel_count,
        settings.normalize,
        settings.detrend,
        settings.representation,
        settings.dimensions,
        settings.tree,
    )


class SeriesReplica(Replica[View]):
    """Without a folder, it is not saved."""

    def __init__(self, database: Database, collection: CollectionRow, folder: Path | None) -> None:
        super().__init__(database, collection)
        self.space = space_of(self.settings)
        # What this server's own loads have encoded, by batch, so that catching up need not read it back.
        self.staged: dict[int, list[Part]] = {}
        self._sizes, self._folder = Sizes.for_space(self.space), folder
        self._saved: View | None = None

    def answer(self, work: Callable[[Connection, View], Result]) -> Result:
        """As `in_snapshot`, for work whose last statement is a `fetch`.

        The view in hand is tried first, with no snapshot. Only if the fetch finds it stale does the work run again.
        """
        if view := self.state:
            try:
                return self._database.read(lambda connection: work(connection, view))
            except StaleError:
                pass
        return self.in_snapshot(work)

    def sample(self, count: int) -> tuple[NDArray[Any], int]:
        """The raw values (series, length, channels) of a seeded sample, in random order; and their version."""

        def read(connection: Connection, view: View) -> tuple[NDArray[Any], int]:
            live = [segment.keys[unpack_mask(alive, len(segment))] for segment, alive, _ in view.parts]
            # In order, so that the sample does not depend on how the segments happen to be packed.
            keys = np.sort(np.concatenate([NO_KEYS, *live]))
            keys = np.random.default_rng(0).choice(keys, min(count, len(keys)), replace=False)
            values = values_of(fetch(connection, self.id, view.token, keys)[1], self.space.size)
            return values.reshape(len(keys), self.space.length, self.space.channels), view.version

        return self.answer(read)

    def merge_once(self) -> bool:
        """Pack or merge some segments; return whether there were any. One thread at a time may call this."""
        inputs = self.state.due_for_merge(self._sizes, self.space.recipe) if self.state else []
        if inputs:
            merged = merge(self.space, inputs)
            compile_sifter(merged)
            with self._advancing:
                assert self.state
                self.state = self.state.after_merge(inputs, merged)
        return bool(inputs)

    def save(self) -> None:
        view = self.state
        if self._folder and view and view is not self._saved:
            self._saved = view
            try:
                save_view(self._folder, view)
            except OSError as error:
                logger.warning("The index of %s was not saved: %s", self.settings.name, error)

    def describe(self) -> IndexInfo | None:
        if not (view := self.state):
            return None
        packings = view.sealed[0].segment.packings if view.sealed else None
        return IndexInfo(
            version=view.version,
            segments=len(view.parts),
            bytes=sum(part.segment.nbytes + part.alive.nbytes for part in view.parts),
            representation=packings.points.representation.name if packings else None,
            tree=packings.points.tree_name if packings else None,
            merging=bool(view.due_for_merge(self._sizes, self.space.recipe)),
        )

    def _adopt(self, settings: CollectionSettings) -> None:
        """Trees of the earlier recipe go on answering until their segments are packed again."""
        super()._adopt(settings)
        self.space = space_of(settings)

    def _saved_state(self) -> View | None:
        self._saved = load_view(self._folder) if self._folder else None
        return self._saved

    def _advanced(self, connection: Connection, collection: CollectionRow, state: View, changes: Changes) -> View:
        staged = self.staged.copy()
        born = [part for batch in changes.batches for part in staged.get(batch, ())]
        if unseen := [batch for batch in changes.batches if batch not in staged]:
            born += self._read(connection, collection, self._keys_born(connection, unseen))
        return state.advanced(collection.version, collection.token, born, changes.died, self._sizes)

    def _built(self, connection: Connection, collection: CollectionRow) -> View:
        if len(keys := self._all_keys(connection)):
            logger.info("Indexing the %d series of %s from the database", len(keys), self.settings.name)
        born = self._read(connection, collection, keys)
        return View(0, 0).advanced(collection.version, collection.token, born, NO_KEYS, self._sizes)

    def _all_keys(self, connection: Connection) -> Keys:
        return keys_in_collection(connection, self.id)

    def _keys_born(self, connection: Connection, batches: list[int]) -> Keys:
        return keys_in_ranges(connection, ranges_of_batches(batches))

    def _read(self, connection: Connection, collection: CollectionRow, keys: Keys) -> list[Part]:
        step = max(1, min(_VALUES_A_READ // self.space.size, 4096))
        parts = []
        for start in range(0, len(keys), step):
            some = keys[start : start + step]
            _, data = fetch(connection, self.id, collection.token, some)
            parts.append(encode(self.space, some, values_of(data, self.space.size)))
        return parts
