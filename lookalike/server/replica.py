"""One collection's index on this server, kept in step with PostgreSQL."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from lookalike.index.files import load_view, save_view
from lookalike.index.segment import Part, encode
from lookalike.index.space import Space
from lookalike.index.view import Sizes, View, merge
from lookalike.model.collections import CollectionSettings, IndexInfo
from lookalike.server.attributes import Attributes
from lookalike.storage.catalog import Collection, find_collection
from lookalike.storage.changes import changes_since
from lookalike.storage.database import Connection, Database, snapshot
from lookalike.storage.fetch import StaleError, fetch, values_of
from lookalike.storage.keys import NO_KEYS, Keys
from lookalike.storage.reads import keys_in_batches, keys_in_collection

Result = TypeVar("Result")

_VALUES_A_READ = 1 << 20

logger = logging.getLogger(__name__)


class ReplacedError(Exception):
    """The collection's name now stands for another collection."""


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
    )


class Replica:
    def __init__(self, database: Database, collection: Collection, folder: Path) -> None:
        self.id, self.uuid, self.settings = collection.id, collection.uuid, collection.settings
        self.space = space_of(self.settings)
        self.sizes = Sizes.for_space(self.space)
        self.attributes = Attributes(self.settings.name)
        # What this server's own loads have encoded, by batch, so that catching up need not read it back.
        self.staged: dict[int, list[Part]] = {}
        self._database, self._folder = database, folder
        self._view: View | None = None
        self._saved: View | None = None
        self._advancing = threading.Lock()

    def answer(self, work: Callable[[Connection, View], Result]) -> Result:
        """Run `work` on a view that is as of the database. Its last statement must be a `fetch`.

        The view in hand is tried first, which costs nothing extra. If the fetch finds it stale, the work runs
        again inside a snapshot, which the view is first brought up to.
        """
        if view := self._view:
            try:
                return self._database.read(lambda connection: work(connection, view))
            except StaleError:
                pass
        return self._in_snapshot(work)

    def catch_up(self) -> None:
        self._in_snapshot(lambda connection, view: None)

    def is_at(self, collection: Collection) -> bool:
        return self._view is not None and self._view.token == collection.token

    def merge_once(self) -> bool:
        """Pack or merge some segments; return whether there were any. One thread at a time may call this."""
        inputs = self._view.due_for_merge(self.sizes) if self._view else []
        if inputs:
            merged = merge(self.space, inputs)
            with self._advancing:
                assert self._view
                self._view = self._view.after_merge(inputs, merged)
        return bool(inputs)

    def save(self) -> None:
        view = self._view
        if view and view is not self._saved:
            self._saved = view
            try:
                save_view(self._folder, view)
            except OSError as error:
                logger.warning("The index of %s was not saved: %s", self.settings.name, error)

    def describe(self) -> IndexInfo | None:
        if not (view := self._view):
            return None
        packing = view.sealed[0].segment.packing if view.sealed else None
        return IndexInfo(
            version=view.version,
            segments=len(view.parts),
            bytes=sum(part.segment.nbytes + part.alive.nbytes for part in view.parts),
            representation=packing.representation.name if packing else None,
            merging=bool(view.due_for_merge(self.sizes)),
        )

    def _in_snapshot(self, work: Callable[[Connection, View], Result]) -> Result:
        # The lock comes first, so that the snapshot is no older than the view, and so that those who wait
        # for a long catch-up hold no connection.
        self._advancing.acquire()
        holding = True

        def advance_and_work(connection: Connection) -> Result:
            nonlocal holding
            holding = holding or self._advancing.acquire()
            with snapshot(connection):
                view = self._view = self._advanced(connection)
                self._advancing.release()
                holding = False
                return work(connection, view)

        try:
            return self._database.read(advance_and_work)
        finally:
            if holding:
                self._advancing.release()

    def _advanced(self, connection: Connection) -> View:
        collection = find_collection(connection, self.settings.name)
        if (collection.uuid, collection.id) != (self.uuid, self.id):
            raise ReplacedError
        view = self._view
        if view is None:
            view = self._saved = load_view(self._folder)
        if view and view.token == collection.token:
            return view
        changes = changes_since(connection, collection, view.version, view.token) if view else None
        if view and changes:
            staged = self.staged.copy()
            born = [part for batch in changes.batches for part in staged.get(batch, ())]
            if unseen := [batch for batch in changes.batches if batch not in staged]:
                born += self._read(connection, collection, keys_in_batches(connection, unseen))
            return view.advanced(collection.version, collection.token, born, np.sort(changes.died), self.sizes)
        if collection.size:
            logger.info("Indexing the %d series of %s from the database", collection.size, self.settings.name)
        born = self._read(connection, collection, keys_in_collection(connection, self.id))
        return View(0, 0).advanced(collection.version, collection.token, born, NO_KEYS, self.sizes)

    def _read(self, connection: Connection, collection: Collection, keys: Keys) -> list[Part]:
        step = max(1, min(_VALUES_A_READ // self.space.size, 4096))
        parts = []
        for start in range(0, len(keys), step):
            some = keys[start : start + step]
            rows = fetch(connection, self.id, collection.token, some)
            parts.append(encode(self.space, some, values_of(rows, self.space.size)))
        return parts
