"""Damaged index files, full disks, restores and newer schemas."""

import os
import subprocess
from contextlib import contextmanager, suppress

import psycopg
import pytest

from lookalike.storage import backups
from lookalike.storage.cluster import reaching
from lookalike.storage.database import Database
from lookalike.storage.programs import find_client
from tests.faults.processes import IS_LONG, rounds
from tests.faults.workload import Workload


def overwrite(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 4)
        file.write(b"\x7f" * (path.stat().st_size // 2))


DAMAGES = [overwrite, lambda path: os.truncate(path, 100), lambda path: path.unlink()]


def saved_segments(server):
    return [path for path in server.directory.glob("index/*/*") if path.name != "manifest"]


def test_index_files_damaged_under_a_running_server_and_before_a_start(serve, new_database):
    server = serve(new_database()).start()
    workload = Workload(server)
    for _ in rounds(0.05):
        workload.write()
        server.stop()
        server.start()
        assert saved_segments(server)
        for damage in DAMAGES[:2]:
            for path in saved_segments(server):
                damage(path)
            workload.check()
        server.kill()
        for path in saved_segments(server):
            DAMAGES[workload.rng.integers(3)](path)
        server.start()
        workload.check()
    assert any("will be rebuilt" in each for each in server.logged("warning"))


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir(parents=True)
    try:
        line = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=0700", "tmpfs", folder]
        subprocess.run(line, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("a full disk needs a small tmpfs, which this user cannot mount")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder, spare_bytes):
    ballast = folder / "ballast"
    with ballast.open("wb", buffering=0) as file:
        with suppress(OSError):
            while file.write(bytes(1 << 20)):
                pass
        file.truncate(max(0, file.tell() - spare_bytes))
    try:
        yield
    finally:
        ballast.unlink()


def test_a_full_disk_under_the_index_and_under_postgresql(serve, tmp_path, wait_until):
    index, cluster = tmp_path / "server" / "index", tmp_path / "server" / "postgres"
    server = serve(directory=tmp_path / "server", foreseen=["The private database"])
    with small_disk(index, 8), small_disk(cluster, 400 if IS_LONG else 160):
        try:
            workload = Workload(server.start())
            with filled(index, 1 << 16):
                workload.write()
                wait_until(lambda: any("was not saved" in each for each in server.logged("warning")))
                assert (workload.refusals, saved_segments(server)) == ([], [])
                workload.check()

            for _ in rounds(0.02):
                with workload.running():
                    # First a table cannot grow, which fails a write. Then the log cannot, which stops PostgreSQL.
                    with filled(cluster, 1 << 18):
                        workload.refusals.clear()
                        failed_starts = len(server.logged("error"))
                        workload.until(lambda: workload.refusals)
                        exhaust_the_log(cluster)
                        workload.until(lambda: len(server.logged("error")) > failed_starts)  # noqa: B023
                    workload.advance()
                workload.check()
            server.stop()
            assert saved_segments(server)
        finally:
            server.close()


def exhaust_the_log(cluster):
    with reaching(cluster) as (_, url), suppress(psycopg.OperationalError), psycopg.connect(url) as connection:
        for _ in range(100):
            connection.execute("SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()")


def test_a_database_restored_from_an_older_dump_and_then_migrated_by_a_newer_program(serve, new_database, tmp_path):
    server = serve(url := new_database()).start()
    workload, dump = Workload(server), tmp_path / "dump"
    workload.write()
    backups.back_up(Database(url), dump)
    go_back = workload.remember()

    # Under the running server, whose index then knows keys and versions that are about to be used again.
    workload.write()
    with psycopg.connect(url) as connection:
        pg_restore = find_client("pg_restore", connection.info.server_version // 10_000)
    subprocess.run([pg_restore, "--clean", "--single-transaction", "--dbname", url, dump], check=True)
    go_back()
    workload.write(6)
    workload.check()

    # And while it is stopped, with its saved index ahead of the database.
    server.stop()
    server.url = new_database()
    backups.restore(Database(server.url), dump)
    go_back()
    with psycopg.connect(server.url, autocommit=True) as connection:
        connection.execute("UPDATE lookalike_schema SET version_num = '9' || version_num")
        assert "written by a newer Lookalike" in server.refusal()
        connection.execute("UPDATE lookalike_schema SET version_num = substr(version_num, 2)")
    server.start()
    workload.check()
    workload.write()
    workload.check()
