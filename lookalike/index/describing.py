"""One series in a representation's own terms, for people to read."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lookalike.index.representations import REPRESENTATIONS
from lookalike.index.representations.base import FixedBasis
from lookalike.index.representations.boxes import Boxes
from lookalike.index.representations.dft import fourier_waves
from lookalike.index.representations.dft_best import DftBest
from lookalike.index.representations.paa import Paa
from lookalike.index.representations.sax import gaussian_breakpoints
from lookalike.index.representations.svd import principal_axes
from lookalike.index.segment import BLOCK_VALUES
from lookalike.kernels.covers import cover_paths
from lookalike.kernels.lines import LEVEL, SLOPE, merge_into_lines
from lookalike.kernels.ragged import members_of
from lookalike.kernels.series import Floats, normalize_rows
from lookalike.kernels.terms import split_into_runs
from lookalike.kernels.tree import Slots

# A mean this near a breakpoint lies on it, and takes the higher letter whichever way rounding fell.
_ON_BREAKPOINT = 1e-12


class Description(NamedTuple):
    coefficients: Floats
    reconstruction: Floats
    positions: Slots | None = None
    word: str | None = None


class Lines(NamedTuple):
    starts: Slots
    stops: Slots
    levels: Floats  # at the start
    slopes: Floats
    reconstruction: Floats


def in_fixed_basis(series: Floats, name: str, dimensions: int) -> Description:
    kind = REPRESENTATIONS[name]
    assert issubclass(kind, FixedBasis)
    waves = kind.waves(len(series), dimensions)
    return Description(series @ waves * kind.units(waves), waves @ (series @ waves))


def in_eigenwaves(series: Floats, sample: Floats, dimensions: int) -> Description:
    # With their mirror images the series have no mean, so the waves keep the shape that they have in common.
    waves = principal_axes(np.concatenate([sample, -sample]), dimensions)
    waves *= np.sign(waves[np.abs(waves).argmax(axis=0), np.arange(dimensions)])
    return Description(series @ waves, waves @ (series @ waves))


def in_best_terms(series: Floats, dimensions: int) -> Description:
    terms = DftBest.transform(series[None, None])[0, 0]
    kept = np.sort(DftBest.runs(terms[None], dimensions)[0][0])
    return Description(terms[kept], fourier_waves(len(series), kept) @ terms[kept], kept)


def in_adaptive_segments(series: Floats, dimensions: int) -> Description:
    stops = np.sort(split_into_runs((series - series[0])[None], -(-dimensions // 2))[1][0])
    sizes = np.diff(stops, prepend=0)
    means = np.add.reduceat(series, stops - sizes) / sizes
    return Description(means, means.repeat(sizes), stops)


def in_boxes(path: Floats, dimensions: int) -> Description:
    """For (length, channels). A sample that two boxes share is drawn at the middle of the earlier."""
    _, length, boxes = Boxes.fit(path.T[None], dimensions).shape.tolist()
    _, spans, lows, highs = cover_paths(path, np.array([length]), path.shape[1], boxes)
    stops = spans[:, 1] + 1
    middles = ((lows + highs) / 2).repeat(np.diff(stops, prepend=0), axis=0)
    return Description(np.stack([lows, highs], axis=1), middles, stops)


def in_letters(series: Floats, dimensions: int, alphabet: int) -> Description:
    """A letter is drawn at the mean of the normal distribution over its range, scaled to the series."""
    waves = Paa.waves(len(series), dimensions)
    letters = _letters(series[None].copy(), waves, alphabet)
    densities = np.pad(list(map(NormalDist().pdf, gaussian_breakpoints(alphabet))), 1)
    levels = series.mean() + series.std() * (-alphabet * np.diff(densities))[letters[0]]
    return Description(series @ waves * Paa.units(waves), (waves > 0) @ levels, word=_spelled(letters)[0])


def sliding_words(
    series: Floats, joined: NDArray[np.bool_], window: int, dimensions: int, alphabet: int, reduce: bool
) -> tuple[Slots, list[str], int]:
    """The offsets and words of the windows that hold no gap, and how many those are before reduction."""
    breaks = np.append(0, np.cumsum(~joined))
    offsets = np.flatnonzero(breaks[window - 1 :] == breaks[: len(series) - window + 1])
    windows, waves = sliding_window_view(series, window), Paa.waves(window, dimensions)
    letters, step = np.empty((len(offsets), dimensions), np.uint8), max(1, BLOCK_VALUES // window)
    for start in range(0, len(offsets), step):
        letters[start : start + step] = _letters(windows[offsets[start : start + step]], waves, alphabet)
    kept = np.ones(len(offsets), np.bool_)
    if reduce:
        kept[1:] = (letters[1:] != letters[:-1]).any(axis=1) | (np.diff(offsets) > 1)
    return offsets[kept], _spelled(letters[kept]), len(offsets)


def bottom_up(series: Floats, joined: NDArray[np.bool_], max_error: float) -> Lines:
    stops, lines = merge_into_lines(series, joined, max_error)
    starts = np.flatnonzero((stops > 0) & ~np.isnan(series))
    stops, slopes = stops[starts], lines[starts, SLOPE]
    levels = series[starts] + (lines[starts, LEVEL] - slopes * (stops - starts - 1) / 2)
    segment, place = members_of(stops - starts)
    reconstruction = np.full(len(series), np.nan)
    reconstruction[starts[segment] + place] = levels[segment] + slopes[segment] * place
    return Lines(starts, stops, levels, slopes, reconstruction)


def _letters(windows: Floats, waves: Floats, alphabet: int) -> NDArray[np.uint8]:
    """The windows are normalised in place."""
    normalize_rows(windows)
    means = windows @ waves * Paa.units(waves)
    return np.searchsorted(gaussian_breakpoints(alphabet), means + _ON_BREAKPOINT).astype(np.uint8)


def _spelled(letters: NDArray[np.uint8]) -> list[str]:
    return [word.decode() for word in (letters + ord("a")).view(f"S{letters.shape[1]}").ravel().tolist()]
