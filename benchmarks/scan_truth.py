"""A float64 scan of every window, Euclidean or DTW, to hold matches and DTW searches to."""

import math
from typing import NamedTuple

import numba
import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from scipy.signal import oaconvolve

from benchmarks.data import normalised
from benchmarks.truth import K
from lookalike.kernels.threads import spread

# Far more than rolling sums and the FFT lose. Whatever passes is measured again, directly.
_SCREEN_SLACK = 0.01
# What a peer may lose to float32 and still be right.
_PEER_TOLERANCE = 1e-3


class Window(NamedTuple):
    row: int
    offset: int = 0


def exclusion_zone(length: int) -> int:
    return math.ceil(length / 4)


def window_statistics(values: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each window along the last axis, and 1 / its deviation, or 0 if it is flat."""

    def sums(terms: np.ndarray, width: int) -> np.ndarray:
        totals = np.cumulative_sum(terms, axis=-1, include_initial=True)
        return totals[..., width:] - totals[..., :-width]

    centre = values.mean(axis=-1, keepdims=True, dtype=np.float64)
    centred = values - centre
    means = sums(centred, length) / length
    deviations = np.sqrt(np.maximum(sums(centred**2, length) / length - means**2, 1e-300))
    return means + centre, np.where(sums(np.diff(values) != 0, length - 1) > 0, 1 / deviations, 0)


class ScanTruth:
    """Rows as long as the queries make this a whole-series search. Band 0 is Euclidean."""

    def __init__(self, rows: np.ndarray, queries: np.ndarray, band: int = 0) -> None:
        self._rows, self._queries, self._band = rows, normalised(queries, np.float64), band
        self._length = queries.shape[1]
        self._blocks = row_blocks(rows)
        self._statistics = [window_statistics(rows[block], self._length) for block in self._blocks]
        self._best: dict[int, np.ndarray] = {}

    def require_exact(self, results: list) -> None:
        """For Lookalike's results, whose ids are row numbers."""
        for query, result in enumerate(results):
            windows = [Window(int(match.id), getattr(match, "offset", None) or 0) for match in result.matches]
            assert self._apart(windows) == windows
            actual = self._distances_to(query, windows)
            if query not in self._best:
                # An answer that missed a window has a k-th distance that is too large, so the scan sees that window.
                self._best[query] = self._best_within(query, actual.max() if len(windows) == K else math.inf)
            assert len(windows) == len(self._best[query])
            for distances in (actual, [match.distance for match in result.matches]):
                np.testing.assert_allclose(distances, self._best[query], atol=1e-6)

    def recall(self, answers: list[list[Window]]) -> float:
        """For a peer that gives the best one or more windows of queries that `require_exact` has seen."""
        right = [
            self._distances_to(query, windows) <= self._best[query][len(windows) - 1] + _PEER_TOLERANCE
            for query, windows in enumerate(answers)
        ]
        return float(np.concatenate(right).mean())

    def _distances_to(self, query: int, windows: list[Window]) -> np.ndarray:
        cut = (self._rows[row, offset : offset + self._length] for row, offset in windows)
        return np.array([self._distance(self._queries[query], values) for values in cut])

    def _distance(self, query: np.ndarray, values: np.ndarray) -> float:
        if len(values) < self._length:  # A peer's window that runs over the end of a row.
            return math.inf
        return math.sqrt(_squared_dtw(query, normalised(values[None], np.float64)[0], self._band, math.inf))

    def _apart(self, windows: list[Window]) -> list[Window]:
        """The first K that no earlier pick excludes."""
        zone, picks = exclusion_zone(self._length), []
        for window in windows:
            if len(picks) < K and all(row != window.row or abs(offset - window.offset) > zone for row, offset in picks):
                picks.append(window)
        return picks

    def _best_within(self, query: int, radius: float) -> np.ndarray:
        values, limit = self._queries[query], radius**2 + _SCREEN_SLACK
        envelope = [extreme(values, 2 * self._band + 1) for extreme in (minimum_filter1d, maximum_filter1d)]

        def screen(number: int) -> list[Window]:
            block, (means, scales) = self._blocks[number], self._statistics[number]
            rows = self._rows[block].astype(np.float64)
            if self._band:
                near = _near_under_dtw(rows, means, scales, values, *envelope, self._band, limit)
            else:
                products = oaconvolve(rows, values[None, ::-1], "valid", axes=1)
                near = values @ values + self._length * (scales > 0) - 2 * products * scales <= limit
            return [Window(block.start + row, offset) for row, offset in np.argwhere(near).tolist()]

        windows = [window for found in spread(screen, range(len(self._blocks))) for window in found]
        order = np.argsort(self._distances_to(query, windows), kind="stable")
        return self._distances_to(query, self._apart([windows[position] for position in order]))


def row_blocks(rows: np.ndarray, samples: int = 1 << 18) -> list[slice]:
    """Runs of whole rows that are small enough to work on in the cache."""
    step = max(1, samples // rows.shape[1])
    return [slice(start, start + step) for start in range(0, len(rows), step)]


@numba.njit(nogil=True)
def _near_under_dtw(rows, means, scales, query, lower, upper, band, limit):
    near = np.zeros(means.shape, np.bool_)
    window = np.empty(len(query))
    for row, offset in np.ndindex(means.shape):
        values, mean, scale = rows[row, offset : offset + len(query)], means[row, offset], scales[row, offset]
        keogh = 0.0
        for at in range(len(query)):
            window[at] = (values[at] - mean) * scale
            keogh += max(window[at] - upper[at], lower[at] - window[at], 0.0) ** 2
            if keogh > limit:
                break
        near[row, offset] = keogh <= limit and _squared_dtw(query, window, band, limit) <= limit
    return near


@numba.njit(nogil=True)
def _squared_dtw(one, other, band, limit):
    """Infinity once every path has passed the limit."""
    above, here = np.full(len(other) + 1, np.inf), np.full(len(other) + 1, np.inf)
    above[0] = 0.0
    for row in range(len(one)):
        first = max(row - band, 0)
        left = least = here[first] = np.inf
        for column in range(first, min(row + band + 1, len(other))):
            left = (one[row] - other[column]) ** 2 + min(above[column], above[column + 1], left)
            here[column + 1], least = left, min(least, left)
        if least > limit:
            return np.inf
        above, here = here, above
    return above[-1]
