"""One shard's index, on a worker."""

import time
from collections import deque
from collections.abc import Callable

from lookalike.index.segment import Part
from lookalike.index.view import View
from lookalike.server.cluster.errands import NotReadyError
from lookalike.server.series_replica import SeriesReplica
from lookalike.storage.catalog import CollectionRow
from lookalike.storage.changes import Changes, changes_since
from lookalike.storage.database import Connection, Database
from lookalike.storage.keys import Keys
from lookalike.storage.stripes import Share, batches_of

# A search's snapshot may be a little older than the view, by the time that it arrives.
_VIEWS_KEPT, _VIEW_SECONDS = 32, 5
_CATCH_UP_SECONDS = 1


class Shard(SeriesReplica):
    """`make_room` is told of the values and the series that are about to be read, and raises if they will not fit."""

    _is_shard = True

    def __init__(
        self, database: Database, collection: CollectionRow, share: Share, make_room: Callable[[int, int], None]
    ) -> None:
        super().__init__(database, collection, None)
        self._share, self._make_room = share, make_room
        self._earlier: deque[tuple[float, View]] = deque(maxlen=_VIEWS_KEPT)

    def view_as_of(self, connection: Connection, collection: CollectionRow) -> View:
        """Inside the snapshot that the collection's row is from."""
        if (view := self.state) and view.token == collection.token:
            return view
        if not self._advancing.acquire(timeout=_CATCH_UP_SECONDS):
            raise NotReadyError("a shard is still reading new series")
        try:
            for view in (self.state, *(view for _, view in reversed(self._earlier))):
                if view and view.token == collection.token:
                    return view
                if view and (changes := changes_since(connection, collection, view.version, view.token)):
                    if view is not self.state:
                        return super()._advanced(connection, collection, view, changes)
                    self.state = self._advanced(connection, collection, view, changes)
                    return self.state
        finally:
            self._advancing.release()
        raise NotReadyError("a shard is at another version than the search")

    def forget_old_views(self) -> None:
        """They keep merged segments alive."""
        if self._earlier and self._earlier[0][0] < time.monotonic() - _VIEW_SECONDS:
            with self._advancing:
                while self._earlier and self._earlier[0][0] < time.monotonic() - _VIEW_SECONDS:
                    self._earlier.popleft()

    def _advanced(self, connection: Connection, collection: CollectionRow, state: View, changes: Changes) -> View:
        view = super()._advanced(connection, collection, state, changes)
        self._earlier.append((time.monotonic(), state))
        return view

    def _all_keys(self, connection: Connection) -> Keys:
        return self._keys_born(connection, batches_of(connection, self.id))

    def _keys_born(self, connection: Connection, batches: list[int]) -> Keys:
        return self._share.keys_in(connection, batches)

    def _read(self, connection: Connection, collection: CollectionRow, keys: Keys) -> list[Part]:
        if len(keys):
            self._make_room(len(keys) * self.space.size, len(keys))
        return super()._read(connection, collection, keys)
