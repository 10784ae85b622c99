"""The index of recordings, with the boxes of their paths once a request has needed those."""

import threading

from lookalike.index.paths.atlas import Atlas
from lookalike.index.recordings.shelf import Shelf
from lookalike.model.collections import IndexInfo
from lookalike.server.recording_replica import RecordingReplica
from lookalike.storage.catalog import CollectionRow
from lookalike.storage.database import Connection, Database


class PathReplica(RecordingReplica):
    def __init__(self, database: Database, collection: CollectionRow) -> None:
        super().__init__(database, collection)
        self._atlases: dict[int, Atlas] = {}
        self._covering = threading.Lock()

    def atlas(self, connection: Connection, shelf: Shelf, channels: int) -> Atlas:
        """Inside the shelf's snapshot."""
        atlases = self._atlases
        with self._covering:
            atlas = atlases[channels] = atlases.get(channels, Atlas(channels)).of(shelf, self.reader(connection))
        return atlas

    def describe(self) -> IndexInfo | None:
        if (info := super().describe()) and (atlases := list(self._atlases.values())):
            info.bytes += sum(atlas.nbytes for atlas in atlases)
            info.representation, info.tree = "boxes", "rstar"
        return info

    def _built(self, connection: Connection, collection: CollectionRow) -> Shelf:
        self._atlases = {}  # A restored database may have used their keys for other values.
        return super()._built(connection, collection)
