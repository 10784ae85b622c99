"""A job's life, whatever it computes."""

import threading
from contextlib import contextmanager

import numpy as np
import psycopg
import pytest

import lookalike
from lookalike.model import operations
from lookalike.server.jobs import profiling, worker
from lookalike.server.running import Settings, running, working

NOISE = np.random.default_rng(0).normal(size=600_000)
# Too long to be run at submission.
QUEUED = 15_000


@pytest.fixture
def noise(db, name):
    collection = db.create_collection(name)
    collection.append("n", NOISE)
    yield collection
    db.drop_collection(name)


@contextmanager
def serving(directory, url, **settings):
    with (
        running(Settings(directory, url, port=0, grpc_port=0, **settings)) as server,
        lookalike.connect(server.addresses.grpc, server.key) as client,
    ):
        yield client


def test_a_running_profile_serves_its_best_so_far_and_keeps_it_when_cancelled(db, noise, wait_until):
    job = noise.profile("n", 50)
    wait_until(lambda: job.progress > 0)
    with pytest.raises(TimeoutError, match="still running"):
        job.result(timeout=0.01)
    wait_until(lambda: (so_far := job.partial()) is not None and so_far.done > 0)
    early = job.partial()
    assert early.partial
    row = np.flatnonzero(early.indices >= 0)[0]
    one, other = (NOISE[at : at + 50] for at in (row, early.indices[row]))
    assert early.distances[row] == pytest.approx(np.sqrt(100 * (1 - np.corrcoef(one, other)[0, 1])))

    assert job.cancel().state == "cancelled"
    with pytest.raises(lookalike.ConflictError, match="was cancelled"):
        db.job(job.id).result()
    late = job.partial()
    assert early.done <= late.done < 1
    assert (late.distances <= early.distances + 1e-6).all()


def test_a_budget_gives_a_partial_profile_that_is_not_reused(noise):
    for _ in range(2):
        result = noise.profile("n", 50, budget=0.05).result()
        assert (result.partial, result.reused) == (True, False)
        assert result.done < 0.5


def test_a_short_job_does_not_wait_behind_long_ones(db, noise, name):
    long = [noise.profile("n", 50 + number) for number in range(6)]
    assert noise.profile("n", 50, length=1000).state == "succeeded"
    assert {job.state for job in long} <= {"queued", "running"}
    assert len(db.jobs(name, state="queued")) >= 2


def test_few_pairs_are_queued_if_there_is_much_to_read_or_to_find(noise):
    jobs = [
        noise.profile("n", 8, other="n", other_length=10),
        noise.snippets("n", 8, k=1000, length=1000),
        noise.rules("n", 8, motifs=100, length=1000),
    ]
    assert all(repr(job).endswith("queued)") for job in jobs)


def test_dropping_a_collection_stops_and_removes_its_jobs(server, db, name, wait_until):
    collection = db.create_collection(name)
    collection.append("n", NOISE)
    job = collection.profile("n", 50)
    wait_until(lambda: job.state == "running")
    db.drop_collection(name)
    with pytest.raises(lookalike.NotFoundError, match="there is no job"):
        job.result()
    wait_until(lambda: not server.context.worker._running)


def test_jobs_are_listed_newest_first_a_page_at_a_time(db, noise, name, monkeypatch):
    monkeypatch.setattr("lookalike.clients.client.MAX_JOBS_LISTED", 2)
    jobs = [noise.profile("n", window, length=100) for window in range(5, 10)]
    jobs.pop(1).delete()
    listed = db.jobs(name)
    assert [each.id for each in listed] == [job.id for job in reversed(jobs)]
    assert [each.options["window"] for each in db.jobs(name, limit=3)] == [9, 8, 7]
    assert listed[0].created <= listed[0].started <= listed[0].finished
    assert jobs[0].cancel().state == "succeeded"
    assert db.job(jobs[0].id).result().window == 5


def test_a_page_after_a_job_that_is_gone_is_refused_and_not_empty(db, noise):
    job = noise.profile("n", 5, length=100)
    job.delete()
    with pytest.raises(lookalike.NotFoundError, match="list them again"):
        job._transport.ask(operations.LIST_JOBS, {"cursor": job.id})


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (lookalike.LimitExceededError("too much"), lookalike.LimitExceededError, "failed: too much"),
        (KeyError("private"), lookalike.LookalikeError, "failed unexpectedly; its worker's log has the details$"),
    ],
)
def test_a_job_that_fails_raises_its_error(noise, monkeypatch, fault, kind, cause):
    def fail(*_):
        raise fault

    monkeypatch.setattr(profiling.Profile, "compute", fail)
    with pytest.raises(kind, match=cause):
        noise.profile("n", 50).result()


def test_a_job_reads_one_snapshot(noise, monkeypatch):
    compute, read, changed = profiling.Profile.compute, threading.Event(), threading.Event()

    def pause(*arguments):
        read.set()
        changed.wait()
        return compute(*arguments)

    monkeypatch.setattr(profiling.Profile, "compute", pause)
    job, version = noise.profile("n", 50, length=QUEUED), noise.info().version
    read.wait()
    noise.upsert([np.zeros(QUEUED)], ["n"])
    changed.set()
    assert (job.result().version, job.result().distances.min() > 1) == (version, True)
    assert noise.profile("n", 50, length=QUEUED).result().distances.max() == 0


def test_jobs_wait_for_a_worker_and_results_outlive_the_server(tmp_path, new_database):
    url = new_database()
    with serving(tmp_path, url, jobs=0) as client:
        collection = client.create_collection("c")
        collection.append("n", NOISE[:500])
        first, cancelled, doomed = (collection.profile("n", window) for window in (10, 11, 12))
        assert (first.state, first.partial(), cancelled.cancel().state) == ("queued", None, "cancelled")
        with working(Settings(tmp_path, url)):
            expected = first.result().distances
            doomed.result()
        doomed = collection.profile("n", 13)
        collection.delete(["n"])
    with serving(tmp_path, url) as client:
        assert (client.job(first.id).result().distances == expected).all()
        assert client.job(cancelled.id).state == "cancelled"
        with pytest.raises(lookalike.NotFoundError, match='no series "n"'):
            client.job(doomed.id).result()


def test_a_server_that_stops_hands_its_job_back(tmp_path, new_database, wait_until):
    with serving(tmp_path, url := new_database()) as client:
        client.create_collection("c").append("n", NOISE)
        job = client.collection("c").profile("n", 50, budget=1)
        wait_until(lambda: job.state == "running")
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT state, crashes FROM lookalike_jobs").fetchall() == [("queued", 0)]
    with serving(tmp_path, url) as client:
        assert client.job(job.id).result().done > 0


def test_a_dead_workers_job_is_taken_over_unless_it_keeps_killing_them(tmp_path, new_database):
    with (
        serving(tmp_path, url := new_database(), jobs=0) as client,
        psycopg.connect(url, autocommit=True) as connection,
    ):
        client.create_collection("c").append("n", NOISE[:500])
        orphan, killer = (client.collection("c").profile("n", 10) for _ in range(2))
        connection.execute("UPDATE procrastinate_jobs SET status = 'doing'")
        connection.execute(
            "UPDATE lookalike_jobs SET state = 'running', seen = now() - make_interval(secs => %s), "
            "crashes = 2 * (id = %s)::int",
            (worker.SILENT_SECONDS, killer.id),
        )
        with working(Settings(tmp_path, url)):
            assert orphan.result().window == 10
            with pytest.raises(lookalike.LookalikeError, match="died 3 times"):
                killer.result()
        assert connection.execute("SELECT count(*) FROM procrastinate_jobs").fetchone() == (0,)


def test_jobs_go_on_after_every_connection_is_cut(tmp_path, new_database):
    with serving(tmp_path, url := new_database()) as client, psycopg.connect(url, autocommit=True) as connection:
        collection = client.create_collection("c")
        collection.append("n", NOISE[:QUEUED])
        for window in (10, 11):
            assert collection.profile("n", window).result(timeout=60).window == window
            connection.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND usename = user AND pid <> pg_backend_pid()"
            )


def test_old_jobs_and_the_profiles_of_deleted_series_are_removed(tmp_path, new_database, wait_until):
    with serving(tmp_path, url := new_database()) as client, psycopg.connect(url, autocommit=True) as connection:
        collection = client.create_collection("c")
        collection.upsert([NOISE[:9000]] * 2, ["kept", "gone"])
        kept, old = (collection.profile(series, 10) for series in ("kept", "gone"))
        collection.delete(["gone"])
        connection.execute("UPDATE lookalike_jobs SET finished = now() - interval '31 days' WHERE id = %s", (old.id,))
        with working(Settings(tmp_path, url)):
            wait_until(lambda: connection.execute("SELECT series FROM lookalike_profiles").fetchall() == [("kept",)])
        assert [job.id for job in client.jobs()] == [kept.id]
