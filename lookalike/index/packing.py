"""Building a segment's trees.

The tree is built over what the codes stand for, with each code's error added to its slack. That prunes almost
as well as a tree over the raw values, and lets segments merge without reading the database.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.pruning import best_pruning
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.paa import Paa
from lookalike.index.representations.svd import principal_axes
from lookalike.index.segment import BLOCK_VALUES, Packing, Packings, Segment, take_codes
from lookalike.index.space import Space
from lookalike.kernels.codes import NEGLIGIBLE, Codes, decode
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import BOX_COORDINATES, Axes, Tree, build_tree, leaf_order, place

_CACHE_LINE_BYTES = 64
_ENVELOPE_SEGMENTS = 32


def pack(space: Space, segment: Segment) -> Segment:
    sample = _sample(space, segment)
    if space.representation == "auto":
        representation = best_pruning(sample, space.dimensions)
    else:
        representation = REPRESENTATIONS[space.representation].fit(sample, space.dimensions)
    representations = (representation, Paa.fit(sample, min(_ENVELOPE_SEGMENTS, space.size)))
    flat_sample = sample.reshape(len(sample), -1)
    all_axes = [_fit_axes(each.project(flat_sample), turn=each is representation) for each in representations]
    coordinates = [np.empty((len(segment), len(axes.centre)), np.float32) for axes in all_axes]
    slack = np.empty((2, len(segment)), np.float32)
    step = max(1, BLOCK_VALUES // space.size)
    for start in range(0, len(segment), step):
        block = slice(start, start + step)
        series, errors = decode(take_codes(segment.codes, block))
        series = series.reshape(len(series), -1)
        for i, each in enumerate(representations):
            reduced, reduced_slack = each.reduce(series)
            coordinates[i][block], slack[i, block], _ = place(series, reduced, reduced_slack + errors, all_axes[i])

    order = leaf_order(coordinates[0])
    packings = []
    for i, boxed in enumerate((BOX_COORDINATES, _ENVELOPE_SEGMENTS)):
        tree = build_tree(coordinates.pop(0), slack[i], order, boxed)
        tree = Tree(*(_take_aligned(array, np.arange(len(array))) for array in tree))
        packings.append(Packing(representations[i], all_axes[i], tree))
    values, scales, length = segment.codes
    codes = Codes(_take_aligned(values, order), _take_aligned(scales, order), length)
    return Segment.of(segment.keys[order], codes, Packings(*packings))


def _sample(space: Space, segment: Segment) -> Floats:
    # Fitting costs the cube of the smaller of the sample's two sizes, so long series get a small sample.
    wanted = 4096 if space.size <= 512 else max(64, min(512, (1 << 22) // space.size))
    slots = np.random.default_rng(0).choice(len(segment), min(wanted, len(segment)), replace=False)
    return np.asarray(decode(take_codes(segment.codes, slots))[0])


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
