"""The threads behind monitors, webhooks and keys go on after a fault, and lose no event to it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest

import lookalike
from lookalike.mining.streams.watch import Watch
from lookalike.model.operations import LIST_EVENTS
from lookalike.server.live import follower
from lookalike.storage import monitors
from lookalike.storage.events import NEW_EVENTS
from tests.server.test_monitors import SHAPE, STARTS, VALUES, offsets
from tests.server.test_webhooks import raise_events, receiver, serving


def fail_once(monkeypatch, owner, name, error):
    real, errors = getattr(owner, name), [error]

    def failing(*arguments):
        if errors:
            raise errors.pop()
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)
    return errors


@pytest.fixture
def collection(clients, name):
    collection = clients["grpc"].create_collection(name)
    collection.append_many({"a": VALUES[:50], "b": VALUES[:50]})
    yield collection
    clients["grpc"].drop_collection(name)


def test_a_failure_to_restart_one_monitor_leaves_no_other_locked(server, collection, monkeypatch):
    watches = [collection.create_watch(series, SHAPE, 0.3) for series in "aba"]
    list(collection.events())
    rows = monitors.monitor_rows
    for watch in watches:
        server.context.followers._by_id[watch.id].seconds_a_sample = 1e-7

    # Both writes are noticed in one turn, and the series that grew comes first.
    with monkeypatch.context() as patch:
        patch.setattr(monitors, "stamp", lambda connection: connection.execute("SELECT pg_sleep(0.5)") and ())
        patch.setattr(monitors, "monitor_rows", lambda *given: sorted(rows(*given), key=lambda row: row.is_replaced))
        left = fail_once(patch, monitors, "start_afresh", lookalike.UnavailableError("down"))
        collection.append("a", VALUES[50:200])
        collection.upsert([VALUES[:200]], ["b"])
        assert [offsets(watch.events()) for watch in watches] == [[100]] * 3
    assert not left


def test_a_monitor_outlasts_a_want_of_memory(collection, monkeypatch):
    watch = collection.create_watch("a", SHAPE, 0.3)
    collection.append("a", VALUES[50:410])
    assert offsets(watch.events()) == STARTS[:1]
    left = fail_once(monkeypatch, Watch, "_take", MemoryError())
    collection.append("a", VALUES[410:])
    assert (offsets(watch.events()), watch.info().error, left) == (STARTS, None, [])


def test_a_monitor_that_cannot_be_loaded_stops(collection, monkeypatch):
    fail_once(monkeypatch, follower, "read_checkpoint", KeyError("format"))
    watch = collection.create_watch("a", SHAPE, 0.3)
    assert (list(watch.events()), "failed unexpectedly" in watch.info().error) == ([], True)


@pytest.mark.parametrize("ending", ["monitor deleted", "series deleted", "series replaced"])
def test_the_last_append_still_raises_its_events(collection, ending):
    watch = collection.create_watch("a", SHAPE, 0.3)
    list(watch.events())
    collection.append("a", VALUES[50:])
    if ending == "series replaced":
        collection.upsert([VALUES[:50]], ["a"])
    else:
        watch.delete() if ending == "monitor deleted" else collection.delete(["a"])
    assert offsets(collection.events()) == STARTS


@pytest.mark.parametrize("gone", ["monitor", "series"])
def test_nobody_waits_for_a_monitor_that_will_never_catch_up(server, collection, gone):
    watch = collection.create_watch("a", SHAPE, 0.3)
    (row,) = server.context.database.read(lambda connection: monitors.monitor_rows(connection, [watch.id]))
    watch.delete() if gone == "monitor" else collection.delete(["a"])
    unreached = row._replace(header=row.header._replace(length=51))
    waiting = threading.Thread(target=server.context.followers.settle, args=([unreached], 1e9), daemon=True)
    waiting.start()
    waiting.join(60)
    assert not waiting.is_alive()


def test_a_poll_gives_nothing_to_a_key_that_was_revoked_during_its_wait(server, db, collection, name, wait_until):
    watch = collection.create_watch("a", SHAPE, 0.3)
    with lookalike.connect(db._transport.url, db.create_key(name).key) as client, ThreadPoolExecutor(1) as pool:
        polled = pool.submit(client._transport.ask, LIST_EVENTS, {"monitor": watch.id, "wait": 60})
        wait_until(lambda: NEW_EVENTS in server.context.notices._subjects.copy().values())
        db.revoke_key(name)
        collection.append("a", VALUES[50:])
        with pytest.raises(lookalike.AuthenticationError, match="revoked"):
            polled.result()


def test_a_live_profile_takes_a_long_history_in_pieces_that_grow_slowly(collection, monkeypatch):
    sizes, feed = [], follower.Follower.feed
    monkeypatch.setattr(follower.Follower, "feed", lambda own, values: sizes.append(len(values)) or feed(own, values))
    monkeypatch.setattr(follower, "_PIECE_SECONDS", 1e9)
    collection.append("long", np.random.default_rng(0).normal(size=14000))
    collection.create_live_profile("long", 8).state()
    assert sizes == [1024, 4096, 8192, 688]


@pytest.mark.parametrize("options", [{"history": 40}, {"history": 200, "warmup": 900}, {"history": 60, "quiet": 150}])
def test_a_live_profile_made_late_raises_what_one_made_at_the_start_does(collection, options):
    values = np.sin(np.arange(1400) / 2)
    for at in 850, 1010, 1300:
        values[at : at + 5] += np.random.default_rng(at).normal(0, 3, 5)
    collection.append("sine", values[:1])
    early = collection.create_live_profile("sine", 20, threshold=2.5, **options)
    collection.append("sine", values[1:1000])
    late = collection.create_live_profile("sine", 20, threshold=2.5, **options)
    collection.append("sine", values[1000:])
    assert offsets(late.events()) == [offset for offset in offsets(early.events()) if offset + 20 > 1000] != []


def test_keys_and_webhooks_are_followed_after_their_tables_were_away(tmp_path, new_database, wait_until, caplog):
    url = new_database()
    with (
        receiver() as (address, received),
        serving(tmp_path, url, address) as admin,
        psycopg.connect(url, autocommit=True) as connection,
        lookalike.connect(admin._transport.url, admin.create_key("day-shift").key) as client,
    ):
        admin.create_webhook(address)
        for table, logged in ("keys", "Reading the keys failed"), ("webhooks", "Looking for webhooks"):
            connection.execute(f"ALTER TABLE lookalike_{table} RENAME TO away")
            wait_until(lambda: logged in caplog.text)  # noqa: B023
            connection.execute(f"ALTER TABLE away RENAME TO lookalike_{table}")
        connection.execute("UPDATE lookalike_keys SET revoked = now()")
        raise_events(admin)
        wait_until(lambda: len(received) == len(STARTS))

        def is_refused():
            try:
                return not client.own_key()
            except lookalike.AuthenticationError:
                return True

        wait_until(is_refused)
