"""Finding the windows that may be within a radius of a query, under Euclidean distance.

A first pass over a tile marks the windows worth a look, and only their cells are then decoded and bounded.

- Usually it works on block means. A window covers whole blocks at one of 8 phases. However the window is scaled
  and shifted, the part of the query's own block means that its means cannot fit counts against it.
- Where those rule out little, it works on each window's dot product with the query. For a long query it is
  handed these, from an FFT.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.correlation import (
    Moments,
    Shapes,
    cosine_bounds,
    dot_of,
    four_dots,
    frame_needs,
    in_radii,
    least_norm,
    moments_of,
    raw_bounds,
    sum_rounding,
    with_dot,
)
from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import (
    LANES,
    ONE_BIT,
    Lanes,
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
from lookalike.kernels.pages import BLOCK, Frame, Pages, count_flags, decode, frame_of
from lookalike.kernels.series import Floats
from lookalike.kernels.template import Template, any_may_fit, least_fit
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

# For a query of m samples, a window costs about 3(m + 50) in a cell by itself, and m + 130 in a whole tile.
_CELL_SLOWNESS, _CELL_COST, _DENSE_COST = 3, 50, 130
# The error of a float32 convolution by FFT, as a share of the product of its inputs' norms (Percival, 2003).
_FFT_ROUNDING = 2e-5


class _Space(NamedTuple):
    """One thread's working memory."""

    values: Singles  # (channels, samples)
    shares: Singles  # of the radius, squared, for each window of the tile
    moments: Singles
    dots: Singles  # of 64 blocks at each phase
    energies: Singles  # the share of the query's that its blocks hold, at each phase
    sums: Floats
    near: NDArray[np.uint64]  # a bit for each window of the tile
    bounds: Singles  # (channels, 2, 64)
    frames: Floats  # (channels, 3): the unit of the bounds, and the unit and the error of the values
    counts: Slots  # (channels, samples)


@kernel
def find_euclidean(
    pages: Pages, tiles: Tiles, wanted: Wanted, template: Template, radii: Floats, dots: Singles, cells: NDArray[Any]
) -> tuple[int, int]:
    """Fill `cells` for tiles that each have a radius; return how many were filled, and the windows decoded.

    `dots` is empty, or (tiles, channels, samples): each window's product with the weights, as `decode_rows` has it.
    """
    channels, widest = tiles.first_pages.shape[1], 0
    for tile in range(tiles.lines.size):
        widest = max(widest, tiles.stops[tile] - tiles.starts[tile])
    room = widest + wanted.length + 2 * BLOCK * LANES
    space = _Space(
        np.zeros((channels, room), np.float32),
        np.empty(room, np.float32),
        np.zeros((2, room), np.float32),
        np.empty(BLOCK * LANES, np.float32),
        np.empty(BLOCK, np.float32),
        np.empty((2, room)),
        np.empty(widest // LANES + 1, np.uint64),
        np.empty((channels, 2, LANES), np.float32),
        np.empty((channels, 3)),
        np.empty((channels, wanted.length + LANES), np.int64),
    )
    size, decoded, dense, no_dots = 0, 0, False, space.values[:0]
    for tile in range(tiles.lines.size):
        start, stop, radius, first_pages = tiles.starts[tile], tiles.stops[tile], radii[tile], tiles.first_pages[tile]
        space.near[:] = ~np.uint64(0)
        if radius < np.inf and dots.size:
            _mark_by_dots(pages, first_pages, start, stop, wanted, template.samples, dots[tile], radius, space)
        elif radius < np.inf:
            # After a tile whose blocks ruled out little, the next few do without.
            if not template.blocks.levels.size:
                dense = True
            elif not dense or tile % 8 == 0:
                marked = _mark_by_blocks(pages, first_pages, start, stop, wanted, template, radius, space)
                by_cells = marked * LANES * _CELL_SLOWNESS * (wanted.length + _CELL_COST)
                dense = by_cells > (stop - start) * (wanted.length + _DENSE_COST)
            if dense:
                _mark_by_dots(pages, first_pages, start, stop, wanted, template.samples, no_dots, radius, space)
                decoded += stop - start
        for first in range(start, stop, LANES):
            count = min(LANES, stop - first)
            near = space.near[(first - start) // LANES] & first_bits(count)
            if near:
                decoded += 0 if dense else count
                near &= _bound_cell(pages, first_pages, first, count, wanted, template.samples, radius, space)
            if near:
                open_cell(cells, size, tiles, tile, first)
                _fill_cell(pages, first_pages, first, count, near, wanted, template.samples, space, cells[size])
                size += cells[size].mask != 0
    return size, decoded


@inline
def _sample_bounds(
    moments: Moments, frame: Frame, wanted: Wanted, shapes: Shapes, channel: int
) -> tuple[Lanes, Lanes, float]:
    """A lower and an upper bound, and their unit."""
    if not wanted.normalize:
        lower, upper = raw_bounds(moments, frame, shapes, channel)
        return lower, upper, frame.unit
    least, most, varies = cosine_bounds(moments, np.float32(frame.error * math.sqrt(wanted.length)))
    if shapes.norms[channel]:
        return root(larger(2 - most * 2, 0)) * varies, root(2 - least * 2), math.sqrt(wanted.length)
    return varies, filled(shapes.weights, 1), math.sqrt(wanted.length)


@helper
def _mark_by_blocks(
    pages: Pages,
    first_pages: Slots,
    start: int,
    stop: int,
    wanted: Wanted,
    template: Template,
    radius: float,
    space: _Space,
) -> int:
    """Return how many cells hold a marked window."""
    shapes = template.blocks
    count, marked = shapes.weights.shape[1], 0
    fit_needed = (
        least_fit(template, wanted.length, radius) if wanted.normalize and first_pages.size == 1 else np.float32(0)
    )
    first_block, last_block = (start + BLOCK - 1) // BLOCK, (stop + BLOCK - 2) // BLOCK
    length_in_radii = np.float32(min(wanted.length / (radius + NEGLIGIBLE) ** 2 * (1 - 2e-4), 1e24))
    for cell in range((stop - start) // LANES + 1):
        space.near[cell] = 0
    for channel in range(first_pages.size):
        level, spread = frame_needs(shapes, channel * BLOCK, wanted.normalize)
        for phase in range(BLOCK):
            spread = max(
                spread, shapes.norms[channel * BLOCK + phase] + abs(shapes.levels[channel * BLOCK + phase] - level)
            )
        frame = decode(
            pages, first_pages[channel], first_block, last_block + count, True, (level, spread), space.values[0]
        )
        error = np.float32(frame.error * math.sqrt(count))
        weights, last = shapes.weights[channel * BLOCK :], channel == first_pages.size - 1
        for phase in range(BLOCK):
            space.energies[phase] = shapes.norms[channel * BLOCK + phase] ** 2 * BLOCK / wanted.length
        for at in range(0, last_block - first_block + 1, LANES):
            common = moments_of(space.values, at, count)
            norm = least_norm(common, error)
            if fit_needed and not any_may_fit(template, space.values, at, common, error, norm * fit_needed, space.dots):
                continue
            inverse = 1 / larger(norm, 1e-20)
            four_dots(space.values, at, weights, space.dots)
            four_dots(space.values, at, weights[4:], space.dots[4 * LANES :])
            for phase in range(BLOCK):
                shape, place = channel * BLOCK + phase, at * BLOCK + phase * LANES
                dot = load(space.dots, phase * LANES)
                if wanted.normalize:
                    fit = smaller(larger((dot + (common.dot_error + error)) * inverse, 0), 1)
                    misfit = (1 - 3e-6 - fit * fit) * space.energies[phase]
                    # The squared distance is at least m(2 − 2√(1 − misfit)); this is the start of that series.
                    shares = larger(misfit * (misfit * (misfit * 0.125 + 0.25) + 1), 0) * length_in_radii
                else:
                    lower = raw_bounds(with_dot(common, dot), frame, shapes, shape)[0]
                    shares = in_radii(lower, math.sqrt(BLOCK) * frame.unit, radius + NEGLIGIBLE)
                shares = shares + load(space.shares, place) if channel else shares
                if not last:
                    store(space.shares, place, shares)
                near = at_most(shares, 1) if last else np.uint64(0)
                while near:
                    window = (first_block + at + lowest_bit(near)) * BLOCK - phase - start
                    near &= near - ONE_BIT
                    if 0 <= window < stop - start:
                        marked += not space.near[np.uintp(window // LANES)]
                        space.near[np.uintp(window // LANES)] |= ONE_BIT << np.uint64(window % LANES)
    return marked


@helper
def _mark_by_dots(
    pages: Pages,
    first_pages: Slots,
    start: int,
    stop: int,
    wanted: Wanted,
    shapes: Shapes,
    dots: Singles,
    radius: float,
    space: _Space,
) -> None:
    samples, means, spreads = space.values[0, : stop - start + wanted.length - 1], space.moments[0], space.moments[1]
    for channel in range(first_pages.size):
        end = start + samples.size
        needs = frame_needs(shapes, channel, wanted.normalize)
        frame = decode(pages, first_pages[channel], start, end, False, needs, samples)
        spread_error = rolling_moments(samples, wanted.length, space.sums, means, spreads)
        dot_error, dots_scale = filled(dots, sum_rounding(wanted.length) * math.sqrt(wanted.length)), 1.0
        if dots.size:
            dots_scale = frame_of(pages, first_pages[channel], start, end, (np.nan, 0.0)).unit / frame.unit
            dot_error = filled(
                dots, _FFT_ROUNDING * math.sqrt(space.sums[1, samples.size]) + 1e-6 * math.sqrt(wanted.length)
            )
        for at in range(0, stop - start, LANES):
            dot = load(dots[channel], at) * dots_scale if dots.size else dot_of(samples, at, shapes.weights[channel])
            spread = load(spreads, at)
            moments = Moments(load(means, at), spread, spread * 2e-7 + spread_error, dot, dot_error)
            lower, _, unit = _sample_bounds(moments, frame, wanted, shapes, channel)
            shares = in_radii(lower, unit, radius + NEGLIGIBLE)
            shares = shares + load(space.shares, at) if channel else shares
            store(space.shares, at, shares)
            space.near[at // LANES] = at_most(shares, 1)


@helper
def _bound_cell(
    pages: Pages,
    first_pages: Slots,
    start: int,
    count: int,
    wanted: Wanted,
    shapes: Shapes,
    radius: float,
    space: _Space,
) -> np.uint64:
    shares = filled(space.shares, 0)
    for channel in range(first_pages.size):
        values, needs = space.values[channel], frame_needs(shapes, channel, wanted.normalize)
        frame = decode(pages, first_pages[channel], start, start + count + wanted.length - 1, False, needs, values)
        moments = with_dot(moments_of(values, 0, wanted.length), dot_of(values, 0, shapes.weights[channel]))
        lower, upper, unit = _sample_bounds(moments, frame, wanted, shapes, channel)
        shares = shares + in_radii(lower, unit, radius + NEGLIGIBLE)
        if not at_most(shares, 1):
            break
        store(space.bounds[channel], 0, lower)
        store(space.bounds[channel], LANES, upper)
        space.frames[channel, 0], space.frames[channel, 1], space.frames[channel, 2] = unit, frame.unit, frame.error
    return np.uint64(at_most(shares, 1))


@helper
def _fill_cell(
    pages: Pages,
    first_pages: Slots,
    start: int,
    count: int,
    near: np.uint64,
    wanted: Wanted,
    shapes: Shapes,
    space: _Space,
    cell: Any,
) -> None:
    for channel in range(first_pages.size):
        count_flags(pages, first_pages[channel], start, start + count + wanted.length - 1, space.counts[channel])
    while near:
        lane = lowest_bit(near)
        near &= near - ONE_BIT
        lower = upper = 0.0
        verdict = SUITABLE
        for channel in range(first_pages.size):
            has_gap, flat = window_flags(space.counts[channel], lane, wanted.length)
            unit, values_unit, error = space.frames[channel, 0], space.frames[channel, 1], space.frames[channel, 2]
            values = space.values[channel, lane : lane + wanted.length]
            verdict = UNSUITABLE if has_gap else min(verdict, suitability(values, values_unit, error, flat, wanted))
            least, most = space.bounds[channel, 0, lane], space.bounds[channel, 1, lane]
            if flat and wanted.normalize:
                least = most = np.float32(shapes.norms[channel] > 0)
            lower, upper = lower + (least * unit) ** 2, upper + (most * unit) ** 2
        if verdict != UNSUITABLE:
            upper = math.sqrt(upper) * (1 + 1e-5) + NEGLIGIBLE if verdict == SUITABLE else np.inf
            add_window(cell, lane, math.sqrt(lower) * (1 - 1e-5), upper)
