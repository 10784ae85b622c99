"""The 10 best Euclidean matches in long recordings, beside FFT scans; index memory; appends."""

from collections.abc import Iterator

import numpy as np

from benchmarks import data
from benchmarks.harness import Row, Server, Setup, race, serving, verdict, within
from benchmarks.match_peers import scipy_scan, stumpy_scan, wildboar_scan
from benchmarks.recordings import Transports, race_matches, stored

_OTHER_LENGTHS = (16, 64, 1024, 8192)
_SHORT_RECORDINGS = 10_000
_NOISE_SHAPE = (34, 650_000)  # That of the ECG leads.
_LONG_SAMPLES = 20_000_000
_APPENDED = 360


def run(setup: Setup) -> Iterator[Row]:
    with serving(setup.folder) as server:
        if setup.mitdb.is_dir():
            yield from _ecg(server, setup)
            yield from _alone(server, _cut_short(data.ecg_recordings(setup.mitdb, data.LENGTH), setup.scale))
        rows, samples = _NOISE_SHAPE
        noise = np.random.default_rng(3).standard_normal((rows, int(samples * setup.scale)), np.float32)
        yield from _alone(server, data.white_noise(0)._replace(series=noise))
        yield _appends(server, int(_LONG_SAMPLES * setup.scale))


def _beside_scipy(transports: Transports, dataset: data.Dataset, count: int, target: float) -> Iterator[Row]:
    peers = {"SciPy": scipy_scan(dataset.series, dataset.queries.shape[1])}
    return race_matches(transports, dataset, peers, count, target)


def _ecg(server: Server, setup: Setup) -> Iterator[Row]:
    dataset = data.ecg_recordings(setup.mitdb, data.LENGTH, setup.scale)
    rows = dataset.series
    with stored(server, dataset) as transports:
        over_grpc = {"gRPC": transports["gRPC"]}
        yield from _beside_scipy(transports, dataset, 40, 10)
        in_float64 = {"SciPy in float64": scipy_scan(rows, data.LENGTH, np.float64)}
        yield from race_matches(over_grpc, dataset, in_float64, 20, None)
        wildboar = {
            f"wildboar `{metric}`, best match only": wildboar_scan(rows, data.LENGTH, metric)
            for metric in ("mass", "scaled_euclidean")
        }
        for peers in (wildboar, {"`stumpy.mass`": stumpy_scan(rows, data.LENGTH)}):
            yield from race_matches(over_grpc, dataset, peers, 5, None, rounds=1)
        for length in _OTHER_LENGTHS:
            yield from _beside_scipy(over_grpc, data.ecg_recordings(setup.mitdb, length, setup.scale), 15, 1)
        size = transports["gRPC"].info().index.bytes / rows.size
        yield Row("ECG, index memory", f"{size:.2f} B a sample", "float32 4 B", target=verdict("≤ 3.5 B", size <= 3.5))


def _cut_short(dataset: data.Dataset, scale: float) -> data.Dataset:
    samples = dataset.series.size // _SHORT_RECORDINGS
    pieces = data.windows(list(dataset.series), int(_SHORT_RECORDINGS * min(scale, 1)), samples)
    return data.Dataset(f"ECG in {len(pieces):,} recordings", pieces, dataset.queries)


def _alone(server: Server, dataset: data.Dataset) -> Iterator[Row]:
    with stored(server, dataset) as transports:
        yield from _beside_scipy({"gRPC": transports["gRPC"]}, dataset, 15, 1)


def _appends(server: Server, samples: int) -> Row:
    random = np.random.default_rng(4)
    lengths = {"short": 10 * _APPENDED, "long": samples}
    collection = server.grpc.create_collection("growing")
    collection.upsert([random.standard_normal(length, np.float32) for length in lengths.values()], list(lengths))
    pieces = random.standard_normal((200, _APPENDED), np.float32)
    collection.match(pieces[0], 1)
    timings = race({name: lambda piece, name=name: collection.append(name, piece) for name in lengths}, pieces)
    # This query straddles the last two appends.
    found = collection.match(pieces[-2:].ravel(), 2).matches
    assert {match.id for match in found} == set(lengths)
    assert all(match.distance < 1e-6 and match.offset > lengths[match.id] for match in found)
    work = f"append {_APPENDED} samples to {samples:,}, gRPC"
    return within(work, timings["long"].seconds, f"to {lengths['short']:,}", timings["short"].seconds)
