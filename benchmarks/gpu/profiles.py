"""The speed of matrix profiles, from a numpy series to a numpy profile, and beside `stumpy.gpu_stump`."""

import math
import warnings
from functools import partial
from importlib import metadata

import numpy as np

from benchmarks.gpu import plain
from benchmarks.gpu.checks import PROFILE_LIMIT
from benchmarks.gpu.measure import duration, peer, require, row, seconds, table, timed, walks
from lookalike.kernels.cuda import Batch, Neighbours, ab_join, self_join
from lookalike.kernels.windows import describe_windows
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

_HEADINGS = "Series", "Samples", "Window", "Join", "Time", "10¹² pairs/s", "Rows checked", "Their error"

# Brute force costs this many multiply-adds for each profile at the most, or one row.
_CHECK_WORK = 10**9


def profile(series: np.ndarray, window: int, other: np.ndarray | None = None, normalize: bool = True) -> Neighbours:
    if other is None:
        return self_join(describe_windows(series, window), normalize=normalize).nearest
    return ab_join(describe_windows(series, window), describe_windows(other, window), normalize=normalize)


def run() -> None:
    table("Matrix profile", *_HEADINGS)
    short, long = (walks(2**power, dtype=np.float64) for power in (17, 20))
    for window in 16, 256, 4096:
        _time("walk", short, window)
    _time("walk", short, 256, normalize=False)
    _time("walk", short, 256, other=walks(2**17, seed=1, dtype=np.float64))
    _time("walk, 3 channels", walks(1, 2**17, 3, dtype=np.float64)[0], 256)
    hard = hard_series(2**17)
    for name in "noise", "spikes", "flat stretches", "near repeats":
        _time(name, hard[name], 256)
    _time("walk", long, 256)
    _time("walk", long[: 2**18], 100_000)
    _time("walk", walks(2**21, dtype=np.float64), 256)


def run_on_recording(series: np.ndarray) -> None:
    table("Matrix profile of the recording", *_HEADINGS)
    for window, normalize in (16, True), (256, True), (256, False), (4096, True):
        _time("recording", series, window, normalize=normalize)


def run_beside_stumpy() -> None:
    if not (stumpy := peer("stumpy")):
        return
    table(
        f"Self-join of a random walk, window 256, beside STUMPY {metadata.version('stumpy')}",
        *("Samples", "Lookalike", "gpu_stump", "Ratio", "Largest difference", "Same neighbour"),
    )
    with warnings.catch_warnings(action="ignore"):
        stumpy.gpu_stump(walks(1000, dtype=np.float64), 256)
        for samples in 5000, 2**17:
            series = walks(samples, dtype=np.float64)
            theirs, expected = timed(partial(stumpy.gpu_stump, series, 256))
            ours, found = seconds(partial(profile, series, 256)), profile(series, 256)
            difference = require("gpu_stump", np.abs(found.distances - expected.P_).max(), 1e-5)
            same = np.mean(found.indices == expected.I_)
            row(samples, duration(ours), duration(theirs), f"{theirs / ours:.0f}×", difference, f"{same:.3%}")


def _time(name: str, series: np.ndarray, window: int, other: np.ndarray | None = None, normalize: bool = True) -> None:
    work = partial(profile, series, window, other, normalize)
    found, elapsed = work(), seconds(work, 3)
    total = len(found.indices)
    targets = series if other is None else other
    columns = np.arange(len(targets) - window + 1)
    pairs = (total - math.ceil(window / 4)) ** 2 / 2 if other is None else total * len(columns)

    chosen = np.random.default_rng(0).integers(total, size=max(_CHECK_WORK // (targets.size * window), 1))[:32]
    batches = Batch.of_windows(series, chosen, window), Batch.of_windows(targets, columns, window)
    cells = np.argwhere(np.ones((len(chosen), len(columns)), dtype=bool))
    distances = plain.pair_distances(*batches, cells, normalize=normalize).reshape(len(chosen), -1)
    if other is None:
        distances[np.abs(chosen[:, None] - columns) <= math.ceil(window / 4)] = np.inf
    error = naive.profile_error((found.distances[chosen], found.indices[chosen]), distances)

    join = ("self" if other is None else "AB") + ("" if normalize else ", raw")
    rate = f"{pairs / elapsed / 1e12:.2g}"
    row(
        name,
        len(series),
        window,
        join,
        duration(elapsed),
        rate,
        len(chosen),
        require(name, error, PROFILE_LIMIT),
    )
