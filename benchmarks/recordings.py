"""Recordings stored for `match`, and the race of a match against its peers."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import lookalike
from benchmarks.data import Dataset
from benchmarks.harness import ROUNDS, Row, Server, faster, race, wait_for_trees, with_recall
from benchmarks.match_peers import Peer
from benchmarks.scan_truth import ScanTruth
from benchmarks.truth import K

Transports = Mapping[str, lookalike.Collection]


@contextmanager
def stored(server: Server, dataset: Dataset) -> Iterator[Transports]:
    collection = server.grpc.create_collection("recordings")
    collection.upsert(list(dataset.series), dataset.ids)
    collection.match(dataset.queries[0], K)
    wait_for_trees(collection)
    os.sync()
    yield {"gRPC": collection, "REST": server.rest.collection("recordings")}
    server.grpc.drop_collection("recordings")


def race_matches(
    transports: Transports,
    dataset: Dataset,
    peers: Mapping[str, Peer],
    count: int,
    target: float | None,
    band: int = 0,
    rounds: int = ROUNDS,
) -> Iterator[Row]:
    """A row for each transport, beside the fastest of the peers."""
    name, rows, queries = dataset
    options = {"metric": "dtw", "band": band} if band else {}
    ours = {
        transport: lambda query, collection=collection: collection.match(query, K, **options)
        for transport, collection in transports.items()
    }
    timings = race(ours | dict(peers), queries[:count], rounds)
    truth = ScanTruth(rows, queries[:count], band)
    for transport in ours:
        truth.require_exact(timings[transport].answers)
    best = min(peers, key=lambda peer: timings[peer].seconds)
    peer_name = with_recall(best, truth.recall(timings[best].answers))
    size = f"{rows.size / 1e6:.3g}M" if rows.size >= 1e6 else f"{rows.size:,}"
    work = f"{name}, {size} samples, a query of {queries.shape[1]:,}" + (f", band {band}" if band else "")
    for transport in ours:
        yield faster(f"{work}, {transport}", timings[transport].seconds, peer_name, timings[best].seconds, target)
