"""The matrix profile's sweep: covariances carried down strips of 32 diagonals, in registers.

A strip advances through a block of rows, writing each cell's value and noting the rows in which one reached
the bar of its row or its column. Only those rows are read again. A value is half a squared distance:

    normalised   energy + energy − covariance × scale × scale
    raw          energy + energy − covariance + (level − level)²

Channels take turns, and add up in the block. A row meets its columns in ascending order.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import (
    ONE_BIT,
    Lanes,
    at_most,
    choose,
    filled,
    first_bits,
    lane_min,
    larger,
    load,
    lowest_bit,
    store,
)
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.profile_side import (
    BAR,
    BEST,
    CENTRED_END,
    ENERGY,
    FIXED_SLACK,
    HALF_CHANGE,
    MEAN_OFFSET,
    NEIGHBOUR,
    RELATIVE_SLACK,
    VERIFIED,
    WEIGHT,
    Side,
    break_tie,
    exact_value,
    slack_at,
    take,
)
from lookalike.kernels.window_distances import WIDTH, centred
from lookalike.kernels.windows import Floats

# When counting, a row's state holds these in place of its neighbour.
NEXT_FREE, COUNT = NEIGHBOUR, VERIFIED

_BLOCK_ROWS = 128
_EVERY_LANE = np.uint64(2**WIDTH - 1)
_TWINS = np.uint64(WIDTH)


class _Strip(NamedTuple):
    diagonal: int  # of its first lane
    lanes: np.uint64  # those inside its band
    # The lanes on the band's lower and upper edge: beyond them, a twin's predecessor is not compared.
    low_edge: np.uint64
    high_edge: np.uint64


@kernel
def sweep(rows: Side, columns: Side, bands: Integers, normalize: bool, counting: bool) -> None:
    """`bands` is (bands, 2): ascending runs of column place less row place, which do not overlap."""
    channels, row_stop, column_stop = len(rows.terms), len(rows.marks) - WIDTH, len(columns.marks) - WIDTH
    window = rows.samples.shape[1] - len(rows.marks) + 1
    strips = 0
    for band in bands:
        strips += (band[1] - band[0] + WIDTH - 1) // WIDTH
    carried, reached = np.zeros((strips, channels, WIDTH)), np.empty(_BLOCK_ROWS, np.int64)
    spare = np.empty((_BLOCK_ROWS + 1) * WIDTH)
    block = spare[-spare.ctypes.data % 64 // 8 :]
    for top in range(WIDTH, row_stop, _BLOCK_ROWS):
        bottom, strips_before = min(top + _BLOCK_ROWS, row_stop), 0
        for band in bands:
            low, high = band[0], band[1]
            skipped = max((2 - bottom - low + WIDTH - 1) // WIDTH, 0)
            for number in range(skipped, (min(high, column_stop - top) - low + WIDTH - 1) // WIDTH):
                diagonal = low + number * WIDTH
                first, stop = max(top, 1 - diagonal), min(bottom, column_stop - diagonal)
                high_edge = ONE_BIT << np.uint64(min(high - diagonal - 1, WIDTH))
                strip = _Strip(diagonal, first_bits(min(high - diagonal, WIDTH)), np.uint64(number == 0), high_edge)
                count = 0
                for channel in range(channels):
                    covariances = carried[strips_before + number, channel]
                    count = _advance(rows, columns, channel, first, stop, strip, covariances, block, reached, normalize)
                for row in reached[:count]:
                    values = block[(row - first) * WIDTH :]
                    if counting:
                        _count(rows, columns, row, strip, values, window, normalize)
                    else:
                        _offer_to_row(rows, columns, row, strip, values, normalize)
                        _offer_to_columns(rows, columns, row, strip, values, top, normalize)
            strips_before += (high - low + WIDTH - 1) // WIDTH


@inline
def _advance(
    rows: Side,
    columns: Side,
    channel: int,
    first: int,
    stop: int,
    strip: _Strip,
    carried: Floats,
    block: Floats,
    reached: NDArray[np.int64],
    normalize: bool,
) -> int:
    """Add one channel to the block's values. After the last, return how many rows reached a bar."""
    start, last_channel = first + strip.diagonal, channel == len(rows.terms) - 1
    own, terms = rows.terms[channel], columns.terms[channel]
    own_changes, own_ends, own_weights = own[HALF_CHANGE, first:], own[CENTRED_END, first:], own[WEIGHT, first:]
    changes, ends, weights = terms[HALF_CHANGE, start:], terms[CENTRED_END, start:], terms[WEIGHT, start:]
    own_energies, own_bars, own_marks = rows.state[ENERGY, first:], rows.state[BAR, first:], rows.marks[first:]
    energies, bars, marks = columns.state[ENERGY, start:], columns.state[BAR, start:], columns.marks[start:]
    covariances, count = load(carried, 0), 0
    for step in range(stop - first):
        covariances = covariances + own_changes[step] * load(ends, step) + own_ends[step] * load(changes, step)
        if (own_marks[step] & ONE_BIT) | (marks[step] & _EVERY_LANE):
            store(carried, 0, covariances)
            _restart(rows, columns, channel, first + step, start + step, carried)
            covariances = load(carried, 0)
        values = load(block, step * WIDTH) if channel else load(energies, step) + own_energies[step]
        if normalize:
            values = values - covariances * load(weights, step) * own_weights[step]
        else:
            apart = load(weights, step) - own_weights[step]
            values = (values - covariances) + apart * apart
        store(block, step * WIDTH, values)
        if last_channel:
            reached[np.uint64(count)] = first + step
            count += at_most(values, larger(load(bars, step), own_bars[step])) != 0
    store(carried, 0, covariances)
    return count


@helper
def _restart(rows: Side, columns: Side, channel: int, row: int, column: int, carried: Floats) -> None:
    """Work out from the samples the covariances of a row that restarts, or else of the columns that do."""
    window = rows.samples.shape[1] - len(rows.marks) + 1
    one, offset = rows.samples[channel, row:], rows.terms[channel, MEAN_OFFSET, row]
    samples, offsets = columns.samples[channel, column:], columns.terms[channel, MEAN_OFFSET, column:]
    if rows.marks[row] & ONE_BIT:
        sums, firsts, means = filled(carried, 0.0), load(samples, 0), load(offsets, 0)
        for step in range(window):
            sums = sums + (load(samples, step) - firsts - means) * centred(one, step, offset)
        store(carried, 0, sums)
        return
    lanes = columns.marks[column] & _EVERY_LANE
    while lanes:
        lane, total = lowest_bit(lanes), 0.0
        other = samples[lane:]
        for step in range(window):
            total += centred(one, step, offset) * centred(other, step, offsets[lane])
        carried[lane] = total
        lanes &= lanes - ONE_BIT


@inline
def _offer_to_row(rows: Side, columns: Side, row: int, strip: _Strip, values: Floats, normalize: bool) -> None:
    state, column, cells = rows.state, row + strip.diagonal, load(values, 0)
    lanes = at_most(cells, state[BAR, row]) & strip.lanes & (~(columns.marks[column] >> _TWINS) | strip.low_edge)
    if not lanes:
        return
    least = lane_min(choose(lanes, cells, filled(values, math.inf)))
    lanes &= at_most(cells, least + slack_at(state, row, least))
    while lanes:
        lane = lowest_bit(lanes)
        if values[lane] < state[BEST, row] - slack_at(state, row, state[BEST, row]):
            take(state, row, values[lane], column + lane)
        elif values[lane] <= state[BAR, row]:
            break_tie(rows, columns, row, column + lane, column + lane, normalize)
        lanes &= lanes - ONE_BIT


@inline
def _offer_to_columns(
    rows: Side, columns: Side, row: int, strip: _Strip, values: Floats, top: int, normalize: bool
) -> None:
    state, column, cells = columns.state, row + strip.diagonal, load(values, 0)
    lanes = at_most(cells, load(state[BAR], column)) & strip.lanes
    if rows.marks[row] >> _TWINS & ONE_BIT:
        lanes &= strip.high_edge
    if not lanes:
        return
    bests = load(state[BEST], column)
    fixed, relative = load(state[FIXED_SLACK], column), load(state[RELATIVE_SLACK], column)
    ties = lanes & at_most(bests - (fixed + relative * bests), cells)
    _put(state[BEST], column, lanes ^ ties, cells)
    _put(state[BAR], column, lanes ^ ties, cells + (fixed + relative * cells))
    _put(state[NEIGHBOUR], column, lanes ^ ties, filled(values, row))
    while ties:
        break_tie(columns, rows, column + lowest_bit(ties), row, top, normalize)
        ties &= ties - ONE_BIT


@inline
def _put(array: Floats, position: int, lanes: np.uint64, values: Lanes) -> None:
    store(array, position, choose(lanes, values, load(array, position)))


@inline
def _count(rows: Side, columns: Side, row: int, strip: _Strip, values: Floats, window: int, normalize: bool) -> None:
    """Count each neighbour within the radius that does not overlap the one counted before it."""
    state, column = rows.state, row + strip.diagonal
    if state[NEXT_FREE, row] >= column + WIDTH:
        return
    lanes, limit = at_most(load(values, 0), state[BAR, row]) & strip.lanes, state[BEST, row]
    while lanes:
        lane = lowest_bit(lanes)
        if column + lane >= state[NEXT_FREE, row] and (
            values[lane] < limit - slack_at(state, row, limit)
            or exact_value(rows, columns, row, column + lane, normalize) <= limit
        ):
            state[NEXT_FREE, row] = column + lane + window
            state[COUNT, row] += 1
        lanes &= lanes - ONE_BIT
