"""The server as a process of its own, with its private PostgreSQL."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import psycopg
import pytest
import urllib3

import lookalike
from lookalike.migrations import _ADVISORY_LOCK
from lookalike.model.local_server import running_server

ANY_PORTS = ("--port=0", "--grpc-port=0")


@contextmanager
def command(*arguments, until):
    """Gives the process and its output up to a line that holds `until`."""
    with subprocess.Popen(
        [sys.executable, "-m", "lookalike", *arguments], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            lines = [process.stdout.readline()]
            while until not in lines[-1]:
                assert lines[-1], "".join(lines)
                lines.append(process.stdout.readline())
            yield process, lines
        finally:
            process.terminate()


def postgres_is_running(directory):
    return (directory / "postgres" / "data" / "postmaster.pid").exists()


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_demo_prints_a_curl_line_that_gives_its_answer(tmp_path):
    directory = tmp_path / "it's a $folder"
    with command("demo", "--data-dir", directory, *ANY_PORTS, until="Ctrl-C") as (process, lines):
        (line,) = (line for line in lines if line.lstrip().startswith("curl "))
        environment = os.environ | {"no_proxy": "*"}
        reply = json.loads(subprocess.run(line, shell=True, capture_output=True, check=True, env=environment).stdout)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    assert len(reply["matches"]) == 5
    assert "raw rows" in "".join(lines)
    assert all(f" {match['offset']} " in "".join(lines) for match in reply["matches"])
    assert not postgres_is_running(directory)


def test_the_demo_run_once_exits_and_leaves_nothing_running(tmp_path):
    with command("demo", "--once", "--data-dir", tmp_path, *ANY_PORTS, until="curl") as (process, _):
        assert process.wait() == 0
    assert not postgres_is_running(tmp_path)


def test_an_acknowledged_write_survives_kill_9(tmp_path):
    for stored in (0, 1):
        with (
            command("serve", "--data-dir", tmp_path, *ANY_PORTS, until="ready") as (process, _),
            lookalike.connect(data_dir=tmp_path) as client,
        ):
            collection = client.create_collection("c", 3, exist_ok=True)
            assert len(collection.search([1, 2, 3]).matches) == stored
            collection.upsert([[1, 2, 3]], ["a"])
            if not stored:
                process.kill()
    assert not postgres_is_running(tmp_path)


def test_the_server_is_alive_before_it_is_ready(tmp_path, wait_until, new_database):
    url = new_database()
    arguments = [
        sys.executable,
        "-m",
        "lookalike",
        "serve",
        "--data-dir",
        tmp_path,
        "--database-url",
        url,
        *ANY_PORTS,
    ]
    with psycopg.connect(url) as blocker:
        blocker.execute("SELECT pg_advisory_xact_lock(%s)", (_ADVISORY_LOCK,))
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: running_server(tmp_path))
                with urllib3.connection_from_url(running_server(tmp_path).rest) as pool:
                    assert [pool.request("GET", path).status for path in ("/healthz", "/readyz")] == [
                        200,
                        503,
                    ]
                    blocker.rollback()
                    wait_until(lambda: pool.request("GET", "/readyz").status == 200)
            finally:
                process.terminate()


def test_no_request_compiles_a_kernel_once_the_server_is_ready(tmp_path, new_database):
    script = """
import gc, sys, pathlib, numpy as np, lookalike
from numba.core.dispatcher import Dispatcher
from lookalike.server.running import Settings, running

def signatures():
    kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {f"{kernel.__name__}{types}" for kernel in kernels for types in kernel.signatures}

with running(Settings(pathlib.Path(sys.argv[1]), sys.argv[2], port=0, grpc_port=0)) as server:
    ready = signatures()
    with lookalike.connect(data_dir=sys.argv[1]) as db:
        values = np.random.default_rng(0).normal(size=(1500, 20, 2)).astype(np.float32)
        beats, ecg = db.create_collection("beats", 20, channels=2), db.create_collection("ecg")
        beats.upsert(values, range(1500), {"lot": 1})
        while beats.info().index.merging:
            pass
        ecg.upsert([values.reshape(-1, 2), values[0]], metadata={"lot": 1}, rate=2)
        for options in ({"group_by": "lot"}, {"metric": "dtw", "with_path": True}, {"max_distance": 1}):
            beats.search_many(values[:3], **options)
            beats.search(values[:2].reshape(-1, 2), align=True, **options)
            beats.match(values[0, :5], min_amplitude=1, **options)
            for length in (5, 60, 1100):
                ecg.match(values.ravel()[:length], k=1, rate=2, **options)
            ecg.append("grown", values[0])
        ecg.search(values[0], metric="dtw", filter={"$id": "grown"})
print(sorted(signatures() - ready))
"""
    output = subprocess.run([sys.executable, "-c", script, tmp_path, new_database()], stdout=subprocess.PIPE, text=True)
    assert output.stdout == "[]\n"
