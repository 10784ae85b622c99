"""Jobs' tasks on real workers."""

import threading
from contextlib import contextmanager

import numpy as np
import psutil
import pytest

import lookalike
from lookalike.mining.execution import LocalThreads, Run
from lookalike.server.cluster import executor
from lookalike.server.cluster.executor import DaskExecutor
from tests import naive_elastic as naive
from tests.dask_cluster import process_of
from tests.shapes import three_kinds

VALUES = np.random.default_rng(0).normal(size=6000).cumsum()


@pytest.fixture
def signals(site, name, monkeypatch):
    """A profile of it is queued, and takes some dozens of small tasks."""
    monkeypatch.setattr("lookalike.mining.profiles.joins.TASK_CELLS", 1 << 15)
    monkeypatch.setattr("lookalike.server.jobs.windowed._SHORT_PAIRS", 100_000)
    collection = site.db.create_collection(name)
    collection.append("a", VALUES)
    yield collection
    site.db.drop_collection(name)


def assert_exact(profile):
    rows = np.arange(0, len(profile.distances), 97)
    for row in rows:
        truth = naive.window_distances(VALUES[row : row + 32, None], VALUES[:, None], 32)[0]
        truth[max(row - 8, 0) : row + 9] = np.inf
        assert (profile.indices[row], profile.distances[row]) == (truth.argmin(), pytest.approx(truth.min()))


def test_tasks_run_on_every_worker_and_raise_their_own_errors(site):
    with LocalThreads(1) as local:
        run = Run(DaskExecutor(site.link, local))
        shared = run.executor.share(np.arange(3))
        assert set(run.map(process_of, [(shared,)] * 8)) == {worker.pid for worker in site.cluster.workers}
        assert list(run.map(process_of, [(shared,)])) == [psutil.Process().pid]
        with pytest.raises(IndexError):
            list(run.map(np.take, [(shared, 1), (shared, 3)]))


def test_the_cluster_listens_on_loopback_alone(site):
    for process in (site.cluster.scheduler, *site.cluster.workers):
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_dtw_pairs_and_clusters_equal_those_of_local_threads(site, clients, name, monkeypatch):
    monkeypatch.setattr("lookalike.mining.clustering.measures.TASK_WORK", 1)
    monkeypatch.setattr("lookalike.server.jobs.clustering._SHORT_PAIR_VALUES", 0)
    outcomes = []
    for db in (site.db, clients["grpc"]):
        collection = db.create_collection(name, length=32)
        collection.upsert(three_kinds([32] * 60), range(60))
        distances = collection.distances(metric="dtw").result().matrix
        outcomes.append((distances, collection.cluster(3, "graph", seed=0).result().labels))
        db.drop_collection(name)
    np.testing.assert_equal(*outcomes)


@contextmanager
def paused_profile(signals, monkeypatch):
    """It is a fifth of the way through."""
    report, reached, resumed = Run.report, threading.Event(), threading.Event()

    def pause(run, fraction):
        if 0.2 < fraction < 0.5 and not reached.is_set():
            reached.set()
            resumed.wait()
        report(run, fraction)

    monkeypatch.setattr(Run, "report", pause)
    job = signals.profile("a", 32)
    try:
        assert reached.wait(120)
        yield job
    finally:
        resumed.set()


def test_a_job_outlives_every_worker_that_held_its_arguments(site, signals, monkeypatch):
    with paused_profile(signals, monkeypatch) as job:
        for worker in site.cluster.workers:
            site.cluster.kill(worker)
    site.cluster.add_worker()
    assert_exact(job.result(timeout=120))


def test_without_a_scheduler_jobs_wait_and_can_be_cancelled(site, signals, wait_until, monkeypatch):
    with paused_profile(signals, monkeypatch) as waiting:
        for process in (site.cluster.scheduler, *site.cluster.workers):
            site.cluster.kill(process)
    wait_until(lambda: site.link.trouble)
    assert signals.profile("a", 32, length=200).state == "succeeded"

    cancelled, worker = signals.profile("a", 33), site.server.context.worker
    wait_until(lambda: len(worker._running) == 2)
    cancelled.cancel()
    wait_until(lambda: len(worker._running) == 1)
    assert (cancelled.info().state, waiting.info().state) == ("cancelled", "running")

    site.cluster.start_scheduler()
    site.cluster.add_worker()
    assert_exact(waiting.result(timeout=120))

    site.cluster.kill(site.cluster.workers[0])
    monkeypatch.setattr(executor, "PATIENCE_SECONDS", 0.1)
    with pytest.raises(lookalike.LookalikeError, match=r"scheduler at .* has no workers"):
        signals.profile("a", 34).result(timeout=60)
