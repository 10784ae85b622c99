"""One rectangle of a join that fits the card: its uploads, its blocks, and the sweeps over them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import cuda
from numpy.typing import NDArray

from lookalike.kernels.cuda.device import ceil_div, multiprocessors, upload
from lookalike.kernels.cuda.profile_kernel import (
    INDEX_MASK,
    NO_NEIGHBOUR,
    Geometry,
    Side,
    settle,
    sweep_kernel,
)
from lookalike.kernels.neighbours import ERROR_PER_STEP
from lookalike.kernels.windows import Floats, Windows

Found = tuple[Floats, NDArray[np.int64]]
Tasks = NDArray[np.int64]

MAX_WINDOWS = INDEX_MASK + 1

# The first that fits shared memory serves. More channels leave room for fewer diagonals.
GEOMETRIES = (
    Geometry(128, 7, 112),
    Geometry(128, 3, 48),
    Geometry(64, 3, 24),
    Geometry(64, 1, 16),
    Geometry(32, 1, 8),
    Geometry(8, 1, 2),
)
_SHARED_BYTES = 48 * 1024

# A block starts each diagonal from the samples, at the cost of `window` cells, so it should be far taller.
ROWS_PER_WINDOW = 16
LEAST_ROWS = 2048
_BLOCKS_PER_MULTIPROCESSOR = 8

_TASK_BYTES = 32
_SETTLE_THREADS = 128


class Piece(NamedTuple):
    a: Windows
    b: Windows
    rows: range
    columns: range
    bands: Sequence[range]

    @property
    def crossed(self) -> bool:
        return bool(self.rows and self.columns and any(self._local_bands()))

    @property
    def device_bytes(self) -> int:
        windows = len(self.rows) + len(self.columns)
        per_window = 40 * self.a.channels + 41
        overhang = 2 * 8 * self.a.channels * self.a.window
        return windows * per_window + overhang + _TASK_BYTES * sum(map(len, self._tasks()))

    def join(self, normalize: bool) -> tuple[Found, Found]:
        """The distance and index of the nearest neighbour of each row, then of each column."""
        a, b = self.a.section(self.rows), self.b.section(self.columns)
        level = a.values[:, :1] if normalize else a.typical_level[:, None]
        rows = _to_card(a, normalize, level)
        if self.a is self.b and self.rows == self.columns:
            columns = rows._replace(**_fresh_state(b))
        else:
            columns = _to_card(b, normalize, level)

        geometry = geometry_for(a.channels)
        sweep = sweep_kernel(geometry, a.channels, normalize)
        # A diagonal below the main one is a diagonal above it with the sides exchanged.
        orders = (rows, columns), (columns, rows)
        launches = [(sides, upload(tasks)) for sides, tasks in zip(orders, self._tasks(), strict=True) if len(tasks)]
        # Rounding errors add up as a random walk, over a diagonal's start and its steps.
        error = ERROR_PER_STEP * math.sqrt(a.window + self._height())
        errors = [upload(error * other.falls.max() * own.falls) for own, other in ((a, b), (b, a))]
        distances = [cuda.device_array(windows.total, np.float64) for windows in (a, b)]

        for exact in False, True:
            for sides, tasks in launches:
                sweep[len(tasks), geometry.threads](*sides, tasks, exact)
            for sides, bounds, out in zip(orders, errors, distances, strict=True):
                settle[ceil_div(len(out), _SETTLE_THREADS), _SETTLE_THREADS](*sides, normalize, bounds, out)
            if exact or all(side.slacks.copy_to_host().max() < 0 for side in (rows, columns)):
                break
        return (
            (distances[0].copy_to_host(), _indices(rows, self.columns.start)),
            (distances[1].copy_to_host(), _indices(columns, self.rows.start)),
        )

    def _local_bands(self) -> list[range]:
        """The bands, counted from the rectangle's own corner and cut to its extent."""
        shift = self.columns.start - self.rows.start
        lowest, stop = 1 - len(self.rows), len(self.columns)
        return [range(max(band.start - shift, lowest), min(band.stop - shift, stop)) for band in self.bands]

    def _height(self) -> int:
        """Rows in a block: many, unless that would leave multiprocessors idle."""
        geometry, window = geometry_for(self.a.channels), self.a.window
        strips = sum(ceil_div(len(band), geometry.diagonals) for band in self._local_bands())
        shortest = min(len(self.rows), len(self.columns))
        sharing = strips * shortest // (2 * multiprocessors() * _BLOCKS_PER_MULTIPROCESSOR)
        height = max(min(sharing, max(LEAST_ROWS, ROWS_PER_WINDOW * window)), window // 2, 1)
        return ceil_div(height, geometry.chunk) * geometry.chunk

    def _tasks(self) -> tuple[Tasks, Tasks]:
        """The blocks on and above the main diagonal, then those below it."""
        bands, height, width = self._local_bands(), self._height(), geometry_for(self.a.channels).diagonals
        above = [range(max(band.start, 0), band.stop) for band in bands]
        below = [range(max(1 - band.stop, 1), 1 - band.start) for band in bands]
        rows, columns = len(self.rows), len(self.columns)
        return _blocks(above, rows, columns, height, width), _blocks(below, columns, rows, height, width)


def _blocks(bands: list[range], rows: int, columns: int, height: int, width: int) -> Tasks:
    strips = [(first, min(width, band.stop - first)) for band in bands for first in band[::width]]
    diagonals, counts = np.array(strips, dtype=np.int64).reshape(-1, 2).T
    lengths = np.minimum(rows, columns - diagonals)
    strip, level = np.nonzero(lengths[:, None] > np.arange(0, min(rows, columns), height))
    tops = level * height
    return np.column_stack([tops, np.minimum(tops + height, lengths[strip]), diagonals[strip], counts[strip]])


def geometry_for(channels: int) -> Geometry:
    for geometry in GEOMETRIES:
        if geometry.shared_bytes(channels) <= _SHARED_BYTES:
            return geometry
    raise ValueError(f"a profile of {channels} channels together does not fit the GPU's shared memory")


def _to_card(windows: Windows, normalize: bool, level: Floats) -> Side:
    deviations, half_window = windows.deviations, windows.window / 2
    if normalize:
        varies = deviations > 0
        weights = np.divide(1.0, deviations, out=np.zeros_like(deviations), where=varies)
        energies = half_window * varies.sum(axis=0)
    else:
        means = (windows.values[:, : windows.total] - level) + windows.mean_offsets
        weights = math.sqrt(half_window) * means
        energies = half_window * np.square(deviations).sum(axis=0)
    energies[windows.gaps] = np.inf
    terms = np.stack([windows.half_changes, windows.centred_ends, weights], axis=1)
    arrays = windows.values, windows.mean_offsets, terms, energies, windows.restarts
    return Side(*map(upload, arrays), **_fresh_state(windows))


def _fresh_state(windows: Windows) -> dict[str, object]:
    return {"keys": upload(np.full(windows.total, NO_NEIGHBOUR)), "slacks": upload(np.zeros(windows.total))}


def _indices(side: Side, first_neighbour: int) -> NDArray[np.int64]:
    keys = side.keys.copy_to_host()
    return np.where(keys == NO_NEIGHBOUR, -1, (keys & INDEX_MASK) + first_neighbour)
