"""The matrix profile's sweep: covariances carried down diagonals, through shared memory.

A block takes adjacent diagonals for a stretch of rows, and loads the terms of its rows and columns into
shared memory a chunk at a time. A thread advances a small patch of cells without a branch, noting only
whether a cell reached the bar, the best value so far, of its row or its column. Only a diagonal that did
is walked again to record it. A cell's value is half its squared distance:

    normalised   energy + energy − covariance × scale × scale
    raw          energy + energy − covariance + (level − level)²

A window's best so far is one 64-bit key, the value with the neighbour's index in its lowest bits, so one
atomic minimum records both and gives a tie to the smaller index.

Carried values only choose neighbours. `settle` computes each winner's distance from the samples, and
bounds the rounding error of the choice. Where that error could hide a neighbour nearer by more than the
tolerance, an exact sweep follows, which computes every cell within the error of the winner from the samples.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import cuda

from lookalike.kernels.cuda.device import DeviceArray, Kernel, device_function
from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE

INDEX_BITS = 20
INDEX_MASK = 2**INDEX_BITS - 1
NO_NEIGHBOUR = int(np.finfo(np.float64).max.view(np.int64))

# Rows of `Side.terms`. A weight is the scale where normalised, and the level where raw.
HALF_CHANGE, CENTRED_END, WEIGHT = range(3)

# A bar is the upper half of a float64, which orders as an integer does and costs no float64 compare.
# Every cell reaches the first of these, and none the second.
_RESTART = 2**31 - 1
_CLOSED = -(2**31)

_ROUNDING = 2.0**-52


class Side(NamedTuple):
    """The windows along one side of a tile."""

    values: DeviceArray  # (channels, samples)
    mean_offsets: DeviceArray  # (channels, windows)
    terms: DeviceArray  # (channels, 3, windows)
    energies: DeviceArray  # half the sum of squares, centred and scaled; infinite for a gap
    restarts: DeviceArray
    keys: DeviceArray
    slacks: DeviceArray  # how far above its best a cell is still of interest; −∞ for none


class Geometry(NamedTuple):
    threads: int
    patch: int  # diagonals, and rows, in a thread's patch: odd, to keep threads off each other's banks
    chunk: int  # rows in shared memory, a multiple of `patch`

    @property
    def diagonals(self) -> int:
        return self.threads * self.patch

    def shared_bytes(self, channels: int) -> int:
        return (self.diagonals + 2 * self.chunk) * (24 * channels + 12) + self.diagonals * 8 * channels


@device_function
def _bits(value: float) -> int:
    bits: int = np.float64(value).view(np.int64)  # type: ignore[assignment]
    return bits


@device_function
def _bar(value: float) -> int:
    return np.int32(_bits(value) >> 32)  # type: ignore[return-value]


@device_function
def _key(value: float, neighbour: int) -> int:
    key: int = (_bits(value) & ~INDEX_MASK) | neighbour
    return key


@device_function
def _centred(side: Side, channel: int, start: int, step: int) -> float:
    first = np.uint64(start)
    value: float = side.values[channel, np.uint64(start + step)] - side.values[channel, first]
    offset: float = side.mean_offsets[channel, first]
    return value - offset


@device_function
def _covariance(rows: Side, columns: Side, channel: int, row: int, column: int) -> float:
    total = 0.0
    for step in range(rows.values.shape[1] - len(rows.keys) + 1):
        total += _centred(rows, channel, row, step) * _centred(columns, channel, column, step)
    return total


@device_function
def _exact_value(rows: Side, columns: Side, row: int, column: int, normalize: bool) -> float:
    total = 0.0
    for channel in range(len(rows.values)):
        scale, other_scale = rows.terms[channel, WEIGHT, row], columns.terms[channel, WEIGHT, column]
        for step in range(rows.values.shape[1] - len(rows.keys) + 1):
            if normalize:
                difference = _centred(rows, channel, row, step) * scale
                difference -= _centred(columns, channel, column, step) * other_scale
            else:
                difference = rows.values[channel, np.uint64(row + step)]
                difference -= columns.values[channel, np.uint64(column + step)]
            total += difference * difference
    return total / 2


@device_function
def _bar_of(side: Side, window: int) -> int:
    if side.restarts[window]:
        return _RESTART
    limit = np.int64(side.keys[window]).view(np.float64) + side.slacks[window]
    return _bar(limit) if limit >= 0 else _CLOSED


@device_function
def _offer(keys: DeviceArray, window: int, key: int, bars: DeviceArray, place: int, exact: bool) -> None:
    bar, reached = bars[place], np.int32(key >> 32)
    if reached < bar and bar != _RESTART and not exact:
        cuda.atomic.min(bars, place, reached)
        cuda.atomic.min(keys, window, key)
    # Reading first spares an atomic for each of the countless ties between flat windows.
    elif reached <= bar and key < keys[window]:
        cuda.atomic.min(keys, window, key)


def _unrolled(function: Kernel, count: int) -> Kernel:
    """`function(0, *arguments) | function(1, *arguments) | ...`: a loop that the compiler leaves rolled."""
    before = _unrolled(function, count - 1) if count > 1 else device_function(lambda arguments: 0)

    @device_function
    def calls(arguments: tuple[object, ...]) -> int:
        found: int = before(arguments) | function(count - 1, *arguments)
        return found

    return calls


@cache
def sweep_kernel(geometry: Geometry, channels: int, normalize: bool) -> Kernel:
    """The sweep, with its loops over a patch and over channels unrolled."""
    threads, patch, chunk = geometry
    diagonals = geometry.diagonals
    # In shared memory a chunk's rows come first, then the columns that its diagonals cross.
    places = 2 * chunk + diagonals

    @device_function
    def load(side: Side, window: int, place: int, terms: DeviceArray, energies: DeviceArray, bars: DeviceArray) -> None:
        inside = window < len(side.keys)
        window = np.uint32(window if inside else 0)  # type: ignore[assignment]
        for channel in range(channels):
            for term in range(3):
                terms[channel, term, place] = side.terms[channel, term, window]
        energies[place] = side.energies[window] if inside else math.inf
        bars[place] = _bar_of(side, window) if inside else _CLOSED

    @device_function
    def advance(covariances: DeviceArray, terms: DeviceArray, row: int, column: int) -> None:
        for channel in range(channels):
            covariances[channel] += terms[channel, HALF_CHANGE, row] * terms[channel, CENTRED_END, column]
            covariances[channel] += terms[channel, HALF_CHANGE, column] * terms[channel, CENTRED_END, row]

    @device_function
    def value_of(covariances: DeviceArray, terms: DeviceArray, energies: DeviceArray, row: int, column: int) -> float:
        value: float = energies[row] + energies[column]
        for channel in range(channels):
            weight, other_weight = terms[channel, WEIGHT, row], terms[channel, WEIGHT, column]
            if normalize:
                value -= covariances[channel] * weight * other_weight
            else:
                value = (value - covariances[channel]) + (weight - other_weight) * (weight - other_weight)
        return value

    @device_function
    def try_diagonal(
        offset: int,
        terms: DeviceArray,
        energies: DeviceArray,
        bars: DeviceArray,
        carried: DeviceArray,
        diagonal: int,
        row: int,
        column: int,
    ) -> int:
        """Advance one diagonal of a patch, unless a cell reaches a bar: then return the diagonal's bit."""
        covariances = cuda.local.array(channels, np.float64)
        for channel in range(channels):
            covariances[channel] = carried[channel, diagonal + offset]
        hit = False
        for step in range(patch):
            advance(covariances, terms, row + step, column + offset + step)
            bar = _bar(value_of(covariances, terms, energies, row + step, column + offset + step))
            hit |= (bar <= bars[row + step]) | (bar <= bars[column + offset + step])
        if not hit:
            for channel in range(channels):
                carried[channel, diagonal + offset] = covariances[channel]
        return int(hit) << offset

    try_patch = _unrolled(try_diagonal, patch)

    @cuda.jit
    def sweep(rows: Side, columns: Side, tasks: DeviceArray, exact: bool) -> None:
        """A task is a block's first row, its rows' end, its first diagonal (0 or more) and their count."""
        terms = cuda.shared.array((channels, 3, places), np.float64)
        energies = cuda.shared.array(places, np.float64)
        bars = cuda.shared.array(places, np.int32)
        carried = cuda.shared.array((channels, diagonals), np.float64)
        covariances = cuda.local.array(channels, np.float64)
        thread, task = np.uint32(cuda.threadIdx.x), tasks[cuda.blockIdx.x]
        first_row, row_stop, first_diagonal, count = task[0], task[1], task[2], task[3]

        for diagonal in range(thread, diagonals, threads):
            column = first_row + first_diagonal + diagonal
            for channel in range(channels):
                inside = diagonal < count and column < len(columns.keys)
                carried[channel, diagonal] = _covariance(rows, columns, channel, first_row, column) if inside else 0.0
        own_diagonals = (1 << min(max(count - thread * patch, 0), patch)) - 1

        for top in range(first_row, row_stop, chunk):
            for place in range(thread, chunk, threads):
                load(rows, top + place, place, terms, energies, bars)
            for place in range(thread, chunk + diagonals, threads):
                load(columns, top + first_diagonal + place, chunk + place, terms, energies, bars)
            if top == first_row and thread == 0:
                # The first row's covariances are already in place.
                for channel in range(channels):
                    terms[channel, HALF_CHANGE, 0] = terms[channel, CENTRED_END, 0] = 0.0
            cuda.syncthreads()

            for patch_top in range(0, min(chunk, row_stop - top) if own_diagonals else 0, patch):
                row_place = np.uint32(patch_top)
                column_place = np.uint32(chunk + patch_top + thread * patch)
                reached = try_patch((terms, energies, bars, carried, thread * patch, row_place, column_place))
                reached &= own_diagonals
                while reached:
                    offset = np.uint32(cuda.popc((reached & -reached) - 1))
                    reached &= reached - 1
                    for channel in range(channels):
                        covariances[channel] = carried[channel, thread * patch + offset]
                    first_column = top + first_diagonal + column_place + offset - chunk
                    remaining = min(len(rows.keys) - top - row_place, len(columns.keys) - first_column)
                    for step in range(min(patch, int(remaining))):
                        row, column = row_place + step, np.uint32(column_place + offset + step)
                        one, other = np.uint32(top + row), np.uint32(first_column + step)
                        advance(covariances, terms, row, column)
                        highest = max(bars[row], bars[column])
                        if highest == _RESTART:
                            for channel in range(channels):
                                covariances[channel] = _covariance(rows, columns, channel, one, other)
                        value = value_of(covariances, terms, energies, row, column)
                        if _bar(value) <= highest and value < math.inf:
                            if exact:
                                value = _exact_value(rows, columns, one, other, normalize)
                            value = value if value > 0 else 0.0
                            _offer(rows.keys, one, _key(value, other), bars, row, exact)
                            _offer(columns.keys, other, _key(value, one), bars, column, exact)
                    for channel in range(channels):
                        carried[channel, thread * patch + offset] = covariances[channel]
            cuda.syncthreads()

    return sweep


@cuda.jit
def settle(side: Side, others: Side, normalize: bool, errors: DeviceArray, distances: DeviceArray) -> None:
    """Give each window its winner's true distance, and a slack only if the choice is in doubt.

    `errors` bounds a carried value's error as a share of the squared size of the two windows.
    """
    window = cuda.grid(1)
    if window >= len(side.keys):
        return
    slack = -math.inf
    distance = math.inf
    if side.keys[window] != NO_NEIGHBOUR:
        neighbour = side.keys[window] & INDEX_MASK
        value = _exact_value(side, others, window, neighbour, normalize)
        side.keys[window] = _key(value, neighbour)
        distance = math.sqrt(2 * value)
        # No rival is larger than this window plus its distance.
        size = math.sqrt(2 * side.energies[window])
        error = errors[window] * size * (size + distance)
        if not normalize:
            for channel in range(len(side.values)):
                error += 2 * _ROUNDING * abs(side.terms[channel, WEIGHT, window]) * distance
        nearest_possible = math.sqrt(max(2 * (value - 2 * error), 0.0))
        if distance - nearest_possible > max(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * distance):
            slack = error
    side.slacks[window] = slack
    distances[window] = distance
