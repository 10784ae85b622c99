"""Building a segment's tree.

The tree is built over what the codes stand for, with each code's error added to its slack. That prunes almost
as well as a tree over the raw values, and lets segments merge without reading the database.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.index.pruning import best_pruning
from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.svd import principal_axes
from lookalike.index.segment import BLOCK_VALUES, Packing, Segment, take_codes
from lookalike.index.space import Space
from lookalike.kernels.codes import NEGLIGIBLE, Codes, decode
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Axes, Tree, build_tree, place

_CACHE_LINE_BYTES = 64


def pack(space: Space, segment: Segment) -> Segment:
    sample = _sample(space, segment)
    if space.representation == "auto":
        representation = best_pruning(sample, space.dimensions)
    else:
        representation = REPRESENTATIONS[space.representation].fit(sample, space.dimensions)
    axes = _fit_axes(representation.project(sample.reshape(len(sample), -1)))

    coordinates = np.empty((len(segment), space.dimensions), np.float32)
    slack = np.empty(len(segment), np.float32)
    step = max(1, BLOCK_VALUES // space.size)
    for start in range(0, len(segment), step):
        block = slice(start, start + step)
        series, errors = decode(take_codes(segment.codes, block))
        series = series.reshape(len(series), -1)
        reduced, reduced_slack = representation.reduce(series)
        coordinates[block], slack[block], _ = place(series, reduced, reduced_slack + errors, axes)

    tree, order = build_tree(coordinates, slack)
    del coordinates
    tree = Tree(*(_take_aligned(array, np.arange(len(array))) for array in tree))
    values, scales, length = segment.codes
    codes = Codes(_take_aligned(values, order), _take_aligned(scales, order), length)
    return Segment.of(segment.keys[order], codes, Packing(representation, axes, tree))


def _sample(space: Space, segment: Segment) -> Floats:
    # Fitting costs the cube of the smaller of the sample's two sizes, so long series get a small sample.
    wanted = 4096 if space.size <= 512 else max(64, min(512, (1 << 22) // space.size))
    slots = np.random.default_rng(0).choice(len(segment), min(wanted, len(segment)), replace=False)
    return np.asarray(decode(take_codes(segment.codes, slots))[0])


def _fit_axes(reduced: Floats) -> Axes:
    """Turn the coordinates so that the first few, which the boxes bound, carry most of the spread."""
    centre = np.median(reduced, axis=0)
    reaches = np.abs(reduced - centre).max(axis=1)
    unit = max(float(np.median(reaches) or reaches.max()), NEGLIGIBLE)
    return Axes(centre, principal_axes(reduced, reduced.shape[1]).T.copy(), unit)


def _take_aligned(array: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    """`array[rows]`, starting on a cache line: a vector load then touches one line, not two."""
    memory = np.empty(array.nbytes + _CACHE_LINE_BYTES, np.uint8)
    aligned = np.ndarray(array.shape, array.dtype, memory, -memory.ctypes.data % _CACHE_LINE_BYTES)
    return np.take(array, rows, axis=0, out=aligned, mode="clip")
