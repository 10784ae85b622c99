"""Storing and indexing, beside a bare COPY of the same values into a table with no index."""

import os
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

import psycopg

from benchmarks import data
from benchmarks.bare_copy import copy_rows, encode_rows
from benchmarks.harness import Row, Setup, serving, timed, wait_for_trees, within
from benchmarks.truth import K, Truth
from benchmarks.whole_series import SERIES
from lookalike.storage.cluster import PrivateCluster

_ROUNDS = 3


def run(setup: Setup) -> Iterator[Row]:
    dataset = data.random_walks(int(SERIES * setup.scale))
    truth = Truth(dataset.series, dataset.queries[:1])
    rows = encode_rows(dataset.series.view(f"V{dataset.series[0].nbytes}").ravel())
    folder = setup.folder / "round"
    bare, ours = [], {"grpc": [], "rest": []}
    for _ in range(_ROUNDS):
        bare.append(_bare_copy(folder, rows))
        for transport, rounds in ours.items():
            rounds.append(_load(folder, transport, dataset, truth))
    for label, rounds in zip(("gRPC", "REST"), ours.values(), strict=True):
        searchable, packed = map(statistics.median, zip(*rounds, strict=True))
        work = f"{len(dataset.series):,} series over {label}"
        yield within(f"{work}, until a search answers", searchable, "bare COPY", statistics.median(bare), 2)
        yield within(f"{work}, until the tree is built", packed, "bare COPY", statistics.median(bare))


def _afresh(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def _bare_copy(folder: Path, rows: memoryview) -> float:
    _afresh(folder)
    with PrivateCluster(folder) as cluster, psycopg.connect(cluster.url, autocommit=True) as connection:
        connection.execute("CREATE TABLE bare (id bigint, data bytea)")
        return timed(lambda: copy_rows(connection, "bare", rows))[0]


def _load(folder: Path, transport: str, dataset: data.Dataset, truth: Truth) -> tuple[float, float]:
    _afresh(folder)
    ids = dataset.ids
    with serving(folder) as server:
        collection = getattr(server, transport).create_collection("series", data.LENGTH)
        storing, _ = timed(lambda: collection.upsert(dataset.series, ids))
        searching, result = timed(lambda: collection.search(dataset.queries[0], K))
        packing, _ = timed(lambda: wait_for_trees(collection))
    truth.require_exact([result])
    return storing + searching, storing + searching + packing
