"""Whole joins, tile by tile. Bands of diagonals go in a scattered order, so a join may stop at any time."""

import math
import threading
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from lookalike.kernels.card_tiles import card_tile, suits, tile_cost
from lookalike.kernels.devices import current_card
from lookalike.kernels.neighbours import Neighbours
from lookalike.kernels.profile import profile_tile
from lookalike.kernels.windows import Windows
from lookalike.mining.execution import Run
from lookalike.mining.placing import map_on_any_device
from lookalike.mining.profiles.recording import exclusion_zone

# Pairs × channels in a task: about 35 ms.
TASK_CELLS = 1 << 28
_LEAST_TASK_CELLS = 1 << 22
# Laying out a window and merging its result cost about as much as this many cells.
WINDOW_CELLS = 100
# A quick search may cost this share of the full profile, before it gives way to that.
QUICK_SHARE = 0.3
TILE_ROWS = 1 << 15
# A card's tiles are so many times as large, and as tall: about 0.1 s there, and 4 s for a core if it fails.
_CARD_SCALE, _CARD_HEIGHT = 128, 4
# A tile that knows no neighbours is slow, so the first band is this narrow.
_NARROWEST_BAND = 256
_GOLDEN = (math.sqrt(5) - 1) / 2


class Tile(NamedTuple):
    band: range
    rows: range
    columns: range

    @property
    def cells(self) -> int:
        return self._below(self.band.stop) - self._below(self.band.start)

    def _below(self, diagonal: int) -> int:
        """The cells of the rectangle under a diagonal, as a sum and difference of triangles."""
        rows, columns = self.rows, self.columns

        def triangle(row: int, column: int) -> int:
            side = max(row + diagonal - column - 1, 0)
            return side * (side + 1) // 2

        wide = triangle(rows.stop, columns.start) - triangle(rows.start, columns.start)
        return wide - triangle(rows.stop, columns.stop) + triangle(rows.start, columns.stop)


def join_tile(
    a: Windows, b: Windows, tile: Tile, normalize: bool, known: tuple[Neighbours, Neighbours]
) -> tuple[Neighbours, Neighbours]:
    if (card := current_card()) and (found := card_tile(card, a, b, tile, tile.cells, normalize, known)):
        return found
    return profile_tile(a, b, [tile.band], rows=tile.rows, columns=tile.columns, normalize=normalize, known=known)


class Join:
    """Without `b`, a self-join, whose rows get their right neighbours and whose columns get their left."""

    def __init__(self, a: Windows, b: Windows | None, normalize: bool, *, both_ways: bool = True) -> None:
        self._a, self._b, self._normalize = a, b or a, normalize
        self._diagonals = range(1 - a.total, b.total) if b else range(exclusion_zone(a.window) + 1, a.total)
        self.of_rows = Neighbours.none(a.total)
        self.of_columns = (Neighbours.none if both_ways else Neighbours.unwanted)(self._b.total)
        self.cells = self._cells_in(self._diagonals) if self._diagonals else 0
        self._cells_done, self._for_card = 0, False
        self._merging = threading.Lock()

    @property
    def done(self) -> float:
        return self._cells_done / self.cells if self.cells else 1.0

    def so_far(self) -> tuple[Neighbours, Neighbours, float]:
        """A copy that any thread may take at any time."""
        with self._merging:
            return self.of_rows.copied(), self.of_columns.copied(), self.done

    def finish(self, run: Run, *, anytime: bool = False) -> "Join":
        """If `anytime`, no tile starts after the deadline, except those of the first band."""
        workers = run.executor.workers
        if (card := current_card()) and suits(self._a, self._normalize):
            self._for_card = card.wins(tile_cost(self._a, self.cells, self._a.total + self._b.total, workers))
        scale = _CARD_SCALE if self._for_card else run.scale_for(self._a.channels * self.cells // TASK_CELLS)
        bands = [band for band in self._bands(1 if self._for_card else workers, scale) if band]
        tiles = (tile for band in bands for tile in self.tiles_of(band))
        self.add(run, takewhile(lambda tile: not (anytime and run.out_of_time) or tile.band == bands[0], tiles))
        return self

    def add(self, run: Run, tiles: Iterator[Tile]) -> None:
        a = run.executor.share(self._a)
        b = a if self._b is self._a else run.executor.share(self._b)
        started: deque[Tile] = deque()

        def tasks() -> Iterator[tuple[object, ...]]:
            for tile in tiles:
                started.append(tile)
                of_rows = self.of_rows.copied(tile.rows.start, tile.rows.stop)
                of_columns = self.of_columns.copied(tile.columns.start, tile.columns.stop)
                yield a, b, tile, self._normalize, (of_rows, of_columns)

        for of_rows, of_columns in map_on_any_device(run, join_tile, tasks()):
            tile = started.popleft()
            with self._merging:
                self.of_rows.improve(of_rows, tile.rows.start)
                self.of_columns.improve(of_columns, tile.columns.start)
                self._cells_done += tile.cells
            run.report(self.done)

    def tiles_of(self, band: range) -> Iterator[Tile]:
        crossed = range(max(1 - band.stop, 0), min(self._a.total, self._b.total - band.start))
        # Against a short series the diagonals are short already.
        parts = -(-len(crossed) // self._height) if self._b.total > self._height else 1
        for part in range(parts):
            rows = crossed[part * len(crossed) // parts : (part + 1) * len(crossed) // parts]
            yield Tile(band, rows, range(max(rows.start + band.start, 0), min(rows[-1] + band.stop, self._b.total)))

    @property
    def _height(self) -> int:
        """A tile starts each diagonal from the samples, so it should be much taller than a window is long."""
        rows = TILE_ROWS * (_CARD_HEIGHT if self._for_card else 1)
        return max(rows // min(self._a.channels, 16), 2 * self._a.window)

    def _cells_in(self, band: range) -> int:
        return Tile(band, range(self._a.total), range(self._b.total)).cells

    def _tile_work(self, band: range) -> int:
        """In cells, for one of the band's tiles."""
        cells = min(self._cells_in(band), len(band) * self._height)
        return self._a.channels * (cells + len(band) * (self._a.window // 2 + WINDOW_CELLS))

    def _bands(self, workers: int, scale: int) -> list[range]:
        diagonals = self._diagonals
        work, most = self._tile_work(diagonals), TASK_CELLS * scale
        if work <= most:
            return list(self._cut(diagonals, max(work // workers, _LEAST_TASK_CELLS)))
        # It gives every window of `a` a neighbour if any band can, and in a self-join likely a near one.
        first = diagonals[max(-diagonals.start, 0) :][: _NARROWEST_BAND if self._a.total <= 2 * self._b.total else 0]
        rest = range(diagonals.start, first.start), range(first.stop, diagonals.stop)
        bands = [band for part in rest for band in self._cut(part, min(most, work // (2 * workers)))]
        return [first, *(band for _, band in sorted(enumerate(bands), key=lambda pair: pair[0] * _GOLDEN % 1))]

    def _cut(self, diagonals: range, work: int) -> Iterator[range]:
        """Into bands whose tiles each take that much work."""
        while diagonals:
            width = bisect_left(range(len(diagonals)), work, key=lambda width: self._tile_work(diagonals[:width]))
            yield diagonals[: max(width, _NARROWEST_BAND)]
            diagonals = diagonals[max(width, _NARROWEST_BAND) :]
