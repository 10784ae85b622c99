"""The stored profiles of one stretch."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.neighbours import Neighbours, Profile
from lookalike.server.jobs.sources import Source
from lookalike.storage.archives import Arrays
from lookalike.storage.database import Connection, Database
from lookalike.storage.profiles import find_profile, keep_profile


class StoredProfiles:
    """A recording only grows, and one that is replaced gets a new number, so a stretch of it never changes."""

    def __init__(self, database: Database, source: Source, worthwhile: bool) -> None:
        self._database, self._source, self._worthwhile = database, source, worthwhile
        self._new: dict[str, Arrays] = {}
        self.reused = False

    def find(self, window: int, normalize: bool) -> Profile | None:
        arrays = self.find_arrays(window, normalize)
        return None if arrays is None else Profile.of(unpacked(arrays, "left"), unpacked(arrays, "right"))

    def keep(self, window: int, normalize: bool, profile: Profile) -> None:
        self.keep_arrays(packed(profile.left, "left") | packed(profile.right, "right"), window, normalize)

    def find_arrays(self, *settings: object) -> Arrays | None:
        if (name := self._name(settings)) in self._new:
            return self._new[name]
        if not self._worthwhile:
            return None
        arrays = self._database.read(lambda connection: find_profile(connection, name))
        self.reused |= arrays is not None
        return arrays

    def keep_arrays(self, arrays: Arrays, *settings: object) -> None:
        self._new[self._name(settings)] = arrays

    def commit(self, connection: Connection) -> None:
        for name, arrays in self._new.items() if self._worthwhile else ():
            keep_profile(connection, name, self._source.collection.id, self._source.cut.header, arrays)

    def _name(self, settings: tuple[object, ...]) -> str:
        return hashlib.sha256(repr((identity_of(self._source), settings)).encode()).hexdigest()


def identity_of(source: Source) -> tuple[object, ...]:
    header, channels, start, stop = source.cut
    return header.recording, list(channels), start, stop, header.axes.step, source.collection.settings.max_gap


def packed(neighbours: Neighbours, side: str) -> dict[str, NDArray[Any]]:
    return {f"{side}_distances": neighbours.distances, f"{side}_indices": neighbours.indices.astype(np.int32)}


def unpacked(arrays: Arrays, side: str) -> Neighbours:
    return Neighbours(arrays[f"{side}_distances"], arrays[f"{side}_indices"].astype(np.int64))
