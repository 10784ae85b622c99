"""The terms that each series keeps for itself, and the bound that they give.

A term is a run of values, and its coefficient their sum over the root of their number. A series' terms are kept
strongest first, as int8, in stages of four. A leaf's 64 series go through a stage together, and most are ruled
out by the first. With 32 terms in 256 values, a series costs 88 bytes.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import LANES, ONE_BIT, prefetch
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_STAGE = 4
_STEP, _SLACK, _REMAINDER = range(3)


class Terms(NamedTuple):
    starts: NDArray[np.unsignedinteger[Any]]  # (leaves, stages, 64, 4)
    extents: NDArray[np.unsignedinteger[Any]]  # the same: each run's size less 1. No leaves, if all are 0
    coefficients: NDArray[np.int8]  # the same
    scales: Floats  # (leaves, 3, 64): the coefficients' step, the slack, and the norm of what the terms leave
    used: Floats  # (stages, 4): 1 for a term, 0 for the padding


class Probe(NamedTuple):
    """A query."""

    table: Floats  # its values; or, where there are extents, their running sums from 0
    weights: Floats  # by extent: 1 over the root of the size
    energy: float
    slack: float


def empty_terms(count: int, size: int, terms: int, long_runs: bool) -> Terms:
    leaves, stages, position = -(-count // LANES), -(-terms // _STAGE), np.min_scalar_type(size - 1)
    return Terms(
        np.zeros((leaves, stages, LANES, _STAGE), position),
        np.zeros((leaves * long_runs, stages, LANES, _STAGE), position),
        np.zeros((leaves, stages, LANES, _STAGE), np.int8),
        np.zeros((leaves, 3, LANES)),
        (np.arange(stages * _STAGE) < terms).astype(np.float64).reshape(stages, _STAGE),
    )


@kernel
def fill_terms(terms: Terms, first_slot: int, series: Floats, starts: Slots, stops: Slots, slack: Floats) -> None:
    count = starts.shape[1]
    exact, strengths = np.empty(count), np.empty(count)
    for row in range(series.shape[0]):
        leaf, lane = divmod(first_slot + row, LANES)
        left = strongest = error = 0.0
        for i in range(series.shape[1]):
            left += series[row, i] ** 2
        for term in range(count):
            total = 0.0
            for i in range(starts[row, term], stops[row, term]):
                total += series[row, i]
            exact[term] = total / math.sqrt(stops[row, term] - starts[row, term])
            strengths[term] = abs(exact[term])
            left, strongest = left - exact[term] ** 2, max(strongest, strengths[term])
        step = max(strongest / 127, 1e-300)
        for term in range(count):
            rank = 0
            for other in range(count):
                rank += (strengths[other] > strengths[term]) | ((strengths[other] == strengths[term]) & (other < term))
            stage, place = divmod(rank, _STAGE)
            rounded = np.rint(exact[term] / step)
            terms.coefficients[leaf, stage, lane, place] = np.int32(rounded)
            terms.starts[leaf, stage, lane, place] = starts[row, term]
            if terms.extents.size:
                terms.extents[leaf, stage, lane, place] = stops[row, term] - starts[row, term] - 1
            error += (exact[term] - rounded * step) ** 2
        terms.scales[leaf, _STEP, lane], terms.scales[leaf, _SLACK, lane] = step, slack[row] + math.sqrt(error)
        terms.scales[leaf, _REMAINDER, lane] = math.sqrt(max(left, 0.0))


@kernel
def sift_terms(
    terms: Terms, probe: Probe, leaves: Slots, admitted: NDArray[np.uint64], radius: float, bounds: Floats
) -> NDArray[np.uint64]:
    """The mask of the admitted series in these leaves whose bound is within the radius.

    Their bounds go to `bounds` (leaves, 64), unless it is empty.
    """
    near = np.zeros(admitted.size, np.uint64)
    lanes, squares, energies = np.empty(LANES + 1, np.uintp), np.empty(LANES), np.empty(LANES)
    for number in range(leaves.size):
        leaf, count = leaves[number], LANES
        _prefetch_first_stage(terms, leaves[min(number + 2, leaves.size - 1)])
        for lane in range(LANES):
            lanes[lane], squares[lane], energies[lane] = lane, 0, 0
        for stage in range(terms.used.shape[0]):
            count = _add_stage(terms, probe, leaf, stage, radius + probe.slack, lanes, count, squares, energies)
            if not count:
                break
        for lane in lanes[:count]:
            gap = math.sqrt(max(probe.energy - energies[lane], 0.0)) - terms.scales[leaf, _REMAINDER, lane]
            bound = math.sqrt(squares[lane] + gap * gap) - terms.scales[leaf, _SLACK, lane] - probe.slack
            if bound <= radius:
                near[leaf] |= admitted[leaf] & ONE_BIT << lane
            if bounds.size:
                bounds[number, lane] = bound
    return near


@inline
def _prefetch_first_stage(terms: Terms, leaf: int) -> None:
    first = leaf * terms.used.size * LANES
    for place in range(first, first + LANES * _STAGE, LANES):
        prefetch(terms.starts, place)
        prefetch(terms.extents, place)
        prefetch(terms.coefficients, place)
    for place in range(0, 2 * LANES, 8):
        prefetch(terms.scales, leaf * 3 * LANES + place)


@inline
def _add_stage(
    terms: Terms,
    probe: Probe,
    leaf: int,
    stage: int,
    reach: float,
    lanes: NDArray[np.uintp],
    count: int,
    squares: Floats,
    energies: Floats,
) -> int:
    """Keep the lanes that are still within reach, without a branch, and return their number."""
    starts, coefficients, scales = terms.starts[leaf, stage], terms.coefficients[leaf, stage], terms.scales[leaf]
    extents = terms.extents[leaf, stage] if terms.extents.size else starts
    kept, used = np.uintp(0), terms.used[stage]
    for i in range(count):
        lane = lanes[i]
        total, energy = squares[lane], energies[lane]
        for place in range(_STAGE):
            start = np.uintp(starts[lane, place])
            own = probe.table[start]
            if terms.extents.size:
                extent = np.uintp(extents[lane, place])
                own = (probe.table[start + extent + ONE_BIT] - own) * probe.weights[extent]
            own *= used[place]
            total += (own - scales[_STEP, lane] * coefficients[lane, place]) ** 2
            energy += own * own
        squares[lane], energies[lane], lanes[kept] = total, energy, lane
        kept += np.uintp(total <= (reach + scales[_SLACK, lane]) ** 2)
    return np.int64(kept)  # type: ignore[return-value]


@kernel
def split_into_runs(series: Floats, count: int) -> tuple[Slots, Slots]:
    """The starts and stops of runs that tile each series. Each cut in turn is the one that removes most error."""
    rows, size = series.shape
    starts, stops = np.zeros((rows, count), np.int64), np.full((rows, count), size)
    sums, scores, inverses = np.zeros(size + 1), np.empty(size), np.empty((2, size))
    for i in range(size):
        inverses[0, i] = inverses[1, size - 1 - i] = 1 / (i + 1)
    gains, cuts = np.empty(count), np.empty(count, np.int64)
    for row in range(rows):
        for i in range(size):
            sums[i + 1] = sums[i] + series[row, i]
        gains[0], cuts[0] = _best_cut(sums, inverses, scores)
        for new in range(1, count):
            old = 0
            for run in range(new):
                old = run if gains[run] > gains[old] else old
            starts[row, new] = cut = starts[row, old] + cuts[old]
            stops[row, new], stops[row, old] = stops[row, old], cut
            for run in (old, new):
                gains[run], cuts[run] = _best_cut(sums[starts[row, run] : stops[row, run] + 1], inverses, scores)
    return starts, stops


@helper
def _best_cut(sums: Floats, inverses: Floats, scores: Floats) -> tuple[float, int]:
    """The squared error that a run loses by its best cut, and the size of the part before it."""
    size = sums.size - 1
    first, mean, inner = sums[0], (sums[size] - sums[0]) / size, sums[1:size]
    before, after = inverses[0], inverses[1, inverses.shape[1] - size + 1 :]
    # Numbers that are not negative are ordered like their bits, whose maximum vectorises.
    top = np.int64(-1)
    for i in range(inner.size):
        scores[i] = score = (inner[i] - first - (i + 1) * mean) ** 2 * (before[i] + after[i])
        top = max(top, np.float64(score).view(np.int64))
    for i in range(inner.size):
        if np.float64(scores[i]).view(np.int64) == top:
            return scores[i], i + 1
    return -1.0, 0
