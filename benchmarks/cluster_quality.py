"""Mean NMI over the UCR sets, with k the number of classes and every other setting at its default.

A cell is the mean, then the time for all its sets. Methods that need every pair get only the sets as cut, and
tslearn only the small ones. The Laplace kernel's time includes Lookalike's own DTW matrix.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import lookalike
from benchmarks import cluster_peers as peers
from benchmarks.cluster_peers import Labelled
from benchmarks.harness import Setup, duration, serving, timed, verdict

_MOST_SERIES = 1500
_MOST_SAMPLES = 512
# Series × classes × length², which tslearn's time follows.
_SMALL_WORK = 25e6
_TARGETS = {"`graph`": 0.37, "`spiral`": 0.29}
_ALL_PAIRS = "`kmedoids`", "Laplace-kernel DTW"
_SLOW = "tslearn DTW k-means"

HEADINGS = ("Method", "Whole sets", f"Cut to {_MOST_SERIES:,} × {_MOST_SAMPLES}", "Small sets", "Target")

# Each method's NMI and seconds on one set.
Scores = dict[str, tuple[float, float]]


def run(setup: Setup) -> Iterator[list[str]]:
    if not (names := peers.ucr_names(setup)):
        return
    whole, cut, small = columns = [], [], []
    with serving(setup.folder) as server:
        # The first pass, on a tiny set, leaves nothing to be compiled or loaded while the clock runs.
        _score(server.grpc, peers.ucr_set(setup, names[0]).cut(50, 16), ())
        for name in names[:: max(1, round(1 / setup.scale))]:
            dataset = peers.ucr_set(setup, name)
            lesser = dataset.cut(_MOST_SERIES, _MOST_SAMPLES)
            is_whole = lesser.series.shape == dataset.series.shape
            is_small = is_whole and dataset.series.size * dataset.k * dataset.series.shape[1] <= _SMALL_WORK
            cut.append(_score(server.grpc, lesser, () if is_small else (_SLOW,)))
            whole.append(cut[-1] if is_whole else _score(server.grpc, dataset, (*_ALL_PAIRS, _SLOW)))
            small += cut[-1:] * is_small

    yield ["sets", *(str(len(column)) for column in columns), ""]
    for method in max(cut, key=len):
        target = _TARGETS.get(method)
        goal = verdict(f"≥ {target}", np.mean([each[method][0] for each in whole]) >= target) if target else ""
        yield [method, *(_cell(column, method) for column in columns), goal]


def _score(client: lookalike.Client, dataset: Labelled, left_out: tuple[str, ...]) -> Scores:
    collection, scores = dataset.store(client), {}
    for method, group in _methods(collection, dataset).items():
        if method not in left_out:
            seconds, labels = timed(group)
            scores[method] = dataset.nmi(labels), seconds
    client.drop_collection(dataset.name)
    return scores


def _methods(collection: lookalike.Collection, dataset: Labelled) -> dict[str, Callable[[], np.ndarray]]:
    def ours(method: str, **options: str) -> np.ndarray:
        return dataset.in_order(collection.cluster(k=dataset.k, method=method, seed=0, **options).result().labels)

    def laplace() -> np.ndarray:
        return peers.laplace_kernel(collection.distances(dataset.ids, "dtw").result().matrix, dataset.k)

    return {
        "`graph`": partial(ours, "graph"),
        "`spiral`": partial(ours, "spiral"),
        "`spiral`, move-split-merge": partial(ours, "spiral", metric="msm"),
        **{f"`{method}`": partial(ours, method) for method in ("kmeans", "kmedoids", "kshape", "features")},
        "Euclidean k-means": partial(peers.euclidean_k_means, dataset),
        "Laplace-kernel DTW": laplace,
        _SLOW: partial(peers.tslearn_k_means, dataset),
    }


def _cell(column: list[Scores], method: str) -> str:
    if not column or any(method not in each for each in column):
        return "–"
    scores, seconds = zip(*(each[method] for each in column), strict=True)
    return f"{np.mean(scores):.3f}, {duration(sum(seconds))}"
