"""DTW: matches beside wildboar, whole series beside MESSI, and all pairs beside dtaidistance."""

from collections.abc import Callable, Iterator

import numpy as np
from dtaidistance.dtw import distance_matrix_fast

from benchmarks import data
from benchmarks.dtw_peers import dtaidistance_search, messi_searches
from benchmarks.harness import Row, Server, Setup, duration, faster, fastest, race, serving, with_recall
from benchmarks.match_peers import wildboar_scan
from benchmarks.recordings import race_matches, stored
from benchmarks.scan_truth import ScanTruth
from benchmarks.truth import K
from benchmarks.whole_series import store
from lookalike.kernels.dtw import pair_dtw
from lookalike.kernels.threads import spread

# For each query length: leads, samples of each, queries and target. wildboar's pruning fails on long queries,
# where one window can cost it 40 ms, so they get little data.
_MATCHES = {
    256: (20, 650_000, 7, 25),
    16: (20, 650_000, 5, 1),
    64: (20, 650_000, 5, 1),
    1024: (2, 1024 + 3000, 3, 1),
    8192: (2, 8192 + 40, 3, 1),
}
_SERIES = 100_000
_SEARCHES = 30
_SLOW_SEARCHES = 5
_PAIRED_SERIES = 300
_PAIR_BAND = 25
_PAIRS_A_CALL = 2048


def run(setup: Setup) -> Iterator[Row]:
    count = int(_SERIES * setup.scale)
    with serving(setup.folder) as server:
        if setup.mitdb.is_dir():
            for length in _MATCHES:
                yield from _matches(server, setup, length)
            yield from _whole_series(server, data.ecg_windows(setup.mitdb, count))
        yield from _whole_series(server, data.random_walks(count))
    yield from _all_pairs()


def _matches(server: Server, setup: Setup, length: int) -> Iterator[Row]:
    leads, samples, count, target = _MATCHES[length]
    dataset, band = data.ecg_recordings(setup.mitdb, length, setup.scale), data.five_percent(length)
    dataset = dataset._replace(series=dataset.series[:leads, :samples].copy())
    peers = {"wildboar, best match only": wildboar_scan(dataset.series, length, "scaled_dtw", band)}
    with stored(server, dataset) as transports:
        yield from race_matches({"gRPC": transports["gRPC"]}, dataset, peers, count, target, band, rounds=1)


def _whole_series(server: Server, dataset: data.Dataset) -> Iterator[Row]:
    name, series, queries = dataset
    band = data.five_percent(data.LENGTH)
    collection, _ = store(server, dataset)
    truth = ScanTruth(series, queries, band)
    prepared, peer_queries = data.normalised(series, np.float64), data.normalised(queries, np.float64)
    work = f"{name}, {len(series):,} series, 10-NN, band {band}, gRPC"
    for peer_name, peers, count, rounds, target in (
        ("MESSI", messi_searches(prepared, band), _SEARCHES, 3, 5),
        ("dtaidistance", {"dtaidistance": dtaidistance_search(prepared, band)}, _SLOW_SEARCHES, 1, None),
    ):
        rivals = {label: lambda row, peer=peer: peer(peer_queries[row]) for label, peer in peers.items()}
        rivals["ours"] = lambda row: collection.search(queries[row], K, metric="dtw", band=band)
        timings = race(rivals, range(count), rounds)
        ours = timings["ours"]
        truth.require_exact(ours.answers)
        if peers:
            peer = fastest(timings, peer_name)
            yield faster(work, ours.seconds, with_recall(peer_name, truth.recall(peer.answers)), peer.seconds, target)
        else:
            yield Row(work, duration(ours.seconds), f"{peer_name} not measured")
    server.grpc.drop_collection("series")


def _all_pairs() -> Iterator[Row]:
    series = data.normalised(data.random_walks(_PAIRED_SERIES).series, np.float64)
    one, other = np.triu_indices(len(series), 1)
    spans = [slice(start, start + _PAIRS_A_CALL) for start in range(0, len(one), _PAIRS_A_CALL)]

    def ours(dtype: str) -> Callable:
        rows = series[:, None].astype(dtype)
        return lambda _: np.concatenate(
            spread(lambda span: pair_dtw(rows, rows, one[span], other[span], _PAIR_BAND), spans)
        )

    def peer(_: int) -> np.ndarray:
        # Its pruning is no faster here, and returns infinity for some close pairs.
        return distance_matrix_fast(series, window=_PAIR_BAND + 1, compact=True, use_pruning=False)

    tolerances = {"float64": 1e-9, "float32": 1e-4}
    timings = race({dtype: ours(dtype) for dtype in tolerances} | {"peer": peer}, range(3), rounds=1)
    for dtype, tolerance in tolerances.items():
        np.testing.assert_allclose(timings[dtype].answers[-1], timings["peer"].answers[-1], rtol=tolerance)
        work = f"all {len(one):,} pairs of {len(series)} series, band {_PAIR_BAND}, {dtype}, in process"
        yield faster(work, timings[dtype].seconds, "dtaidistance", timings["peer"].seconds, 12)
