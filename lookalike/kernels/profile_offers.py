"""What becomes of 32 cells of one row, when one of them has reached a bar."""

import math
from typing import NamedTuple

import numpy as np

from lookalike.kernels.jit import inline
from lookalike.kernels.lanes import ONE_BIT, Lanes, at_most, choose, filled, lane_min, load, lowest_bit, store
from lookalike.kernels.profile_side import (
    BAR,
    BEST,
    FIXED_SLACK,
    NEIGHBOUR,
    RELATIVE_SLACK,
    VERIFIED,
    Side,
    break_tie,
    exact_value,
    slack_at,
    take,
)
from lookalike.kernels.window_distances import WIDTH
from lookalike.kernels.windows import Floats

# When counting, a row's state holds these in place of its neighbour.
NEXT_FREE, COUNT = NEIGHBOUR, VERIFIED

_TWINS = np.uint64(WIDTH)


class Strip(NamedTuple):
    column: int  # of its first lane
    lanes: np.uint64  # those inside the band
    # The lanes on the band's lower and upper edge: beyond them, a twin's predecessor is not compared.
    low_edge: np.uint64
    high_edge: np.uint64


@inline
def offer_to_row(rows: Side, columns: Side, row: int, strip: Strip, values: Floats, normalize: bool) -> None:
    state, column, cells = rows.state, strip.column, load(values, 0)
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
def offer_to_columns(
    rows: Side, columns: Side, row: int, strip: Strip, values: Floats, first_to_come: int, normalize: bool
) -> None:
    state, column, cells = columns.state, strip.column, load(values, 0)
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
        break_tie(columns, rows, column + lowest_bit(ties), row, first_to_come, normalize)
        ties &= ties - ONE_BIT


@inline
def _put(array: Floats, position: int, lanes: np.uint64, values: Lanes) -> None:
    store(array, position, choose(lanes, values, load(array, position)))


@inline
def count_near(rows: Side, columns: Side, row: int, strip: Strip, values: Floats, window: int, normalize: bool) -> None:
    """Count each neighbour within the radius that does not overlap the one counted before it."""
    state, column = rows.state, strip.column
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
