"""A Dask cluster on this machine: jobs beside local threads, and the server's memory as a sharded collection grows."""

import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import psutil
import psycopg

from benchmarks.harness import Row, Setup, duration, serving, timed, verdict, wait_for_trees, within
from lookalike.storage.cluster import PrivateCluster
from tests.dask_cluster import Cluster

_SAMPLES, _WINDOW, _PAIRED_SERIES = 500_000, 256, 4000
_SERIES, _LENGTH, _SHARDS, _K = 1_000_000, 256, 4, 10
_ROUNDS, _QUERIES = 3, 50
_MOST_TIME, _MOST_GROWTH = 1.25, 1.1


def run(setup: Setup) -> Iterator[Row]:
    with (
        PrivateCluster(setup.folder / "postgres") as postgres,
        Cluster(setup.folder / "dask", postgres.url) as cluster,
    ):
        cluster.add_worker()
        cluster.add_worker()
        options = {"LOOKALIKE_DATABASE_URL": postgres.url, "LOOKALIKE_SCHEDULER": cluster.address}
        with (
            serving(setup.folder / "local", NUMBA_NUM_THREADS="2") as local,
            serving(setup.folder / "remote", **options) as remote,
        ):
            yield from _jobs(setup, local.grpc, remote.grpc)
        with serving(setup.folder / "remote", **options) as remote:
            yield from _shards(setup, remote, cluster, postgres.url)


def _walks(seed: int, count: int, length: int) -> np.ndarray:
    return np.random.default_rng(seed).standard_normal((count, length), np.float32).cumsum(axis=1)


def _jobs(setup: Setup, local, remote) -> Iterator[Row]:
    samples, series = (int(size * setup.scale**0.5) for size in (_SAMPLES, _PAIRED_SERIES))

    def profile(db, seed):
        (collection := db.create_collection("job")).append("walk", _walks(seed, 1, samples)[0])
        return timed(lambda: collection.profile("walk", _WINDOW).result().distances)

    def pairs(db, seed):
        (collection := db.create_collection("job", _LENGTH)).upsert(_walks(seed, series, _LENGTH), range(series))
        wait_for_trees(collection)
        return timed(lambda: collection.distances(metric="dtw").result().matrix)

    for work, job, target in (
        (f"A profile of {samples:,} samples", profile, _MOST_TIME),
        (f"DTW between all of {series:,} series", pairs, None),
    ):
        rounds = []
        for seed in range(1 + _ROUNDS):  # The first loads the kernels.
            runs = []
            for db in (local, remote):
                runs.append(job(db, seed))
                db.drop_collection("job")
            np.testing.assert_allclose(runs[0][1], runs[1][1], atol=1e-6)
            rounds.append([seconds for seconds, _ in runs])
        threads, workers = map(statistics.median, zip(*rounds[1:], strict=True))
        yield within(f"{work}, on two one-thread workers", workers, "two threads", threads, target)


def _shards(setup: Setup, server, cluster: Cluster, url: str) -> Iterator[Row]:
    count = int(_SERIES * setup.scale)
    values, queries = _walks(0, count, _LENGTH), _walks(1, _QUERIES, _LENGTH)
    # Any server's buffers for messages grow over its first few loads, so those come before the two that are compared.
    for _ in range(_ROUNDS):
        server.grpc.create_collection("first", _LENGTH, shards=1).upsert(values[: count // 10], range(count // 10))
        server.grpc.drop_collection("first")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM FULL lookalike_series")
    collection = server.grpc.create_collection("sharded", _LENGTH, shards=_SHARDS)
    peaks = []
    for start, stop in ((0, count // 10), (count // 10, count)):
        with _peak_memory(server.process) as peak:
            collection.upsert(values[start:stop], range(start, stop))
            collection.search(queries[0])
            _settle(collection)
            timings = [timed(lambda: collection.search(query, _K)) for query in queries]  # noqa: B023
        peaks.append(peak())
        _require_exact(values[:stop], queries[0], timings[0][1])
    small, large = peaks
    yield Row(
        f"The server's peak memory, loading and searching {count:,} series",
        f"{large / 1e6:.0f} MB",
        f"a tenth of them {small / 1e6:.0f} MB",
        f"{large / small:.2f}×",
        verdict(f"≤ {_MOST_GROWTH}×", large / small <= _MOST_GROWTH),
    )
    yield Row("The index, for each series", f"{collection.info().index.bytes / count:.0f} bytes")
    with psycopg.connect(url) as connection:
        [(size,)] = connection.execute("SELECT pg_total_relation_size('lookalike_series')")
    yield Row("The database, for each series", f"{size / count:.0f} bytes")
    yield Row(f"A search of {_SHARDS} shards", duration(statistics.median(seconds for seconds, _ in timings)))
    stats = [result.stats for _, result in timings]
    yield Row("Of that, in the slower worker's index", duration(statistics.median(s.index_ms for s in stats) / 1e3))

    cluster.kill(cluster.workers[0])
    survivor = psutil.Process(cluster.workers[0].pid)
    before = sum(survivor.cpu_times()[:2])
    seconds, result = timed(lambda: collection.search(queries[0], _K))
    _require_exact(values, queries[0], result)
    yield Row("From killing one of the two workers to the next answer", duration(seconds))
    _settle(collection)
    spent = sum(survivor.cpu_times()[:2]) - before
    yield Row("A worker's processor time to load and pack a series", f"{spent / (count / 2) * 1e6:.1f} µs")


def _settle(collection) -> None:
    while (info := collection.info()).index.merging or info.index.version < info.version:
        time.sleep(0.1)


def _require_exact(values: np.ndarray, query: np.ndarray, result) -> None:
    def normalised(rows):
        rows = rows.astype(np.float64)
        return (rows - rows.mean(axis=-1, keepdims=True)) / rows.std(axis=-1, keepdims=True)

    blocks = np.array_split(values, 1 + len(values) // 10_000)
    distances = np.concatenate([np.linalg.norm(normalised(block) - normalised(query), axis=1) for block in blocks])
    assert [int(match.id) for match in result.matches] == distances.argsort()[:_K].tolist()


@contextmanager
def _peak_memory(process: psutil.Process) -> Iterator[Callable[[], int]]:
    sizes, done = [process.memory_info().rss], threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield lambda: max(sizes)
    finally:
        done.set()
        watcher.join()
