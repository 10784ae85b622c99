"""The stretches of series that an analysis reads, and the way back from its offsets to times and annotations."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.choices import ManySeries
from lookalike.model.collections import CollectionSettings
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.model.findings import Stretch
from lookalike.model.gaps import is_jump
from lookalike.server.checks import no_such_series
from lookalike.server.cuts import kept_part
from lookalike.storage.annotations import annotations_over
from lookalike.storage.catalog import CollectionRow
from lookalike.storage.chunks import TIME_CHANNEL
from lookalike.storage.database import Connection
from lookalike.storage.headers import Header
from lookalike.storage.reads import headers_of_keys
from lookalike.storage.selections import Members, Selection, Size
from lookalike.storage.values import Cut, read_cuts


class Source:
    values: NDArray[Any]

    def __init__(self, collection: CollectionRow, cut: Cut) -> None:
        self.collection, self.cut = collection, cut
        self.length = cut.stop - cut.start
        self.timestamps: NDArray[Any] | None = None
        self.annotations: list[dict[str, Any]] = []

    @property
    def names(self) -> list[str]:
        known = _names(self.collection.settings, self.cut.header)
        return [known[channel] for channel in self.cut.channels]

    def jumps(self) -> NDArray[np.int64]:
        """The samples that follow a jump in time."""
        if self.timestamps is None or not (step := self.cut.header.axes.step):
            return np.zeros(0, np.int64)
        return np.flatnonzero(is_jump(np.diff(self.timestamps), step, self.collection.settings.max_gap)) + 1

    def describe(self) -> Stretch:
        header = self.cut.header
        return Stretch(
            collection=self.collection.settings.name,
            id=header.id,
            offset=self.cut.start,
            length=self.length,
            channels=self.names,
            time=self._time(0),
            rate=None if header.axes.timed else header.axes.rate,
        )

    def place(self, position: int | np.integer[Any], length: int) -> dict[str, Any]:
        """The fields of a `Place`, for a position in the stretch."""
        offset = self.cut.start + int(position)
        starts, stops = self._annotated
        overlapping = np.flatnonzero(stops[: np.searchsorted(starts, offset + length)] > offset)
        return {
            "id": self.cut.header.id,
            "offset": offset,
            "length": length,
            "time": self._time(int(position)),
            "annotations": [self.annotations[each] for each in overlapping],
        }

    def window_times(self, window: int) -> NDArray[Any] | None:
        return None if self.timestamps is None else self.timestamps[: self.length - window + 1]

    def offsets(self, positions: NDArray[Any]) -> NDArray[Any]:
        """−1 stays −1."""
        return np.where(positions < 0, positions, positions + self.cut.start) if self.cut.start else positions

    def _time(self, position: int) -> float | None:
        if self.timestamps is not None:
            known = self.cut.header.kept_from - self.cut.start <= position < self.length
            return float(self.timestamps[position]) if known else None
        axes = self.cut.header.axes
        return (axes.start or 0) + (self.cut.start + position) / axes.rate if axes.rate else None

    @cached_property
    def _annotated(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        starts = np.array([each["offset"] for each in self.annotations], np.int64)
        return starts, starts + np.array([each["length"] or 1 for each in self.annotations], np.int64)


def read_sources(
    connection: Connection, sources: Sequence[Source], *, annotated: bool, with_values: bool = True
) -> None:
    """All of one collection."""
    settings, cuts = sources[0].collection.settings, [source.cut for source in sources]
    timed = [cut._replace(channels=[TIME_CHANNEL]) for cut in cuts if cut.header.axes.timed]
    times = iter(read_cuts(connection, settings, timed))
    if with_values:
        for source, values in zip(sources, read_cuts(connection, settings, cuts), strict=True):
            source.values = values
    for source in sources:
        source.timestamps = next(times)[:, 0] if source.cut.header.axes.timed else None
    if annotated:
        found = annotations_over(connection, [(cut.header.recording, cut.start, cut.stop) for cut in cuts])
        for source, annotations in zip(sources, found, strict=True):
            source.annotations = annotations


def same_channels(settings: CollectionSettings, header: Header, wanted: Sequence[str], chosen: bool) -> list[int]:
    """Those of a series that stand for another's: by name, or by position where names can tell nothing."""
    known = _names(settings, header)
    if set(wanted) <= set(known) and (chosen or len(wanted) == len(known)):
        return [known.index(name) for name in wanted]
    unnamed = [str(number) for number in range(len(known))]
    if not chosen and len(wanted) == len(known) and (len(known) == 1 or unnamed in (known, list(wanted))):
        return list(range(len(known)))
    raise InvalidInputError(
        f"series {quoted(header.id)} has the channels {_listed(known)}, not {_listed(wanted)}; "
        "choose channels that they all have"
    )


def measure(connection: Connection, collection: CollectionRow, request: ManySeries) -> tuple[Selection, Size]:
    selection = Selection(collection.id, request.ids, request.filter)
    if (length := collection.settings.length) and not request.ids and not request.filter:
        size = Size(collection.size, length, length, length * collection.size)
    else:
        size = selection.size(connection)
    if size.series < len(request.ids):
        found = set(selection.members(connection).ids)
        raise no_such_series(next(each for each in request.ids if each not in found), request.collection)
    if not size.series:
        cause = "has no series that passes the filter" if request.filter else "is empty"
        raise InvalidInputError(f"collection {quoted(request.collection)} {cause}")
    return selection, size


def whole_series(
    connection: Connection, collection: CollectionRow, members: Members, channels: Sequence[str]
) -> list[Source]:
    """With the channels that are named, or else with those of the first."""
    headers, settings = headers_of_keys(connection, members.keys), collection.settings
    wanted = channels or _names(settings, headers[0])
    return [
        Source(collection, kept_part(header, same_channels(settings, header, wanted, bool(channels))))
        for header in headers
    ]


def _names(settings: CollectionSettings, header: Header) -> list[str]:
    return settings.channel_names(header.axes.names, header.channels)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:12])) + " and more" * (len(names) > 12)
