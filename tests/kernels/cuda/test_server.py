"""A real server with `--device cuda`, in the simulator, beside one on the CPU."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("numba_cuda", reason="numba-cuda is not installed (the gpu extra)")

import lookalike
from lookalike.model.local_server import running_server
from tests.shapes import three_kinds

RNG = np.random.default_rng(0)
SERIES, RECORDING = RNG.normal(size=(8, 10, 2)).cumsum(axis=1), RNG.normal(size=(60, 2)).cumsum(axis=0)
SERIES[5] = SERIES[2]
RECORDING[40:50] = RECORDING[10:20]
QUERY = SERIES[2] + RNG.normal(size=(10, 2)) / 4

metrics = pytest.mark.parametrize("metric", ["euclidean", "dtw"])


@pytest.fixture(scope="module")
def both(clients, new_database, tmp_path_factory):
    """A client of the server on the card, and one of the server on the CPU."""
    directory = tmp_path_factory.mktemp("simulated")
    program = "from tests.kernels.cuda.simulator import lookalike_command; lookalike_command()"
    options = ["--device=cuda", "--port=0", "--grpc-port=0", "--data-dir", directory, "--log-level=error"]
    environment = os.environ | {"LOOKALIKE_DATABASE_URL": new_database(), "LOOKALIKE_API_KEY": "simulated"}
    with subprocess.Popen(
        [sys.executable, "-c", program, "serve", *options],
        cwd=Path(__file__).parents[3],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert "ready" in process.stdout.readline()
            with lookalike.connect(running_server(directory).grpc, "simulated") as client:
                yield client, clients["rest"]
        finally:
            process.terminate()


def filled(both, name, series, **settings):
    collections = [client.create_collection(name, **settings) for client in both]
    for collection in collections:
        collection.upsert(series, range(len(series)), [{"group": row % 3} for row in range(len(series))])
    return collections


def assert_same_matches(on_card, on_cpu):
    assert (on_card.stats.device, on_cpu.stats.device) == ("cuda", "cpu")
    assert on_card.matches == on_cpu.matches != []
    assert on_card.stats.raw_reads == on_cpu.stats.raw_reads


def results(*jobs):
    found = [job.result() for job in jobs]
    assert [job.device for job in jobs] == ["cuda", "cpu"]
    return found


@metrics
@pytest.mark.parametrize("normalize", [True, False])
def test_searches_equal_the_cpus_to_the_last_bit(both, name, metric, normalize):
    collections = filled(both, name, SERIES + 1000, length=10, channels=2, normalize=normalize)
    on_card, on_cpu = (each.search(QUERY + 1000, 3, metric=metric) for each in collections)
    assert_same_matches(on_card, on_cpu)
    assert [match.id for match in on_card.matches[:2]] == ["2", "5"]
    edge = on_cpu.matches[-1].distance
    assert_same_matches(*(each.search(QUERY + 1000, max_distance=edge, metric=metric) for each in collections))
    many = (each.search_many(ids=["0", "2"], k=2, metric=metric, group_by="group") for each in collections)
    for pair in zip(*many, strict=True):
        assert_same_matches(*pair)


def test_weighted_and_aligned_searches_equal_the_cpus(both, name):
    collections = filled(both, name, SERIES[..., 0], length=10)
    assert_same_matches(*(each.search(QUERY[:, 0], 2, weights=np.arange(10.0)) for each in collections))
    assert_same_matches(*(each.search(RECORDING[:12, 0], 2, align=True) for each in collections))


@metrics
def test_matches_equal_the_cpus_to_the_last_bit(both, name, metric):
    collections, query = filled(both, name, [RECORDING]), RECORDING[10:20] + QUERY / 10
    on_card, on_cpu = (each.match(query, 3, metric=metric) for each in collections)
    assert_same_matches(on_card, on_cpu)
    assert [match.offset for match in on_card.matches[:2]] == [10, 40]
    edge = on_cpu.matches[-1].distance
    assert_same_matches(*(each.match(query, max_distance=edge, metric=metric) for each in collections))


def test_requests_at_once_share_the_card_among_series_of_unequal_lengths(both, name):
    on_card, on_cpu = filled(both, name, [RECORDING[5 * row :][: 8 + row] for row in range(4)])
    with ThreadPoolExecutor(3) as threads:
        found = list(threads.map(lambda query: on_card.search(query, 2, metric="dtw"), SERIES[:3]))
    for query, result in zip(SERIES, found, strict=False):
        assert_same_matches(result, on_cpu.search(query, 2, metric="dtw"))


@pytest.mark.parametrize("lengths", [[10] * 5, [6, 9, 10, 7, 9]], ids=["even", "uneven"])
def test_distances_are_the_cpus_but_for_rounding(both, name, lengths):
    collections = filled(both, name, [series[:length] for series, length in zip(SERIES, lengths, strict=False)])
    on_card, on_cpu = results(*(each.distances(metric="dtw", band=2) for each in collections))
    np.testing.assert_allclose(on_card.matrix, on_cpu.matrix, rtol=1e-14)


@pytest.mark.parametrize("method", ["graph", "kmedoids", "kmeans"])
def test_the_same_seed_gives_the_cpus_clusters(both, name, method):
    collections = filled(both, name, three_kinds([16] * 6), length=16)
    on_card, on_cpu = results(*(each.cluster(3, method, seed=1) for each in collections))
    assert on_card.labels == on_cpu.labels


@pytest.mark.parametrize("options", [{}, {"normalize": False}, {"other": "1"}], ids=["self", "raw", "other"])
def test_profiles_name_the_cpus_neighbours_among_repeats(both, name, options):
    repeats = np.concatenate([np.tile(RECORDING[:7], (4, 1)), RECORDING[20:28]])
    collections = filled(both, name, [repeats, repeats[3:25]])
    on_card, on_cpu = results(*(each.profile("0", 5, **options) for each in collections))
    for side in ("",) if "other" in options else ("", "left_", "right_"):
        assert getattr(on_card, side + "indices").tolist() == getattr(on_cpu, side + "indices").tolist()
        np.testing.assert_allclose(getattr(on_card, side + "distances"), getattr(on_cpu, side + "distances"), 1e-14)
