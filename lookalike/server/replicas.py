"""The indexes of all collections, and the thread that catches them up, merges and saves them."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from lookalike.model.collections import CollectionSettings, IndexInfo
from lookalike.model.errors import InvalidInputError, NotFoundError, UnavailableError
from lookalike.server.cluster.link import Link
from lookalike.server.cluster.shards import Shards
from lookalike.server.path_replica import PathReplica
from lookalike.server.process import release_free_memory
from lookalike.server.replica import ReplacedError, Replica
from lookalike.server.series_replica import SeriesReplica
from lookalike.storage.catalog import CollectionRow, find_collection, list_collections
from lookalike.storage.changes import trim_log
from lookalike.storage.database import Database

Result = TypeVar("Result")

_POLL_SECONDS = 1
_SAVE_SECONDS = 5
_TRIM_SECONDS = 600
# Only folders that are named like a collection's are ours to remove.
_FOLDER_PATTERN = "[0-9a-f]" * 32 + "/"

logger = logging.getLogger(__name__)


class Indexes:
    """Of one collection. In one with a length, the index for matches stays empty until a match needs it.

    In a sharded one both stay empty, and refuse whatever would fill them.
    """

    def __init__(self, database: Database, collection: CollectionRow, folder: Path, shards: Shards) -> None:
        self.sharded, self._shards = bool(collection.settings.shards), shards
        self.recordings = PathReplica(database, collection)
        self.series = SeriesReplica(database, collection, folder) if collection.settings.length else None

    def in_use(self) -> list[Replica[Any]]:
        if self.sharded:
            return []
        if self.series is None:
            return [self.recordings]
        return [self.series, self.recordings] if self.recordings.state else [self.series]

    def describe(self, settings: CollectionSettings) -> IndexInfo | None:
        if self.sharded:
            return self._shards.describe(self.recordings.uuid, settings)
        main, extra = (self.series or self.recordings).describe(), self.series and self.recordings.describe()
        if main and extra:
            main.bytes += extra.bytes
        if main and self.series and settings != self.series.settings:
            main.merging = True  # A switch on another server has not reached this one yet.
        return main


class Replicas:
    def __init__(self, database: Database, folder: Path, link: Link | None = None) -> None:
        self._database, self._folder = database, folder
        self.shards = Shards(database, link)
        self._by_name: dict[str, Indexes] = {}
        self._lock = threading.Lock()
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._maintain, name="maintenance", daemon=True)

    def __enter__(self) -> Self:
        self._follow_database()
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._wake.set()
        self._thread.join()
        self._save()

    def of(self, collection: CollectionRow) -> Indexes:
        with self._lock:
            indexes = self._by_name.get(collection.settings.name)
            if indexes is None or not indexes.recordings.is_of(collection):
                indexes = Indexes(self._database, collection, self._folder / collection.uuid.hex, self.shards)
                self._by_name[collection.settings.name] = indexes
            return indexes

    def run(self, name: str, work: Callable[[Indexes], Result]) -> Result:
        """The collection is looked up only if the one last known by that name fails the work."""
        indexes = self._by_name.get(name) or self._look_up(name)
        while True:
            try:
                return work(indexes)
            except (ReplacedError, InvalidInputError, NotFoundError) as error:
                tried, indexes = indexes, self._look_up(name)
                if indexes is tried and not isinstance(error, ReplacedError):
                    raise

    def changed(self, name: str) -> None:
        """Take in a write that has committed, so that the next query need not. This never fails the write."""
        if (indexes := self._by_name.get(name)) and indexes.series and not indexes.sharded:
            with suppress(ReplacedError, NotFoundError, UnavailableError):
                indexes.series.catch_up()
            if (index := indexes.series.describe()) and not index.merging:
                return
        self._wake.set()

    def is_sharded(self, name: str) -> bool:
        """As far as this server has heard."""
        return bool((indexes := self._by_name.get(name)) and indexes.sharded)

    def index_bytes(self) -> int:
        replicas = [replica for each in self._by_name.copy().values() for replica in each.in_use()]
        return sum(index.bytes for replica in replicas if (index := replica.describe()))

    def forget(self, name: str) -> None:
        """The collection has been dropped."""
        with self._lock:
            self._by_name.pop(name, None)

    def _look_up(self, name: str) -> Indexes:
        return self.of(self._database.read(lambda connection: find_collection(connection, name)))

    def _maintain(self) -> None:
        next_save = next_trim = 0.0
        while not self._stopping.is_set():
            self._wake.clear()
            merged = False
            try:
                self._follow_database()
                merged = any([replica.merge_once() for replica in self._series()])  # noqa: C419
                if merged:
                    release_free_memory()
                elif time.monotonic() > next_save:
                    self._save()
                    next_save = time.monotonic() + _SAVE_SECONDS
                if time.monotonic() > next_trim:
                    self._database.read(trim_log)
                    next_trim = time.monotonic() + _TRIM_SECONDS
            except UnavailableError as error:
                logger.warning("Index maintenance is paused: %s", error)
            except Exception:
                logger.exception("Index maintenance failed")
            if not merged:
                self._wake.wait(_POLL_SECONDS)

    def _series(self) -> list[SeriesReplica]:
        return [indexes.series for indexes in self._by_name.copy().values() if indexes.series]

    def _follow_database(self) -> None:
        earlier = self._by_name.copy()
        collections = self._database.read(list_collections)
        self.shards.follow(collections)
        names = {collection.uuid.hex for collection in collections}
        with self._lock:
            for name, indexes in earlier.items():
                if indexes.recordings.uuid.hex not in names and self._by_name.get(name) is indexes:
                    del self._by_name[name]
        for folder in self._folder.glob(_FOLDER_PATTERN):
            if folder.name not in names:
                shutil.rmtree(folder, ignore_errors=True)
        for collection in collections:
            for replica in self.of(collection).in_use():
                if not replica.is_at(collection):
                    with suppress(ReplacedError, NotFoundError):
                        replica.catch_up()

    def _save(self) -> None:
        for replica in self._series():
            replica.save()
