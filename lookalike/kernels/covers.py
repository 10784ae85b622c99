"""Covering paths with boxes, and the bound that a cover gives on the distance to a query.

Neighbouring boxes share a sample, so the straight line between any two successive samples lies inside a box.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.dtw import band_reach
from lookalike.kernels.jit import helper, kernel
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

# A longer path is covered a stretch at a time, so that a box never stands for very many samples.
_STRETCH = 2048
# The places where a stretch may be cut. The cover is the least in volume of those that cut only there.
_CUTS = 64
# A share of the stretch's size that is added to every side. Without it, any box along an axis would be free.
_THICKNESS = 1e-2


class Covers(NamedTuple):
    firsts: Slots  # (paths + 1): each path's first box
    spans: Slots  # (boxes, 2): the first and the last sample
    lows: Floats  # (boxes, columns); above `highs` if every sample is a gap
    highs: Floats


def join_covers(pieces: Sequence[Covers]) -> Covers:
    firsts, *columns = zip(*pieces, strict=True)
    counts = np.concatenate([np.zeros(1, np.int64), *map(np.diff, firsts)])
    return Covers(counts.cumsum(), *map(np.concatenate, columns))


@kernel
def cover_paths(points: Floats, lengths: Slots, channels: int, boxes: int) -> Covers:
    """Paths (samples, columns) lie end to end. Volume is that of the first `channels` columns, times the samples."""
    columns, most = points.shape[1], 0
    for length in lengths:
        most += min(length, boxes * -(-length // _STRETCH))
    firsts, spans = np.zeros(lengths.size + 1, np.int64), np.empty((most, 2), np.int64)
    lows, highs = np.empty((most, columns)), np.empty((most, columns))
    edges, volumes = np.empty((2, _CUTS + 1, columns)), np.empty((_CUTS + 1, _CUTS))
    costs, starts = np.empty((boxes + 1, _CUTS + 1)), np.zeros((boxes + 1, _CUTS + 1), np.int64)
    count = offset = 0
    for path, length in enumerate(lengths):
        own, stretches = points[offset : offset + length], -(-length // _STRETCH)
        for stretch in range(stretches):
            first = (length - 1) * stretch // stretches
            steps = (length - 1) * (stretch + 1) // stretches - first
            cuts = max(1, min(_CUTS, steps))
            for cut in range(cuts):
                piece = own[first + steps * cut // cuts : first + steps * (cut + 1) // cuts + 1]
                _enclose(piece, piece, edges[0, cut], edges[1, cut])
            _fill_volumes(edges, cuts, channels, volumes)
            taken, stop = min(boxes, cuts), cuts
            _choose_cuts(volumes, cuts, taken, costs, starts)
            for box in range(count + taken - 1, count - 1, -1):
                start = starts[box - count + 1, stop]
                spans[box, 0], spans[box, 1] = first + steps * start // cuts, first + steps * stop // cuts
                _enclose(edges[0, start:stop], edges[1, start:stop], lows[box], highs[box])
                stop = start
            count += taken
        firsts[path + 1], offset = count, offset + length
    return Covers(firsts, spans[:count], lows[:count], highs[:count])


@helper
def _enclose(lows: Floats, highs: Floats, low: Floats, high: Floats) -> None:
    """NaN fails both comparisons, and so is passed over."""
    for column in range(low.size):
        least, most = np.inf, -np.inf
        for i in range(lows.shape[0]):
            least = lows[i, column] if lows[i, column] < least else least
            most = highs[i, column] if highs[i, column] > most else most
        low[column], high[column] = least, most


@helper
def _fill_volumes(edges: Floats, cuts: int, channels: int, volumes: Floats) -> None:
    """`volumes[stop, start]` is for the box from one cut to a later one, in units of the whole stretch's size."""
    _enclose(edges[0, :cuts], edges[1, :cuts], edges[0, _CUTS], edges[1, _CUTS])
    size = NEGLIGIBLE
    for channel in range(channels):
        size = max(size, edges[1, _CUTS, channel] - edges[0, _CUTS, channel])
    for stop in range(1, cuts + 1):
        for start in range(stop):
            volumes[stop, start] = stop - start
        for channel in range(channels):
            least, most = np.inf, -np.inf
            for start in range(stop - 1, -1, -1):
                least, most = min(least, edges[0, start, channel]), max(most, edges[1, start, channel])
                volumes[stop, start] *= max(most - least, 0.0) * (1 / size) + _THICKNESS


@helper
def _choose_cuts(volumes: Floats, cuts: int, boxes: int, costs: Floats, starts: Slots) -> None:
    """`starts[n, stop]` is where the last box starts, in the least cover by n boxes up to a cut."""
    for stop in range(1, cuts + 1):
        costs[1, stop], starts[1, stop] = volumes[stop, 0], 0
    for count in range(2, boxes + 1):
        for stop in range(count, cuts + 1):
            least, best = np.inf, stop - 1
            for start in range(count - 1, stop):
                cost = costs[count - 1, np.uintp(start)] + volumes[stop, np.uintp(start)]
                least, best = (cost, start) if cost < least else (least, best)
            costs[count, stop], starts[count, stop] = least, best


@kernel
def distances_to_covers(covers: Covers, paths: Slots, query: Floats, band: int, radius: float) -> Floats:
    """A bound on the distance from a query (samples, channels) to each path, under DTW with this band.

    Each of the query's points is paired with a sample in its band, and so is at least as far as the nearest box
    there. A bound stops growing once it is past the radius.
    """
    bounds, (rows, channels) = np.empty(paths.size), query.shape
    limit = (radius * (1 + 1e-9) + 2 * NEGLIGIBLE) ** 2
    for number, path in enumerate(paths):
        first, stop = covers.firsts[path], covers.firsts[path + 1]
        back, ahead = band_reach(rows, covers.spans[stop - 1, 1] + 1, band)
        total = 0.0
        for i in range(rows):
            while covers.spans[first, 1] < i - back:
                first += 1
            box, nearest = first, np.inf
            while box < stop and covers.spans[box, 0] <= i + ahead:
                squares = 0.0
                for c in range(channels):
                    squares += max(covers.lows[box, c] - query[i, c], query[i, c] - covers.highs[box, c], 0.0) ** 2
                box, nearest = box + 1, min(nearest, squares)
            total += nearest
            if total > limit:
                break
        bounds[number] = max(math.sqrt(total) * (1 - 1e-10) - NEGLIGIBLE, 0.0)
    return bounds
