"""Matrix profiles as jobs, beside pyscamp and STUMPY; and the quick motif and discord beside the full profile."""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyscamp
import stumpy
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import fftconvolve

import lookalike
from benchmarks import data
from benchmarks.harness import Row, Setup, Timing, faster, serving, timed, within
from lookalike.kernels.threads import THREADS

_LENGTH = 1 << 17
_SHORT = 5000
_LONG = 500_000
_WINDOW = 256
_OTHER_WINDOWS = 16, 4096
_HUGE_WINDOW = 100_000
_CHECKED_ROWS = 8
_CHECKED_RIVALS = 32
_SETTLE_SECONDS = 0.3


def run(setup: Setup) -> Iterator[Row]:
    length, long = int(_LENGTH * setup.scale), int(_LONG * setup.scale)
    sources = {"random walk": np.random.default_rng(0).normal(size=max(long, _SHORT)).cumsum()}
    if setup.mitdb.is_dir():
        sources = {"ECG": data.ecg_leads(setup.mitdb)[0][0].astype(np.float64)} | sources
    with serving(setup.folder) as server:
        collection = server.grpc.create_collection("profiles")
        _job(collection, lambda: collection.profile("a", _WINDOW), {"a": sources["random walk"][:_SHORT]}, 1)
        for name, values in sources.items():
            a, b = values[:length], values[length : 2 * length]
            yield from _join(collection, name, values[:_SHORT], None, _WINDOW, {"pyscamp": 1, "STUMPY": 1}, 15)
            yield from _join(collection, name, a, None, _WINDOW, {"pyscamp": 2.5, "STUMPY": 10})
            for window in _OTHER_WINDOWS:
                yield from _join(collection, name, a, None, window, {"pyscamp": 2.5})
            yield from _join(collection, name, a, b, _WINDOW, {"pyscamp": 2.5})
            yield from _join(collection, name, values[:long], b[-2000:], _WINDOW, {"pyscamp": 2.5})
        name, values = next(iter(sources.items()))
        yield from _long_series(collection, name, values[:long], int(_HUGE_WINDOW * setup.scale))


def _job(collection: lookalike.Collection, submit: Callable[[], Any], series: dict[str, Any], rounds: int) -> Timing:
    """The series are stored afresh each time, or a stored profile would answer."""
    runs = []
    for turn in range(rounds):
        # One that is too short to be stored is asked for again at once, as the peers are.
        if not turn or len(series["a"]) > _SHORT:
            collection.upsert(list(series.values()), list(series))
            time.sleep(_SETTLE_SECONDS)
        runs.append(timed(lambda: submit().result()))
    assert not any(answer.reused for _, answer in runs)
    return Timing(statistics.median(seconds for seconds, _ in runs), [answer for _, answer in runs])


def _join(
    collection: lookalike.Collection,
    name: str,
    a: np.ndarray,
    b: np.ndarray | None,
    window: int,
    targets: dict[str, float],
    rounds: int = 3,
) -> Iterator[Row]:
    series, other = ({"a": a}, None) if b is None else ({"a": a, "b": b}, "b")
    ours = _job(collection, lambda: collection.profile("a", window, other=other), series, rounds)
    _require_exact(ours.answers[-1].distances, a, b, window)
    peers = {
        "pyscamp": lambda a: (
            pyscamp.selfjoin(a, window, threads=THREADS) if b is None else pyscamp.abjoin(a, b, window, threads=THREADS)
        ),
        "STUMPY": lambda a: stumpy.stump(a, window, b, ignore_trivial=b is None),
    }
    joined = "" if b is None else f" joined with {len(b):,}"
    for peer, target in targets.items():
        peers[peer](a[: 2 * window])
        # A run of many seconds is steady enough alone.
        runs = [timed(lambda: peers[peer](a))[0]]  # noqa: B023
        runs += [timed(lambda: peers[peer](a))[0] for _ in range(rounds - 1 if runs[0] < 5 else 0)]  # noqa: B023
        work = f"{name}, {len(a):,} points{joined}, window {window:,}"
        yield faster(work, ours.seconds, peer, statistics.median(runs), target)


def _long_series(collection: lookalike.Collection, name: str, values: np.ndarray, huge: int) -> Iterator[Row]:
    series, work = {"a": values}, f"{name}, {len(values):,} points"
    full = _job(collection, lambda: collection.profile("a", _WINDOW), series, 1)
    distances = full.answers[0].distances
    _require_exact(distances, values, None, _WINDOW)
    for what, search, expected in (
        ("motif", collection.motifs, distances.min()),
        ("discord", collection.discords, distances.max()),
    ):
        quick = _job(collection, lambda: search("a", _WINDOW, 1, normalize=True), series, 3)  # noqa: B023
        np.testing.assert_allclose(quick.answers[-1][0].distance, expected, rtol=0, atol=1e-6)
        yield within(f"{work}, top {what}", quick.seconds, "full profile", full.seconds, 0.1)

    def pairs(window: int) -> float:
        return (len(values) - window - math.ceil(window / 4)) ** 2 / 2

    wide = _job(collection, lambda: collection.profile("a", huge), series, 1)
    _require_exact(wide.answers[0].distances, values, None, huge)
    each = wide.seconds / pairs(huge) * 1e9, full.seconds / pairs(_WINDOW) * 1e9
    yield within(f"{work}, window {huge:,}, for 10⁹ pairs", each[0], f"window {_WINDOW}", each[1])


def _require_exact(distances: np.ndarray, a: np.ndarray, b: np.ndarray | None, window: int) -> None:
    """For a sample of rows: rank every window by FFT, and compute the nearest few in full."""
    other = a if b is None else b
    centred, ones = other - other.mean(), np.ones(window)
    spreads = fftconvolve(centred**2, ones, "valid") - fftconvolve(centred, ones, "valid") ** 2 / window
    for row in np.linspace(0, len(distances) - 1, _CHECKED_ROWS).astype(int):
        query = data.normalised(a[None, row : row + window], np.float64)[0]
        scores = fftconvolve(centred, query[::-1], "valid") / np.sqrt(np.maximum(spreads, 1e-12))
        if b is None:
            scores[np.abs(np.arange(len(scores)) - row) <= math.ceil(window / 4)] = -np.inf
        rivals = data.normalised(sliding_window_view(other, window)[np.argsort(scores)[-_CHECKED_RIVALS:]], np.float64)
        np.testing.assert_allclose(distances[row], np.linalg.norm(rivals - query, axis=1).min(), rtol=0, atol=1e-6)
