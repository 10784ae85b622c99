"""Every representation on one collection, switched in turn: beside the default, and beside FAISS's flat index."""

from collections.abc import Iterator

import faiss
import numpy as np

from benchmarks import data
from benchmarks.harness import Row, Setup, duration, faster, race, serving, timed, wait_for_trees, within
from benchmarks.truth import K, Truth

SERIES = 1_000_000
_QUERIES = 200
_FIXED = ("dft", "dct", "haar", "chebyshev", "paa", "pla", "sax")
_ADAPTIVE = ("apca", "dft-best")
# The R*-tree and FAISS are slow, and are timed on fewer queries.
_SLOW_QUERIES = 40


def run(setup: Setup) -> Iterator[Row]:
    count = int(SERIES * setup.scale)
    dataset = data.ecg_windows(setup.mitdb, count) if setup.mitdb.is_dir() else data.random_walks(count)
    name, series, queries = dataset
    truth = {rows: Truth(series, queries[:rows]) for rows in (_QUERIES, _SLOW_QUERIES)}
    flat, peer_queries = faiss.IndexFlatL2(data.LENGTH), data.normalised(queries)
    flat.add(data.normalised(series))
    with serving(setup.folder / "server") as server:
        default, other = (server.grpc.create_collection(each, data.LENGTH) for each in ("default", "other"))
        load_seconds, _ = timed(lambda: default.upsert(series, dataset.ids))
        other.upsert(series, dataset.ids)
        wait_for_trees(default)
        wait_for_trees(other)
        default.advise(sample=64)  # Compiles the kernels of apca and dft-best, on an install's first use.
        advise_seconds, advice = timed(default.advise)
        work = f"{name}, advise ({advice.representation}, {advice.dimensions} dimensions)"
        yield within(work, advise_seconds, "loading", load_seconds, 1)

        rivals = {
            "other": lambda row: other.search(queries[row], K),
            "default": lambda row: default.search(queries[row], K),
        }
        for representation, tree in [*((each, "packed") for each in _FIXED + _ADAPTIVE), ("svd", "rstar")]:
            switch_seconds, _ = timed(lambda: (other.reindex(representation, tree=tree), wait_for_trees(other)))  # noqa: B023
            work = f"{name}, {representation}, {tree} tree; switched in {duration(switch_seconds)}"
            rows = _QUERIES if tree == "packed" else _SLOW_QUERIES
            timings = race(rivals, range(rows))
            truth[rows].require_exact(timings["other"].answers)
            if representation in _ADAPTIVE:
                peer = race({"flat": lambda row: flat.search(peer_queries[row : row + 1], K)}, range(_SLOW_QUERIES))
                yield faster(work, timings["other"].seconds, "FAISS flat", peer["flat"].seconds, 5)
            else:
                target = 2 if tree == "packed" else None
                yield within(work, timings["other"].seconds, "the default", timings["default"].seconds, target)

        weights = 1.0 * (np.abs(np.arange(data.LENGTH) - data.LENGTH / 2) < data.LENGTH / 4)
        rivals["other"] = lambda row: default.search(queries[row], K, weights=weights)
        timings = race(rivals, range(_QUERIES))
        _require_weighted(series, queries[:3], weights, timings["other"].answers)
        work = f"{name}, weights of 1 on the middle half and 0 elsewhere"
        yield within(work, timings["other"].seconds, "unweighted", timings["default"].seconds)


def _require_weighted(series: np.ndarray, queries: np.ndarray, weights: np.ndarray, answers: list) -> None:
    for query, answer in zip(data.normalised(queries, np.float64), answers, strict=False):
        blocks = np.array_split(series, 1 + len(series) // 8192)
        squares = np.concatenate([(data.normalised(block, np.float64) - query) ** 2 @ weights for block in blocks])
        np.testing.assert_allclose([match.distance for match in answer.matches], np.sqrt(np.sort(squares)[:K]))
