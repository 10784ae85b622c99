"""Appends to many recordings at once, in batches and on a stream."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import psycopg
import pytest

import lookalike
from lookalike.server.running import Settings, running
from lookalike.server.services import appending
from lookalike.storage.database import WRITERS


@pytest.fixture
def sensors(db, name):
    yield db.create_collection(name)
    db.drop_collection(name)


@pytest.fixture(params=["batches", "stream"])
def send(request, sensors):
    with sensors.append_stream() as streamed:
        yield streamed if request.param == "stream" else sensors.append_many


def test_any_split_into_batches_stores_the_samples_bit_for_bit(sensors, send):
    rng = np.random.default_rng(0)
    whole = {
        "plain": rng.normal(size=5000),
        "narrow": rng.normal(size=(5000, 3)).astype(np.float32),
        "widened": np.append(rng.normal(size=(2345, 2)).astype(np.float32), rng.normal(size=(2655, 2)), axis=0),
        "timed": np.where(rng.random(5000) < 0.1, np.nan, 1.0),
    }
    times, ends, version = rng.random(5000).cumsum(), dict.fromkeys(whole, 0), 0
    while unfinished := [each for each in rng.permutation(list(whole)).tolist() if ends[each] < 5000]:
        batch = {}
        for each in unfinished:
            span = slice(ends[each], min(5000, ends[each] + rng.choice([1, 36, 963, 1000, 2100])))
            values = (
                whole[each][span].astype(np.float32) if each == "widened" and span.stop < 2345 else whole[each][span]
            )
            batch[each] = {"values": values, "timestamps": times[span]} if each == "timed" else values
            ends[each] = span.stop
        done, version = send(batch), version + 1
        assert (done.version, done.lengths) == (version, [ends[each] for each in batch])
    for each, values in whole.items():
        np.testing.assert_array_equal(sensors.get(each).values, values, strict=True)
    np.testing.assert_array_equal(sensors.get("timed").timestamps, times)
    assert sensors.count() == 4
    (found,) = sensors.match(whole["plain"][1980:2030], 1).matches
    assert (found.id, found.offset) == ("plain", 1980)


def test_large_and_small_appends_share_a_batch(sensors):
    values = np.random.default_rng(0).normal(size=200_500)
    sensors.append_many({"a": values[:500], 7: values[:1000]}, rate=10)
    sensors.append_many({"a": values[500:], 7: values[1000:], "c": {"values": values[:3], "rate": 5}}, rate=10)
    for each, length, rate in ("a", None, 10), ("7", None, 10), ("c", 3, 5):
        np.testing.assert_array_equal((stored := sensors.get(each)).values, values[:length])
        assert stored.rate == rate


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ({"values": [[1, 2]], "timestamps": [9]}, lookalike.InvalidInputError, "has 1 channels"),
        ({"values": [1], "timestamps": [1]}, lookalike.ConflictError, "later than 1.0"),
        ({"values": [1]}, lookalike.InvalidInputError, "timestamp"),
        ({"values": [np.inf], "timestamps": [9]}, lookalike.InvalidInputError, "infinity"),
        ({"values": [1], "timestamps": [9], "offset": 3}, lookalike.ConflictError, "offset 3"),
        ({"values": [7, 1], "timestamps": [2, 9], "offset": 1}, lookalike.ConflictError, "a different one at offset 1"),
        ({"values": [6, 1], "timestamps": [3, 9], "offset": 1}, lookalike.ConflictError, "a different one at offset 1"),
    ],
)
def test_a_fault_refuses_the_whole_batch(sensors, send, fault, error, message):
    version = send({"a": [1, 2], "b": {"values": [5, 6], "timestamps": [1, 2]}}).version
    with pytest.raises(error, match=f'series "b".*{message}'):
        send({"a": [3], "new": [1], "b": fault})
    assert ([each.length for each in sensors.series()], sensors.info().version) == ([2, 2], version)
    assert send({"a": [3]}).offsets == [2]


def test_a_retry_is_safe(sensors, send):
    marked = {"values": [1, 2], "offset": 0, "metadata": {"ward": 3}, "annotations": [{"offset": 1, "label": "V"}]}
    send({"a": marked, "b": {"values": [4], "offset": 0}})
    batch = {"a": {"values": [2, 3], "offset": 1}, "b": {"values": [4], "offset": 0}}
    first = send(batch)
    assert send(batch) == first
    assert (first.offsets, first.lengths, send({}).version) == ([1, 0], [3, 1], first.version)
    stored = sensors.get("a")
    assert (stored.values.tolist(), stored.metadata, stored.annotations[0].label) == ([1, 2, 3], {"ward": 3}, "V")


def test_a_recording_comes_once_in_a_batch(sensors):
    with pytest.raises(lookalike.InvalidInputError, match='"1"'):
        sensors.append_many({1: [1], "1": [2]})


def test_appends_that_wait_together_each_get_their_own_answer(start_server, new_database, tmp_path, wait_until):
    url = new_database()
    with start_server(tmp_path, url) as (_, client), ThreadPoolExecutor(WRITERS // 2) as senders:
        collection = client.create_collection("c")
        collection.append_many({each: [0] for each in "abcde"})

        def together(*requests):
            """The first waits for the collection, and the others for the first."""
            with psycopg.connect(url) as connection:
                connection.execute("SELECT FROM lookalike_collections FOR UPDATE")
                sent = []
                for request in requests:
                    sent.append(senders.submit(collection.append_many, request))
                    wait_until(lambda: sum(map(len, appending._convoys._queues.values())) == len(sent))
            return [each.exception() or (each.result().offsets, each.result().version) for each in sent]

        retry = {"values": [0], "offset": 0}
        answers = together({"a": [1]}, {"b": [1], "new": [1]}, {"c": retry}, {"d": [1]}, {"d": [2]})
        assert answers == [([1], 2), ([1, 0], 3), ([0], 3), ([1], 4), ([2], 5)]
        assert collection.match([0, 1, 2], 1).version == 5
        _, good, bad, other = together({"a": [2]}, {"b": [2]}, {"c": [1], "d": [[1, 2]]}, {"e": [1]})
        assert (good[0], type(bad), other[0], {good[1], other[1]}) == ([2], lookalike.InvalidInputError, [1], {7, 8})
        assert [each.length for each in collection.series()] == [3, 3, 1, 3, 2, 1]


@contextmanager
def streams(collection, count):
    if not count:
        yield []
        return
    with collection.append_stream() as send, streams(collection, count - 1) as others:
        yield [send, *others]


def test_idle_streams_hold_no_writer_and_no_transaction(start_server, new_database, tmp_path):
    url = new_database()
    with start_server(tmp_path, url) as (_, client), streams(client.create_collection("c"), 2 * WRITERS) as senders:
        assert [send({"a": [1]}).offsets for send in senders] == [[number] for number in range(len(senders))]
        with psycopg.connect(url) as connection:
            connection.execute("SELECT FROM lookalike_collections FOR UPDATE NOWAIT")
        assert client.collection("c").append("a", [1]).offset == len(senders)


def test_a_stream_goes_on_after_a_timeout_and_stops_with_its_key(new_database, tmp_path):
    url = new_database()
    with (
        running(Settings(tmp_path, url, port=0, grpc_port=0)) as server,
        lookalike.connect(server.addresses.grpc, server.key) as admin,
    ):
        admin.create_collection("c")
        admin.create_collection("other")
        key = admin.create_key("sensor", "write", ["c"])
        with lookalike.connect(server.addresses.grpc, key.key, timeout=1) as client:
            other = lookalike.Collection(client._transport, "other")
            with other.append_stream() as send, pytest.raises(lookalike.PermissionDeniedError):
                send({"a": [1]})
            with client.collection("c").append_stream() as send:
                with psycopg.connect(url) as connection:
                    connection.execute("SELECT FROM lookalike_collections FOR UPDATE")
                    with pytest.raises(lookalike.UnavailableError, match="timeout"):
                        send({"a": {"values": [1], "offset": 0}})
                assert send({"a": {"values": [1, 2], "offset": 0}}).lengths == [2]
                admin.revoke_key("sensor")
                with pytest.raises(lookalike.AuthenticationError):
                    send({"a": [3]})
