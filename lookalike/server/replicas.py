"""The indexes of all collections, and the thread that catches them up, merges and saves them."""

import logging
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, NotFoundError, UnavailableError
from lookalike.server.process import release_free_memory
from lookalike.server.replica import ReplacedError, Replica
from lookalike.storage.catalog import Collection, find_collection, list_collections
from lookalike.storage.changes import trim_log
from lookalike.storage.database import Database

_POLL_SECONDS = 1
_SAVE_SECONDS = 5
_TRIM_SECONDS = 600

logger = logging.getLogger(__name__)


class Replicas:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._by_name: dict[str, Replica] = {}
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

    def known(self, name: str) -> Replica | None:
        """Without asking the database, so it may be of a collection that has since been dropped."""
        return self._by_name.get(name)

    def current(self, name: str) -> Replica:
        return self.of(self._database.read(lambda connection: find_collection(connection, name)))

    def of(self, collection: Collection) -> Replica:
        name = collection.settings.name
        if collection.settings.length is None:
            raise InvalidInputError(
                f"collection {quoted(name)} was made without a length; search needs a collection with one"
            )
        with self._lock:
            replica = self._by_name.get(name)
            if replica is None or (replica.uuid, replica.id) != (collection.uuid, collection.id):
                replica = Replica(self._database, collection, self._folder / collection.uuid.hex)
                self._by_name[name] = replica
            return replica

    def changed(self, name: str) -> None:
        """Take in a write that has committed, so that the next query need not. This never fails the write."""
        if replica := self.known(name):
            with suppress(ReplacedError, NotFoundError, UnavailableError):
                replica.catch_up()
            if (index := replica.describe()) and not index.merging:
                return
        self._wake.set()

    def _maintain(self) -> None:
        next_save = next_trim = 0.0
        while not self._stopping.is_set():
            self._wake.clear()
            merged = False
            try:
                self._follow_database()
                merged = any([replica.merge_once() for replica in self._all()])  # noqa: C419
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

    def _all(self) -> list[Replica]:
        with self._lock:
            return list(self._by_name.values())

    def _follow_database(self) -> None:
        earlier = self._all()
        indexed = [each for each in self._database.read(list_collections) if each.settings.length]
        uuids = {collection.uuid for collection in indexed}
        with self._lock:
            for replica in earlier:
                if replica.uuid not in uuids and self._by_name.get(replica.settings.name) is replica:
                    del self._by_name[replica.settings.name]
        for folder in self._folder.glob("*/"):
            if folder.name not in {uuid.hex for uuid in uuids}:
                shutil.rmtree(folder, ignore_errors=True)
        for collection in indexed:
            with suppress(ReplacedError, NotFoundError):
                if not (replica := self.of(collection)).is_at(collection):
                    replica.catch_up()

    def _save(self) -> None:
        for replica in self._all():
            replica.save()
