"""Euclidean distances between listed pairs, from the differences themselves, in float64."""

import math

import numpy as np
from numba import cuda

from lookalike.kernels.cuda.device import ceil_div
from lookalike.kernels.cuda.scaling import (
    LANES,
    SERIES_PER_BLOCK,
    Work,
    scaled,
    scaling_of,
    sum_of_lanes,
)


def launch_euclidean(work: Work) -> None:
    euclidean_pairs[ceil_div(len(work.pairs), SERIES_PER_BLOCK), (LANES, SERIES_PER_BLOCK)](work)


@cuda.jit
def euclidean_pairs(work: Work) -> None:
    left, right, pairs, normalize, distances = work
    sums = cuda.shared.array((SERIES_PER_BLOCK, LANES), np.float64)
    lane, seat = cuda.threadIdx.x, cuda.threadIdx.y
    pair = min(cuda.blockIdx.x * SERIES_PER_BLOCK + seat, len(pairs) - 1)
    one, other = np.uint32(pairs[pair, 0]), np.uint32(pairs[pair, 1])
    start, other_start, length = left.spans[one, 0], right.spans[other, 0], left.spans[one, 1]

    total = 0.0
    for channel in range(left.values.shape[1]):
        scaling = scaling_of(left.scalings, one, channel)
        other_scaling = scaling_of(right.scalings, other, channel)
        for position in range(lane, length, LANES):
            value = np.float64(left.values[np.uint64(start + position), channel])
            other_value = np.float64(right.values[np.uint64(other_start + position), channel])
            if normalize:
                value, other_value = scaled(value, scaling), scaled(other_value, other_scaling)
            # Comparing first keeps equal series at exactly 0, where a fused multiply-add would not.
            difference = 0.0 if value == other_value else value - other_value
            total += difference * difference
    sums[seat, lane] = total
    cuda.syncthreads()
    if lane == 0:
        total = sum_of_lanes(sums[seat])
        distances[pair] = math.inf if math.isnan(total) else math.sqrt(total)
