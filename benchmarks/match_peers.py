"""Libraries that scan recordings for a query, each prepared for one length and given every core."""

from collections.abc import Callable

import numpy as np
import stumpy
from scipy.signal import oaconvolve
from wildboar.distance import pairwise_subsequence_distance

from benchmarks.data import normalised
from benchmarks.scan_truth import Window, exclusion_zone, row_blocks, window_statistics
from benchmarks.truth import K
from lookalike.kernels.threads import THREADS, spread

Peer = Callable[[np.ndarray], list[Window]]


def scipy_scan(rows: np.ndarray, length: int, dtype: type = np.float32) -> Peer:
    """Overlap-add, with each window's deviation cached. Short rows are joined to share a call."""
    blocks = []
    for block in row_blocks(rows):
        centred = rows[block] - rows[block].mean(axis=1, keepdims=True)
        scales = np.pad(window_statistics(rows[block], length)[1], ((0, 0), (0, length - 1)))
        blocks.append((centred.astype(dtype).ravel(), scales.astype(dtype).ravel()[: 1 - length]))

    def scan(query: np.ndarray) -> list[Window]:
        kernel = normalised(query[None, ::-1], dtype)[0]

        def correlations(block: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
            products = oaconvolve(block[0], kernel, "valid")
            return np.multiply(products, block[1], out=products)

        return _highest(spread(correlations, blocks), rows.shape[1], length)

    return scan


def stumpy_scan(rows: np.ndarray, length: int) -> Peer:
    """`mass`, with each window's statistics cached."""
    prepared = [stumpy.core.preprocess(row.astype(np.float64), length) for row in rows]

    def scan(query: np.ndarray) -> list[Window]:
        def closeness(row: tuple) -> np.ndarray:
            values, means, deviations, flat = row
            distances = stumpy.mass(query.astype(np.float64), values, means, deviations, T_subseq_isconstant=flat)
            return np.negative(distances, out=distances)

        return _highest(spread(closeness, prepared), rows.shape[1], length)

    return scan


def wildboar_scan(rows: np.ndarray, length: int, metric: str, band: int = 0) -> Peer:
    """The best match only, which is its fastest call."""
    parts = rows.astype(np.float64)
    # Joined into one row a core, its best so far prunes the most. Short rows would gain too many false windows.
    if metric != "mass" and rows.shape[1] > 100 * length and len(rows) % THREADS == 0:
        parts = parts.reshape(THREADS, -1)
    # Its band is a share of the length, rounded down.
    settings = {"metric": metric, "metric_params": {"r": (band + 0.5) / length} if band else None, "n_jobs": THREADS}

    def scan(query: np.ndarray) -> list[Window]:
        distances, offsets = pairwise_subsequence_distance(
            query.astype(np.float64), parts, return_index=True, **settings
        )
        part = int(np.argmin(distances))
        return [Window(*divmod(part * parts.shape[1] + int(np.ravel(offsets)[part]), rows.shape[1]))]

    return scan


def _highest(scores: list[np.ndarray], row_length: int, length: int) -> list[Window]:
    """The K best windows that do not exclude each other, from a score for each window of each block of rows."""
    zone, picks = exclusion_zone(length), []
    tops = [int(block.argmax()) for block in scores]
    for _ in range(K):
        number = max(range(len(scores)), key=lambda each: scores[each][tops[each]])
        block, top = scores[number], tops[number]
        picks.append(Window(*divmod(number * (len(scores[0]) + length - 1) + top, row_length)))
        block[max(top - zone, 0) : top + zone + 1] = -np.inf
        tops[number] = int(block.argmax())
    return picks
