"""Answers on the card against the naive oracles and the plain loops. A wrong one ends the run."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.gpu import plain
from benchmarks.gpu.measure import relative_error, require, row, table, walks
from lookalike.kernels.cuda import (
    Batch,
    Neighbours,
    ab_join,
    distance_matrix,
    pair_distances,
    profile_tile,
    self_join,
)
from lookalike.kernels.windows import describe_windows
from tests import naive_elastic as naive
from tests.kernels.cuda.hard_series import hard_series

LIMITS = {np.float64: 1e-10, np.float32: 1e-4}
PROFILE_LIMIT = 1e-6


def run() -> None:
    table("Checks", "What", "Cases", "Worst error", "Limit")
    for what, errors, limit in [
        ("windows of hard series, Euclidean and DTW", _hard_windows(), LIMITS[np.float64]),
        ("DTW of mixed lengths, float64", _mixed_lengths(np.float64), LIMITS[np.float64]),
        ("DTW of mixed lengths, float32", _mixed_lengths(np.float32), LIMITS[np.float32]),
        ("pairs and matrices, whole and in pieces", _pieces(), LIMITS[np.float64]),
        ("eight threads at once", _threads(), LIMITS[np.float64]),
        ("self-joins and AB-joins of hard series", _hard_profiles(), PROFILE_LIMIT),
        ("profiles of many channels", _many_channels(), PROFILE_LIMIT),
        ("profiles in pieces and in shuffled bands", _profile_parts(), PROFILE_LIMIT),
    ]:
        found = list(errors)
        row(what, len(found), require(f"{what} (case {np.argmax(found)})", np.max(found), limit), limit)


def _random_pairs(left: Batch, right: Batch, count: int) -> np.ndarray:
    return np.random.default_rng(count).integers([len(left), len(right)], size=(count, 2))


def _hard_windows():
    for series, band, normalize in itertools.product(hard_series(400).values(), (None, 4), (True, False)):
        windows = Batch.of_windows(series, np.arange(361), 40)
        pairs = _random_pairs(windows, windows, 60)
        expected = [naive.distance(series[i : i + 40], series[j : j + 40], band, normalize) for i, j in pairs]
        found = pair_distances(windows, windows, pairs, band=band, normalize=normalize)
        yield relative_error(found, np.array(expected))


def _mixed_lengths(dtype: type):
    """Few pairs go to teams and many to single threads, so both are checked."""
    rng = np.random.default_rng(1)
    sizes = [(1, 60, 40_000), (1, 300, 200), (2900, 3000, 3)]
    for (shortest, longest, count), band, channels in itertools.product(sizes, (0, 3, 25, 5000), (1, 3)):
        lengths = rng.integers(shortest, longest, size=200)
        batch = Batch.of_series([rng.normal(size=(length, channels)) + 1e6 for length in lengths])
        pairs = _random_pairs(batch, batch, count)
        for normalize in True, False:
            found = pair_distances(batch, batch, pairs, band=band, normalize=normalize, dtype=dtype)
            yield relative_error(found, plain.pair_distances(batch, batch, pairs, band, normalize))


def _pieces():
    rows, columns = Batch.of_series(walks(300, 64)), Batch.of_series(walks(201, 64, seed=1))
    for band, budget, others in itertools.product((None, 6), (None, 300_000), (None, columns)):
        right = others or rows
        pairs = np.argwhere(np.ones((len(rows), len(right))))
        expected = plain.pair_distances(rows, right, pairs, band)
        yield relative_error(distance_matrix(rows, others, band=band, memory_budget=budget).ravel(), expected)
        yield relative_error(pair_distances(rows, right, pairs, band=band, memory_budget=budget), expected)


def _threads():
    def error(seed: int) -> float:
        batch, band = Batch.of_series(walks(500, 100, seed=seed)), 10 if seed % 2 else None
        pairs = _random_pairs(batch, batch, 100 * (seed + 1))
        return relative_error(
            pair_distances(batch, batch, pairs, band=band), plain.pair_distances(batch, batch, pairs, band)
        )

    with ThreadPoolExecutor(8) as pool:
        yield from pool.map(error, range(32))


def _self_join_error(series: np.ndarray, window: int, normalize: bool, budget: int | None = None) -> float:
    found = self_join(describe_windows(series, window), normalize=normalize, memory_budget=budget)
    return max(map(naive.profile_error, found, naive.self_join_distances(series, window, normalize)))


def _hard_profiles():
    others = hard_series(500, seed=1)
    for (name, series), window, normalize in itertools.product(hard_series(1200).items(), (3, 20, 130), (True, False)):
        yield _self_join_error(series, window, normalize)
        found = ab_join(describe_windows(series, window), describe_windows(others[name], window), normalize=normalize)
        yield naive.profile_error(found, naive.window_distances(series, others[name], window, normalize))


def _many_channels():
    for channels in 2, 12, 64:
        yield _self_join_error(walks(1, 400, channels)[0], 10, normalize=True)


def _profile_parts():
    series = hard_series(3000)["spikes"]
    for normalize in True, False:
        yield _self_join_error(series, 16, normalize, budget=100_000)
    windows = describe_windows(series, 16)
    merged = Neighbours.none(windows.total)
    for firsts in np.array_split(np.random.default_rng(2).permutation(range(5, windows.total, 100)), 4):
        for found in profile_tile(windows, windows, [range(first, first + 100) for first in firsts]):
            merged.improve(found)
    yield naive.profile_error(merged, naive.self_join_distances(series, 16)[0])
