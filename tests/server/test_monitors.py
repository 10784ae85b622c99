"""Monitors and their events, through appends, restarts and two servers."""

import json
import threading
from itertools import islice, pairwise

import grpc
import numpy as np
import psycopg
import pytest
import urllib3

import lookalike
from lookalike.model.operations import SERVICE
from lookalike.proto import lookalike_pb2 as messages
from lookalike.server.live import follower
from tests import naive_elastic as naive
from tests.shapes import planted

WINDOW = 20
STARTS = [100, 400, 430, 900, 1500]
VALUES = planted(1700, {0: STARTS}, WINDOW)
SHAPE = VALUES[100 : 100 + WINDOW]


@pytest.fixture
def collection(db, name):
    collection = db.create_collection(name)
    collection.append("a", VALUES[:200], rate=10, start=1000)
    yield collection
    db.drop_collection(name)


def pieces(length, count, seed=0):
    return pairwise(
        [0, *np.sort(np.random.default_rng(seed).choice(np.arange(1, length), count, replace=False)).tolist(), length]
    )


def offsets(events):
    return [event.offset for event in events]


@pytest.mark.parametrize("metric", ["euclidean", "dtw"])
def test_a_watch_raises_one_event_for_each_new_occurrence(collection, metric):
    watch = collection.create_watch("a", SHAPE, 0.3, metric=metric)
    from_the_start = collection.create_watch("a", SHAPE, 0.3, metric=metric, events_from=0)
    for start, stop in pieces(1500, 12):
        collection.append("a", VALUES[200:][start:stop])
    events = list(watch.events())
    assert (offsets(events), offsets(from_the_start.events())) == (STARTS[1:], STARTS)
    assert (events[0].time, events[0].length, events[0].kind, events[0].series) == (1040, WINDOW, "watch", "a")
    truth = naive.distance(SHAPE, VALUES[400 : 400 + WINDOW], 2 if metric == "dtw" else None)
    assert events[0].score == pytest.approx(truth, abs=1e-6)
    assert offsets(watch.events(events[1].cursor)) == STARTS[3:]
    assert (watch.info().events, watch.info().behind) == (4, 0)

    watch.delete()
    collection.append("a", VALUES[:200])
    assert (len(list(watch.events())), len(list(collection.events()))) == (4, 10)


def test_a_live_profile_equals_the_batch_profile(collection):
    live = collection.create_live_profile("a", WINDOW)
    collection.annotate("a", [{"offset": 105, "label": "V"}])
    for start, stop in pieces(300, 5):
        collection.append("a", VALUES[200:][start:stop])
    state = live.state(k=1)
    distances, indices = naive.profile(naive.self_join_distances(VALUES[:500], WINDOW)[0])
    np.testing.assert_allclose(state.distances, distances, atol=1e-6)
    assert state.indices.tolist() == indices.tolist()
    assert state.motifs[0].offsets == collection.motifs("a", WINDOW, 1).result()[0].offsets
    assert min(state.motifs[0].occurrences, key=lambda each: each.offset).annotations[0].label == "V"
    assert state.discords[0].time == pytest.approx(1000 + state.discords[0].offset / 10)
    assert len(state.plot().data) >= 3


def test_a_sketch_stands_for_the_latest_rows_and_names_the_channel_that_moved(db, collection):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3000, 1)) * [1, 2, 1000] + rng.normal(size=(3000, 3)) * [0.1, 0.2, 100]
    rows[2500:, 1] *= -1
    collection.append("plant", rows[:1000], channels=["flow", "heat", "pressure"])
    plain = collection.create_sketch("plant", last=400, epsilon=0.05)
    scored = collection.create_sketch("plant", last=400, threshold=3)
    collection.append("plant", rows[1000:])
    matrix, window = plain.matrix(), rows[-400:]
    assert np.linalg.norm(window.T @ window - matrix.T @ matrix, 2) <= 0.05 * (window**2).sum()
    (event,) = scored.events()
    assert (event.channels[0], 2480 <= event.offset <= 2520) == ("heat", True)
    assert db.monitor(scored.id).state().score > 3


def test_a_calibrated_threshold_is_quiet_on_history_and_fires_on_something_new(collection):
    wave = np.sin(np.arange(3000) * np.pi / 10) + np.random.default_rng(0).normal(0, 0.05, 3000)
    wave[2500:2510] = 0
    collection.append("b", wave[:2000])
    trial = collection.backtest("b", profile={"window": WINDOW}).result()
    assert (trial.calibrated, trial.events) == (True, [])
    live = collection.create_live_profile("b", WINDOW, threshold=trial.threshold)
    collection.append("b", wave[2000:])
    (event,) = live.events()
    assert 2480 <= event.offset <= 2510
    again = collection.backtest("b", profile={"window": WINDOW, "threshold": trial.threshold}).result()
    assert [(each.offset, each.neighbour) for each in again.events] == [(event.offset, event.neighbour)]
    assert again.plot().data


def test_a_jump_in_time_is_judged_alike_however_the_samples_came(collection):
    times = np.arange(1700.0) + 500 * (np.arange(1700) >= 410) + 500 * (np.arange(1700) >= 1510)
    for series, count in (("whole", 0), ("split", 30)):
        collection.append(series, VALUES[:1], timestamps=times[:1])
        watch = collection.create_watch(series, SHAPE, 0.3)
        for start, stop in pieces(1699, count):
            collection.append(series, VALUES[1:][start:stop], timestamps=times[1:][start:stop])
            list(watch.events())
        assert [(event.offset, event.time) for event in watch.events()] == [(100, 100), (430, 930), (900, 1400)]


def test_a_monitor_starts_afresh_on_a_series_that_is_stored_again(collection):
    watch, live = collection.create_watch("a", SHAPE, 0.3), collection.create_live_profile("a", WINDOW)
    collection.delete(["a"])
    with pytest.raises(lookalike.ConflictError, match="its series has been deleted"):
        live.state()
    collection.upsert([np.zeros((50, 2))], ["a"], channels=["x", "y"])
    assert (list(watch.events()), 'has the channels "x", "y"' in watch.info().error) == ([], True)
    collection.upsert([VALUES[50:200]], ["a"])
    assert (offsets(watch.events()), watch.info().error, len(live.state().distances)) == ([50], None, 131)


def test_every_reader_gets_new_events_and_resumes_from_its_cursor(server, collection, name):
    collection.create_watch("a", SHAPE, 0.3)
    key = {"Authorization": f"Bearer {server.key}"}
    with (
        urllib3.connection_from_url(server.addresses.rest) as pool,
        grpc.insecure_channel(
            server.addresses.grpc.removeprefix("grpc://"), [("grpc.enable_http_proxy", 0)]
        ) as channel,
    ):

        def server_sent(**headers):
            reply = pool.request(
                "GET", f"/v1/events/stream?collection={name}", headers=key | headers, preload_content=False
            )
            assert reply.headers["content-type"].startswith("text/event-stream")
            return reply, (json.loads(line[6:])["offset"] for line in reply if line.startswith(b"data: "))

        def streamed(**fields):
            call = channel.unary_stream(
                f"/{SERVICE}/FollowEvents", messages.FollowEventsRequest.SerializeToString, messages.Event.FromString
            )
            return call(
                messages.FollowEventsRequest(collection=name, **fields),
                metadata=[("authorization", key["Authorization"])],
            )

        (first_reply, sent), stream, iterator = server_sent(), streamed(), collection.events(follow=True, only_new=True)
        collection.append("a", VALUES[200:])
        events = list(islice(iterator, 4))
        assert offsets(events) == list(islice(sent, 4)) == offsets(islice(stream, 4)) == STARTS[1:]
        (second_reply, sent), resumed = (
            server_sent(**{"Last-Event-ID": str(events[1].cursor)}),
            streamed(cursor=events[1].cursor),
        )
        assert list(islice(sent, 2)) == offsets(islice(resumed, 2)) == STARTS[3:]
        for reader in (first_reply.close, second_reply.close, stream.cancel, resumed.cancel):
            reader()
        assert pool.request("GET", "/v1/events/stream").status == 401
        assert pool.request("GET", "/v1/events/stream?monitor=none", headers=key).status == 404
        key["Authorization"] = "Bearer wrong"
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            next(streamed())


@pytest.mark.parametrize("checkpoint_seconds", [0, 1000])
def test_two_servers_raise_each_event_once_and_in_order(
    tmp_path, new_database, start_server, monkeypatch, checkpoint_seconds
):
    monkeypatch.setattr(follower, "_CHECKPOINT_SECONDS", checkpoint_seconds)
    url, names = new_database(), list("abcdef")
    with start_server(tmp_path / "one", url) as (_, one), start_server(tmp_path / "two", url) as (_, two):
        one.create_collection("c").upsert([VALUES[:1]] * 6, names)
        for series in names:
            one.collection("c").create_watch(series, SHAPE, 0.3)

        def send(client, own):
            for start, stop in pieces(1699, 25):
                for series in own:
                    client.collection("c").append(series, VALUES[1:][start:stop])

        followed = two.events(follow=True)
        writers = [threading.Thread(target=send, args=each) for each in ((one, names[:3]), (two, names[3:]))]
        for writer in writers:
            writer.start()
        events = list(islice(followed, 30))
        for writer in writers:
            writer.join()
        assert events == list(one.events()) == list(two.events())
    assert [event.cursor for event in events] == list(range(1, 31))
    assert all(offsets(event for event in events if event.series == series) == STARTS for series in names)


def test_a_reader_is_told_of_events_that_it_can_no_longer_get(tmp_path, new_database, start_server, wait_until):
    with start_server(tmp_path, url := new_database()) as (_, client):
        client.create_collection("c").append("a", VALUES)
        assert len(list(client.collection("c").create_watch("a", SHAPE, 0.3, events_from=0).events())) == 5
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("UPDATE lookalike_events SET raised = now() - interval '31 days' WHERE cursor <= 2")
    with start_server(tmp_path, url) as (_, client):
        wait_until(lambda: offsets(client.events()) == STARTS[2:])
        for cursor, cause in ((1, "up to 2 have expired"), (6, "past the latest event")):
            with pytest.raises(lookalike.ConflictError, match=cause):
                client.events(cursor)


@pytest.mark.parametrize(
    ("call", "options", "kind", "cause"),
    [
        ("watch", {"id": "none", "query": SHAPE, "max_distance": 1}, lookalike.NotFoundError, 'no series "none"'),
        ("watch", {"query": SHAPE, "max_distance": None}, lookalike.InvalidInputError, "needs max_distance"),
        ("watch", {"query": np.ones((9, 2)), "max_distance": 1}, lookalike.InvalidInputError, "channel"),
        ("live_profile", {"window": 2}, lookalike.InvalidInputError, "window"),
        ("sketch", {"last": 9, "channels": "z"}, lookalike.InvalidInputError, '"z"'),
        ("sketch", {"last_seconds": 9, "method": "di-fd"}, lookalike.InvalidInputError, "takes last"),
    ],
)
def test_a_monitor_that_cannot_run_is_refused(db, collection, name, call, options, kind, cause):
    with pytest.raises(kind, match=cause):
        getattr(collection, f"create_{call}")(**{"id": "a"} | options)
    assert db.monitors(name) == []
