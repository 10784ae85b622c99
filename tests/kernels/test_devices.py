"""The choice of device. The card here is the CPU in disguise: it rounds differently, or fails, at any size."""

import logging
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lookalike.kernels import card_pairs, devices
from lookalike.kernels.devices import Card, Cost
from lookalike.kernels.dtw import pair_dtw
from lookalike.kernels.ragged import even_pool, pool_of
from lookalike.mining.clustering.measures import Measure, square
from lookalike.mining.execution import LocalThreads, Run

LARGE, SMALL = Cost(cpu=10.0, card=0.01), Cost(cpu=0.001, card=0.002)


def ready_card(always=False):
    card = Card(always)
    card._ready_at = 0.0
    return card


@pytest.fixture
def install(monkeypatch):
    """Gives this process a card whose distances are off by up to `error`, and returns the sizes of its calls."""

    def with_card(card, error=0.0):
        calls, rng = [], np.random.default_rng(0)

        def on_card(left, right, firsts, seconds, band):
            calls.append(len(firsts))
            distances = pair_dtw(left.block, right.block, firsts, seconds, band or 0)
            return distances * (1 + error * rng.uniform(-1, 1, len(firsts)))

        monkeypatch.setattr(card_pairs, "_on_card", on_card)
        monkeypatch.setattr(devices, "_card_for", lambda _: card)
        devices.current_card.cache_clear()
        return calls

    yield with_card
    devices.current_card.cache_clear()


def walks(*shape):
    return np.random.default_rng(0).normal(size=shape).cumsum(axis=-1)


def broken(*_):
    raise RuntimeError("an illegal memory access")


def test_auto_takes_only_work_that_wins_and_only_once_the_card_is_open():
    assert [ready_card().attempt(cost, lambda: "card") for cost in (SMALL, LARGE)] == [None, "card"]
    assert ready_card(always=True).attempt(SMALL, lambda: "card") == "card"
    assert Card(always=False).attempt(LARGE, lambda: "card") is None


def test_a_busy_card_leaves_work_to_the_cpu():
    card, began, release = ready_card(), threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as threads:
        first = threads.submit(card.attempt, Cost(100, 1), lambda: began.set() or release.wait())
        began.wait()
        assert card.attempt(Cost(1.5, 1), lambda: "card") is None
        release.set()
        assert first.result()
    assert card.attempt(Cost(1.5, 1), lambda: "card") == "card"


def test_a_card_that_keeps_failing_rests_and_is_tried_again(caplog, monkeypatch):
    card = ready_card()
    for _ in range(devices.FAULTS_BEFORE_REST + 2):
        assert card.attempt(LARGE, broken) is None
    assert [record.levelno for record in caplog.records] == [*[logging.ERROR] * 3, logging.WARNING]
    later = devices.time.monotonic() + devices.REST_SECONDS
    with monkeypatch.context() as patch:
        patch.setattr(devices.time, "monotonic", lambda: later)
        assert card.attempt(LARGE, lambda: "card") == "card"
    with pytest.raises(RuntimeError, match="illegal"):
        ready_card(always=True).attempt(LARGE, broken)


@pytest.mark.parametrize(
    ("rows", "band", "reported", "sent"),
    [(17, 25, 10, False), (512, 25, 10, False), (4096, 25, 10, True), (4096, 25, 4000, False), (4096, None, 1, False)],
)
def test_auto_verifies_on_the_card_only_where_that_spares_more_than_it_costs(install, rows, band, reported, sent):
    calls, series = install(card := ready_card()), walks(rows, 1, 256)
    card_pairs.rough_distances(card, series[:1], series, np.zeros(rows, np.int64), band, reported)
    assert bool(calls) == sent


def test_under_auto_a_clustering_gets_the_cpus_bits_whichever_device_works(install, caplog):
    series = walks(150, 1, 128).astype(np.float32)
    centred = series - series.mean(axis=2, keepdims=True)

    def matrix(values):
        with LocalThreads(1) as threads:
            return square(Measure("dtw", 30), even_pool(values), run := Run(threads)), run.watch.card_used

    install(None)
    expected, _ = matrix(centred)
    for error, used in (0, True), (1e-7, False):
        calls = install(ready_card(), error)
        found, card_used = matrix(centred)
        assert (calls, card_used, "The GPU failed" in caplog.text) == ([150 * 149 // 2], used, not used)
        assert np.array_equal(found, expected)
    calls = install(ready_card())
    for unlike in centred + 100, centred.repeat(2, axis=1), centred[:10]:
        matrix(unlike)
    assert not calls
    assert not card_pairs.rounds_alike(*[pool_of(np.zeros(5), np.array([2, 3]), 1)] * 2)


@pytest.mark.parametrize(("metric", "normalize"), [("euclidean", True), ("dtw", False)])
def test_the_cards_rounding_moves_no_tie_and_no_edge(clients, name, install, metric, normalize):
    """Whole numbers tie often, and in many batches of candidates."""
    rng, client = np.random.default_rng(1), clients["grpc"]
    whole = client.create_collection(name, length=8, normalize=normalize)
    whole.upsert(rng.integers(3, size=(2000, 8)), range(2000), [{"group": row % 7} for row in range(2000)])
    long = client.create_collection(f"{name}-long", normalize=normalize)
    long.upsert([rng.integers(3, size=9000), rng.normal(size=9000)], ["a", "b"])

    def answers():
        found = []
        for query in np.random.default_rng(2).integers(3, size=(2, 8)) + 0.0, np.zeros((1, 8)), walks(1, 8):
            found += whole.search_many(query, 30, metric=metric, group_by="group", per_group=5)
            for ask in whole.search, long.match:
                found += [ask(query[0], k, metric=metric) for k in (1, 500)]
                found.append(ask(query[0], max_distance=found[-1].matches[200].distance, metric=metric))
        return [result.matches for result in found], {result.stats.device for result in found}

    expected, _ = answers()
    install(ready_card(always=True), error=1e-14)
    assert answers() == (expected, {"cuda"})


def test_after_a_fault_the_cpu_answers(clients, name, install, monkeypatch, caplog):
    collection = clients["grpc"].create_collection(name)
    collection.upsert([walks(20_000)], ["long"])
    collection.upsert(walks(9, 300), range(9))

    def answers():
        found, job = collection.match(walks(64), 3, metric="dtw"), collection.distances(ids=range(9), metric="dtw")
        return found.matches, job.result().matrix.tolist(), found.stats.device, job.device

    expected = answers()
    install(ready_card())
    monkeypatch.setattr(card_pairs, "pairs_cost", lambda *_: LARGE)
    monkeypatch.setattr(card_pairs, "_on_card", broken)
    assert answers() == expected
    assert caplog.text.count("The GPU failed, so the CPU answers") >= 2


def python(*arguments, **environment):
    """In a process that can see no card."""
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", **environment}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "environment"), [(["serve", "--device=cuda"], {}), (["worker"], {"LOOKALIKE_DEVICE": "cuda"})]
)
def test_cuda_without_a_card_is_an_error_at_the_start(tmp_path, arguments, environment):
    ended = python("-m", "lookalike", *arguments, "--data-dir", tmp_path / "data", **environment)
    assert ended.returncode == 1
    assert "error: the device cuda needs" in ended.stderr
    assert "Traceback" not in ended.stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.skipif(devices._has_driver(), reason="this machine has an NVIDIA driver")
def test_auto_without_a_driver_imports_nothing_more_and_says_nothing():
    program = """
import logging, sys
logging.basicConfig(level="INFO")
from lookalike.kernels import card_pairs, card_tiles, devices
print(devices.current_card(), {"numba.cuda", "pydantic", "fastapi", "psycopg"} & set(sys.modules))
"""
    ended = python("-c", program)
    assert (ended.stdout, ended.stderr) == ("None set()\n", "")


def test_any_process_takes_its_device_from_its_environment(monkeypatch):
    monkeypatch.setattr(devices, "_setting", None)
    monkeypatch.setenv("LOOKALIKE_DEVICE", "gpu")
    devices.current_card.cache_clear()
    with pytest.raises(devices.DeviceError, match="LOOKALIKE_DEVICE is 'gpu'; expected one of auto, cpu, cuda"):
        devices.current_card()


@pytest.mark.parametrize(("name", "complaints"), [(lambda: None, 0), (broken, 1)], ids=["no card", "a broken card"])
def test_auto_with_a_driver_but_no_usable_card_stays_on_the_cpu(monkeypatch, caplog, name, complaints):
    pytest.importorskip("numba_cuda", reason="numba-cuda is not installed (the gpu extra)")
    monkeypatch.setattr(devices, "_has_driver", lambda: True)
    monkeypatch.setattr("lookalike.kernels.cuda.card_name", name)
    card = devices._card_for.__wrapped__("auto")
    for thread in threading.enumerate():
        if thread.name == "gpu":
            thread.join()
    assert card.attempt(LARGE, lambda: "card") is None
    assert len(caplog.records) == complaints
