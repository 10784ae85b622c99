"""A series beside another: what they share, and what sets each apart."""

from itertools import islice

import numpy as np

from lookalike.kernels.neighbours import Neighbours
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import Join
from lookalike.mining.profiles.recording import Recording, check_join, same_channels
from lookalike.mining.profiles.results import Comparison, Pair
from lookalike.mining.profiles.selection import Mask, bar_overlaps, lowest, lowest_apart
from lookalike.mining.profiles.study import Study
from lookalike.mining.profiles.window_choice import choose_window
from lookalike.model.profile_options import CompareOptions, ProfileOptions


class TwoSeries:
    """`b` runs backwards if the options say so."""

    def __init__(self, series: Recording, other: Recording, options: ProfileOptions | CompareOptions, run: Run) -> None:
        check_join(series.length, other.length, same_channels([series, other]), options.window)
        window, tried = choose_window(series, min(series.length, other.length), options, run)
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
    """Each window with its nearest neighbour, nearest first. No two pairs overlap, in either series."""
    in_a, in_b = a.eligible.copy(), b.eligible.copy()
    pairs: list[Pair] = []

    def closest(found: Neighbours, own: Mask, others: Mask) -> list[Pair]:
        offset = lowest(found.distances, own & others[found.indices])
        return [] if offset is None else [Pair(offset, *found.of(offset))]

    while len(pairs) < count:
        from_b = [Pair(pair.neighbour, pair.offset, pair.distance) for pair in closest(join.of_columns, in_b, in_a)]
        if not (candidates := closest(join.of_rows, in_a, in_b) + from_b):
            break
        pairs.append(min(candidates, key=lambda pair: pair.distance))
        bar_overlaps(in_a, pairs[-1].offset, a.window)
        bar_overlaps(in_b, pairs[-1].neighbour, a.window)
    return pairs
