"""The speed of DTW over many pairs, and of verification beside PyTorch's `cdist`."""

from functools import partial
from types import ModuleType

import numpy as np
from numba import cuda

from benchmarks.gpu import plain
from benchmarks.gpu.checks import LIMITS
from benchmarks.gpu.measure import (
    duration,
    kernel_seconds,
    peer,
    relative_error,
    require,
    row,
    seconds,
    table,
    walks,
)
from lookalike.kernels.cuda import Batch, distance_matrix, pair_distances
from lookalike.kernels.cuda.device import upload, usable_bytes
from lookalike.kernels.cuda.dtw import Shape, Warper
from lookalike.kernels.cuda.scaling import Work, to_card

# Rows' length, columns' length, band, channels, series a side, and whether the pairs are drawn at random.
DTW_SHAPES = [
    (256, 256, 25, 1, 4000, False),
    (256, 256, 25, 1, 2000, True),
    (48, 48, 5, 1, 4000, False),
    (256, 256, 5, 1, 2000, False),
    (256, 256, 256, 1, 2000, False),
    (200, 300, 25, 1, 2000, False),
    (256, 256, 25, 3, 2000, False),
    (1024, 1024, 102, 1, 1000, False),
    (8192, 8192, 819, 1, 64, False),
    (20_000, 20_000, 2000, 1, 1, False),
]


def cells_in_band(rows: int, columns: int, band: int) -> int:
    position = np.arange(rows)
    first = np.maximum(position - band - max(rows - columns, 0), 0)
    last = np.minimum(position + band + max(columns - rows, 0), columns - 1)
    return int((last - first + 1).sum())


def run_dtw() -> None:
    table(
        "DTW, in 10¹² cells of the band a second",
        *("Lengths", "Band", "Channels", "Pairs"),
        *(f"{dtype} {part}" for dtype in ("float32", "float64") for part in ("kernel", "whole call")),
    )
    for rows, columns, band, channels, side, drawn in DTW_SHAPES:
        left = Batch.of_series(walks(side, rows, channels))
        right = Batch.of_series(walks(side, columns, channels, seed=1))
        if drawn:
            pairs = np.random.default_rng(0).integers(side, size=(side * side, 2))
            call = partial(pair_distances, left, right, pairs, band=band)
        else:
            pairs = np.argwhere(np.ones((side, side), dtype=bool))
            call = partial(distance_matrix, left, right, band=band)
        sample = np.unique(np.linspace(0, len(pairs) - 1, 20).astype(int))
        expected = plain.pair_distances(left, right, pairs[sample], band)
        rates = []
        for dtype in np.float32, np.float64:
            require("DTW", relative_error(call(dtype=dtype).ravel()[sample], expected), LIMITS[dtype])
            for elapsed in (
                _dtw_kernel_seconds(left, right, pairs, band, dtype),
                seconds(partial(call, dtype=dtype)),
            ):
                rates.append(f"{len(pairs) * cells_in_band(rows, columns, band) / elapsed / 1e12:.3g}")
        row(f"{rows:,} × {columns:,}", band, channels, f"{len(pairs):,}" + " listed" * drawn, *rates)


def _dtw_kernel_seconds(left: Batch, right: Batch, pairs: np.ndarray, band: int, dtype: type) -> float:
    warper = Warper(Shape.of(left, right, band), np.dtype(dtype), len(pairs), usable_bytes(None))
    on_card = to_card(left, True), to_card(right, True), upload(pairs.astype(np.int32))
    return kernel_seconds(partial(warper.launch, Work(*on_card, True, cuda.device_array(len(pairs), dtype))))


def run_verification() -> None:
    torch = peer("torch")
    modes = ["donot_use_mm_for_euclid_dist", "use_mm_for_euclid_dist"] if torch else []
    table(
        "Verification: normalised Euclidean in float64 from float32 series of 256, host to host",
        *("Queries", "Candidates", "Lookalike", *["cdist, direct", "cdist, matrix product"][: len(modes)]),
    )
    for count, each, shared in [(1, 32, False), (1000, 32, False), (1, 250_000, False), (1000, 20_000, True)]:
        queries, candidates = walks(count, 256), walks(each if shared else count * each, 256, seed=1)
        owners = np.repeat(np.arange(count), each)
        pairs = np.column_stack([owners, np.arange(count * each) % len(candidates)])
        verify = partial(_verify, queries, candidates, None if shared else pairs)
        found = verify().ravel()
        step = len(pairs) // 1000 + 1
        expected = plain.pair_distances(Batch.of_series(queries), Batch.of_series(candidates), pairs[::step])
        require("verification", relative_error(found[::step], expected), LIMITS[np.float64])
        times = [seconds(verify, 9)]
        for mode in modes:
            cdist = partial(_cdist, torch, queries, candidates, 1 if shared else count, mode)
            require("cdist", relative_error(cdist().ravel(), found), 1e-9)
            times.append(seconds(cdist, 9))
        row(count, f"{each:,} {'shared' if shared else 'each'}", *map(duration, times))


def _verify(queries: np.ndarray, candidates: np.ndarray, pairs: np.ndarray | None) -> np.ndarray:
    batches = Batch.of_series(queries), Batch.of_series(candidates)
    return distance_matrix(*batches) if pairs is None else pair_distances(*batches, pairs)


def _cdist(torch: ModuleType, queries: np.ndarray, candidates: np.ndarray, groups: int, mode: str) -> np.ndarray:
    sides = []
    for series in queries, candidates:
        values = torch.from_numpy(series).cuda().double()
        deviation, mean = torch.std_mean(values, dim=1, correction=0, keepdim=True)
        sides.append(((values - mean) / deviation).reshape(groups, -1, series.shape[1]))
    return torch.cdist(*sides, compute_mode=mode).cpu().numpy()
