"""The windows along one side of a tile, and how each keeps its nearest neighbour.

A cell's *value* is half its squared distance. Carried values are rounded, so each window has a *slack* that
bounds their error. A value below the best by more than the slack wins outright. One within the slack is a
near tie: it goes to the smaller index where the slack is too small to matter, and is otherwise settled from
the samples.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel, minus
from lookalike.kernels.neighbours import ABSOLUTE_TOLERANCE, Neighbours
from lookalike.kernels.window_distances import WIDTH, scale_of, squared_distance
from lookalike.kernels.windows import Floats, Windows

# Rows of `Side.terms`. A weight is the scale where normalised, and the level where raw.
HALF_CHANGE, CENTRED_END, WEIGHT, MEAN_OFFSET = range(4)
# Rows of `Side.state`. An energy is half the sum of squares, centred and scaled, and infinite for a gap. Only
# a value up to the bar is of interest. The best is exact while the verified place is the neighbour's.
ENERGY, BAR, BEST, NEIGHBOUR, VERIFIED, FIXED_SLACK, RELATIVE_SLACK = range(7)

# Above any value, and still below a gap's.
_UNBEATEN = 1e300
_ROUNDING = 2.0**-52
# Beyond this window, a winner whose carried distance is surely this close, absolutely and relatively, keeps it.
_LONG_WINDOW = 128
_CLOSE_ENOUGH = 2e-7


class Side(NamedTuple):
    """Windows are addressed by *place*. There are WIDTH empty places at each end, for lanes to run over."""

    samples: Floats  # (channels, places + window − 1)
    terms: Floats  # (channels, 4, places)
    state: Floats  # (7, places)
    # A bit for each of the WIDTH windows from a place on: whether it restarts. Above those, whether it is flat
    # like the one before, which then ties with it exactly and has the smaller index.
    marks: NDArray[np.uint64]


def lay_out(windows: Windows, span: range, normalize: bool, level: Floats, error: float) -> Side:
    """With every bar closed. `error` is a carried covariance's, as a share of the two windows' sizes."""
    channels, places = windows.channels, len(span) + 2 * WIDTH
    # One large array from numpy gets huge pages. Faulting small ones in took longer than filling them.
    rows = 4 * channels + 8
    room = np.zeros(rows * places + channels * (places + windows.window - 1))
    table, samples = room[: rows * places].reshape(rows, places), room[rows * places :].reshape(channels, -1)
    side = Side(samples, table[8:].reshape(channels, 4, places), table[:7], table[7].view(np.uint64))
    _fill(side, windows, span.start, normalize, level, error)
    return side


@kernel
def _fill(side: Side, windows: Windows, start: int, normalize: bool, level: Floats, error: float) -> None:
    samples, terms, state, marks = side
    channels, places, window = len(samples), len(marks), windows.window
    count = places - 2 * WIDTH
    energies, levels = state[ENERGY, WIDTH:], state[RELATIVE_SLACK, WIDTH:]
    for channel in range(channels):
        values, offsets = windows.values[channel, start:], windows.mean_offsets[channel, start:]
        _copy(values, samples[channel, WIDTH:], count + window - 1)
        _copy(offsets, terms[channel, MEAN_OFFSET, WIDTH:], count)
        _copy(windows.half_changes[channel, start:], terms[channel, HALF_CHANGE, WIDTH:], count)
        _copy(windows.centred_ends[channel, start:], terms[channel, CENTRED_END, WIDTH:], count)
        deviations, weights = windows.deviations[channel, start:], terms[channel, WEIGHT, WIDTH:]
        for i in range(count):
            if normalize:
                weights[i] = scale_of(deviations[i])
                energies[i] += window / 2 * (deviations[i] > 0)
            else:
                weights[i] = math.sqrt(window / 2) * (minus(values[i], level[channel]) + offsets[i])
                energies[i] += window / 2 * deviations[i] ** 2
                levels[i] += abs(weights[i])

    falls, gaps, fixed = windows.falls[start:], windows.gaps[start:], state[FIXED_SLACK, WIDTH:]
    for i in range(count):
        # No rival is larger than this window plus its distance d, and d ≤ pivot / 2 + value / pivot.
        size = math.sqrt(2 * energies[i])
        per_distance = error * falls[i] * size + 8 * _ROUNDING * levels[i]
        pivot = max(size, 1e4 * per_distance, 1e-300)
        fixed[i] = error * falls[i] * size * size + per_distance * pivot / 2
        levels[i] = per_distance / pivot + 512 * _ROUNDING
        energies[i] = math.inf if gaps[i] else energies[i]
    for place in range(places):
        state[BAR, place] = -math.inf
    for place in range(WIDTH):
        state[ENERGY, place] = energies[count + place] = math.inf

    restarts = twins = 0
    for i in range(count - 1, -1, -1):
        restarts = (restarts << 1 | (i == 0 or windows.restarts[start + i])) & (2**WIDTH - 1)
        twins = (twins << 1 | (i > 0 and window > 1 and energies[i] + energies[i - 1] == 0)) & (2**WIDTH - 1)
        marks[WIDTH + i] = twins << WIDTH | restarts


@helper
def _copy(source: Floats, target: Floats, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@inline
def slack_at(state: Floats, place: int, value: float) -> float:
    return state[FIXED_SLACK, place] + state[RELATIVE_SLACK, place] * value  # type: ignore[no-any-return]


@inline
def take(state: Floats, place: int, value: float, rival: float) -> None:
    state[BEST, place], state[NEIGHBOUR, place] = value, rival
    state[BAR, place] = value + slack_at(state, place, value)


@kernel
def open_bars(state: Floats, known: Neighbours, shift: int) -> None:
    """Start from the neighbours that are known. An index plus `shift` is a place on the other side."""
    for i in range(len(known.distances)):
        distance, rival = known.distances[i], known.indices[i] + shift
        if distance >= 0:
            take(state, WIDTH + i, min(distance * distance / 2, _UNBEATEN), rival)
        state[NEIGHBOUR, WIDTH + i] = state[VERIFIED, WIDTH + i] = rival


@helper
def exact_value(side: Side, others: Side, place: int, rival: int, normalize: bool) -> float:
    window, total = side.samples.shape[1] - len(side.marks) + 1, 0.0
    for channel in range(len(side.samples)):
        one, other = side.samples[channel, place : place + window], others.samples[channel, rival : rival + window]
        total += squared_distance(one, other, normalize)
    return total / 2


@inline
def _doubt(value: float, slack: float) -> float:
    """The width of the range of distances that a carried value may stand for."""
    return math.sqrt(2 * max(value + slack, 0.0)) - math.sqrt(2 * max(value - slack, 0.0))


@helper
def break_tie(side: Side, others: Side, place: int, rival: int, first_to_come: int, normalize: bool) -> None:
    """`first_to_come` is the lowest place that the tile may yet offer to this window."""
    state = side.state
    best, neighbour = state[BEST, place], int(state[NEIGHBOUR, place])
    slack = slack_at(state, place, best)
    harmless = _doubt(best, slack) <= ABSOLUTE_TOLERANCE / 2
    if harmless:
        neighbour = min(neighbour, rival)
    else:
        if state[VERIFIED, place] != neighbour:
            best = exact_value(side, others, place, neighbour, normalize)
        nothing = ABSOLUTE_TOLERANCE**2 / 8
        if best > nothing or rival < neighbour:
            value = exact_value(side, others, place, rival, normalize)
            if value < best or (rival < neighbour and value <= max(best, nothing)):
                best, neighbour = value, rival
        state[VERIFIED, place], harmless = neighbour, best <= nothing
    take(state, place, best, neighbour)
    # Repeats and flat stretches tie without end. Once no tie can win, they need not be heard.
    if harmless and neighbour <= first_to_come:
        state[BAR, place] = np.nextafter(best - slack, -math.inf)


@kernel
def settle(side: Side, others: Side, known: Neighbours, shift: int, normalize: bool) -> None:
    """Write each new winner, with its true distance, over what was known."""
    state, window = side.state, side.samples.shape[1] - len(side.marks) + 1
    for i in range(len(known.distances)):
        place = WIDTH + i
        value, neighbour = state[BEST, place], int(state[NEIGHBOUR, place])
        if neighbour - shift != known.indices[i]:
            close_enough = _CLOSE_ENOUGH * min(math.sqrt(abs(value)), 1.0)
            carried = window > _LONG_WINDOW and _doubt(value, slack_at(state, place, value)) < close_enough
            if not carried and state[VERIFIED, place] != neighbour:
                value = exact_value(side, others, place, neighbour, normalize)
            known.distances[i], known.indices[i] = math.sqrt(2 * max(value, 0.0)), neighbour - shift
