"""Building a segment's trees.

The tree is built over what the codes stand for, with each code's error added to its slack. That prunes almost
as well as a tree over the raw values, and lets segments merge without reading the database.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.index.pruning import best_pruning
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.adaptive import Adaptive
from lookalike.index.representations.base import Coordinates
from lookalike.index.representations.boxes import Boxes
from lookalike.index.representations.dft_best import DftBest
from lookalike.index.representations.paa import Paa
from lookalike.index.representations.svd import principal_axes
from lookalike.index.segment import BLOCK_VALUES, Packing, Packings, Segment, take_codes
from lookalike.index.sifters.adaptive import TermsUnderMeans, TermsUnderVantages
from lookalike.index.sifters.base import Sifter
from lookalike.index.sifters.paths import BoxesInRStar
from lookalike.index.sifters.points import PointsInRStar
from lookalike.index.sifters.vantage import build_vantage_tree
from lookalike.index.space import Space
from lookalike.kernels.codes import NEGLIGIBLE, Codes, decode
from lookalike.kernels.covers import join_covers
from lookalike.kernels.series import Floats
from lookalike.kernels.terms import Terms
from lookalike.kernels.tree import BOX_COORDINATES, Axes, Singles, Slots, Tree, build_tree, leaf_order, place

_CACHE_LINE_BYTES = 64
_ENVELOPE_SEGMENTS = 32


class _Points(NamedTuple):
    representation: Coordinates
    axes: Axes
    coordinates: Singles
    slack: Singles

    def packed(self, order: Slots, boxed: int) -> Packing:
        tree = build_tree(self.coordinates, self.slack, order, boxed)
        aligned = Tree(*(_take_aligned(array, np.arange(len(array))) for array in tree))
        return Packing(self.representation, self.axes, aligned)


def pack(space: Space, segment: Segment) -> Segment:
    sample = _sample(space, segment.codes)
    if space.representation == "auto":
        representation = best_pruning(sample, space.dimensions)
    else:
        representation = REPRESENTATIONS[space.representation].fit(sample, space.dimensions)
    means = Paa.fit(sample, min(_ENVELOPE_SEGMENTS, space.size))
    own = [representation] if isinstance(representation, Coordinates) else []
    placed = _place(segment.codes, sample, [*own, means])

    if isinstance(representation, DftBest):
        order, vantages = build_vantage_tree(segment.codes)
    else:
        order = leaf_order(placed[0].coordinates, BOX_COORDINATES if own else _ENVELOPE_SEGMENTS)
    envelopes = placed.pop().packed(order, _ENVELOPE_SEGMENTS)
    points: Packing | Sifter
    if isinstance(representation, DftBest):
        points = TermsUnderVantages(representation, _terms(representation, segment.codes, order), vantages)
    elif isinstance(representation, Adaptive):
        points = TermsUnderMeans(representation, _terms(representation, segment.codes, order))
    elif isinstance(representation, Boxes):
        covers = [representation.cover(series, errors) for _, series, errors in _blocks(segment.codes, order)]
        points = BoxesInRStar(representation, join_covers(covers))
    elif space.tree == "rstar":
        reduction, axes, coordinates, slack = placed.pop()
        points = PointsInRStar(reduction, axes, coordinates[order], slack[order])
    else:
        points = placed.pop().packed(order, BOX_COORDINATES)
    values, scales, length = segment.codes
    codes = Codes(_take_aligned(values, order), _take_aligned(scales, order), length)
    return Segment.of(segment.keys[order], codes, Packings(points, envelopes), space.recipe)


def _sample(space: Space, codes: Codes) -> Floats:
    # Fitting costs the cube of the smaller of the sample's two sizes, so long series get a small sample.
    wanted = 4096 if space.size <= 512 else max(64, min(512, (1 << 22) // space.size))
    slots = np.random.default_rng(0).choice(len(codes.values), min(wanted, len(codes.values)), replace=False)
    return np.asarray(decode(take_codes(codes, slots))[0])


def _blocks(codes: Codes, order: Slots | None = None) -> Iterator[tuple[slice, Floats, Floats]]:
    """Flattened series and their errors, a few at a time."""
    count, channels = codes.scales.shape
    step = max(1, BLOCK_VALUES // (channels * codes.length))
    for start in range(0, count, step):
        block = slice(start, start + step)
        series, errors = decode(take_codes(codes, block if order is None else order[block]))
        yield block, series.reshape(len(series), -1), errors


def _place(codes: Codes, sample: Floats, representations: Sequence[Coordinates]) -> list[_Points]:
    """The last is for envelopes, which keep their meaning only on axes that are not turned."""
    placed, count = [], len(codes.values)
    for each in representations:
        axes = _fit_axes(each.project(sample.reshape(len(sample), -1)), turn=each is not representations[-1])
        placed.append(_Points(each, axes, np.empty((count, len(axes.centre)), np.float32), np.empty(count, np.float32)))
    for block, series, errors in _blocks(codes):
        for representation, axes, coordinates, slack in placed:
            reduced, reduced_slack = representation.reduce(series)
            coordinates[block], slack[block], _ = place(series, reduced, reduced_slack + errors, axes)
    return placed


def _terms(representation: Adaptive, codes: Codes, order: Slots) -> Terms:
    terms = representation.empty(len(order))
    for block, series, errors in _blocks(codes, order):
        representation.fill(terms, block.start, series, errors)
    return terms


def _fit_axes(reduced: Floats, turn: bool) -> Axes:
    """Once turned, the first few coordinates, which the boxes bound, carry most of the spread."""
    centre = np.median(reduced, axis=0)
    reaches = np.abs(reduced - centre).max(axis=1)
    unit = max(float(np.median(reaches) or reaches.max()), NEGLIGIBLE)
    return Axes(centre, principal_axes(reduced, len(centre)).T.copy() if turn else np.eye(len(centre)), unit)


def _take_aligned(array: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    """`array[rows]`, starting on a cache line: a vector load then touches one line, not two."""
    memory = np.empty(array.nbytes + _CACHE_LINE_BYTES, np.uint8)
    aligned = np.ndarray(array.shape, array.dtype, memory, -memory.ctypes.data % _CACHE_LINE_BYTES)
    return np.take(array, rows, axis=0, out=aligned, mode="clip")
