"""Laying DTW pairs out on the card: how many threads share a pair, and the scratch memory that they need."""

from typing import Any, NamedTuple

import numpy as np
from numba import cuda

from lookalike.kernels.cuda.batch import Batch
from lookalike.kernels.cuda.device import WARP, ceil_div, multiprocessors, too_small
from lookalike.kernels.cuda.dtw_kernel import COLUMNS, ROWS, Plan, dtw_channels, dtw_one_channel
from lookalike.kernels.cuda.scaling import Work

TEAM_SIZES = (1, 32, 64, 128, 256)
SOLO_BLOCK_THREADS = 128
THREADS_PER_MULTIPROCESSOR = 1536

# With about this many threads a multiprocessor is busy, and more of them only wait their turn.
_BUSY_THREADS = 256

# The kernel addresses its scratch memory with 32 bits.
_MAX_SCRATCH_BYTES = 2**33


class Shape(NamedTuple):
    """The extent of the largest pair."""

    band: int
    strips: int
    tiles_per_strip: int
    tiles_across: int
    channels: int

    @classmethod
    def of(cls, left: Batch, right: Batch, band: int) -> "Shape":
        rows, columns = int(left.lengths.max()), int(right.lengths.max())
        band = min(band, max(rows, columns))
        widening = max(rows - int(right.lengths.min()), columns - int(left.lengths.min()))
        across = ceil_div(columns + ROWS, COLUMNS) + 1
        per_strip = min(ceil_div(2 * band + widening + ROWS, COLUMNS), across)
        return cls(band, ceil_div(rows, ROWS), per_strip, across, left.channels)


class Layout(NamedTuple):
    """One way to spread pairs of a shape over threads."""

    shape: Shape
    members: int
    dtype: np.dtype[Any]

    @property
    def block_threads(self) -> int:
        return SOLO_BLOCK_THREADS if self.members == 1 else self.members

    @property
    def slots(self) -> int:
        return min(self.shape.tiles_per_strip + self.members * (ROWS // COLUMNS), self.shape.tiles_across)

    def scratch_entries(self, blocks: int) -> tuple[int, int]:
        """The sizes of the kernel's `rings` and `strips`."""
        threads = blocks * self.block_threads
        alone = self.members == 1
        cells = _whole_warps(threads) * self.slots if alone else _whole_warps(blocks * self.slots)
        channels = self.shape.channels
        return cells * (1 + channels) * COLUMNS, _whole_warps(threads) * (channels - 1) * ROWS

    @property
    def block_bytes(self) -> int:
        return sum(self.scratch_entries(1)) * self.dtype.itemsize

    def blocks(self, pairs: int, budget: float) -> int:
        wanted = ceil_div(pairs * self.members, self.block_threads)
        resident = ceil_div(multiprocessors() * THREADS_PER_MULTIPROCESSOR, self.block_threads)
        return min(wanted, resident, int(min(budget, _MAX_SCRATCH_BYTES) // self.block_bytes))

    def duration(self, pairs: int, budget: float) -> float:
        """An estimate in tile steps. A team finishes a pair sooner, but idles at each end of its strips."""
        stagger = (min(self.members, self.shape.strips) - 1) * (1 + ROWS // COLUMNS)
        steps = ceil_div(self.shape.strips, self.members) * (self.shape.tiles_per_strip + stagger)
        threads = min(self.blocks(pairs, budget) * self.block_threads, multiprocessors() * _BUSY_THREADS)
        return steps * max(1.0, pairs * self.members / threads)


def least_scratch_bytes(shape: Shape, dtype: np.dtype[Any]) -> int:
    return min(Layout(shape, members, dtype).block_bytes for members in TEAM_SIZES)


class Warper:
    """The launch for up to `pairs` pairs of one shape, with scratch memory within `budget` bytes."""

    def __init__(self, shape: Shape, dtype: np.dtype[Any], pairs: int, budget: float) -> None:
        layouts = [Layout(shape, members, dtype) for members in TEAM_SIZES]
        layouts = [layout for layout in layouts if layout.blocks(pairs, budget)]
        if not layouts:
            raise too_small(min(budget, _MAX_SCRATCH_BYTES), least_scratch_bytes(shape, dtype), "one band")
        self.layout = min(layouts, key=lambda layout: layout.duration(pairs, budget))
        self._blocks = self.layout.blocks(pairs, budget)
        ring_entries, strip_entries = self.layout.scratch_entries(self._blocks)
        self._rings = cuda.device_array(ring_entries, dtype)
        self._strips = cuda.device_array(strip_entries, dtype) if strip_entries else None

    def launch(self, work: Work) -> None:
        layout = self.layout
        plan = Plan(layout.shape.band, layout.members, layout.slots, float(np.finfo(layout.dtype).max))
        grid = self._blocks, layout.block_threads
        if self._strips is None:
            dtw_one_channel[grid](work, plan, self._rings)
        else:
            dtw_channels[grid](work, plan, self._rings, self._strips)


def _whole_warps(count: int) -> int:
    return ceil_div(count, WARP) * WARP
