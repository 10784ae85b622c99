"""SIGTERM: requests under way finish, new ones are refused, and jobs go back to the queue."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import psycopg
import pytest
import urllib3

from lookalike import UnavailableError
from lookalike.model import operations
from lookalike.model.series import LoadPart


def is_refused(client):
    try:
        client.collections()
    except UnavailableError:
        return True
    return False


def test_what_is_under_way_finishes_and_jobs_are_queued_again(serve, new_database, wait_until):
    server = serve(url := new_database()).start()
    client, resume = server.clients[0], threading.Event()
    client.create_collection("c", 2)
    client.create_collection("long").append("a", np.random.default_rng(0).normal(size=2_000_000))
    job = client.collection("long").profile("a", 50)

    def load(client, name):
        def parts():
            resume.wait()
            yield LoadPart.parse({"collection": "c", "series": [{"id": name, "values": [1, 2]}], "last": True})

        return client._transport.stream(operations.LOAD, LoadPart.parse({"collection": "c"}), parts())

    rest, key = urlsplit(server.addresses.rest), f"Bearer {server.key}"
    body = json.dumps({"series": [{"id": "slow body", "values": [1, 2]}]})
    with (
        ThreadPoolExecutor() as pool,
        socket.create_connection((rest.hostname, rest.port)) as slow,
        urllib3.connection_from_url(server.addresses.rest, maxsize=2) as http,
    ):
        try:
            head = f"POST /v1/collections/c/series HTTP/1.1\r\nAuthorization: {key}\r\nContent-Length: {len(body)}"
            slow.sendall(f"{head}\r\n\r\n{body[:9]}".encode())
            loads = [pool.submit(load, *each) for each in zip(server.clients, ("rest", "grpc"), strict=True)]
            waiting = pool.submit(client._transport.ask, operations.GET_JOB, {"job": job.id, "wait": 60})
            events = http.request("GET", "/v1/events/stream", headers={"Authorization": key}, preload_content=False)
            busy = b'lookalike_lane_requests{lane="stream"} 2.0'
            wait_until(lambda: busy in http.request("GET", "/metrics", headers={"Authorization": key}).data)
            wait_until(lambda: job.state == "running")

            server.process.terminate()
            wait_until(lambda: all(map(is_refused, server.clients)))
            with pytest.raises(UnavailableError):
                waiting.result()
            events.read()
            time.sleep(0.5)
            slow.sendall(body[9:].encode())
            assert slow.recv(100).startswith(b"HTTP/1.1 200")
        finally:
            resume.set()
        assert [each.result().stored for each in loads] == [1, 1]
    server.process.communicate(timeout=60)
    assert server.process.returncode == 0
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT state, crashes FROM lookalike_jobs").fetchall() == [("queued", 0)]
        stored = connection.execute("SELECT id FROM lookalike_series WHERE data IS NOT NULL ORDER BY id").fetchall()
        assert stored == [("grpc",), ("rest",), ("slow body",)]
