"""The matrix profile's sweep: a strip of 32 columns stays in registers while the rows go by.

At each row the covariances move on by one lane, which is one step down their diagonals. The one that leaves
waits in memory for the next strip. So the loop loads nothing but a few numbers for each row. It sets aside the
rare rows in which a cell reached the bar of its row or its column. A cell's value is half a squared distance:

    normalised   energy + energy − covariance × scale × scale
    raw          energy + energy − covariance + (level − level)²

Channels take turns over a block of rows, and add up. A row meets its columns in ascending order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import ONE_BIT, Lanes, at_most, choose, filled, larger, load, lowest_bit, store
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.profile_offers import Strip, count_near, offer_to_columns, offer_to_row
from lookalike.kernels.profile_side import BAR, CENTRED_END, ENERGY, HALF_CHANGE, MEAN_OFFSET, WEIGHT, Side
from lookalike.kernels.weaving import last_lane, moved_on, unwoven, woven, woven_position
from lookalike.kernels.window_distances import WIDTH, centred
from lookalike.kernels.windows import Floats

_BLOCK_ROWS = 128
_EVERY_LANE = np.uint64(2**WIDTH - 1)


class _Block(NamedTuple):
    """Room for one strip over a block of rows. Lanes are woven."""

    values: Floats  # (rows × WIDTH,) summed over channels, and in the end only those of the rows set aside
    reached: Integers  # the rows set aside
    fresh: Floats  # (rows × WIDTH,) covariances worked out from the samples
    restarted: NDArray[np.uint64]  # (rows,) the lanes that take those
    spare: Floats  # (WIDTH,)


@kernel
def sweep(rows: Side, columns: Side, bands: Integers, normalize: bool, counting: bool) -> None:
    """`bands` is (bands, 2): ascending runs of column place less row place, which do not overlap."""
    channels, row_stop, column_stop = len(rows.terms), len(rows.marks) - WIDTH, len(columns.marks) - WIDTH
    window = rows.samples.shape[1] - len(rows.marks) + 1
    carried, waiting = np.zeros((channels, WIDTH)), np.zeros((channels, len(rows.marks) + len(columns.marks)))
    room, size = np.zeros(2 * (_BLOCK_ROWS + 1) * WIDTH), _BLOCK_ROWS * WIDTH
    room = room[-room.ctypes.data % 64 // 8 :]
    reached, restarted = np.zeros(_BLOCK_ROWS, np.int64), np.zeros(_BLOCK_ROWS, np.uint64)
    block = _Block(room[:size], reached, room[size:], restarted, room[2 * size :])
    for band in range(len(bands)):
        low, high = bands[band, 0], bands[band, 1]
        for column in range(WIDTH + max(low, 0), min(row_stop + high - 1, column_stop), WIDTH):
            bottom = min(column + WIDTH - low, row_stop)
            for top in range(max(column - high + 1, WIDTH), bottom, _BLOCK_ROWS):
                height, count = min(_BLOCK_ROWS, bottom - top), 0
                for channel in range(channels):
                    restarts = _restart(rows, columns, channel, top, height, column, block)
                    diagonals = waiting[channel, column_stop + top - column :]
                    count = _advance(
                        rows,
                        columns,
                        channel,
                        top,
                        height,
                        column,
                        carried[channel],
                        diagonals,
                        block,
                        restarts,
                        normalize,
                    )
                for number in range(count):
                    row, values = reached[number], block.spare
                    store(values, 0, unwoven(load(block.values, number * WIDTH)))
                    strip = _strip(column, row + low - column, row + high - column)
                    if counting:
                        count_near(rows, columns, row, strip, values, window, normalize)
                    else:
                        offer_to_row(rows, columns, row, strip, values, normalize)
                        offer_to_columns(rows, columns, row, strip, values, row * (band == len(bands) - 1), normalize)


@inline
def _lanes_below(lane: int) -> np.uint64:
    return (ONE_BIT << np.uint64(min(max(lane, 0), WIDTH))) - ONE_BIT


@inline
def _strip(column: int, low: int, high: int) -> Strip:
    """The band runs from lane `low` to lane `high`."""
    inside = _lanes_below(high) ^ _lanes_below(low)
    return Strip(column, inside, inside & _lanes_below(low + 1), inside & ~_lanes_below(high - 1))


@helper
def _advance(
    rows: Side,
    columns: Side,
    channel: int,
    top: int,
    height: int,
    column: int,
    carried: Floats,
    diagonals: Floats,
    block: _Block,
    restarts: bool,
    normalize: bool,
) -> int:
    """Add one channel to the block's values. After the last, return how many rows were set aside."""
    own, terms, last_channel = rows.terms[channel], columns.terms[channel], channel == len(rows.terms) - 1
    own_changes, own_ends, own_weights = own[HALF_CHANGE, top:], own[CENTRED_END, top:], own[WEIGHT, top:]
    own_energies, own_bars = rows.state[ENERGY, top:], rows.state[BAR, top:]
    changes, ends = woven(load(terms[HALF_CHANGE], column)), woven(load(terms[CENTRED_END], column))
    weights, energies = woven(load(terms[WEIGHT], column)), woven(load(columns.state[ENERGY], column))
    bars, covariances, count = woven(load(columns.state[BAR], column)), load(carried, 0), 0
    for step in range(height):
        covariances = moved_on(covariances, filled(carried, diagonals[step + WIDTH - 1]))
        covariances = covariances + own_changes[step] * ends + own_ends[step] * changes
        if restarts:
            covariances = choose(block.restarted[step], load(block.fresh, step * WIDTH), covariances)
        diagonals[step] = last_lane(covariances)
        values = load(block.values, step * WIDTH) if channel else energies + own_energies[step]
        if normalize:
            values = values - covariances * weights * own_weights[step]
        else:
            apart = weights - own_weights[step]
            values = (values - covariances) + apart * apart
        if not last_channel:
            store(block.values, step * WIDTH, values)
        elif at_most(values, larger(bars, own_bars[step])):
            store(block.values, count * WIDTH, values)
            block.reached[np.uint64(count)] = top + step
            count += 1
    store(carried, 0, covariances)
    return count


@inline
def _restart(rows: Side, columns: Side, channel: int, top: int, height: int, column: int, block: _Block) -> bool:
    """Work out from the samples the covariances of the rows and columns that restart. False if none does."""
    lanes, woven_lanes, anywhere = columns.marks[column] & _EVERY_LANE, np.uint64(0), np.uint64(0)
    for first in range(0, height, WIDTH):
        anywhere |= rows.marks[top + first] & _lanes_below(height - first)
    if not lanes | anywhere:
        return False
    while lanes:
        lane = lowest_bit(lanes)
        for first in range(0, height, WIDTH):
            store(block.spare, 0, _covariances(columns, rows, channel, column + lane, top + first))
            fresh = block.fresh[first * WIDTH + woven_position(lane) :]
            for step in range(WIDTH):
                fresh[step * WIDTH] = block.spare[step]
        woven_lanes |= ONE_BIT << np.uint64(woven_position(lane))
        lanes &= lanes - ONE_BIT
    for step in range(height):
        block.restarted[step] = woven_lanes
    for first in range(0, height, WIDTH):
        steps = rows.marks[top + first] & _lanes_below(height - first)
        while steps:
            step = first + lowest_bit(steps)
            store(block.fresh, step * WIDTH, woven(_covariances(rows, columns, channel, top + step, column)))
            block.restarted[step] = _EVERY_LANE
            steps &= steps - ONE_BIT
    return True


@inline
def _covariances(side: Side, others: Side, channel: int, place: int, first: int) -> Lanes:
    """Of one window with WIDTH of the other side."""
    one, offset = side.samples[channel, place:], side.terms[channel, MEAN_OFFSET, place]
    samples, offsets = others.samples[channel, first:], load(others.terms[channel, MEAN_OFFSET], first)
    sums, firsts = filled(one, 0.0), load(samples, 0)
    for step in range(side.samples.shape[1] - len(side.marks) + 1):
        sums = sums + (load(samples, step) - firsts - offsets) * centred(one, step, offset)
    return sums
