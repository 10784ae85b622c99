"""Exact 10-NN beside FAISS and numpy: single queries, batches, filters, memory and restart."""

import os
import shutil
import statistics
from collections.abc import Callable, Iterator

import faiss
import numpy as np

import lookalike
from benchmarks import data
from benchmarks.harness import (
    Row,
    Server,
    Setup,
    faster,
    fastest,
    race,
    serving,
    verdict,
    wait_for_trees,
    within,
)
from benchmarks.truth import K, Truth

SERIES = 1_000_000
_PANORAMA = "PCA256,FlatL2Panorama16_512"
_SINGLE_QUERIES = 500
_SHARES = {"0.1%": 1, "10%": 100, "90%": 900}  # of a thousand


def run(setup: Setup) -> Iterator[Row]:
    count = int(SERIES * setup.scale)
    trials = [
        _small,
        lambda server: _unprunable(server, data.white_noise(count)),
        lambda server: _prunable(server, data.random_walks(count)),
        *[lambda server: _prunable(server, data.ecg_windows(setup.mitdb, count))] * setup.mitdb.is_dir(),
    ]
    folder = setup.folder / "server"
    for trial in trials:
        # A new database each time, or vacuuming the last trial's rows would run beside this one.
        shutil.rmtree(folder, ignore_errors=True)
        with serving(folder) as server:
            yield from trial(server)
    with serving(folder) as server:
        seconds = server.start_seconds
        yield Row(f"restart with {count:,} series", f"{seconds:.1f} s", target=verdict("< 5 s", seconds < 5))


def store(server: Server, dataset: data.Dataset, metadata: list | None = None) -> list[lookalike.Collection]:
    collection = server.grpc.create_collection("series", data.LENGTH)
    collection.upsert(dataset.series, dataset.ids, metadata)
    wait_for_trees(collection)
    os.sync()
    return [collection, server.rest.collection("series")]


def _prunable(server: Server, dataset: data.Dataset) -> Iterator[Row]:
    name, series, queries = dataset
    lots = np.random.default_rng(2).integers(0, 1000, len(series))
    over_grpc, over_rest = store(server, dataset, [{"lot": lot} for lot in lots.tolist()])
    truth, prepared = Truth(series, queries), data.normalised(series)
    panorama = faiss.index_factory(data.LENGTH, _PANORAMA)
    panorama.train(prepared[:: 1 + len(prepared) // 100_000].copy())
    panorama.add(prepared)
    peer_queries = data.normalised(queries)

    def with_threads(threads: int) -> Callable:
        def search(rows: int | slice) -> np.ndarray:
            faiss.omp_set_num_threads(threads)
            return panorama.search(np.atleast_2d(peer_queries[rows]), K)[1].squeeze()

        return search

    def filtered(share: int) -> Callable:
        return lambda row: over_grpc.search(queries[row], K, filter={"lot": {"$lt": share}})

    peers = {f"Panorama {threads}": with_threads(threads) for threads in {1, os.cpu_count()}}
    rivals = {
        "gRPC": lambda row: over_grpc.search(queries[row], K),
        "REST": lambda row: over_rest.search(queries[row], K),
        **{label: filtered(share) for label, share in _SHARES.items()},
    }
    singly = race(rivals | peers, range(_SINGLE_QUERIES))
    peer = fastest(singly, "Panorama")
    assert truth.recall(peer.answers) > 0.999
    for transport, target in (("gRPC", 4), ("REST", 3)):
        truth.require_exact(singly[transport].answers)
        yield faster(f"{name}, one query, {transport}", singly[transport].seconds, "Panorama", peer.seconds, target)
    reads = statistics.median(result.stats.raw_reads for result in singly["gRPC"].answers)
    yield Row(f"{name}, raw rows read, median", f"{reads:g}", target=verdict("≤ 40", reads <= 40))
    for label, share in _SHARES.items():
        Truth(series, queries[:_SINGLE_QUERIES], lots < share).require_exact(singly[label].answers)
        work = f"{name}, a filter that keeps {label}"
        yield within(work, singly[label].seconds, "unfiltered", singly["gRPC"].seconds, 1.5)

    rivals = {
        "gRPC": lambda rows: over_grpc.search_many(queries[rows], K),
        "REST": lambda rows: over_rest.search_many(queries[rows], K),
    }
    batches = race(rivals | {"Panorama": with_threads(os.cpu_count())}, [slice(None)] * 3)
    for transport in rivals:
        truth.require_exact(batches[transport].answers[-1])
        work = f"{name}, {len(queries):,} queries in a batch, {transport}"
        yield faster(work, batches[transport].seconds, "Panorama", batches["Panorama"].seconds, 8)

    size = over_grpc.info().index.bytes / len(series)
    yield Row(
        f"{name}, index memory",
        f"{size:.0f} B a series",
        "FAISS 1,024 B",
        target=verdict("≤ 400 B", size <= 400),
    )


def _unprunable(server: Server, dataset: data.Dataset) -> Iterator[Row]:
    name, series, queries = dataset
    collection, _ = store(server, dataset)
    prepared, peer_queries = data.normalised(series), data.normalised(queries)
    rivals = {
        "ours": lambda row: collection.search(queries[row], K),
        # The product alone: picking the ten best from it would add to the peer's time.
        "numpy": lambda row: (prepared @ peer_queries[row])[0],
    }
    timings = race(rivals, range(100))
    Truth(series, queries[:100]).require_exact(timings["ours"].answers)
    yield faster(f"{name}, one query, gRPC", timings["ours"].seconds, "numpy's product", timings["numpy"].seconds, 1.5)


def _small(server: Server) -> Iterator[Row]:
    dataset = data.random_walks(1000)
    truth = Truth(dataset.series, dataset.queries)
    for transport, collection in zip(("gRPC", "REST"), store(server, dataset), strict=True):
        rivals = {
            "search": lambda row: collection.search(dataset.queries[row], K),  # noqa: B023
            "count": lambda row: collection.count(),  # noqa: B023
        }
        timings = race(rivals, range(len(dataset.queries)))
        truth.require_exact(timings["search"].answers)
        work = f"1,000 random walks, one query, {transport}"
        yield within(work, timings["search"].seconds, "a call that reads one row", timings["count"].seconds)
