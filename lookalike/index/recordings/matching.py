"""Exact matches: filter the windows, verify the survivors from raw values, and select once."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.recordings.filtering import Cells, Filter
from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.index.recordings.tasks import OFFSET_MASK, Lines, Runs, Task
from lookalike.index.search import true_distances
from lookalike.kernels.candidates import Quota
from lookalike.kernels.lanes import LANES
from lookalike.kernels.ragged import starts_of
from lookalike.kernels.series import Floats, normalize_rows
from lookalike.kernels.threads import THREADS, spread
from lookalike.kernels.tiles import OFFSET_BITS, cut_windows, pick_apart, window_positions
from lookalike.kernels.tree import Slots

# Slots of the shelf, to the place of each in the order of their ids.
Rank = Callable[[Slots], Slots]

# Bounds the memory of a search that the index cannot narrow.
_READ_VALUES = 1 << 20
_WINDOW_VALUES = 1 << 18
# Warping this many cells is worth waking another thread for.
_CELLS_A_THREAD = 1 << 21


class Question(NamedTuple):
    lines: Lines
    tasks: Sequence[Task]
    runs: Runs  # the windows that may match
    max_distance: float
    quota: Quota


class Matches(NamedTuple):
    """Nearest first."""

    distances: Floats
    lines: Slots
    offsets: Slots
    decoded: int
    raw_reads: int
    index_seconds: float
    fetch_seconds: float
    verify_seconds: float


def find_matches(shelf: Shelf, question: Question, read: Read, rank: Rank) -> Matches:
    started = perf_counter()
    lines, runs = question.lines, question.runs
    exclusions = np.array([task.exclusion for task in question.tasks], np.int64)[lines.tasks]
    candidates = Filter(shelf, lines, exclusions, question.quota, question.max_distance)
    task_of_run = lines.tasks[runs.starts >> OFFSET_BITS]
    order = task_of_run.argsort(kind="stable")
    edges = np.searchsorted(task_of_run[order], np.arange(len(question.tasks) + 1))
    for task, start, stop in zip(question.tasks, edges, edges[1:], strict=False):
        if start < stop:
            candidates.search(task, Runs(runs.starts[order[start:stop]], runs.stops[order[start:stop]]))
    filtered = perf_counter()

    verifier = _Verifier(shelf, question, exclusions, candidates.radius, read)
    distances, positions = verifier.select(candidates.cells, rank)
    verify_seconds = perf_counter() - filtered - verifier.fetch_seconds
    counts, seconds = (
        (candidates.decoded, verifier.raw_reads),
        (filtered - started, verifier.fetch_seconds, verify_seconds),
    )
    return Matches(distances, positions >> OFFSET_BITS, positions & OFFSET_MASK, *counts, *seconds)


class _Verifier:
    def __init__(self, shelf: Shelf, question: Question, exclusions: Slots, radius: float, read: Read) -> None:
        self.raw_reads, self.fetch_seconds = 0, 0.0
        self._shelf, self._question, self._exclusions, self._radius, self._read = (
            shelf,
            question,
            exclusions,
            radius,
            read,
        )

    def select(self, cells: Cells, rank: Rank) -> tuple[Floats, Slots]:
        """Cells are read in the order that breaks ties, so that among a million equal windows the first few do."""
        lines, tasks = self._question.lines, self._question.tasks
        cells = cells[cells["mask"] != 0]
        line_of = cells["first"] >> OFFSET_BITS
        slots, slot_of = np.unique(lines.slots[line_of], return_inverse=True)
        before = perf_counter()
        cells = cells[np.lexsort((cells["first"], rank(slots)[slot_of]))]
        self.fetch_seconds += perf_counter() - before

        distances, positions, beaten = np.zeros(0), np.zeros(0, np.int64), np.inf
        longest = max((task.wanted.length for task in tasks), default=0)
        step = max(1, _READ_VALUES // ((longest + LANES) * lines.channels.shape[1]))
        for start in range(0, len(cells), step):
            some = cells[start : start + step]
            new_distances, new_positions = self._verify(some[np.maximum(some["lower"], 0) < beaten])
            near = (new_distances <= self._radius) & (new_distances < beaten)
            distances, positions = np.append(distances, new_distances[near]), np.append(positions, new_positions[near])
            if (
                start + step < len(cells)
                and len(proof := self._best(distances, positions, 2)) == self._question.quota.k
            ):
                beaten = distances[proof[-1]]
                needed = (distances < beaten) | ((distances == beaten) & (np.arange(len(distances)) <= proof[-1]))
                distances, positions = distances[needed], positions[needed]
        best = self._best(distances, positions, 1)
        return distances[best], positions[best]

    def _best(self, distances: Floats, positions: Slots, exclusions: int) -> Slots:
        """The answer among windows that are in the order of ties, were the exclusion so many times as wide."""
        by_position = positions.argsort()
        best_first = by_position.argsort()[distances.argsort(kind="stable")]
        widths = exclusions * self._exclusions[positions[by_position] >> OFFSET_BITS]
        picks = by_position[pick_apart(positions[by_position], best_first, widths)]
        k, per_group, _ = self._question.quota
        if per_group < k:
            groups = self._question.lines.groups[positions[picks] >> OFFSET_BITS]
            by_group = groups.argsort(kind="stable")
            place_in_group = np.arange(len(picks)) - np.searchsorted(groups[by_group], groups[by_group])
            picks = picks[np.sort(by_group[place_in_group < per_group])]
        return np.asarray(picks[:k])

    def _verify(self, cells: Cells) -> tuple[Floats, Slots]:
        """The true distance of every candidate in the cells; NaN where its amplitude is outside the limits."""
        lines, tasks = self._question.lines, self._question.tasks
        positions, cell_of = window_positions(cells)
        if not len(positions):
            return np.zeros(0), positions
        line, channels = cells["first"] >> OFFSET_BITS, lines.channels.shape[1]
        lengths = np.array([task.wanted.length for task in tasks])[lines.tasks[line]]
        starts, lasts = (
            positions[np.searchsorted(cell_of, np.arange(len(cells)), side) - (side == "right")]
            for side in ("left", "right")
        )
        sizes = (lasts - starts + lengths).repeat(channels)
        offsets = (starts & OFFSET_MASK).repeat(channels)
        before = perf_counter()
        recordings = self._shelf.recordings[lines.slots[line].repeat(channels)]
        values = self._read(recordings, lines.channels[line].ravel(), offsets, offsets + sizes)
        self.fetch_seconds += perf_counter() - before
        self.raw_reads += len(positions)

        firsts = starts_of(sizes).reshape(-1, channels)[cell_of] + (positions - starts[cell_of])[:, None]
        task_of, pieces = lines.tasks[line][cell_of], []
        for number in np.unique(task_of):
            own, task = np.flatnonzero(task_of == number), tasks[number]
            step = max(LANES // 2, _WINDOW_VALUES // task.query.size)
            if len(own) * task.query.size * (task.band or 0) > _CELLS_A_THREAD:
                step = min(step, -(-len(own) // (THREADS * LANES // 2)) * (LANES // 2))
            pieces += [(task, own[start : start + step]) for start in range(0, len(own), step)]
        distances = np.empty(len(positions))

        def measure(piece: tuple[Task, Slots]) -> None:
            task, own = piece
            distances[own] = _distances(task, cut_windows(values, firsts[own], task.wanted.length))

        spread(measure, pieces)
        return distances, positions


def _distances(task: Task, windows: Floats) -> NDArray[Any]:
    _, normalize, least, most = task.wanted
    suitable = True
    if least > 0 or most < np.inf:
        amplitudes = np.ptp(windows, axis=2)
        suitable = ((amplitudes >= least) & (amplitudes <= most)).all(axis=1)
    if normalize:
        normalize_rows(windows.reshape(-1, windows.shape[2]))
    return np.where(
        suitable, true_distances(task.query[None], windows, np.zeros(len(windows), np.int64), task.band), np.nan
    )
