"""From series as stored to a pool of series as they are compared."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.ragged import Pool, Slots, pool_of
from lookalike.kernels.series import Floats, detrend_rows, normalize_rows
from lookalike.mining.clustering.features import NAMES, describe
from lookalike.mining.clustering.results import Extent, Stored
from lookalike.mining.execution import Run
from lookalike.model.errors import InvalidInputError

_BLOCK_VALUES = 1 << 17
_BLOCK_SERIES = 2048
# Within these, float32 can square any difference and any ratio of two. Farther values are drawn in.
_STEP = 2.0**-24
_FARTHEST = 1e7
# Features range over about 1; level and spread, over the usual spread.
_LEAST_FEATURE_UNIT = 0.25


class Recipe(NamedTuple):
    normalize: bool
    detrend: bool
    describe: bool = False  # each series becomes its features, as the channels of one sample
    length: int = 0  # to stretch or squeeze each series to, if any


class Frame(NamedTuple):
    """What a value of 0 and a difference of 1 stand for in each channel of a float32 pool."""

    centres: Floats
    units: Floats

    def apply(self, pool: Pool) -> Pool:
        """Rounding to a grid also makes duplicates of series that differ only by normalisation's own rounding."""
        sizes = pool.lengths.repeat(pool.channels)
        centres, units = (np.tile(each, pool.size).repeat(sizes) for each in self)
        moved = pool.values - centres
        far = np.abs(moved) > _FARTHEST * units
        values = np.where(far, 0, moved) / units
        # Cutting far values off would make duplicates of series that differ only there.
        excess = np.log(np.abs(moved[far])) - np.log(_FARTHEST * units[far])
        values[far] = np.sign(moved[far]) * _FARTHEST * (1 + np.log1p(excess))
        return pool._replace(values=(np.rint(values / _STEP) * _STEP + 0.0).astype(np.float32))


def extent_of(series: Stored) -> Extent:
    if isinstance(series, np.ndarray):
        return Extent(len(series), series.shape[1], series.shape[1], series.shape[2])
    shapes = {each.shape for each in series if len(each)} or {(0, 1)}
    lengths, channels = (sorted(set(each)) for each in zip(*shapes, strict=True))
    if len(channels) > 1:
        raise InvalidInputError(f"the series differ in their channels: some have {channels[0]}, some {channels[-1]}")
    return Extent(len(series), lengths[0], lengths[-1], channels[0], sum(map(len, series)))


def without_gaps(series: Stored, run: Run) -> Slots:
    """The positions of the series that can be compared."""
    complete = run.map(_are_complete, ((block,) for block in _blocks(series, np.arange(len(series)))))
    return np.flatnonzero(np.concatenate([np.zeros(0, np.bool_), *complete]))


def lengths_of(series: Stored) -> Slots:
    if isinstance(series, np.ndarray):
        return np.full(len(series), series.shape[1])
    return np.fromiter(map(len, series), np.int64, len(series))


def prepare(series: Stored, chosen: Slots, recipe: Recipe, frame: Frame | None, run: Run) -> Pool:
    """One or more series that have no gaps: in float64, or with a frame, in float32."""
    pools = list(run.map(_prepare_block, ((block, recipe, frame) for block in _blocks(series, chosen))))
    values, _, lengths, channels = zip(*pools, strict=True)
    return pool_of(np.concatenate(values), np.concatenate(lengths), channels[0])


def fit_frame(series: Stored, chosen: Slots, recipe: Recipe, run: Run) -> Frame:
    """From an even spread of the series. Medians keep an outlier from costing the others their precision."""
    channels = series[chosen[0]].shape[1]
    if recipe.normalize and not recipe.describe:
        return Frame(np.zeros(channels), np.ones(channels))
    stride = 1 + int(lengths_of(series)[chosen].sum()) * channels // (32 * _BLOCK_VALUES)
    pool = prepare(series, chosen[::stride], recipe, None, run)
    if recipe.describe:
        return _standardising(pool.values.reshape(pool.size, channels, len(NAMES)))
    sizes = pool.lengths.repeat(channels)
    centres = np.median(pool.values[np.cumsum(sizes) - sizes].reshape(-1, channels), axis=0)
    reach = np.maximum.reduceat(np.abs(pool.values - np.tile(centres, pool.size).repeat(sizes)), pool.starts)
    return Frame(centres, np.full(channels, np.median(reach[reach > 0]) if reach.any() else 1.0))


def _standardising(features: Floats) -> Frame:
    """A feature that hardly varies, such as the level of series that were stored normalised, is not blown up."""
    least = np.full(features.shape[1:], _LEAST_FEATURE_UNIT)
    least[:, :2] = _LEAST_FEATURE_UNIT * np.median(features[:, :, 1], axis=0)[:, None]
    units = np.maximum(features.std(axis=0), least)
    return Frame(features.mean(axis=0).ravel(), np.where(units > 0, units, 1.0).ravel())


def _blocks(series: Stored, chosen: Slots) -> Iterator[Stored]:
    if not len(chosen):
        return
    sizes = np.maximum(lengths_of(series)[chosen] * series[chosen[0]].shape[1], _BLOCK_VALUES // _BLOCK_SERIES)
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _BLOCK_VALUES, prepend=-1, append=-1))
    for start, stop in pairwise(cuts):
        some = chosen[start:stop]
        yield series[some] if isinstance(series, np.ndarray) else [series[each] for each in some]


def _by_length(block: Stored) -> Iterator[tuple[Slots, NDArray[Any]]]:
    if isinstance(block, np.ndarray):
        yield np.arange(len(block)), block
        return
    lengths = lengths_of(block)
    for length in np.unique(lengths[lengths > 0]):
        members = np.flatnonzero(lengths == length)
        yield members, np.array([block[each] for each in members.tolist()])


def _are_complete(block: Stored) -> NDArray[np.bool_]:
    complete = np.zeros(len(block), np.bool_)
    for members, values in _by_length(block):
        complete[members] = np.isfinite(values).all(axis=(1, 2)) & bool(values.size)
    return complete


def _prepare_block(block: Stored, recipe: Recipe, frame: Frame | None) -> Pool:
    lengths, channels = lengths_of(block), block[0].shape[1]
    if recipe.describe:
        lengths, channels = np.ones_like(lengths), channels * len(NAMES)
    elif recipe.length:
        lengths = np.full_like(lengths, recipe.length)
    pool = pool_of(np.empty(lengths.sum() * channels), lengths, channels)
    for members, values in _by_length(block):
        rows = np.array(values.mT, np.float64, order="C").reshape(-1, values.shape[1])
        if recipe.length not in (0, rows.shape[1]):
            rows = _stretched(rows, recipe.length)
        if recipe.detrend:
            detrend_rows(rows)
        if recipe.normalize:
            normalize_rows(rows)
        rows = (describe(rows) if recipe.describe else rows).reshape(len(members), -1)
        pool.values[pool.starts[members, None] + np.arange(rows.shape[1])] = rows
    return frame.apply(pool) if frame else pool


def _stretched(rows: Floats, length: int) -> Floats:
    old, new = np.linspace(0, 1, rows.shape[1]), np.linspace(0, 1, length)
    return np.array([np.interp(new, old, row) for row in rows])
