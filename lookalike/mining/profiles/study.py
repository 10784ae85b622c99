"""A series at one window: what every analysis starts from."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lookalike.kernels.neighbours import Profile
from lookalike.kernels.window_distances import WIDTH, distances_to, pair_distances
from lookalike.kernels.windows import Floats, Windows, describe_windows
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import TASK_CELLS, Join
from lookalike.mining.profiles.recording import Recording, check_self_join
from lookalike.mining.profiles.results import Basis, Trial
from lookalike.mining.profiles.selection import Mask, above_floor
from lookalike.mining.profiles.window_choice import choose_window
from lookalike.model.profile_options import FloorOptions, WindowOptions

_TYPICAL_SAMPLE = 255


def _distances_to(*arguments: Any) -> Floats:
    """A plain function travels to a worker by name. A kernel would be compiled again there."""
    return np.asarray(distances_to(*arguments))


class Study:
    def __init__(self, recording: Recording, window: int, options: WindowOptions, run: Run) -> None:
        self.window, self.normalize, self.run = window, options.normalize is not False, run
        self.windows = describe_windows(recording.values, window, recording.jumps)
        self.tried: list[Trial] = []
        self._store = recording.store
        self._min_amplitude = options.min_amplitude if isinstance(options, FloorOptions) else 0

    @classmethod
    def of(cls, recording: Recording, options: WindowOptions, run: Run, parts: int = 1) -> "Study":
        """For an analysis of one series by itself. With no window, it chooses one that suits each of `parts`."""
        check_self_join(recording.length, recording.channels, options.window)
        window, tried = choose_window(recording, recording.length // parts, options, run)
        study = cls(recording, window, options, run)
        study.tried = tried
        return study

    def basis(self, *others: "Study") -> Basis:
        gaps = [study.windows.gaps for study in (self, *others)]
        return Basis(self.window, self.tried, sum(map(np.count_nonzero, gaps)) / sum(map(len, gaps)))

    @cached_property
    def eligible(self) -> Mask:
        return above_floor(self.windows, self._min_amplitude)

    @cached_property
    def shared(self) -> Windows:
        """For tasks."""
        shared: Windows = self.run.executor.share(self.windows)
        return shared

    @property
    def join_cells(self) -> int:
        return self.windows.channels * self.windows.total**2 // 2

    def only(self, allowed: Mask) -> Windows:
        """The windows, with all but the allowed ones as gaps."""
        return self.windows._replace(gaps=~allowed)

    def stored(self, normalize: bool) -> Profile | None:
        return None if self._store is None else self._store.find(self.window, normalize)

    def keep(self, normalize: bool, profile: Profile) -> None:
        if self._store is not None:
            self._store.keep(self.window, normalize, profile)

    def compute(self, normalize: bool, run: Run) -> Profile:
        join = Join(self.windows, None, normalize).finish(run)
        profile = Profile.of(join.of_columns, join.of_rows)
        self.keep(normalize, profile)
        return profile

    def profile(self, run: Run) -> Profile:
        return self.stored(self.normalize) or self.compute(self.normalize, run)

    def distances(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        pairs = np.array(rows, np.int64), np.array(columns, np.int64)
        return np.asarray(pair_distances(self.windows, *pairs, self.normalize))

    def distances_to(self, offset: int, limit: float = math.inf) -> Floats:
        """From one window to every window. Gaps, and distances above `limit`, are ∞."""
        total, cells = self.windows.total, self.window * self.windows.channels
        step = (min(TASK_CELLS // cells, total // self.run.executor.workers) // WIDTH + 1) * WIDTH
        arguments = (
            (self.shared, offset, start, min(start + step, total), self.normalize, limit)
            for start in range(0, total, step)
        )
        return np.concatenate(list(self.run.map(_distances_to, arguments)))

    def radius_for(self, distance: float, offset: int | None = None) -> float:
        """How near a window must be to count as the same shape as two that are `distance` apart.

        That is twice their distance, and at least a tenth of a typical one: from the window at `offset`, or
        between any two. In noise all distances are alike, so it goes at most a third of the way to that.
        """
        offsets = np.flatnonzero(self.eligible)
        rows, columns = np.random.default_rng(0).choice(offsets, (2, _TYPICAL_SAMPLE)).tolist()
        typical = float(np.median(self.distances(rows if offset is None else [offset] * len(rows), columns)))
        return min(max(2 * distance, typical / 10), distance + max(typical - distance, 0) / 3)
