"""Searching a sharded collection.

The server takes one snapshot of the database, and every worker joins it and brings its shards to that version. So
the merged answer is that of one version, with every write that was acknowledged before the search began.
"""

import asyncio
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import ExitStack
from typing import TypeVar
from uuid import UUID

from lookalike.kernels.threads import interruption
from lookalike.model.collections import CollectionSettings, IndexInfo
from lookalike.model.documents import quoted
from lookalike.model.errors import UnavailableError
from lookalike.server.blocks import Block, Found, merged
from lookalike.server.cluster.errands import SEARCHES_AT_ONCE, NotReadyError, ShardName
from lookalike.server.cluster.keeper import Keeper
from lookalike.server.cluster.link import POLL_SECONDS, Link
from lookalike.server.cluster.placement import names_of
from lookalike.server.replica import ReplacedError
from lookalike.server.series_replica import SeriesReplica, space_of
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.database import Connection, Database
from lookalike.storage.stripes import export_snapshot

Result = TypeVar("Result")

# How long a search waits for shards that are not ready.
PATIENCE_SECONDS = 60
_RETRY_SECONDS = 0.05
# Half of the threads that read, so that other collections go on answering while a cluster is down.
_MOST_WAITING = 16

logger = logging.getLogger(__name__)


class Shards:
    """Of all collections. Without a link, it can only say so."""

    def __init__(self, database: Database, link: Link | None) -> None:
        self._database, self._keeper = database, Keeper(link) if link else None
        self._keeping = self._keeper.link.start(self._keeper.keep()) if self._keeper else None
        # Each search holds a connection while the workers are at it.
        self._searching = threading.Semaphore(SEARCHES_AT_ONCE)
        self._waiting = threading.Semaphore(_MOST_WAITING)
        self._stopping = threading.Event()
        self._mentioned: set[UUID] = set()

    def stop(self) -> None:
        """The workers keep their shards, for the next server."""
        self._stopping.set()
        if self._keeping:
            self._keeping.cancel()

    def require_cluster(self, name: str) -> Keeper:
        if self._keeper is None:
            raise UnavailableError(_needs_cluster(name))
        return self._keeper

    def follow(self, collections: Sequence[CollectionRow]) -> None:
        sharded = [each for each in collections if each.settings.shards]
        if self._keeper:
            self._keeper.collections = [names_of(each.uuid, each.settings) for each in sharded]
            return
        for each in sharded:
            if each.uuid not in self._mentioned:
                self._mentioned.add(each.uuid)
                logger.warning("Searches will be refused: %s", _needs_cluster(each.settings.name))

    def describe(self, uuid: UUID, settings: CollectionSettings) -> IndexInfo | None:
        """As the workers last reported it."""
        if self._keeper is None:
            return None
        held = [status for _, status in self._keeper.holders(names_of(uuid, settings)).values()]
        indexes = sorted((each.index_info for each in held if each.index_info), key=lambda index: -index.bytes)
        settled = sum(each.is_settled and each.recipe == space_of(settings).recipe for each in held)
        return (indexes[0] if indexes else IndexInfo()).model_copy(
            update={
                "version": min((index.version for index in indexes), default=0),
                "segments": sum(index.segments for index in indexes),
                "bytes": sum(index.bytes for index in indexes),
                "merging": settled < settings.shards,
            }
        )

    def search(self, replica: SeriesReplica, block: Block, reply: Callable[[Connection, Found], Result]) -> Result:
        """`reply` runs inside the snapshot that the answer is for."""
        name = replica.settings.name

        def attempt(connection: Connection) -> Result:
            if not replica.is_of(collection := find_collection(connection, name)):
                raise ReplacedError
            return reply(connection, self._found(connection, collection, block))

        deadline = None
        with ExitStack() as waiting:
            while True:
                try:
                    return self._in_turn(attempt)
                except NotReadyError as error:
                    if deadline is None and self._waiting.acquire(blocking=False):
                        waiting.callback(self._waiting.release)
                        deadline = time.monotonic() + PATIENCE_SECONDS
                    if deadline is None or time.monotonic() > deadline or self._stopping.wait(_RETRY_SECONDS):
                        raise UnavailableError(f"collection {quoted(name)} cannot be searched now: {error}") from None

    def _in_turn(self, attempt: Callable[[Connection], Result]) -> Result:
        with self._searching:
            interruption.get()()
            return self._database.read_snapshot(attempt)

    def _found(self, connection: Connection, collection: CollectionRow, block: Block) -> Found:
        keeper, names = self.require_cluster(collection.settings.name), names_of(collection.uuid, collection.settings)
        holders = keeper.holders(names)
        if missing := [name for name in names if name not in holders]:
            raise NotReadyError(keeper.why_missing(missing))
        by_worker: defaultdict[str, list[ShardName]] = defaultdict(list)
        for name, (worker, _) in holders.items():
            by_worker[worker].append(name)
        asking = keeper.link.start(_ask_all(keeper, by_worker, export_snapshot(connection), block))
        try:
            while not wait([asking], POLL_SECONDS).done:
                interruption.get()()
                if self._stopping.is_set():
                    raise NotReadyError("the server is stopping")
        finally:
            asking.cancel()
        found = merged(block, asking.result())
        if found.series != collection.size:
            raise NotReadyError(f"its shards hold {found.series:,} series of {collection.size:,}")
        return found


async def _ask_all(keeper: Keeper, by_worker: dict[str, list[ShardName]], snapshot: str, block: Block) -> list[Found]:
    calls = [
        asyncio.create_task(keeper.ask(worker, "search", own, snapshot, block)) for worker, own in by_worker.items()
    ]
    try:
        return list(await asyncio.gather(*calls))
    finally:
        for call in calls:
            call.cancel()


def _needs_cluster(name: str) -> str:
    return (
        f"the shards of collection {quoted(name)} need a Dask cluster, and this server was started without --scheduler"
    )
