"""The shards that one Dask worker holds, and the thread that loads, follows and merges them."""

import logging
import os
import threading
import time
from typing import Any
from uuid import UUID

from lookalike.index.view import View
from lookalike.index.warmup import compile_search
from lookalike.kernels.devices import DeviceError, current_card
from lookalike.model.errors import LookalikeError, NotFoundError, UnavailableError
from lookalike.model.limits import MAX_INDEX_BYTES
from lookalike.server.attributes import Attributes
from lookalike.server.blocks import Block, Found, find
from lookalike.server.cluster.errands import NotReadyError, ShardName
from lookalike.server.cluster.placement import Report, Status
from lookalike.server.cluster.shard import Shard
from lookalike.server.memory import index_limit, series_bytes
from lookalike.server.process import release_free_memory
from lookalike.server.replica import ReplacedError
from lookalike.storage.catalog import CollectionRow, find_collection, list_collections
from lookalike.storage.database import Connection, Database
from lookalike.storage.fetch import StaleError
from lookalike.storage.stripes import Share, join_snapshot, stripes_around

_URL_VARIABLE = "LOOKALIKE_DATABASE_URL"
_POLL_SECONDS = 0.5
_RETRY_SECONDS = 5

logger = logging.getLogger(__name__)

_holdings: dict[str, "Holding"] = {}
_opening = threading.Lock()


def holding_of(worker: Any) -> "Holding":
    with _opening:
        if worker.id not in _holdings:
            allowed = worker.memory_manager.memory_limit
            _holdings[worker.id] = Holding(MAX_INDEX_BYTES or (allowed // 2 if allowed else index_limit()))
        return _holdings[worker.id]


class Holding:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._wanted: set[ShardName] = set()
        self._shards: dict[ShardName, Shard] = {}
        self._troubles: dict[ShardName, str] = {}
        self._attributes: dict[UUID, Attributes] = {}
        self._retry_at = 0.0
        self._wake = threading.Event()
        self._database: Database | None = None
        self._unfit: str | None = None
        if url := os.environ.get(_URL_VARIABLE):
            threading.Thread(target=self._maintain, args=(url,), name="shards", daemon=True).start()
        else:
            self._unfit = f"{_URL_VARIABLE} is not set in its environment"

    def tend(self, take: list[ShardName], drop: list[ShardName]) -> Report:
        if take or drop:
            self._wanted = self._wanted.union(take).difference(drop)
            self._wake.set()
        shards, held = self._shards.copy(), {}
        for name in self._wanted:
            shard = shards.get(name)
            index, recipe = (shard.describe(), shard.space.recipe) if shard else (None, None)
            held[name] = Status(index, recipe, self._troubles.get(name))
        return Report(held, self._unfit)

    def search(self, names: list[ShardName], snapshot: str, block: Block) -> Found:
        """In some shards of one collection, as if they were one."""
        shards = [shard for name in names if (shard := self._shards.get(name)) and shard.state]
        if len(shards) < len(names) or not self._database:
            raise NotReadyError("a shard has moved")

        def work(connection: Connection) -> Found:
            join_snapshot(connection, snapshot)
            collection = find_collection(connection, names[0].collection)
            view = View.of_all([shard.view_as_of(connection, collection) for shard in shards])
            attributes = self._attributes.setdefault(collection.uuid, Attributes(names[0].collection, stripes_around))
            return find(shards[0], attributes, connection, view, block)

        try:
            return self._database.read_snapshot(work)
        except StaleError:
            raise NotReadyError("a worker cannot join the server's snapshot; both must use one PostgreSQL") from None

    def _maintain(self, url: str) -> None:
        while True:
            self._wake.clear()
            merged = False
            try:
                current_card()  # A worker that cannot have its device must be given no shard.
                if self._database is None:
                    self._database = Database(url).__enter__()
                self._follow(self._database)
                self._unfit = None
                if merged := any(shard.merge_once() for shard in self._shards.values()):
                    release_free_memory()
            except (UnavailableError, DeviceError) as error:
                self._unfit = str(error)
            except Exception:
                logger.exception("Maintaining shards failed")
            if not merged:
                self._wake.wait(_POLL_SECONDS)

    def _follow(self, database: Database) -> None:
        wanted = self._wanted
        rows = {(row.uuid, row.settings.shards): row for row in database.read(list_collections)}
        current = {name: row for name in sorted(wanted) if (row := rows.get((name.uuid, name.of)))}
        if self._shards.keys() - current.keys():
            self._shards = {name: shard for name, shard in self._shards.items() if name in current}
            self._attributes = {}
            release_free_memory()
        strange = "its database has no such collection; workers and servers must use the same one"
        self._troubles = {name: self._troubles[name] for name in current if name in self._troubles}
        self._troubles |= dict.fromkeys(wanted - current.keys(), strange)
        if retrying := time.monotonic() > self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        for name, row in current.items():
            if name in self._troubles and not retrying:
                continue
            try:
                self._keep_up(database, name, row)
                self._troubles.pop(name, None)
            except (ReplacedError, NotFoundError):
                pass
            except LookalikeError as error:
                self._troubles[name] = str(error)
            except Exception as error:
                logger.exception("A shard of %s could not be read", name.collection)
                self._troubles[name] = f"a worker failed to read a shard ({type(error).__name__}); see its log"

    def _keep_up(self, database: Database, name: ShardName, row: CollectionRow) -> None:
        if (shard := self._shards.get(name)) is None or not shard.is_of(row):
            compile_search()
            shard = self._shards[name] = Shard(database, row, Share(name.number, name.of), self._make_room)
        if not shard.is_at(row):
            shard.catch_up()
        shard.forget_old_views()

    def _make_room(self, values: int, series: int) -> None:
        """Without this, the shards of a lost worker could exhaust the memory of each of the others in turn."""
        held = sum(index.bytes for shard in self._shards.copy().values() if (index := shard.describe()))
        if held + series_bytes(values, series) > self._limit:
            raise UnavailableError(
                f"a worker's shards hold {held:,} bytes, and {series:,} more series would take them past its limit of "
                f"{self._limit:,}. Add workers, or give them more memory or a higher LOOKALIKE_MAX_INDEX_BYTES"
            )
