"""The Python client."""

from collections.abc import Sequence
from typing import Self

from lookalike.clients.collection import Collection
from lookalike.clients.transport import Transport
from lookalike.model import operations
from lookalike.model.collections import CollectionInfo


class Client:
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
        self._transport.close()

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
        exist_ok: bool | None = None,
    ) -> Collection:
        """Make a collection. With a `length` it holds series of one shape; without, recordings of any.

        Args:
            channels: Their number or their names.
            normalize: False compares raw values, not each channel at mean 0 and deviation 1.
            detrend: Remove each channel's straight line before comparing.
            representation: `auto`, `dft`, `paa`, `sax` or `svd`. It changes the speed, never the answer.
            dimensions: The coordinates kept for each series.
            max_gap: A jump in timestamps of more than this many usual steps is a gap.
            exist_ok: Accept a collection that exists already, if its settings are these.
        """
        created = self._transport.ask(operations.CREATE_COLLECTION, locals())
        return Collection(self._transport, created.name)

    def collection(self, name: str) -> Collection:
        """A collection that exists."""
        collection = Collection(self._transport, name)
        collection.info()
        return collection

    def collections(self) -> list[CollectionInfo]:
        """All collections, by name."""
        return self._transport.ask(operations.LIST_COLLECTIONS, {}).collections

    def drop_collection(self, name: str) -> None:
        """Delete a collection and all its series."""
        self._transport.ask(operations.DROP_COLLECTION, {"collection": name})
