"""Beside pgvector: its exact scan, and its approximate HNSW index. It runs on the `postgres` extra's programs."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from unittest import mock

import numpy as np
import psycopg
from pgvector.psycopg import register_vector

from benchmarks import data
from benchmarks.bare_copy import copy_rows, encode_rows
from benchmarks.crowd import crowd
from benchmarks.harness import Row, Setup, faster, race, serving, timed, wait_for_trees
from benchmarks.truth import K, Truth
from benchmarks.whole_series import SERIES
from lookalike.storage.cluster import PrivateCluster
from lookalike.storage.programs import FOLDER_VARIABLE, bundled_folders

_CLIENTS = 8
_BEST_SETTINGS = f"""
    SET maintenance_work_mem = '4GB'; SET max_parallel_maintenance_workers = {os.cpu_count()};
    SET max_parallel_workers_per_gather = {os.cpu_count()}
"""


def run(setup: Setup) -> Iterator[Row]:
    count = int(SERIES * setup.scale)
    dataset = data.ecg_windows(setup.mitdb, count) if setup.mitdb.is_dir() else data.random_walks(count)
    name, series, queries = dataset
    truth, peer_queries = Truth(series, queries[:500]), data.normalised(queries)
    vectors = np.zeros(count, [("dimensions", ">i2"), ("unused", ">i2"), ("values", ">f4", data.LENGTH)])
    vectors["dimensions"], vectors["values"] = data.LENGTH, data.normalised(series)
    rows, ids = encode_rows(vectors), dataset.ids

    with (
        serving(setup.folder / "lookalike") as server,
        mock.patch.dict(os.environ, {FOLDER_VARIABLE: str(next(iter(bundled_folders())))}),
        PrivateCluster(setup.folder / "pgvector") as cluster,
        psycopg.connect(cluster.url, autocommit=True) as connection,
    ):
        collection = server.grpc.create_collection("series", data.LENGTH)
        loading, _ = timed(lambda: (collection.upsert(series, ids), wait_for_trees(collection)))
        connection.execute(f"CREATE EXTENSION vector; {_BEST_SETTINGS}")
        connection.execute(f"CREATE TABLE items (id bigint, embedding vector({data.LENGTH}))")
        register_vector(connection)
        copying, _ = timed(lambda: copy_rows(connection, "items", rows))
        connection.execute("VACUUM ANALYZE items")

        def peer(row: int, on: psycopg.Connection = connection) -> list[int]:
            statement = f"SELECT id FROM items ORDER BY embedding <-> %b LIMIT {K}"
            return [found for (found,) in on.execute(statement, (peer_queries[row],))]

        def compare(label: str, count: int) -> Row:
            os.sync()
            timings = race({"ours": lambda row: collection.search(queries[row], K), "peer": peer}, range(count))
            truth.require_exact(timings["ours"].answers)
            peer_name = f"{label} (recall {truth.recall(timings['peer'].answers):.0%})"
            return faster(f"{name}, one query, gRPC", timings["ours"].seconds, peer_name, timings["peer"].seconds)

        yield compare("pgvector's scan", 50)
        with ExitStack() as stack:
            others = [stack.enter_context(psycopg.connect(cluster.url, autocommit=True)) for _ in range(_CLIENTS)]
            for other in others:
                register_vector(other)
            ours = crowd([lambda row: collection.search(queries[row], K)] * _CLIENTS)
            theirs = crowd([partial(peer, on=other) for other in others], 10)
        truth.require_exact([ours.answers[row] for row in range(min(500, len(ours.answers)))])
        yield faster(
            f"{name}, {_CLIENTS} clients, time for each query", 1 / ours.rate, "pgvector's scan", 1 / theirs.rate, 100
        )
        building, _ = timed(lambda: connection.execute("CREATE INDEX ON items USING hnsw (embedding vector_l2_ops)"))
        yield compare("pgvector's HNSW", 500)
        yield faster(f"{name}, store and index", loading, "pgvector's COPY and HNSW", copying + building)
