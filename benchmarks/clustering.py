"""Clustering as a job, beside tslearn's DTW k-means on ECG5000; and 300,000 short series in bounded memory."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import psutil

import lookalike
from benchmarks import cluster_peers as peers
from benchmarks.cluster_peers import Labelled
from benchmarks.harness import Row, Server, Setup, faster, serving, timed, verdict

_TARGETS = {"spiral": 100, "kmeans": 30, "graph": 30, "kmedoids": None, "kshape": None, "features": None}
_MANY_TARGETS = {"graph": 4, "spiral": None}
_REPEATS = 3
_MANY = 300_000
_SHORT = 48
_MOST_BYTES = 2e9
_POLL_SECONDS = 0.02


def run(setup: Setup) -> Iterator[Row]:
    if "ECG5000" not in peers.ucr_names(setup):
        return
    ecg = peers.ucr_set(setup, "ECG5000")
    ecg = ecg.cut(int(len(ecg.series) * setup.scale), ecg.series.shape[1])
    peers.tslearn_k_means(ecg.cut(20, 16))
    peer_seconds, labels = timed(partial(peers.tslearn_k_means, ecg))
    peer = f"tslearn, {peers.TSLEARN_ROUNDS} rounds (NMI {ecg.nmi(labels):.2f})"
    with serving(setup.folder) as server:
        collection = ecg.store(server.grpc)
        for method, target in _TARGETS.items():
            runs = sorted((timed(_job(collection, ecg, method)) for _ in range(_REPEATS)), key=lambda each: each[0])
            seconds, found = runs[_REPEATS // 2]
            yield faster(_work(ecg, method, found), seconds, peer, peer_seconds, target)

        for make in (_noisy_waves, _drifting_walks):
            yield from _many(server, make(int(_MANY * setup.scale)), peer_seconds)


def _many(server: Server, dataset: Labelled, peer_seconds: float) -> Iterator[Row]:
    collection = dataset.store(server.grpc)
    for method, target in _MANY_TARGETS.items():
        (seconds, found), peak = _with_peak(server.process, partial(timed, _job(collection, dataset, method)))
        yield faster(_work(dataset, method, found), seconds, "tslearn on ECG5000", peer_seconds, target)
        yield Row("the server's memory meanwhile", f"{peak / 1e9:.2f} GB", target=verdict("< 2 GB", peak < _MOST_BYTES))
    server.grpc.drop_collection(dataset.name)


def _job(collection: lookalike.Collection, dataset: Labelled, method: str) -> Callable[[], dict[str, int]]:
    return lambda: collection.cluster(k=dataset.k, method=method, seed=0).result().labels


def _work(dataset: Labelled, method: str, labels: dict[str, int]) -> str:
    count, length = dataset.series.shape
    nmi = dataset.nmi(dataset.in_order(labels))
    return f"{dataset.name}, {count:,} × {length}, k = {dataset.k}, `{method}` (NMI {nmi:.2f})"


def _noisy_waves(count: int) -> Labelled:
    """Five frequencies, each at any of many phases. The noise leaves bounds little to prune."""
    rng = np.random.default_rng(0)
    classes, phases = rng.integers(5, size=count), rng.normal(0, 0.3, (count, 1))
    waves = np.sin((classes[:, None] + 1) * np.linspace(0, 2 * np.pi, _SHORT) + phases)
    return Labelled("waves", waves + rng.normal(0, 0.3, waves.shape), classes)


def _drifting_walks(count: int) -> Labelled:
    """Five drifts that overlap. With no clear clusters, most series lie near a border, and are slow to assign."""
    rng = np.random.default_rng(0)
    classes = rng.integers(5, size=count)
    return Labelled("walks", rng.normal((classes[:, None] - 2) / 10, 1, (count, _SHORT)).cumsum(axis=1), classes)


def _with_peak(process: psutil.Process, work: Callable[[], Any]) -> tuple[Any, int]:
    """With the most resident memory that the process was seen to hold."""
    done, sizes = threading.Event(), [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        return work(), max(sizes)
    finally:
        done.set()
