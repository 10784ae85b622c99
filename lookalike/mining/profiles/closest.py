"""The closest pair among some of a series' windows, by a quick exact search that gives up when it is not quick."""

import math
from typing import Any

import numpy as np

from lookalike.kernels.closest_pair import Leaves, fill_leaves, join_leaves, segment_means
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.tree import Singles, leaf_order
from lookalike.kernels.windows import Floats, Windows, describe_windows
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import TASK_CELLS
from lookalike.mining.profiles.recording import exclusion_zone
from lookalike.mining.profiles.results import Pair

_SEGMENTS = 64
_COORDINATES = 32
_SPLIT_COORDINATES = 8
_AXES_SAMPLE = 2048
_WINDOWS_A_TASK = 1 << 13
# Reducing and packing a window cost about as much as this many cells of a tile.
_PACKING_CELLS = 4000


class ClosestPairs:
    """`budget` is the cells of a tile that all its searches together may cost."""

    def __init__(self, windows: Windows, normalize: bool, budget: float) -> None:
        self._windows, self._normalize, self.budget = windows, normalize, budget

    def find(self, offsets: Integers, best: Pair, run: Run) -> Pair | None:
        """The closest pair of the windows at `offsets`, or `best` if that is closer. None if the budget runs out."""
        if len(offsets) < 2:
            return best
        self.budget -= _PACKING_CELLS * len(offsets)
        if self.budget < 0:
            return None
        windows = run.executor.share(self._windows)
        packed = self._pack(windows, offsets, run)
        leaves, count = run.executor.share(packed), len(packed.slack)
        found, zone = (best.distance, best.offset, best.neighbour), exclusion_zone(self._windows.window)
        # Leaves that lie side by side give a near pair at little cost, and that prunes the rest.
        for reach, share in (2, 1 / 4), (count, 1):
            tasks = min(max(math.ceil(self.budget * share / TASK_CELLS), run.executor.workers), count)
            # Each task takes leaves from all over the tree, so one that overruns speaks for all.
            allowed = self.budget * share / tasks
            arguments = (
                (windows, leaves, np.arange(task, count, tasks), reach, zone, self._normalize, found, allowed)
                for task in range(tasks)
            )
            for pair, work in run.map(_join_leaves, arguments):
                found = min(found, pair)
                self.budget -= work
                if work > allowed:
                    return None
        return Pair(found[1], found[2], found[0])

    def _pack(self, shared: Windows, offsets: Integers, run: Run) -> Leaves:
        windows = self._windows
        length = min(-(-windows.window * windows.channels // _SEGMENTS), windows.window)
        segments, level = describe_windows(windows.values.T, length), windows.typical_level
        sample = offsets[:: -(-len(offsets) // _AXES_SAMPLE)].copy()
        unit = 1.0 if self._normalize else float(np.median(windows.deviations[:, sample].max(axis=0))) or 1.0
        axes = _principal_axes(segment_means(windows, segments, sample, self._normalize, level, unit))
        shared_segments, starts = run.executor.share(segments), range(0, len(offsets), _WINDOWS_A_TASK)
        arguments = (
            (shared, shared_segments, offsets[start : start + _WINDOWS_A_TASK], self._normalize, level, unit, axes)
            for start in starts
        )
        coordinates, norms = np.empty((len(offsets), _COORDINATES), np.float32), np.empty(len(offsets), np.float32)
        for start, part in zip(starts, run.map(_place, arguments), strict=True):
            coordinates[start : start + _WINDOWS_A_TASK], norms[start : start + _WINDOWS_A_TASK] = part
        leaves: Leaves = fill_leaves(coordinates, norms, offsets, leaf_order(coordinates[:, :_SPLIT_COORDINATES]), unit)
        return leaves


def _join_leaves(*arguments: Any) -> Any:
    """A plain function, which travels to a worker by name."""
    return join_leaves(*arguments)


def _principal_axes(sample: Singles) -> Singles:
    """(segments, coordinates). Where there are too few segments, the last axes are zero."""
    centred = sample - sample.mean(axis=0, dtype=np.float64)
    strongest = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :_COORDINATES]
    return np.pad(strongest, ((0, 0), (0, _COORDINATES - strongest.shape[1]))).astype(np.float32)


def _place(
    windows: Windows, segments: Windows, offsets: Integers, normalize: bool, level: Floats, unit: float, axes: Singles
) -> tuple[Singles, Singles]:
    means = segment_means(windows, segments, offsets, normalize, level, unit)
    return means @ axes, np.sqrt(np.einsum("ij,ij->i", means, means))
