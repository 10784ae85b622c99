"""The window farthest from its nearest neighbour, by a quick exact search that gives up when it is not quick.

A few bands of the profile bound every window's distance from above. The block of windows with the highest bound
is then compared with more and more of the series, until the highest is a block that has met all of it.
"""

import heapq
from collections import deque
from collections.abc import Iterator

import numpy as np

from lookalike.kernels.neighbours import Neighbours, Profile
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.windows import Windows
from lookalike.mining.execution import Run
from lookalike.mining.profiles.joins import TASK_CELLS, WINDOW_CELLS, Join
from lookalike.mining.profiles.recording import exclusion_zone
from lookalike.mining.profiles.selection import Mask

_FIRST_DIAGONALS = 1024
_LEAST_BLOCK = 128
_FIRST_COLUMNS = 4096


class FarthestWindows:
    """`budget` is the cells of a tile that all its searches together may cost."""

    def __init__(self, windows: Windows, normalize: bool, budget: float, run: Run) -> None:
        self._windows, self._normalize, self._budget, self._run = windows, normalize, budget, run
        self._shared = run.executor.share(windows)
        join, first = Join(windows, None, normalize), exclusion_zone(windows.window) + 1
        join.add(run, join.tiles_of(range(first, min(first + _FIRST_DIAGONALS, windows.total))))
        self.bounds = Profile.of(join.of_columns, join.of_rows).nearest
        self._height = max(_LEAST_BLOCK, windows.window // 4)
        self._columns_met = [0] * -(-windows.total // self._height)

    def settle_highest(self, allowed: Mask) -> bool:
        """Make the highest finite bound among the allowed windows exact. False if the budget runs out first."""
        starts = np.arange(0, len(allowed), self._height)
        highs = np.maximum.reduceat(np.where(allowed, self.bounds.distances, -1.0), starts)
        queue = [(-high, block) for block, high in enumerate(highs.tolist())]
        for block in np.flatnonzero(np.isinf(highs)).tolist():
            queue[block] = self._entry(block, allowed)
        heapq.heapify(queue)
        under_way: deque[int] = deque()

        def tasks() -> Iterator[tuple[object, ...]]:
            while queue and not self._settled(*queue[0]) and self._budget > 0:
                under_way.append(block := heapq.heappop(queue)[1])
                rows = self._rows(block)
                known = self.bounds.copied(rows.start, rows.stop)
                yield self._shared, rows, self._next_columns(block), self._normalize, known

        while not self._settled(*queue[0]):
            if self._budget <= 0:
                return False
            for found in self._run.map(_search_columns, tasks()):
                block = under_way.popleft()
                self.bounds.improve(found, block * self._height)
                heapq.heappush(queue, self._entry(block, allowed))
        return True

    def _rows(self, block: int) -> range:
        return range(self._windows.total)[block * self._height : (block + 1) * self._height]

    def _entry(self, block: int, allowed: Mask) -> tuple[float, int]:
        rows = slice(block * self._height, (block + 1) * self._height)
        distances, wanted = self.bounds.distances[rows], allowed[rows]
        if self._columns_met[block] == self._windows.total:
            wanted = wanted & np.isfinite(distances)
        return -float(distances.max(initial=-1.0, where=wanted)), block

    def _settled(self, lowered: float, block: int) -> bool:
        return lowered > 0 or self._columns_met[block] == self._windows.total

    def _next_columns(self, block: int) -> range:
        """A block starts with the columns that follow it, and goes round."""
        windows, met = self._windows, self._columns_met[block]
        column_cells = windows.channels * (self._height + windows.window // 2 + WINDOW_CELLS)
        start = (block * self._height + met) % windows.total
        count = min(max(met, _FIRST_COLUMNS), TASK_CELLS // column_cells + 1, windows.total - max(start, met))
        self._columns_met[block] += count
        self._budget -= count * column_cells
        return range(start, start + count)


def _search_columns(windows: Windows, rows: range, columns: range, normalize: bool, known: Neighbours) -> Neighbours:
    zone = exclusion_zone(windows.window)
    bands = range(-windows.total, -zone), range(zone + 1, windows.total)
    both = known, Neighbours.unwanted(len(columns))
    return profile_tile(windows, windows, bands, rows=rows, columns=columns, normalize=normalize, known=both)[0]
