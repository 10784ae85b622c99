"""Libraries that search whole series under DTW. They take normalised series."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from dtaidistance.subsequence.subsequencesearch import subsequence_search

from benchmarks.match_peers import Peer
from benchmarks.scan_truth import Window
from benchmarks.truth import K
from lookalike.kernels.threads import THREADS

_LEAF_SIZES = (100, 2000)


def messi_searches(series: np.ndarray, band: int) -> dict[str, Peer]:
    """DaiSy's MESSI at several settings, or at none where DaiSy, which builds from source, is not installed."""
    try:
        import daisy
    except ImportError:
        return {}

    def search_with(leaf_size: int) -> Peer:
        values = series.astype(np.float32)
        index = daisy.Messi(daisy.DistanceType.DTW)
        index.setNumThreads(THREADS)
        index.setLeafSize(leaf_size)
        index.setWarpingWindow(band)
        with _without_stderr():
            index.buildIndex(values)

        # The index points into `values` without owning it.
        def search(query: np.ndarray, _kept: np.ndarray = values) -> list[Window]:
            with _without_stderr():
                rows, _ = index.searchIndex(query[None].astype(np.float32), K)
            return [Window(row) for row in rows[0].tolist()]

        return search

    return {f"MESSI {leaf_size}": search_with(leaf_size) for leaf_size in _LEAF_SIZES}


def dtaidistance_search(series: np.ndarray, band: int) -> Peer:
    """LB_Keogh, then DTW with early abandoning. Its loop is in Python, so more threads do not help."""
    rows = list(series)

    def search(query: np.ndarray) -> list[Window]:
        # Its window is the radius plus 1.
        found = subsequence_search(query, rows, dists_options={"window": band + 1}, use_lb=True, use_c=True)
        return [Window(row) for _, row in found.align(K)]

    return search


@contextmanager
def _without_stderr() -> Iterator[None]:
    """MESSI announces every query, from C."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as original:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)
