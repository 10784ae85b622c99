"""Brute force in float64, to hold every answer to."""

import numpy as np

from benchmarks.data import normalised

K = 10
_BLOCK = 16_384


class Truth:
    def __init__(self, series: np.ndarray, queries: np.ndarray, admitted: np.ndarray | None = None) -> None:
        self._series, self._queries = series, normalised(queries, np.float64)
        self._rows = np.arange(len(series)) if admitted is None else np.flatnonzero(admitted)
        best = np.empty((len(queries), 0))
        for start in range(0, len(self._rows), _BLOCK):
            block = normalised(series[self._rows[start : start + _BLOCK]], np.float64)
            squares = (self._queries**2).sum(axis=1)[:, None] + (block**2).sum(axis=1) - 2 * self._queries @ block.T
            best = np.hstack([best, squares])
            best = np.partition(best, min(K, best.shape[1] - 1), axis=1)[:, :K]
        self.distances = np.sqrt(np.maximum(np.sort(best, axis=1), 0))

    def distances_to(self, query: int, rows: list[int]) -> np.ndarray:
        return np.linalg.norm(normalised(self._series[rows], np.float64) - self._queries[query], axis=1)

    def require_exact(self, results: list) -> None:
        for query, result in enumerate(results):
            rows = [int(match.id) for match in result.matches]
            assert len(set(rows)) == len(rows)
            assert (self._rows[np.searchsorted(self._rows, rows)] == rows).all()
            for distances in (self.distances_to(query, rows), [match.distance for match in result.matches]):
                np.testing.assert_allclose(distances, self.distances[query], atol=1e-6)

    def recall(self, answers: list) -> float:
        """For a peer, which gives row numbers. A tie within float32's rounding counts as right."""
        right = sum(
            np.count_nonzero(self.distances_to(query, list(rows)) <= self.distances[query, -1] + 1e-4)
            for query, rows in enumerate(answers)
        )
        return right / (K * len(answers))
