"""What a search for matches is asked: lines to look along, and for each form of the query, the windows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.shelf import Shelf
from lookalike.kernels.candidates import Quota
from lookalike.kernels.ragged import ceiling, members_of
from lookalike.kernels.series import Floats
from lookalike.kernels.tiles import OFFSET_BITS, Tiles, Wanted
from lookalike.kernels.tree import Slots

OFFSET_MASK = (1 << OFFSET_BITS) - 1


class Lines(NamedTuple):
    """A line is the channels of one recording that are compared together. They are in the order of channels."""

    slots: Slots
    channels: Slots  # (lines, the query's channels)
    groups: Slots
    tasks: Slots  # which task each line belongs to

    def take(self, chosen: NDArray[Any]) -> "Lines":
        return Lines(*(column[chosen] for column in self))

    def exclusions(self, tasks: Sequence["Task"]) -> Slots:
        return np.array([task.exclusion for task in tasks], np.int64)[self.tasks]

    def lengths(self, tasks: Sequence["Task"]) -> Slots:
        return np.array([task.wanted.length for task in tasks], np.int64)[self.tasks]


class Runs(NamedTuple):
    """Runs of positions that do not overlap, in order. Stops are exclusive."""

    starts: Slots
    stops: Slots


class Task(NamedTuple):
    """One form of the query. There are several where recordings differ in rate, or whole ones in length."""

    query: Floats  # prepared: (channels, length)
    wanted: Wanted
    band: int | None  # for DTW
    exclusion: int

    @property
    def is_flat(self) -> bool:
        """Each channel of a window is then at 0 or √length, whatever the band."""
        return self.wanted.normalize and self.query.shape[1] == self.wanted.length and not self.query.any()


class Question(NamedTuple):
    lines: Lines
    tasks: Sequence[Task]
    runs: Runs  # the windows that may match
    max_distance: float
    quota: Quota


def resampled(values: NDArray[Any], length: int) -> NDArray[Any]:
    """The same time in another number of samples, by straight lines between them. Values are (samples, channels)."""
    if length == len(values):
        return values
    places = np.arange(length) * len(values) / length
    return np.stack([np.interp(places, np.arange(len(values)), channel) for channel in values.T], axis=1)


def runs_on(lines: Slots, starts: Slots, stops: Slots) -> Runs:
    """From offsets. These may be in any order, overlap, be empty or reach outside their line."""
    starts, stops = ((lines << OFFSET_BITS) + np.clip(each, 0, OFFSET_MASK) for each in (starts, stops))
    return Runs(starts[starts < stops], stops[starts < stops])


def narrowed(runs: Runs, inside: Sequence[Runs], outside: Sequence[Runs]) -> Runs:
    """The parts of `runs` that lie in each of `inside` and in none of `outside`."""
    if not inside and not outside:
        return runs
    edges = np.unique(np.concatenate([edge for each in (runs, *inside, *outside) for edge in each]))

    def covered(by: Runs) -> np.ndarray:
        begun, ended = (np.searchsorted(np.sort(edge), edges, "right") for edge in by)
        return np.asarray(begun > ended)

    kept = np.all([*map(covered, (runs, *inside)), *(~covered(each) for each in outside)], axis=0)
    changes = np.diff(kept.astype(np.int8), prepend=0)
    return Runs(edges[changes > 0], edges[changes < 0])


def cut_tiles(shelf: Shelf, lines: Lines, runs: Runs, windows: int) -> Tiles:
    """Of at most so many windows each."""
    run, number = members_of(ceiling(runs.stops - runs.starts, windows))
    starts = runs.starts[run] + number * windows
    stops, line = np.minimum(starts + windows, runs.stops[run]), starts >> OFFSET_BITS
    first_pages = shelf.first_page(lines.slots[line, None], lines.channels[line])
    return Tiles(line, starts & OFFSET_MASK, stops & OFFSET_MASK, lines.groups[line], first_pages)
