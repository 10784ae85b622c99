"""A batch on the card, with the shift and scale that normalise each series as it is read.

Values stay as they were stored, so overlapping windows cost no more than the stretch that holds them.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import cuda

from lookalike.kernels.cuda.batch import Batch
from lookalike.kernels.cuda.device import DeviceArray, ceil_div, device_function, upload

# LANES threads read a series side by side, which coalesces the loads. A block takes SERIES_PER_BLOCK.
LANES = 16
SERIES_PER_BLOCK = 8

# An anchor, the mean's distance from it, and a scale. One rounded mean would lose digits on a large offset.
Scaling = tuple[float, float, float]


class DeviceBatch(NamedTuple):
    values: DeviceArray  # (samples, channels)
    spans: DeviceArray  # (series, 2): start and length
    scalings: DeviceArray  # (series, channels, 3); the mean is NaN where the channel holds a gap


class Work(NamedTuple):
    """What a distance kernel reads and writes."""

    left: DeviceBatch
    right: DeviceBatch
    pairs: DeviceArray  # (pairs, 2): an index into each batch
    normalize: bool
    distances: DeviceArray


def to_card(batch: Batch, normalize: bool) -> DeviceBatch:
    resident = DeviceBatch(
        upload(batch.values),
        upload(np.column_stack([batch.starts, batch.lengths])),
        cuda.device_array((len(batch), batch.channels, 3), np.float64),
    )
    blocks = ceil_div(len(batch) * batch.channels, SERIES_PER_BLOCK)
    find_scalings[blocks, (LANES, SERIES_PER_BLOCK)](*resident, normalize)
    return resident


@device_function
def scaling_of(scalings: DeviceArray, series: int, channel: int) -> Scaling:
    return scalings[series, channel, 0], scalings[series, channel, 1], scalings[series, channel, 2]


@device_function
def scaled(value: float, scaling: Scaling) -> float:
    anchor, mean, scale = scaling
    return ((np.float64(value) - anchor) - mean) * scale


@device_function
def sum_of_lanes(partial: DeviceArray) -> float:
    total = 0.0
    for lane in range(LANES):
        total += partial[lane]
    return total


@cuda.jit
def find_scalings(values: DeviceArray, spans: DeviceArray, scalings: DeviceArray, normalize: bool) -> None:
    """Without `normalize`, only an anchor: the number nearest 0 within the series' range."""
    shared = cuda.shared.array((4, SERIES_PER_BLOCK, LANES), np.float64)
    lane, seat = cuda.threadIdx.x, cuda.threadIdx.y
    lows, highs, sums, squares = shared[0, seat], shared[1, seat], shared[2, seat], shared[3, seat]
    channels = values.shape[1]
    # Spare threads repeat the last task, so that every thread reaches every barrier.
    task = min(cuda.blockIdx.x * SERIES_PER_BLOCK + seat, len(spans) * channels - 1)
    series, channel = task // channels, task % channels
    start, length = spans[series, 0], spans[series, 1]

    first = low = high = float(np.float64(values[start, channel]))
    total = 0.0
    for position in range(start + lane, start + length, LANES):
        value = float(np.float64(values[position, channel]))
        low, high = min(low, value), max(high, value)
        total += value - first
    lows[lane], highs[lane], sums[lane] = low, high, total
    cuda.syncthreads()
    for other in range(LANES):
        low, high = min(low, lows[other]), max(high, highs[other])
    mean = sum_of_lanes(sums) / length

    if normalize:
        # In units of the range, the squares neither overflow nor vanish.
        anchor, scale = first, 1.0 / (high - low) if high > low else 0.0
        total = 0.0
        for position in range(start + lane, start + length, LANES):
            value = scaled(values[position, channel], (anchor, mean, scale))
            total += value * value
        squares[lane] = total
        cuda.syncthreads()
        if high > low:
            scale /= math.sqrt(sum_of_lanes(squares) / length)
    else:
        anchor, scale = min(max(low, 0.0), high), 1.0
        mean = mean if math.isnan(mean) else 0.0
    if lane == 0:
        scalings[series, channel, 0] = anchor
        scalings[series, channel, 1] = mean
        scalings[series, channel, 2] = scale
