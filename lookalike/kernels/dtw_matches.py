"""Finding the windows that may be within a radius of a query, under DTW.

A tile is decoded, and running sums give each window's mean and deviation and the means of its segments. LB_Keogh
on those, for 64 adjacent windows at a time, rules out nearly all of them. The rest go through the cascade.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.cascade import QUERY_ROUNDING, UNKNOWN, Cascade, offer, outside, squared_limit, warp_batch
from lookalike.kernels.jit import helper, kernel, minus
from lookalike.kernels.lanes import (
    LANES,
    ONE_BIT,
    at_most,
    filled,
    first_bits,
    larger,
    load,
    lowest_bit,
    root,
    smaller,
    store,
)
from lookalike.kernels.pages import DECODING_ERROR, Pages, count_flags, decode, frame_of
from lookalike.kernels.series import Floats
from lookalike.kernels.tiles import (
    SUITABLE,
    UNSUITABLE,
    Tiles,
    Wanted,
    add_window,
    open_cell,
    rolling_moments,
    suitability,
    window_flags,
)
from lookalike.kernels.tree import Singles, Slots

_SEGMENTS = 32
# The rows of `_Space.windows`. A window's value x becomes (x − mean) * scale + shift in the cascade's terms.
_MEAN, _SCALE, _TOLERANCE, _SEGMENT_MEAN = range(4)


class _Space(NamedTuple):
    """One thread's working memory."""

    values: Singles  # (channels, samples)
    windows: Singles  # (channels, 4, samples)
    sums: Floats
    envelope: Singles  # (channels, segments, 2): the means of the query's envelope, less the shift
    shifts: Singles
    frames: Floats  # (channels, 2): the unit and the error of the values
    counts: Slots  # (channels, samples)


@kernel
def find_warped(
    pages: Pages, tiles: Tiles, wanted: Wanted, cascade: Cascade, radii: Floats, cells: NDArray[Any]
) -> tuple[int, int]:
    """Fill `cells` for tiles that each have a radius; return how many were filled, and the windows offered."""
    channels, widest, radius = tiles.first_pages.shape[1], 0, 0.0
    for tile in range(tiles.lines.size):
        widest, radius = max(widest, tiles.stops[tile] - tiles.starts[tile]), max(radius, radii[tile])
    room, width = widest + wanted.length + 2 * LANES, max(wanted.length // _SEGMENTS, 1)
    space = _Space(
        np.zeros((channels, room), np.float32),
        np.zeros((channels, 4, room), np.float32),
        np.empty((2, room)),
        np.empty((channels, wanted.length // width, 2), np.float32),
        np.zeros(channels, np.float32),
        np.empty((channels, 2)),
        np.empty((channels, wanted.length + LANES), np.int64),
    )
    for channel in range(channels):
        space.shifts[channel] = -cascade.centres[channel] / cascade.unit if wanted.normalize else 0
        for segment in range(space.envelope.shape[1]):
            for side in range(2):
                total = 0.0
                for value in cascade.envelope[side, channel, segment * width : (segment + 1) * width]:
                    total += value
                space.envelope[channel, segment, side] = total / width - space.shifts[channel]

    size = offered = 0
    for tile in range(tiles.lines.size):
        start, stop, first_pages = tiles.starts[tile], tiles.stops[tile], tiles.first_pages[tile]
        _measure_tile(pages, first_pages, start, stop, wanted, cascade, width, space)
        limit = squared_limit(cascade, radii[tile]) / np.float32(width)
        for at in range(0, stop - start, LANES):
            count = min(LANES, stop - start - at)
            near = _near_by_segments(space, at, width, limit) & first_bits(count)
            if not near:
                continue
            for channel in range(channels):
                count_flags(
                    pages,
                    first_pages[channel],
                    start + at,
                    start + at + count + wanted.length - 1,
                    space.counts[channel],
                )
            open_cell(cells, size, tiles, tile, start + at)
            used = False
            while near:
                lane = lowest_bit(near)
                near &= near - ONE_BIT
                verdict, tolerance = _as_candidate(space, at, lane, wanted, cascade)
                if verdict != UNSUITABLE:
                    waiting, offered = cascade.waiting[0], offered + 1
                    full = offer(cascade, tolerance, radii[tile], (size * LANES + lane) * 2 + (verdict == SUITABLE))
                    used |= cascade.waiting[0] != waiting
                    if full:
                        _record_batch(cascade, radius, cells)
            size += used
    _record_batch(cascade, radius, cells)
    return size, offered


@helper
def _measure_tile(
    pages: Pages, first_pages: Slots, start: int, stop: int, wanted: Wanted, cascade: Cascade, width: int, space: _Space
) -> None:
    for channel in range(first_pages.size):
        values, windows = space.values[channel, : stop - start + wanted.length - 1], space.windows[channel]
        needs = (np.nan if wanted.normalize else cascade.centres[channel], 0.0)
        frame = decode(pages, first_pages[channel], start, start + values.size, False, needs, values)
        space.frames[channel, 0], space.frames[channel, 1] = frame.unit, frame.error
        means, scales, tolerances = windows[_MEAN], windows[_SCALE], windows[_TOLERANCE]
        spread_error = rolling_moments(values, wanted.length, space.sums, means, scales)
        earlier, later, segment_means, share = space.sums[0], space.sums[0, width:], windows[_SEGMENT_MEAN], 1 / width
        for i in range(values.size - width + 1):
            segment_means[i] = (later[i] - earlier[i]) * share
        # With values wrong by e, a normalised value z is wrong by at most e(2 + |z|) / (deviation − e).
        blur = np.float32(spread_error / wanted.length)
        for at in range(0, stop - start, LANES):
            # A spike coarsens its own page, not the tile.
            end = min(start + at + LANES, stop) + wanted.length - 1
            own = frame_of(pages, first_pages[channel], start + at, end, (np.nan, 0.0))
            error = own.error * own.unit / frame.unit + DECODING_ERROR
            if wanted.normalize:
                deviation = larger(root(load(scales, at) * np.float32(1 / wanted.length)), 1e-9)
                wrong = blur / deviation + np.float32(error)
                least = larger(deviation - wrong, 1e-20)
                scale = np.float32(1 / cascade.unit) / deviation
                tolerance = (
                    wrong
                    * np.float32(1 / cascade.unit)
                    / least
                    * (smaller(2 / deviation, math.sqrt(wanted.length)) + 2)
                )
            else:
                store(means, at, filled(means, minus(cascade.centres[channel], frame.centre) / frame.unit))
                scale = filled(means, min(frame.unit / cascade.unit, 1e15))
                tolerance = scale * np.float32(error)
            store(scales, at, scale)
            store(tolerances, at, smaller(tolerance + 5 * QUERY_ROUNDING, 1e15))


@helper
def _near_by_segments(space: _Space, at: int, width: int, limit: np.float32) -> np.uint64:
    squares = filled(space.values, 0)
    for channel in range(space.envelope.shape[0]):
        windows, envelope = space.windows[channel], space.envelope[channel]
        mean, scale, tolerance = load(windows[_MEAN], at), load(windows[_SCALE], at), load(windows[_TOLERANCE], at)
        # Every fourth segment first: a spread of them rules a window out sooner than a run does.
        for first in range(4):
            for segment in range(first, envelope.shape[0], 4):
                values = (load(windows[_SEGMENT_MEAN], at + segment * width) - mean) * scale
                gap = outside(values, envelope[np.uintp(segment), 0], envelope[np.uintp(segment), 1], tolerance)
                squares = squares + gap * gap
            if not at_most(squares, limit):
                return np.uint64(0)
    return np.uint64(at_most(squares, limit))


@helper
def _as_candidate(space: _Space, at: int, lane: int, wanted: Wanted, cascade: Cascade) -> tuple[int, float]:
    """Put a window in the cascade; return its suitability, and how far each value may be from the truth."""
    verdict, tolerance = SUITABLE, 0.0
    for channel in range(space.values.shape[0]):
        has_gap, flat = window_flags(space.counts[channel], lane, wanted.length)
        values, windows = space.values[channel, at + lane : at + lane + wanted.length], space.windows[channel]
        verdict = min(verdict, suitability(values, space.frames[channel, 0], space.frames[channel, 1], flat, wanted))
        if has_gap or verdict == UNSUITABLE:
            return UNSUITABLE, UNKNOWN
        mean, scale, own = windows[_MEAN, at + lane], windows[_SCALE, at + lane], windows[_TOLERANCE, at + lane]
        if flat and wanted.normalize:
            scale, own = np.float32(0), np.float32(5 * QUERY_ROUNDING)
        candidate, shift = cascade.candidate[channel], space.shifts[channel]
        for i in range(values.size):
            candidate[i] = (values[i] - mean) * scale + shift
        tolerance = max(tolerance, own)
    return verdict, tolerance


@helper
def _record_batch(cascade: Cascade, radius: float, cells: NDArray[Any]) -> None:
    for lane in range(warp_batch(cascade, radius)):
        tag, lower, upper = cascade.tags[lane], cascade.bounds[0, lane], cascade.bounds[1, lane]
        if lower <= radius:
            add_window(cells[tag // (2 * LANES)], tag // 2 % LANES, lower, upper if tag % 2 else np.inf)
