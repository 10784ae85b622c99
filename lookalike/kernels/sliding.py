"""The distance from one query to every window of a short stretch, in float64, with adjacent windows in the lanes.

No sum is carried from one window to the next, so a window's distance is the same to the last bit wherever the
stretch begins. Euclidean distance is LB_Keogh with a band of 0. With a wider one, that bound comes before DTW.
"""

import math

import numpy as np

from lookalike.kernels.dtw import aligned_zeros, warp_lanes
from lookalike.kernels.jit import helper, inline, kernel, minus
from lookalike.kernels.lanes import (
    LANES_BYTES,
    ONE_BIT,
    at_most,
    choose,
    filled,
    first_bits,
    larger,
    load,
    lowest_bit,
    root,
    store,
)
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.series import Floats

_WIDTH = LANES_BYTES // 8
_STRIDE = 8
# Normalising leaves a copy of the query less than this far from it, which counts as 0.
_ROUNDING = 1e-9
# A window's value x is compared as (x − first − mean) * scale.
_FIRST, _MEAN, _SCALE = range(3)


def envelope_of(query: Floats, band: int) -> Floats:
    """(2, channels, length): the least and the most of the query within the band of each sample."""
    padded = np.pad(query, ((0, 0), (band, band)), "edge")
    near = np.lib.stride_tricks.sliding_window_view(padded, 2 * band + 1, axis=1)
    return np.ascontiguousarray([near.min(axis=2), near.max(axis=2)])


@kernel
def sliding_distances(
    samples: Floats, query: Floats, envelope: Floats, band: int, normalize: bool, limit: float
) -> Floats:
    """`samples` is (samples, channels), and the prepared query (channels, length). Gaps and far windows are ∞."""
    channels, length = query.shape
    count, nothing = len(samples) - length + 1, _ROUNDING if normalize else 0.0
    ceiling = max(limit, nothing) ** 2 * (1 + 1e-9)
    values, frames = np.zeros((channels, len(samples) + _WIDTH)), np.zeros((channels, 3, _WIDTH))
    for channel in range(channels):
        frames[channel, _SCALE] = 1.0
        for i in range(len(samples)):
            values[channel, i] = samples[i, channel]
    batch = aligned_zeros(length * channels if band else 0, query)
    distances, waiting, size = np.empty(count + _WIDTH), np.empty(_WIDTH, np.int64), 0
    for start in range(0, count, _WIDTH):
        for channel in range(channels if normalize else 0):
            _measure(values[channel, start:], length, frames[channel])
        near = _bound(values, start, frames, envelope, ceiling, distances) & first_bits(min(count - start, _WIDTH))
        while band and near:
            lane = lowest_bit(near)
            near &= near - ONE_BIT
            for channel in range(channels):
                window, frame = values[channel, start + lane :], frames[channel, :, lane]
                for i in range(length):
                    centred = minus(minus(window[i], frame[_FIRST]), frame[_MEAN])
                    batch[np.uintp(i * channels + channel), np.uintp(size)] = centred * frame[_SCALE]
            waiting[size], size = start + lane, size + 1
            if size == _WIDTH:
                _warp(query, batch, band, ceiling, waiting, distances)
                size = 0
    if size:
        _warp(query, batch, band, ceiling, waiting[:size], distances)
    for i in range(count):
        distance = 0.0 if distances[i] <= nothing * nothing else _rounded(math.sqrt(distances[i]))
        distances[i] = min(distance, limit) if distance <= _rounded(min(limit, 1e300)) else math.inf
    return distances[:count]


@inline
def _rounded(distance: float) -> float:
    """Without its last 12 bits, by Veltkamp's split. Distances that should be equal, such as √length, then are."""
    large = distance * 4097.0
    return minus(large, minus(large, distance))  # type: ignore[no-any-return]


@inline
def _measure(values: Floats, length: int, frame: Floats) -> None:
    """Measured from a window's first value, sums lose no digits to an offset, and a flat window's are 0."""
    firsts, sums, squares = load(values, 0), filled(values, 0.0), filled(values, 0.0)
    for i in range(length):
        moved = load(values, i) - firsts
        sums, squares = sums + moved, squares + moved * moved
    means = sums / length
    variances = squares / length - means * means
    store(frame, _FIRST * _WIDTH, firsts)
    store(frame, _MEAN * _WIDTH, means)
    store(frame, _SCALE * _WIDTH, choose(at_most(variances, 0.0), 0.0, 1.0 / root(variances)))


@helper
def _bound(values: Floats, start: int, frames: Floats, envelope: Floats, ceiling: float, totals: Floats) -> np.uint64:
    """Write the squared bounds, and return the lanes within the ceiling. A gap leaves NaN."""
    squares, near = filled(values, 0.0), np.uint64(0)
    for channel in range(len(values)):
        frame, samples = frames[channel], values[channel, start:]
        least, most = envelope[0, channel], envelope[1, channel]
        firsts, means, scales = load(frame, _FIRST * _WIDTH), load(frame, _MEAN * _WIDTH), load(frame, _SCALE * _WIDTH)
        # A spread of samples rules a window out sooner than a run does.
        for phase in range(_STRIDE):
            for i in range(phase, len(least), _STRIDE):
                own = (load(samples, i) - firsts - means) * scales
                gap = larger(0.0, larger(own - most[np.uintp(i)], least[np.uintp(i)] - own))
                squares = squares + gap * gap
            near = np.uint64(at_most(squares, ceiling))
            if not near:
                store(totals, start, squares)
                return near
    store(totals, start, squares)
    return near


@kernel
def _warp(query: Floats, batch: Floats, band: int, ceiling: float, waiting: Integers, totals: Floats) -> None:
    channels, length = query.shape
    by_sample, row, limits = np.empty((length, channels, 1)), aligned_zeros(length, query), aligned_zeros(1, query)
    for channel in range(channels):
        for i in range(length):
            by_sample[i, channel, 0] = query[channel, i]
    for lane in range(_WIDTH):
        limits[0, lane] = ceiling if lane < len(waiting) else -1.0
    warp_lanes(by_sample, batch.reshape(length, channels, _WIDTH), band, None, limits, row)
    for lane in range(len(waiting)):
        totals[waiting[lane]] = row[length - 1, lane]


@kernel
def best_in_zone(distances: Floats, zone: int, limit: float) -> Integers:
    """The places within the limit that beat the `zone` before them, and that none of the `zone` after beats."""
    best, count = np.empty(len(distances) // (zone + 1) + 1, np.int64), 0
    for place in range(zone, len(distances) - zone):
        own, reach = distances[place], 1
        if own <= limit and own < math.inf:
            while reach <= zone and own < distances[place - reach] and own <= distances[place + reach]:
                reach += 1
            if reach > zone:
                best[count], count = place, count + 1
    return best[:count]
