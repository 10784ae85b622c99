"""Servers and PostgreSQL killed under load."""

import time
from contextlib import ExitStack

import psycopg

from lookalike import LookalikeError
from lookalike.storage.cluster import PrivateCluster, reaching
from tests.faults.processes import kill_postgres, postmaster, rounds
from tests.faults.workload import Workload


def finish_jobs(workload, client, url):
    """Every job that was acknowledged gives the right profile, unless it was killed as often as any job may be."""
    with psycopg.connect(url) as connection:
        # This only spares the wait for a dead worker's silence, which tests/cli/test_crashes.py sits through.
        connection.execute("UPDATE lookalike_jobs SET seen = seen - interval '1 minute' WHERE finished IS NULL")
    for job in list(workload.jobs.unchecked):
        try:
            workload.jobs.finish(client, job)
        except LookalikeError:
            if "its worker died 3 times" not in (client.job(job).info().error or ""):
                raise


def test_a_second_server_on_the_same_directory_and_then_kill_9_during_loads_merges_and_jobs(serve):
    server = serve().start()
    workload, cluster = Workload(server, jobs=True), server.directory / "postgres"
    first = postmaster(cluster)
    assert "another server is using" in serve(directory=server.directory).refusal()
    assert postmaster(cluster) == first
    for number in rounds(1):
        with workload.running():
            workload.advance()
            moments = {
                "a merge": lambda: server.clients[1].collection("series").info().index.merging,
                "a job": lambda: server.clients[1].jobs(state="running", limit=1),
                "any moment": lambda: time.sleep(workload.rng.random()) is None,
            }
            workload.until(moments[moment := list(moments)[number % 3]])
            server.kill()
            if number % 2:
                kill_postgres(cluster)
        server.start()
        workload.check()
        print(f"round {number + 1}: killed at {moment}, {sum(each.acknowledged for each in workload.writers)} writes")
    assert workload.jobs.acknowledged
    with reaching(cluster) as (_, url):
        finish_jobs(workload, server.clients[0], url)


def test_postgresql_restarted_or_killed_under_load(serve, tmp_path):
    directory = tmp_path / "cluster"

    def restart():
        cluster.close()
        cluster.enter_context(PrivateCluster(directory))

    def kill_one_backend():
        next(each for each in postmaster(directory).children() if "[local]" in " ".join(each.cmdline())).kill()

    with ExitStack() as cluster, reaching(directory) as (_, url):
        restart()
        server = serve(url).start()
        workload = Workload(server, jobs=True)
        for number in rounds(0.15, least=3):
            with workload.running():
                workload.advance()
                [restart, lambda: kill_postgres(directory), kill_one_backend][number % 3]()
                workload.advance(3)
            workload.check()
        assert any("error connecting" in each for each in server.logged("warning"))
        finish_jobs(workload, server.clients[0], url)
        workload.jobs.step(server.clients[0])
        server.stop()


def test_two_servers_with_concurrent_writers_while_one_is_killed(serve, new_database):
    url = new_database()
    steady, victim = serve(url).start(), serve(url).start()
    workload = Workload(steady, victim)
    for _ in rounds(0.1):
        with workload.running():
            workload.advance()
            victim.kill()
            workload.advance(writers=workload.series[:2])
        victim.start()
        workload.check()
    assert all(steady_address not in each for each in workload.refusals for steady_address in steady.addresses)
