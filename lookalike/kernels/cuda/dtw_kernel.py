"""Banded DTW for listed pairs, a tile of cells at a time in registers.

A thread holds a strip of ROWS rows and crosses the band in tiles of ROWS × COLUMNS cells. A tile unrolls
into straight code whose anti-diagonals are independent, so it runs as a wavefront. Memory sees only the
tile's bottom row, which waits for the next strip in a ring as wide as the band, beside the scaled values
of its columns. Rings are interleaved so that a warp's accesses coalesce.

With many pairs each thread works alone. With few, a block is a team for one pair: member k takes the k-th
strip, one tile behind the member above it.

Both series are padded with the largest finite number. Padding costs 0 against padding and overflows to
infinity against a sample, so only the band's edges need a mask.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import cuda

from lookalike.kernels.cuda.device import WARP, DeviceArray, device_function
from lookalike.kernels.cuda.scaling import DeviceBatch, Scaling, Work, scaled, scaling_of

COLUMNS = 8
ROWS = 8  # a multiple of COLUMNS, so that the tiles of all strips line up
_ALL_DIAGONALS = 2 ** (ROWS + COLUMNS - 1) - 1


class Plan(NamedTuple):
    band: int
    members: int  # threads that share a pair: 1, or the whole block
    slots: int  # tiles in a ring
    padding: float


class _Tile(NamedTuple):
    """What a thread keeps in registers."""

    row_values: DeviceArray
    column_values: DeviceArray
    above: DeviceArray
    beside: DeviceArray


class _Source(NamedTuple):
    values: DeviceArray
    start: int
    length: int
    scalings: DeviceArray
    scaled_as: int
    first_scaling: Scaling
    padding: float


@device_function
def _source(batch: DeviceBatch, series: int, scalings: DeviceArray, scaled_as: int, padding: float) -> _Source:
    start, length = batch.spans[series, 0], batch.spans[series, 1]
    return _Source(batch.values, start, length, scalings, scaled_as, scaling_of(scalings, scaled_as, 0), padding)


@device_function
def _sample(source: _Source, position: int, channel: int, scaling: Scaling) -> float:
    inside = (position >= 0) & (position < source.length)
    # An unconditional load lets a tile's loads be in flight together.
    value = scaled(source.values[np.uint64(source.start + (position if inside else 0)), channel], scaling)
    return value if inside else source.padding


@device_function
def _stage_channels(source: _Source, first: int, count: int, scratch: DeviceArray, address: int) -> None:
    """Write `count` scaled samples of each channel after the first, for `_channel_costs` to read."""
    for channel in range(1, source.values.shape[1]):
        scaling = scaling_of(source.scalings, source.scaled_as, channel)
        for step in range(count):
            value = _sample(source, first + step, channel, scaling)
            scratch[address + ((channel - 1) * count + step) * WARP] = value


@device_function
def _channel_costs(
    costs: DeviceArray,
    channels: int,
    strips: DeviceArray,
    strip_address: int,
    rings: DeviceArray,
    address: int,
) -> None:
    for row in range(ROWS):
        for column in range(COLUMNS):
            costs[row, column] = 0
    for channel in range(channels - 1):
        rows_at = np.uint32(strip_address + channel * ROWS * WARP)
        columns_at = np.uint32(address + channel * COLUMNS * WARP)
        for row in range(ROWS):
            for column in range(COLUMNS):
                difference = strips[rows_at + row * WARP] - rings[columns_at + column * WARP]
                costs[row, column] += difference * difference


@device_function
def _least(one: float, other: float) -> float:
    # float32 has a minimum instruction. For float64, `min` spends most of its instructions on NaN.
    if isinstance(one, np.float32):
        return min(one, other)
    return one if one < other else other


@device_function
def _sweep(tile: _Tile, corner: float, costs: DeviceArray | None, in_band: int | None) -> None:
    """Turn the totals above and beside a tile into those of its bottom row and its last column.

    `in_band` has a bit for each diagonal of the tile, lowest first, or is None if the band covers them all.
    """
    zero, infinity = tile.above.dtype.type(0), tile.above.dtype.type(math.inf)
    for row in range(ROWS):
        diagonal, total = corner, tile.beside[row]
        corner = total
        for column in range(COLUMNS):
            total = _least(_least(diagonal, tile.above[column]), total)
            difference = tile.row_values[row] - tile.column_values[column]
            total += difference * difference
            if costs is not None:
                total += costs[row, column]
            if in_band is not None:
                total += zero if in_band & (1 << (column - row + ROWS - 1)) else infinity
            diagonal = tile.above[column]
            tile.above[column] = total
        tile.beside[row] = total


@device_function
def _advance(tile: _Tile, corner: float, costs: DeviceArray | None, diagonal: int, width: int) -> None:
    """The band is diagonals 0 to `width`, and the tile's first cell lies on `diagonal`."""
    below, beyond = ROWS - 1 - diagonal, diagonal + COLUMNS - 1 - width
    if below <= 0 and beyond <= 0:
        _sweep(tile, corner, costs, None)
    else:
        _sweep(
            tile,
            corner,
            costs,
            np.uint32((_ALL_DIAGONALS << max(below, 0)) & (_ALL_DIAGONALS >> max(beyond, 0))),
        )


@device_function
def _address(cell: int, entries: int) -> int:
    """Where a cell's first entry lies. WARP cells interleave, so its next one is WARP further on."""
    return np.uint32((cell >> 5) * entries * WARP + (cell & 31))  # type: ignore[return-value]


@device_function
def _holds_gap(scalings: DeviceArray, series: int) -> bool:
    means = 0.0
    for channel in range(scalings.shape[1]):
        means += scalings[series, channel, 1]
    return math.isnan(means)


@cuda.jit
def dtw_one_channel(work: Work, plan: Plan, rings: DeviceArray) -> None:
    _dtw(work, plan, rings, None)


@cuda.jit
def dtw_channels(work: Work, plan: Plan, rings: DeviceArray, strips: DeviceArray) -> None:
    _dtw(work, plan, rings, strips)


@device_function
def _dtw(work: Work, plan: Plan, rings: DeviceArray, strips: DeviceArray | None) -> None:
    """Arithmetic has the type of `rings`. For one channel `strips` is None, and its code compiles away."""
    left, right, pairs, normalize, distances = work
    row_values = cuda.local.array(ROWS, rings.dtype)
    column_values = cuda.local.array(COLUMNS, rings.dtype)
    above = cuda.local.array(COLUMNS, rings.dtype)
    beside = cuda.local.array(ROWS, rings.dtype)
    registers = _Tile(row_values, column_values, above, beside)
    costs = cuda.local.array((ROWS, COLUMNS), rings.dtype)
    zero, infinity = rings.dtype.type(0), rings.dtype.type(math.inf)

    channels = 1 if strips is None else left.values.shape[1]
    thread, members, slots = cuda.grid(1), plan.members, plan.slots
    if members == 1:
        team, teams, member = thread, cuda.gridsize(1), 0
        first_cell, cell_step = (thread >> 5) * slots * WARP + (thread & 31), WARP
    else:
        team, teams, member = cuda.blockIdx.x, cuda.gridDim.x, cuda.threadIdx.x
        first_cell, cell_step = team * slots, 1
    strip_address = _address(thread, (channels - 1) * ROWS)

    for pair in range(team, len(pairs), teams):
        one, other = pairs[pair, 0], pairs[pair, 1]
        if _holds_gap(left.scalings, one) or _holds_gap(right.scalings, other):
            distances[pair] = math.inf
            continue
        rows = _source(left, one, left.scalings, one, plan.padding)
        # Raw series move by one shared anchor, which keeps a large offset out of float32.
        scalings, scaled_as = (right.scalings, other) if normalize else (left.scalings, one)
        columns = _source(right, other, scalings, scaled_as, plan.padding)

        reach_back = min(plan.band + max(rows.length - columns.length, 0), rows.length)
        width = reach_back + min(plan.band + max(columns.length - rows.length, 0), columns.length)
        strip_count = (rows.length + ROWS - 1) // ROWS
        # Padding goes above the first row, so that the answer lies on a strip's bottom row.
        top = rows.length - strip_count * ROWS
        origin = top - reach_back
        lowest_tile, final_tile = reach_back // COLUMNS, (columns.length - 1 - origin) // COLUMNS
        tiles_ahead, shift = (width + ROWS - 1) // COLUMNS, ROWS // COLUMNS

        for lead in range(0, strip_count, members):
            strip, present = lead + member, min(members, strip_count - lead)
            first = max(strip * shift, lowest_tile)
            last = min(strip * shift + tiles_ahead, final_tile) if member < present else -1
            last_above = min((strip - 1) * shift + tiles_ahead, final_tile) if strip > 0 else -1
            for row in range(ROWS):
                row_values[row] = _sample(rows, top + strip * ROWS + row, 0, rows.first_scaling)
                beside[row] = infinity
            if strips is not None:
                _stage_channels(rows, top + strip * ROWS, ROWS, strips, strip_address)
            slot = int(np.int64(np.uint32(first) % np.uint32(slots)))
            corner = zero if strip == 0 else infinity

            # Threads of a team count the same steps, since each step ends at a barrier.
            first_step = max(lead * shift, lowest_tile)
            last_step = min((lead + present - 1) * shift + tiles_ahead, final_tile) + present - 1
            for tile in range(first_step - member, last_step - member + 1):
                if first <= tile <= last:
                    entries = (1 + channels) * COLUMNS
                    if tile == first and strip > 0 and first > lowest_tile:
                        behind = first_cell + (slot - 1 if slot else slots - 1) * cell_step
                        corner = rings[_address(behind, entries) + (COLUMNS - 1) * WARP]
                    totals_at = _address(first_cell + slot * cell_step, entries)
                    values_at, channels_at = totals_at + COLUMNS * WARP, totals_at + 2 * COLUMNS * WARP
                    position = origin + tile * COLUMNS
                    if tile > last_above:
                        for column in range(COLUMNS):
                            above[column] = zero if strip == 0 and position + column < 0 else infinity
                            column_values[column] = _sample(columns, position + column, 0, columns.first_scaling)
                        for column in range(COLUMNS):
                            rings[values_at + column * WARP] = column_values[column]
                        if strips is not None:
                            _stage_channels(columns, position, COLUMNS, rings, channels_at)
                    else:
                        for column in range(COLUMNS):
                            above[column] = rings[totals_at + column * WARP]
                            column_values[column] = rings[values_at + column * WARP]

                    next_corner, diagonal = above[COLUMNS - 1], tile * COLUMNS - strip * ROWS
                    if strips is None:
                        _advance(registers, corner, None, diagonal, width)
                    else:
                        _channel_costs(costs, channels, strips, strip_address, rings, channels_at)
                        _advance(registers, corner, costs, diagonal, width)
                    corner = next_corner

                    for column in range(COLUMNS):
                        rings[totals_at + column * WARP] = above[column]
                    if tile == final_tile and strip == strip_count - 1:
                        total = rings[totals_at + (columns.length - 1 - position) * WARP]
                        distances[pair] = math.sqrt(total)
                    slot = slot + 1 if slot + 1 < slots else 0
                if members > 1:
                    cuda.syncthreads()
