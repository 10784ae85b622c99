"""Sampling rows in proportion to their energy, by priorities (Efraimidis and Spirakis, 2006).

A row's *key* is an exponential draw over its energy, and the least key wins: the same order as u^(1/energy).
Draws are a hash of the seed, the row's offset and the sampler's number, so none has to be stored.
"""

import heapq
import math

import numpy as np

from lookalike.kernels.jit import inline, kernel
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.series import Floats
from lookalike.kernels.sketch_rows import OFFSET, Mask, dot


@inline
def _split_mix(state: np.uint64, counter: int) -> np.uint64:
    """Output number `counter` of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = state + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inline
def _uniform(state: np.uint64, sampler: int) -> float:
    return (float(np.int64(_split_mix(state, sampler) >> np.uint64(12))) + 0.5) * 2.0**-52


@inline
def _row_state(seed: int, offset: float) -> np.uint64:
    return np.uint64(_split_mix(_split_mix(np.uint64(seed), 0), int(offset)))


@kernel
def sample_once(rows: Floats, marks: Floats, seed: int, count: int) -> tuple[Mask, Floats]:
    """Which rows have fewer than `count` later ones with smaller keys; and all the keys."""
    kept, keys, largest = np.zeros(len(rows), np.bool_), np.empty(len(rows)), [-math.inf] * count
    for row in range(len(rows) - 1, -1, -1):
        keys[row] = -math.log1p(-_uniform(_row_state(seed, marks[row, OFFSET]), 0)) / dot(rows[row], rows[row])
        if keys[row] <= -largest[0]:
            heapq.heapreplace(largest, -keys[row])
            kept[row] = True
    return kept, keys


@kernel
def sample_many(rows: Floats, marks: Floats, seed: int, count: int) -> tuple[Mask, Integers]:
    """Which rows beat every later one in any of `count` samplers; and each sampler's winner."""
    kept, winners, best = np.zeros(len(rows), np.bool_), np.zeros(count, np.int64), np.full(count, math.inf)
    for row in range(len(rows) - 1, -1, -1):
        state, energy, hopes = _row_state(seed, marks[row, OFFSET]), dot(rows[row], rows[row]), 0
        # −log(1 − u) is at least u, so most rows need no logarithm.
        for sampler in range(count):
            hopes += _uniform(state, sampler) <= best[sampler] * energy
        for sampler in range(count if hopes else 0):
            draw = _uniform(state, sampler)
            key = -math.log1p(-draw) / energy if draw <= best[sampler] * energy else math.nan
            if key <= best[sampler]:
                best[sampler], winners[sampler], kept[row] = key, row, True
    return kept, winners
