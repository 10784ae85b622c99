"""Analyses of many series at once, which are laid end to end: shapelets, and the consensus motif."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from lookalike.kernels.neighbours import Integers
from lookalike.kernels.windows import Floats
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import Join
from lookalike.mining.profiles.recording import Recording, check_many, same_channels
from lookalike.mining.profiles.results import Basis, Consensus, Shapelet, Shapelets, Trial
from lookalike.mining.profiles.selection import Mask, bar_overlaps, lowest, lowest_apart
from lookalike.mining.profiles.study import Study
from lookalike.mining.profiles.window_choice import choose_window, longest_between_gaps
from lookalike.model.errors import InvalidInputError
from lookalike.model.profile_options import SHORTEST_WINDOW, ConsensusOptions, FloorOptions, ShapeletOptions

_CANDIDATES_A_GROUP = 50
# Windows are tried that fit the shortest series this many times.
_TRIAL_PARTS = 2, 4, 8, 16
_TRIAL_SHARE = 1 / 16
_LONGEST_TRIAL = 1024
_TRIAL_SAMPLES = 4000


class _Row(Study):
    """Series end to end, with a jump between each and the next."""

    def __init__(self, recordings: Sequence[Recording], window: int, options: FloorOptions, run: Run) -> None:
        self.starts: Integers = np.cumsum([0] + [recording.length for recording in recordings])[:-1]
        values = np.concatenate([recording.values.reshape(recording.length, -1) for recording in recordings])
        jumps = [start + np.r_[0, each.jumps] for start, each in zip(self.starts, recordings, strict=True)]
        super().__init__(Recording(values, np.concatenate(jumps)), window, options, run)

    def basis(self, *others: Study) -> Basis:
        between = (len(self.starts) - 1) * (self.window - 1)
        lost = (np.count_nonzero(self.windows.gaps) - between) / (self.windows.total - between)
        return Basis(self.window, self.tried, float(lost))

    def span(self, first: int, stop: int) -> range:
        """The windows of a run of the series."""
        return range(self.starts[first], self.starts[stop] if stop < len(self.starts) else self.windows.total)

    def locate(self, offset: int) -> tuple[int, int]:
        series = int(np.searchsorted(self.starts, offset, "right")) - 1
        return series, offset - int(self.starts[series])

    def nearest_in_each(self, offset: int) -> Floats:
        return np.minimum.reduceat(self.distances_to(offset), self.starts)


def consensus(recordings: Sequence[Recording], options: ConsensusOptions, run: Run) -> Consensus:
    """The window with the least radius that takes in a window of every recording (Kamgar and others, 2019).

    A join with one recording bounds every window's radius from below. The window with the lowest bound names
    the next to join with: the one farthest from it. If that has been joined already, the bound is its radius.
    """
    lengths = [recording.length for recording in recordings]
    check_many(lengths, same_channels(recordings), options.window)
    window, tried = choose_window(recordings[int(np.argmax(lengths))], min(lengths), options, run, recordings)
    row = _Row(recordings, window, options, run)
    row.tried, bounds = tried, np.zeros(row.windows.total)
    joined: set[int] = set()
    while (offset := lowest(bounds, row.eligible)) is not None:
        nearest = row.nearest_in_each(offset)
        if (farthest := int(nearest.argmax())) in joined:
            parts = np.split(row.distances_to(offset), row.starts[1:])
            offsets = np.array([part.argmin() for part in parts])
            series, start = row.locate(offset)
            offsets[series], nearest[series] = start, 0
            return Consensus(row.basis(), series, start, float(nearest[farthest]), offsets, nearest)
        stage = run.stage(len(joined) / len(lengths), (len(joined) + 1) / len(lengths))
        other = row.windows.section(row.span(farthest, farthest + 1)).packed()
        join = Join(row.windows, other, row.normalize, both_ways=False).finish(stage)
        bounds = np.maximum(bounds, join.of_rows.distances)
        joined.add(farthest)
    raise InvalidInputError(
        f"there is no consensus: a recording has no window of {window:,} samples without a gap, "
        "or none of them has one above the amplitude floor"
    )


def shapelets(first: Sequence[Recording], second: Sequence[Recording], options: ShapeletOptions, run: Run) -> Shapelets:
    """Windows far from the other group and near their own, ranked by information gain and then by margin."""
    if not first or not second:
        raise InvalidInputError(f"shapelets need series in both groups, which have {len(first)} and {len(second)}")
    lengths = [recording.length for recording in (*first, *second)]
    check_many(lengths, same_channels([*first, *second]), options.window)
    tried = [] if options.window else _try_windows(first, second, options, run.stage(0, 0))
    window = options.window or max(tried, key=lambda trial: trial.score).window
    row = _Row([*first, *second], window, options, run)
    row.tried = tried
    return Shapelets(row.basis(), _find_shapelets(row, len(first), options.k))


def _try_windows(
    first: Sequence[Recording], second: Sequence[Recording], options: FloorOptions, run: Run
) -> list[Trial]:
    """Score a few windows by the mean gain of their best shapelets, on a sample of each group."""
    lengths = [recording.length for recording in (*first, *second)]
    longest = min(*lengths, 2 * _LONGEST_TRIAL, 2 * longest_between_gaps([*first, *second]))
    share = max(_TRIAL_SAMPLES / sum(lengths), _TRIAL_SHARE)
    samples = [group[:: -(-len(group) // max(int(share * len(lengths)), 2))] for group in (first, second)]
    # A few long series are thinned out instead.
    taken = sum(recording.length for group in samples for recording in group)
    step = max(min(int(taken / (2 * share * sum(lengths))), longest // 128), 1)
    thinned = [
        Recording(each.values[::step], -(-np.asarray(each.jumps) // step)) for group in samples for each in group
    ]
    trials = []
    for window in sorted({max(longest // part, SHORTEST_WINDOW) for part in _TRIAL_PARTS}, reverse=True):
        found = _find_shapelets(_Row(thinned, window // step, options, run), len(samples[0]), 3)
        trials.append(Trial(window, sum(shapelet.gain for shapelet in found) / 3))
    return trials


def _find_shapelets(row: _Row, in_first: int, count: int) -> list[Shapelet]:
    groups = np.arange(len(row.starts)) >= in_first
    ranked = []
    for offset in _candidates(row, in_first, max(count, _CANDIDATES_A_GROUP)):
        series, start = row.locate(offset)
        group = int(groups[series])
        gain, margin, threshold, accuracy = _best_split(row.nearest_in_each(offset), groups == group)
        if gain > 0:
            shapelet = Shapelet(group, series - group * in_first, start, threshold, gain, accuracy)
            ranked.append((-gain, -margin, offset, shapelet))
    allowed, found = row.eligible.copy(), []
    for *_, offset, shapelet in sorted(ranked):
        if allowed[offset]:
            found.append(shapelet)
            bar_overlaps(allowed, offset, row.window)
    return found[:count]


def _candidates(row: _Row, in_first: int, count: int) -> list[int]:
    """From each group, the windows that are farthest from the other group compared with their own."""
    spans = row.span(0, in_first), row.span(in_first, len(row.starts))
    groups = [row.windows.section(span).packed() for span in spans]
    across = Join(groups[0], groups[1], row.normalize).finish(row.run.stage(0, 0.5))
    offsets = []
    for number, (span, others) in enumerate(zip(spans, (across.of_rows, across.of_columns), strict=True)):
        own = Join(groups[number], None, row.normalize).finish(row.run.stage(0.5 + number / 4, 0.75 + number / 4))
        within = np.minimum(own.of_rows.distances, own.of_columns.distances)
        contrast = np.where(np.isfinite(within), within, 0) - others.distances
        picks = lowest_apart(contrast, row.eligible[span.start : span.stop], row.window // 4 + 1)
        offsets += [span.start + pick for pick in islice(picks, count)]
    return offsets


def _best_split(distances: Floats, own: Mask) -> tuple[float, float, float, float]:
    """The gain, margin, threshold and accuracy of the best test "this near means its own group"."""
    order = np.argsort(distances, kind="stable")
    distances, total = distances[order], len(own)
    near = np.flatnonzero((distances[:-1] < distances[1:]) & np.isfinite(distances[1:])) + 1
    own_near, all_own = np.cumsum(own[order], dtype=np.int64)[near - 1], own.sum()
    left = _information(own_near, near) + _information(all_own - own_near, total - near)
    gains = np.where(own_near * total > all_own * near, (_information(all_own, total) - left) / total, 0).round(12)
    if not len(gains):
        return 0.0, 0.0, 0.0, 0.0
    margins = distances[near] - distances[near - 1]
    best = np.lexsort((margins, gains))[-1]
    accuracy = (2 * own_near[best] + total - near[best] - all_own) / total
    threshold = distances[near[best]] - margins[best] / 2
    return float(gains[best]), float(margins[best]), float(threshold), float(accuracy)


def _information(part: Integers | np.integer, whole: Integers | int) -> Floats:
    """The bits that it takes to say which of `whole` things are the `part`."""
    return np.asarray(sum(-count * np.log2(np.maximum(count, 1) / whole) for count in (part, whole - part)))
