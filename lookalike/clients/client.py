"""The Python client."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

from lookalike.clients.base import Json
from lookalike.clients.clustering import ClusterJob
from lookalike.clients.collection import Collection
from lookalike.clients.events import read_events
from lookalike.clients.files import ingest
from lookalike.clients.jobs import Job
from lookalike.clients.monitors import KINDS
from lookalike.clients.representing import Representing
from lookalike.clients.transport import Transport
from lookalike.model import operations
from lookalike.model.checks import IndexCheck
from lookalike.model.collections import CollectionInfo
from lookalike.model.errors import InvalidInputError
from lookalike.model.events import Event, Webhook
from lookalike.model.jobs import JobInfo
from lookalike.model.keys import KeyInfo
from lookalike.model.limits import MAX_JOBS_LISTED
from lookalike.model.monitors import MonitorInfo
from lookalike.model.operations import Answered, Asked, Operation

if TYPE_CHECKING:
    from lookalike.model.ingesting import Summary


class Client(Representing):
    """A connection to a server, from `lookalike.connect`. Threads may share it."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def __repr__(self) -> str:
        return f"Client({self._transport.url!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.closed = True
        self._transport.close()

    def _ask(self, operation: Operation[Asked, Answered], arguments: Json) -> Answered:
        return self._transport.ask(operation, arguments)

    def create_collection(
        self,
        name: str,
        length: int | None = None,
        *,
        channels: int | Sequence[str] | None = None,
        normalize: bool | None = None,
        detrend: bool | None = None,
        representation: str | None = None,
        dimensions: int | None = None,
        tree: str | None = None,
        max_gap: float | None = None,
        keep_samples: int | None = None,
        keep_seconds: float | None = None,
        shards: int | None = None,
        exist_ok: bool | None = None,
    ) -> Collection:
        """Make a collection. With a `length` it holds series of one shape; without, recordings of any.

        Args:
            channels: Their number or their names.
            normalize: False compares raw values, not each channel at mean 0 and deviation 1.
            detrend: Remove each channel's straight line before comparing.
            representation: `auto`, `svd`, `dft`, `dct`, `haar`, `chebyshev`, `paa`, `pla`, `sax`, `apca` or
                `dft-best`: it changes the speed, never the answer. `boxes` is for paths in raw coordinates.
            dimensions: The coordinates kept for each series.
            tree: `packed`, or `rstar` for the `rtree` package's R*-tree.
            max_gap: A jump in timestamps of more than this many usual steps is a gap.
            keep_samples: With `keep_seconds`: how much of each recording to keep, as in `Collection.set_retention`.
            shards: Keep the index in this many parts on the workers of a Dask cluster.
            exist_ok: Accept a collection that exists already, if its settings are these.
        """
        created = self._transport.ask(operations.CREATE_COLLECTION, locals())
        return Collection(self._transport, created.name)

    def collection(self, name: str) -> Collection:
        """A collection that exists."""
        collection = Collection(self._transport, name)
        collection.info()
        return collection

    def ingest(self, collection: str, *sources: Any, **options: Any) -> "Summary":
        """`Collection.ingest`, making the collection if need be."""
        return ingest(self._transport, collection, *sources, **options)

    def collections(self) -> list[CollectionInfo]:
        """All collections, by name."""
        return self._transport.ask(operations.LIST_COLLECTIONS, {}).collections

    def drop_collection(self, name: str) -> None:
        """Delete a collection and all its series."""
        self._transport.ask(operations.DROP_COLLECTION, {"collection": name})

    def check_index(self, collection: str, *, full: bool | None = None) -> IndexCheck:
        """Compare the server's index with the rows: with `full`, the values of every series, not only of a sample."""
        return self._transport.ask(operations.CHECK_INDEX, locals())

    def job(self, id: str) -> Job[Any]:
        """A job that anyone submitted."""
        info = self._transport.ask(operations.GET_JOB, {"job": id})
        return ClusterJob(self._transport, info) if info.kind == operations.CLUSTER.kind else Job(self._transport, info)

    def jobs(
        self, collection: str | None = None, *, state: str | None = None, limit: int | None = None
    ) -> list[JobInfo]:
        """The newest first.

        Args:
            state: `queued`, `running`, `succeeded`, `failed` or `cancelled`.
            limit: All, by default.
        """
        found: list[JobInfo] = []
        cursor = None
        while True:
            size = MAX_JOBS_LISTED if limit is None else min(limit - len(found), MAX_JOBS_LISTED)
            fields = {"collection": collection, "state": state, "limit": size, "cursor": cursor}
            page = self._transport.ask(operations.LIST_JOBS, fields)
            found += page.jobs
            if (cursor := page.cursor) is None or len(found) == limit:
                return found

    def monitor(self, id: str) -> Any:
        """A watch, a live profile or a sketch that anyone made."""
        return KINDS[self._transport.ask(operations.GET_MONITOR, {"monitor": id}).kind](self._transport, id)

    def monitors(self, collection: str | None = None) -> list[MonitorInfo]:
        """The oldest first."""
        return self._transport.ask(operations.LIST_MONITORS, locals()).monitors

    def events(
        self,
        cursor: int | None = None,
        *,
        follow: bool = False,
        only_new: bool = False,
        collection: str | None = None,
        monitor: str | None = None,
    ) -> Iterator[Event]:
        """Each event once, in the order of their cursors, including those of every append acknowledged so far.

        Args:
            cursor: Start after the event that has this one. By default, with the oldest that is kept.
            follow: Go on as events come, through restarts of the server.
            only_new: Without a cursor: start after the latest.
        """
        return read_events(self._transport, cursor, follow, only_new, collection=collection, monitor=monitor)

    def create_webhook(
        self, url: str, *, collection: str | None = None, monitor: str | None = None, cursor: int | None = None
    ) -> Webhook:
        """Have each event after the latest, or after `cursor`, posted to an allowed address. Keep its `secret`."""
        return self._transport.ask(operations.CREATE_WEBHOOK, locals())

    def webhooks(self) -> list[Webhook]:
        return self._transport.ask(operations.LIST_WEBHOOKS, {}).webhooks

    def delete_webhook(self, id: str) -> None:
        self._transport.ask(operations.DELETE_WEBHOOK, {"webhook": id})

    def create_key(self, name: str, permission: str | None = None, collections: Sequence[str] | None = None) -> KeyInfo:
        """Make a named key. The result's `key` cannot be shown again.

        Args:
            permission: `read` (the default), `write` or `admin`. Each includes those before it.
            collections: Only these. By default, all.
        """
        if collections is not None and not len(collections):
            raise InvalidInputError("collections is empty; leave it out to mean all of them")
        return self._transport.ask(operations.CREATE_KEY, locals())

    def keys(self) -> list[KeyInfo]:
        return self._transport.ask(operations.LIST_KEYS, {}).keys

    def revoke_key(self, name: str) -> KeyInfo:
        return self._transport.ask(operations.REVOKE_KEY, locals())

    def own_key(self) -> KeyInfo:
        """What this client's key may do."""
        return self._transport.ask(operations.GET_OWN_KEY, {})
