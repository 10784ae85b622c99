"""Overload, abandoned queries, the index's memory, and what an operator sees of them."""

import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import grpc
import numpy as np
import pytest
import urllib3
from prometheus_client.parser import text_string_to_metric_families

import lookalike
from lookalike.kernels.threads import spread
from lookalike.model.operations import SEARCH_MANY, SERVICE
from lookalike.model.series import Count
from lookalike.proto import lookalike_pb2 as messages
from lookalike.server import dispatch
from lookalike.server.rest import bodies
from lookalike.server.running import Settings, running
from lookalike.server.services.table import SERVICES


@pytest.fixture
def get(server):
    with urllib3.connection_from_url(server.addresses.rest) as pool:
        yield lambda path, **headers: pool.request(
            "GET", path, headers={"Authorization": f"Bearer {server.key}"} | headers
        )


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_requests_past_a_full_lane_are_refused_at_once_and_other_lanes_go_on(
    tmp_path, new_database, monkeypatch, transport
):
    release = threading.Event()
    monkeypatch.setattr(dispatch, "MAX_WAITING_REQUESTS", 2)
    monkeypatch.setitem(dispatch._LANE_THREADS, "read", 2)
    monkeypatch.setitem(SERVICES, "CountSeries", lambda *_: release.wait() and Count())
    with (
        running(Settings(tmp_path, new_database(), port=0, grpc_port=0)) as server,
        lookalike.connect(getattr(server.addresses, transport), server.key) as client,
        ThreadPoolExecutor(10) as callers,
    ):
        collection = client.create_collection("c")
        ended = as_completed([callers.submit(collection.count) for _ in range(10)])
        try:
            assert all(isinstance(next(ended).exception(), lookalike.OverloadedError) for _ in range(6))
            assert collection.append("a", [1, 2]).length == 2
        finally:
            release.set()
        assert [each.result() for each in ended] == [0] * 4


def test_large_bodies_are_not_held_without_bound(server, clients, name, monkeypatch):
    entered, release = threading.Event(), threading.Event()
    monkeypatch.setattr(bodies, "MAX_ARRIVING_BYTES", 1_500_000)
    monkeypatch.setitem(SERVICES, "CountSeries", lambda *_: entered.set() or (release.wait() and Count()))
    collection, large = clients["rest"].create_collection(name), {"note": "x" * 1_000_000}
    with ThreadPoolExecutor(1) as caller:
        held = caller.submit(collection.count, large)
        entered.wait()
        try:
            with pytest.raises(lookalike.OverloadedError):
                collection.page(large)
            assert collection.page().series == []
        finally:
            release.set()
    assert (held.result(), collection.page(large).series) == (0, [])


def test_a_query_stops_when_its_caller_gives_up(server, db, name, monkeypatch, wait_until):
    steps, ended = [], threading.Event()

    def endless(*_):
        try:
            spread(lambda step: steps.append(step) or time.sleep(0.01), range(100_000))
        finally:
            ended.set()

    db.create_collection(name)
    monkeypatch.setitem(SERVICES, "CountSeries", endless)
    with (
        lookalike.connect(db._transport.url, server.key, timeout=0.5) as client,
        pytest.raises(lookalike.UnavailableError, match="timeout"),
    ):
        lookalike.Collection(client._transport, name).count()
    wait_until(ended.is_set)
    assert 0 < len(steps) < 100_000


def test_a_message_is_measured_after_decompression(server):
    message = messages.CountSeriesRequest(collection="c", filter=" " * (65 << 20)).SerializeToString()
    with grpc.insecure_channel(
        server.addresses.grpc.removeprefix("grpc://"), [("grpc.enable_http_proxy", 0)]
    ) as channel:
        call = channel.unary_unary(f"/{SERVICE}/CountSeries")
        with pytest.raises(grpc.RpcError, match="RESOURCE_EXHAUSTED"):
            call(message, metadata=[("authorization", f"Bearer {server.key}")], compression=grpc.Compression.Gzip)


def test_series_that_the_index_has_no_room_for_are_refused_whole(tmp_path, new_database):
    values = np.random.default_rng(0).normal(size=(3000, 256))
    with (
        running(Settings(tmp_path, new_database(), port=0, grpc_port=0, index_limit=2_000_000)) as server,
        lookalike.connect(server.addresses.grpc, server.key) as client,
    ):
        collection, recordings = client.create_collection("c", 256), client.create_collection("r")
        collection.upsert(values)
        for refused in (lambda: collection.upsert(values), lambda: recordings.append("a", values.ravel())):
            with pytest.raises(lookalike.LimitExceededError, match="LOOKALIKE_MAX_INDEX_BYTES"):
                refused()
        assert (collection.count(), recordings.count(), collection.search(values[0]).matches[0].distance) == (
            3000,
            0,
            0,
        )
        client.drop_collection("c")
        assert recordings.append("a", values.ravel()).length == values.size


def test_limits_are_set_by_variables():
    def run(value):
        code = "from lookalike.model.search import Search; Search.parse({'collection': 'c', 'id': 'a', 'k': 6})"
        return subprocess.run(
            [sys.executable, "-c", code],
            env=os.environ | {"LOOKALIKE_MAX_RESULTS": value},
            capture_output=True,
            text=True,
        ).stderr

    assert "k: Input should be less than or equal to 5" in run("5")
    assert "LOOKALIKE_MAX_RESULTS must be a whole number" in run("many")


def test_metrics_count_requests_and_need_a_key_for_all_collections(get, clients, name):
    def sample(metric, **labels):
        families = text_string_to_metric_families(get("/metrics").data.decode())
        return sum(
            each.value for family in families for each in family.samples if (each.name, each.labels) == (metric, labels)
        )

    labels = {"operation": "GetSeries", "transport": "grpc", "code": "not-found"}
    before, collection = sample("lookalike_requests_total", **labels), clients["grpc"].create_collection(name, 3)
    collection.upsert(np.eye(3))
    with pytest.raises(lookalike.NotFoundError):
        collection.get("none")
    assert sample("lookalike_requests_total", **labels) == before + 1
    assert (sample("lookalike_series", collection=name), sample("lookalike_database_up")) == (3, 1)
    narrow = clients["grpc"].create_key(name, "admin", [name]).key
    assert [get("/metrics", Authorization=f"Bearer {key}").status for key in ("wrong", narrow)] == [401, 403]


def test_a_request_id_leads_from_an_error_to_the_log(get, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "lookalike")
    monkeypatch.setitem(SERVICES, "ListCollections", lambda *_: 1 / 0)
    reply = get("/v1/collections", **{"X-Request-Id": "mine-1"})
    assert (reply.status, reply.headers["x-request-id"], "mine-1" in reply.json()["detail"]) == (500, "mine-1", True)
    assert [
        each.fields["code"] for each in caplog.records if getattr(each, "fields", {}).get("request_id") == "mine-1"
    ] == ["internal"]
    assert get("/v1/key", **{"X-Request-Id": 'not "plain"'}).headers["x-request-id"].replace("-", "").isalnum()


def test_a_batch_whose_reply_must_be_too_large_is_refused_before_any_search(db, name, monkeypatch):
    db.create_collection(name, 4).upsert(np.random.default_rng(0).normal(size=(200, 4)))
    monkeypatch.setattr("lookalike.server.services.searching.find", None)
    with pytest.raises(lookalike.LimitExceededError, match="1000000 matches"):
        db._transport.ask(SEARCH_MANY, {"collection": name, "queries": np.ones((5001, 4)), "k": 100_000})
