"""Bounds on the DTW distance from one query to candidates that are known only to within a tolerance.

A candidate meets LB_Keogh (Keogh and Ratanamahatana, 2005), then LB_Improved (Lemire, 2009). Those that pass
wait for a batch of 64, which is warped twice: with every difference shrunk by the tolerance, for a lower bound,
and with it grown, for an upper bound. All of it is float32, around the query's own level.
"""

import math
from typing import NamedTuple

import numpy as np

from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.dtw import aligned_zeros, band_reach, warp_lanes
from lookalike.kernels.jit import helper, inline, kernel, minus
from lookalike.kernels.lanes import LANES, Lanes, filled, lane_sum, larger, load, smaller, store
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles, Slots

# A tolerance this large says that nothing is known. Any smaller one comes with values that float32 can square.
UNKNOWN = 1e6
# The query lies within ±1, so float32 moves it by less than this.
QUERY_ROUNDING = 2e-7
_FAR = 1e15


class Cascade(NamedTuple):
    """One thread's state. A value v of a channel stands for `centres[channel] + unit * v`."""

    centres: Floats
    unit: float
    band: int
    query: Singles  # (length, channels, 1)
    padded: Singles  # (channels, length and padding)
    real: Singles  # 1 for each of the query's samples, 0 in the padding
    envelope: Singles  # (2, channels, candidate's length and padding): the least and the most that each may meet
    candidate: Singles  # (channels, candidate's length and padding): filled by the caller
    scratch: Singles
    batch: Singles  # (candidate's length, channels, 64)
    row: Singles
    slack: Singles  # (3, 64): to shrink, to grow, and the limit
    waiting: Slots  # one count
    tags: Slots  # the caller's number for each lane
    bounds: Floats  # (2, 64): the lower and the upper bound of each lane


@kernel
def make_cascade(query: Floats, candidate_length: int, band: int) -> Cascade:
    """For a prepared query (channels, length)."""
    channels, length = query.shape
    centres, reach = np.empty(channels), 0.0
    for channel in range(channels):
        centres[channel] = query[channel, 0]
        for i in range(length):
            reach = max(reach, abs(minus(query[channel, i], centres[channel])))
    unit = reach if reach > NEGLIGIBLE else 1.0
    padded, real = np.zeros((channels, length + LANES), np.float32), np.zeros(length + LANES, np.float32)
    by_sample = np.empty((length, channels, 1), np.float32)
    for channel in range(channels):
        for i in range(length):
            padded[channel, i] = by_sample[i, channel, 0] = minus(query[channel, i], centres[channel]) / unit
            real[i] = 1

    back, ahead = band_reach(length, candidate_length, band)
    scratch = np.zeros((2, length + candidate_length + back + ahead + 3 * LANES), np.float32)
    envelope = np.empty((2, channels, candidate_length + LANES), np.float32)
    for channel in range(channels):
        for i in range(length):
            scratch[0, ahead + i] = scratch[1, ahead + i] = padded[channel, i]
        _spread_extremes(scratch, length, ahead, back, candidate_length)
        for j in range(envelope.shape[2]):
            envelope[0, channel, j] = scratch[0, j] if j < candidate_length else -_FAR
            envelope[1, channel, j] = scratch[1, j] if j < candidate_length else _FAR
    return Cascade(
        centres,
        unit,
        band,
        by_sample,
        padded,
        real,
        envelope,
        np.zeros((channels, candidate_length + LANES), np.float32),
        scratch,
        aligned_zeros(candidate_length * channels, real).reshape(candidate_length, channels, LANES),
        aligned_zeros(candidate_length, real),
        aligned_zeros(3, real),
        np.zeros(1, np.int64),
        np.empty(LANES, np.int64),
        np.empty((2, LANES)),
    )


@helper
def _spread_extremes(scratch: Singles, count: int, before: int, after: int, wanted: int) -> None:
    """Both rows hold `count` values from position `before`. Leave the least and the most from i − before to i + after.

    Each pass doubles the span that a position covers.
    """
    width, end, other = before + after + 1, wanted + before + after, scratch.shape[1]
    for i in range(before):
        scratch[0, i], scratch[1, i] = _FAR, -_FAR
    for i in range(before + count, end + LANES, LANES):
        store(scratch, i, filled(scratch, _FAR))
        store(scratch, other + i, filled(scratch, -_FAR))
    covered = 1
    while covered < width:
        shift = min(covered, width - covered)
        covered += shift
        for i in range(0, end - covered + 1, LANES):
            store(scratch, i, smaller(load(scratch, i), load(scratch, i + shift)))
            store(scratch, other + i, larger(load(scratch, other + i), load(scratch, other + i + shift)))


@inline
def outside(values: Lanes, least: Lanes | float, most: Lanes | float, tolerance: Lanes | float) -> Lanes:
    """How far values certainly lie outside an envelope."""
    return larger(larger(values - most, least - values) - tolerance, 0)


@inline
def _sum_rounding(cascade: Cascade) -> float:
    return float(1e-5 + 1.5e-7 * (cascade.query.size + cascade.candidate.size))


@inline
def squared_limit(cascade: Cascade, radius: float) -> np.float32:
    return np.float32((radius / cascade.unit) ** 2 * (1 + _sum_rounding(cascade)) + 1e-30)


@helper
def offer(cascade: Cascade, tolerance: float, radius: float, tag: int) -> bool:
    """Take `cascade.candidate`, unless it is certainly beyond the radius; return whether the batch is full."""
    tolerance += QUERY_ROUNDING
    known, lane = tolerance < UNKNOWN, cascade.waiting[0]
    if known and not _passes_envelopes(cascade, np.float32(tolerance), squared_limit(cascade, radius)):
        return False
    for channel in range(cascade.batch.shape[1]):
        for i in range(cascade.batch.shape[0]):
            cascade.batch[i, channel, np.uintp(lane)] = cascade.candidate[channel, i] if known else 0
    cascade.slack[0, lane], cascade.slack[1, lane] = (-tolerance, tolerance) if known else (-np.inf, np.inf)
    cascade.tags[lane], cascade.waiting[0] = tag, lane + 1
    return bool(lane + 1 == LANES)


@inline
def _passes_envelopes(cascade: Cascade, tolerance: np.float32, limit: np.float32) -> bool:
    candidate, envelope, scratch = cascade.candidate, cascade.envelope, cascade.scratch
    length, (columns, channels, _) = cascade.query.shape[0], cascade.batch.shape
    squares = filled(candidate, 0)
    for channel in range(channels):
        for at in range(channel * candidate.shape[1], channel * candidate.shape[1] + columns, LANES):
            gap = outside(load(candidate, at), load(envelope, at), load(envelope, candidate.size + at), tolerance)
            squares = squares + gap * gap
        if lane_sum(squares) > limit:
            return False
    # The query must in turn reach the envelope of the candidate, once that has been pulled inside its own.
    back, ahead = band_reach(length, columns, cascade.band)
    for channel in range(channels):
        for j in range(0, columns, LANES):
            at = channel * candidate.shape[1] + j
            pulled = smaller(larger(load(candidate, at), load(envelope, at)), load(envelope, candidate.size + at))
            store(scratch, back + j, pulled)
            store(scratch, scratch.shape[1] + back + j, pulled)
        _spread_extremes(scratch, columns, back, ahead, length)
        for i in range(0, length, LANES):
            values = load(cascade.padded, channel * cascade.padded.shape[1] + i)
            gap = outside(values, load(scratch, i), load(scratch, scratch.shape[1] + i), tolerance)
            gap = gap * load(cascade.real, i)
            squares = squares + gap * gap
    return not lane_sum(squares) > limit


@helper
def warp_batch(cascade: Cascade, radius: float) -> int:
    """Fill `bounds` for the candidates that wait, and return their number. The batch is then empty."""
    count, limit, rounding = cascade.waiting[0], squared_limit(cascade, radius), _sum_rounding(cascade)
    cascade.waiting[0] = 0
    totals, limits = cascade.row[-1], cascade.slack[2]
    for lane in range(LANES):
        limits[lane], cascade.bounds[1, lane] = limit if lane < count else -1, np.inf
    if count:
        warp_lanes(cascade.query, cascade.batch, cascade.band, cascade.slack[0], limits, cascade.row)
    any_near, gap = False, math.sqrt(cascade.query.size)
    for lane in range(count):
        cascade.bounds[0, lane] = math.sqrt(max(totals[lane] * (1 - rounding) - 1e-30, 0)) * cascade.unit - NEGLIGIBLE
        # An upper bound is of use only if it shrinks the radius, and it lies about this far above the lower one.
        any_near |= not math.sqrt(totals[lane]) + gap * cascade.slack[1, lane] > math.sqrt(limit)
    if any_near:
        warp_lanes(cascade.query, cascade.batch, cascade.band, cascade.slack[1], limits, cascade.row)
        for lane in range(count):
            cascade.bounds[1, lane] = math.sqrt(totals[lane] * (1 + rounding)) * cascade.unit + NEGLIGIBLE
    return int(count)
