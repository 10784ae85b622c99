"""A series beside another: what they share, and what sets each apart."""

from itertools import islice

import numpy as np

from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE, Integers, Neighbours
from lookalike.kernels.windows import Windows, describe_windows
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import Join
from lookalike.mining.profiles.recording import Recording, check_join, same_channels
from lookalike.mining.profiles.results import Comparison, Pair
from lookalike.mining.profiles.selection import Mask, bar_overlaps, lowest, lowest_apart
from lookalike.mining.profiles.study import Study
from lookalike.mining.profiles.window_choice import choose_window
from lookalike.model.profile_options import CompareOptions, ProfileOptions

_FIRST_BATCH = 64


class TwoSeries:
    """`b` runs backwards if the options say so."""

    def __init__(self, series: Recording, other: Recording, options: ProfileOptions | CompareOptions, run: Run) -> None:
        check_join(series.length, other.length, same_channels([series, other]), options.window)
        window, tried = choose_window(series, min(series.length, other.length), options, run, [other])
        self.a = Study(series, window, options, run)
        self.b = Study(other.reversed() if options.reverse else other, window, options, run)
        self.a.tried, self._reverse = tried, options.reverse

    def forward(self, offset: int) -> int:
        """Where a window of `b` starts in the series as it was given."""
        return self.b.windows.total - 1 - offset if self._reverse else offset

    def all_forward(self, found: Neighbours) -> Neighbours:
        if not self._reverse:
            return found
        return found._replace(indices=np.where(found.indices < 0, -1, self.b.windows.total - 1 - found.indices))


def compare(series: Recording, other: Recording, options: CompareOptions, run: Run) -> Comparison:
    """The lows of an AB-join are conserved, and its highs in either direction are what differs."""
    both = TwoSeries(series, other, options, run)
    a, b = both.a, both.b
    join = Join(a.windows, b.windows, a.normalize).finish(run)

    def different(study: Study, found: Neighbours) -> list[Pair]:
        offsets = islice(lowest_apart(-found.distances, study.eligible, a.window), options.k)
        return [Pair(offset, *found.of(offset)) for offset in offsets]

    return Comparison(
        a.basis(b),
        [pair._replace(neighbour=both.forward(pair.neighbour)) for pair in _conserved(a, b, join, options.k)],
        different(a, both.all_forward(join.of_rows)),
        [pair._replace(offset=both.forward(pair.offset)) for pair in different(b, join.of_columns)],
    )


def _conserved(a: Study, b: Study, join: Join, count: int) -> list[Pair]:
    """The closest pair; then the same among the windows that overlap no earlier pair, in either series."""
    in_a, in_b, nearest = a.eligible.copy(), b.eligible.copy(), join.of_rows.copied()
    pairs: list[Pair] = []
    while len(pairs) < count and (offset := _closest(a, b, in_a, in_b, nearest)) is not None:
        pairs.append(Pair(offset, *nearest.of(offset)))
        bar_overlaps(in_a, offset, a.window)
        bar_overlaps(in_b, pairs[-1].neighbour, a.window)
    return pairs


def _closest(a: Study, b: Study, in_a: Mask, in_b: Mask, nearest: Neighbours) -> int | None:
    """A window whose neighbour is barred has only a lower bound. Those that might win get another, in `nearest`."""
    batch = _FIRST_BATCH
    while in_b.any():
        best = lowest(nearest.distances, in_a & in_b[nearest.indices])
        distance = np.inf if best is None else nearest.distances[best]
        limit = distance * (1 - RELATIVE_TOLERANCE) - a.normalize * ABSOLUTE_TOLERANCE
        rivals = np.flatnonzero(in_a & (nearest.distances < limit))
        if not len(rivals):
            return best
        rivals = rivals[np.argsort(nearest.distances[rivals], kind="stable")[:batch]]
        windows, places = _gathered(a.windows, rivals)
        found = Join(windows, b.only(in_b), a.normalize, both_ways=False).finish(a.run).of_rows
        nearest.distances[rivals], nearest.indices[rivals] = found.distances[places], found.indices[places]
        batch *= 4
    return None


def _gathered(windows: Windows, offsets: Integers) -> tuple[Windows, Integers]:
    """A series of just the samples that some windows cover, and where those windows start in it."""
    covered = np.zeros(windows.values.shape[1], np.bool_)
    for offset in offsets.tolist():
        covered[offset : offset + windows.window] = True
    places = np.cumsum(covered, dtype=np.int64)[offsets] - 1
    gathered = describe_windows(windows.values[:, covered].T, windows.window)
    gathered.gaps[:] = True
    gathered.gaps[places] = False
    return gathered, places
