"""The boxes of every path on a shelf, in space and time.

A key's values never change, so its boxes are made once. They lie in a few immutable sheets, each with an R*-tree,
and a small sheet is merged into the next as it grows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.sifters.paths import CoveredPaths
from lookalike.kernels.covers import Covers, cover_paths, join_covers
from lookalike.kernels.ragged import ceiling, members_of
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_BOXES = 8
_SAMPLES_A_READ = 1 << 18
_MERGE_RATIO = 4


class Sheet(NamedTuple):
    keys: Slots
    paths: CoveredPaths
    slots: Slots  # of each path on the shelf, or -1 once it has died


@dataclass(frozen=True)
class Atlas:
    channels: int  # Series with any other number are left out.
    token: int | None = None
    sheets: tuple[Sheet, ...] = ()  # oldest first

    @property
    def nbytes(self) -> int:
        return sum(paths.nbytes + sum(each.nbytes for each in (keys, *paths.covers)) for keys, paths, _ in self.sheets)

    def of(self, shelf: Shelf, read: Read) -> Self:
        if shelf.token == self.token:
            return self
        sheets, missing = [], shelf.recordings["channels"] == self.channels
        for sheet in self.sheets if shelf.live else ():
            slots, (found, here) = np.full(len(sheet.keys), -1), shelf.rosters[0].slots_of(sheet.keys)
            slots[here], missing[found] = found, False
            sheets.append(sheet._replace(slots=slots))
        slots = np.flatnonzero(missing)
        covers = [self._cover(shelf.recordings[slots], read)] if len(slots) else []
        for number in reversed(range(len(sheets))):
            live = np.flatnonzero(sheets[number].slots >= 0)
            if len(live) <= max(_MERGE_RATIO * len(slots), len(sheets[number].keys) // 2):
                sheet = sheets.pop(number)
                slots, covers = np.append(slots, sheet.slots[live]), [*covers, _take(sheet.paths.covers, live)]
        if len(slots):
            sheets.append(Sheet(shelf.recordings["key"][slots], CoveredPaths(join_covers(covers)), slots))
        return type(self)(self.channels, shelf.token, tuple(sheets))

    def _cover(self, recordings: NDArray[Any], read: Read) -> Covers:
        """A long path is read in pieces, each of which begins with the last sample of the one before."""
        owner, number = members_of(
            np.maximum(ceiling(recordings["length"] - recordings["kept_from"] - 1, _SAMPLES_A_READ), 1)
        )
        starts = recordings["kept_from"][owner] + number * _SAMPLES_A_READ
        stops = np.minimum(starts + _SAMPLES_A_READ + 1, recordings["length"][owner])
        firsts, spans, lows, highs = join_covers(
            [
                cover_paths(points, (stops - starts)[some], self.channels, _BOXES)
                for some, points in read_points(recordings[owner], starts, stops, read)
            ]
        )
        spans += starts.repeat(np.diff(firsts))[:, None]
        return Covers(firsts[np.append(number == 0, True)], spans, lows, highs)


def read_points(recordings: NDArray[Any], starts: Slots, stops: Slots, read: Read) -> Iterator[tuple[slice, Floats]]:
    """Some stretches at a time, end to end, as (samples, channels and then time).

    Without a time axis, a sample's time is its offset. A gap in one channel is a gap in every column.
    """
    sizes, channels = stops - starts, int(recordings["channels"][0])
    edges = np.flatnonzero(np.diff(sizes.cumsum() // _SAMPLES_A_READ, prepend=-1)).tolist()
    for some in map(slice, edges, [*edges[1:], len(sizes)]):
        own, (stretch, place) = recordings[some], members_of(sizes[some])
        each_channel = np.arange(channels).repeat(len(own))
        values = read(
            np.tile(own, channels), each_channel, *(np.tile(each[some], channels) for each in (starts, stops))
        )
        times = own["start"][stretch] + (starts[some][stretch] + place) / np.nan_to_num(own["rate"], nan=1)[stretch]
        if (timed := own["timed"]).any():
            times[timed[stretch]] = read(own[timed], None, starts[some][timed], stops[some][timed])
        points = np.vstack([values.reshape(channels, -1), times])
        points[:, np.isnan(points).any(axis=0)] = np.nan
        yield some, points.T.copy()


def _take(covers: Covers, paths: Slots) -> Covers:
    counts = np.diff(covers.firsts)[paths]
    path, place = members_of(counts)
    boxes = covers.firsts[paths][path] + place
    return Covers(np.append(0, counts.cumsum()), covers.spans[boxes], covers.lows[boxes], covers.highs[boxes])
