"""PostgreSQL is the truth: restarts, second servers, restores and concurrent writers never change an answer."""

import logging
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import numpy as np
import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from lookalike import NotFoundError
from lookalike.index.view import Sizes
from lookalike.model import operations
from lookalike.model.series import LoadPart
from lookalike.server import attributes, replicas
from lookalike.server.grpc import listener as grpc_listener
from lookalike.server.rest import bodies as rest_bodies
from lookalike.server.services import loading
from lookalike.storage import changes
from tests import naive, shapes


@pytest.fixture(autouse=True)
def _small_segments_and_no_polling(monkeypatch):
    """Without polling, only a query's own check can notice another server's write."""
    monkeypatch.setattr(Sizes, "for_space", lambda space: Sizes(tail=16, largest_segment=300))
    monkeypatch.setattr(replicas, "_POLL_SECONDS", 600)


def everything(collection):
    return sorted((m.id, m.values.tolist()) for m in collection.search([0, 1], 1000, with_values=True).matches)


@pytest.mark.parametrize("seed", range(4))
def test_two_servers_equal_brute_force_after_any_run_of_writes_and_restarts(seed, new_database, start_server, tmp_path):
    rng, url, stored = np.random.default_rng(seed), new_database(), {}
    normalize, scale, offset = [(True, 1, 0), (False, 1, 1e8), (False, 1e-30, 0), (True, 1e30, 1e36)][seed]
    measure = partial(naive.distance, normalize=normalize)

    def new_values(count):
        return shapes.make("walks", rng, count, 8) * scale + offset

    with ExitStack() as first, ExitStack() as second:
        stacks = [first, second]

        def start(number):
            stacks[number].close()
            _, client = stacks[number].enter_context(start_server(tmp_path / str(number), url))
            return client.create_collection("c", 8, normalize=normalize, exist_ok=True)

        servers = [start(0), start(1)]
        for _ in range(50):
            writer = int(rng.integers(2))
            ids = [str(each) for each in rng.choice(300, rng.choice([1, 5, 120]), replace=False)]
            lot = {"lot": int(rng.integers(4))}
            match rng.choice(["upsert", "delete", "delete lot", "relabel", "restart"], p=[0.5, 0.15, 0.05, 0.2, 0.1]):
                case "upsert":
                    values = new_values(len(ids))
                    assert servers[writer].upsert(values, ids, lot).replaced == len(stored.keys() & ids)
                    stored |= {each: (row, lot) for each, row in zip(ids, values, strict=True)}
                case "delete":
                    servers[writer].delete(ids)
                    stored = {each: row for each, row in stored.items() if each not in ids}
                case "delete lot":
                    servers[writer].delete(filter=lot)
                    stored = {each: row for each, row in stored.items() if row[1] != lot}
                case "relabel":
                    servers[writer].update_metadata(stored.keys() & ids, lot)
                    stored |= {each: (stored[each][0], lot) for each in stored.keys() & ids}
                case "restart":
                    servers[writer] = start(writer)
            (query,) = new_values(1)
            options = [{}, {"filter": {"lot": {"$lt": 2}}}, {"group_by": "lot", "per_group": 2}][rng.integers(3)]
            result = servers[rng.integers(2)].search(query, **options)
            assert [m.id for m in result.matches] == [
                each for _, each in naive.search(stored, query, measure=measure, **options)
            ]
            assert result.stats.series == len(stored)


def test_a_restart_uses_the_saved_index_and_rebuilds_a_damaged_one(new_database, start_server, tmp_path, caplog):
    url = new_database()
    with start_server(tmp_path, url) as (_, client):
        collection = client.create_collection("c", 2, normalize=False)
        collection.upsert([[1, 1], [2, 2], [3, 3]], ["a", "b", "c"])
        collection.upsert([[4, 4]], ["a"])
        collection.delete(["b"])
    for damage in (
        None,
        lambda path: path.write_bytes(b"rubbish"),
        lambda path: shutil.rmtree(path.parent),
        None,
    ):
        if damage:
            damage(next(path for path in (tmp_path / "index").glob("*/*") if path.name != "manifest"))
        caplog.clear()
        with caplog.at_level(logging.INFO, "lookalike"), start_server(tmp_path, url) as (_, client):
            assert everything(client.collection("c")) == [("a", [4, 4]), ("c", [3, 3])]
        assert ("from the database" in caplog.text) == bool(damage)


def test_an_index_from_another_history_is_not_trusted(new_database, start_server, tmp_path):
    url = new_database()
    with start_server(tmp_path / "first", url) as (_, client):
        client.create_collection("c", 2, normalize=False).upsert([[1, 1]], ["a"])
    restored = new_database(f"OWNER ordinary TEMPLATE {conninfo_to_dict(url)['dbname']}")
    # Both histories now use the same version and the same key, for different values.
    for folder, database, values in (("first", url, [0, 1]), ("second", restored, [90, 90])):
        with start_server(tmp_path / folder, database) as (_, client):
            assert client.collection("c").upsert([values], ["b"]).version == 2
    with start_server(tmp_path / "first", restored) as (_, client):
        assert client.collection("c").search([0, 1], 1).matches[0].id == "a"


def test_an_index_older_than_the_log_is_rebuilt(new_database, start_server, tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "_KEPT_VERSIONS", 1)
    url = new_database()
    with start_server(tmp_path / "1", url) as (server, one), start_server(tmp_path / "2", url) as (_, other):
        writing = one.create_collection("c", 2)
        writing.upsert([[1, 1]], ["a"])
        assert everything(other.collection("c")) == [("a", [1, 1])]
        for number in range(5):
            writing.upsert([[number, 0]], ["a"])
        server.context.database.read(changes.trim_log)
        with psycopg.connect(url) as connection:
            assert connection.execute("SELECT version FROM lookalike_changes ORDER BY 1").fetchall() == [
                (5,),
                (6,),
            ]
        assert everything(other.collection("c")) == [("a", [4, 0])]


def test_every_answer_is_of_one_version_while_others_write(new_database, start_server, tmp_path):
    url, done = new_database(), threading.Event()
    with start_server(tmp_path / "1", url) as (_, one), start_server(tmp_path / "2", url) as (_, other):
        collections = [one.create_collection("c", 2, normalize=False), other.collection("c")]
        acknowledged = [collections[0].upsert(np.zeros((40, 2)), range(40), {"on": True}).version]

        def write(number):
            for round_ in range(25):
                values = np.full((40, 2), 100 * number + round_)
                acknowledged.append(collections[number % 2].upsert(values, range(40), {"on": True}).version)

        def read(number):
            while not done.is_set():
                floor = max(acknowledged)
                result = collections[number % 2].search([0, 0], 100, filter={"on": True} if number > 1 else None)
                assert (len(result.matches), len({match.distance for match in result.matches})) == (40, 1)
                assert result.version >= floor

        with ThreadPoolExecutor(7) as pool:
            readers = [pool.submit(read, number) for number in range(4)]
            try:
                list(pool.map(write, range(3)))
            finally:
                done.set()
            for reader in readers:
                reader.result()
        assert sorted(acknowledged) == list(range(1, 77))
        assert collections[0].count() == len(collections[1].ids()) == 40


def load_around(server, name, meanwhile):
    """Load series "a" and "b", with `meanwhile` run between the two."""

    def stream():
        yield LoadPart.parse({"collection": name, "series": [{"id": "a", "values": [1, 1]}]})
        meanwhile()
        yield LoadPart.parse({"collection": name, "series": [{"id": "b", "values": [2, 2]}], "last": True})

    return loading.load(server.context, stream())


def test_a_load_under_way_is_unseen_and_holds_up_nobody(server, db, name):
    collection = db.create_collection(name, 2)

    def meanwhile():
        assert everything(collection) == []
        collection.upsert([[8, 8], [9, 9]], ["a", "z"])
        assert everything(collection) == [("a", [8, 8]), ("z", [9, 9])]

    assert load_around(server, name, meanwhile).replaced == 1
    assert everything(collection) == [("a", [1, 1]), ("b", [2, 2]), ("z", [9, 9])]


def test_a_load_does_not_land_in_a_new_collection_of_the_same_name(server, db, name):
    collection = db.create_collection(name, 2)
    with pytest.raises(NotFoundError):
        load_around(server, name, lambda: (db.drop_collection(name), db.create_collection(name, 2)))
    assert collection.count() == 0


def test_a_search_does_not_wait_for_a_writer_that_holds_the_lock(server, db, name):
    collection = db.create_collection(name, 2)
    collection.upsert([[1, 2]], ["a"])
    with server.context.database.transaction() as connection:
        connection.execute("SELECT FROM lookalike_collections WHERE name = %s FOR UPDATE", (name,))
        assert everything(collection) == [("a", [1, 2])]


def test_only_the_servers_own_folders_are_ever_removed(new_database, start_server, tmp_path):
    for folder in ("my-notes", "0" * 32):
        (tmp_path / "index" / folder).mkdir(parents=True)
    with start_server(tmp_path, new_database()):
        assert [path.name for path in (tmp_path / "index").iterdir()] == ["my-notes"]


def test_after_a_small_write_a_filter_looks_only_at_the_tail(db, name, monkeypatch, wait_until):
    collection = db.create_collection(name, 2)
    collection.upsert(np.ones((200, 2)), range(200), {"on": True})
    collection.upsert(np.ones((5, 2)), range(200, 205), {"on": True})
    wait_until(lambda: not collection.info().index.merging)
    collection.search([0, 1], filter={"on": True})
    asked, learn = [], attributes.keys_in_ranges
    monkeypatch.setattr(attributes, "keys_in_ranges", lambda *given: asked.append(learn(*given)) or asked[-1])
    collection.upsert([[1, 2]], ["new"], {"on": True})
    assert collection.search([0, 1], 1, filter={"on": True}).matches[0].id == "new"
    assert list(map(len, asked)) == [6]


def test_paused_loads_hold_up_nothing_else_and_are_cut_off(server, db, name, monkeypatch):
    for module in (rest_bodies, grpc_listener):
        monkeypatch.setattr(module, "MAX_IDLE_SECONDS", 1.5)
    collection, resume = db.create_collection(name, 2), threading.Event()
    part = LoadPart.parse({"collection": name, "series": [{"values": [1, 1]}]})

    def paused():
        resume.wait()
        yield part.model_copy(update={"last": True})

    with ThreadPoolExecutor(8) as pool:
        loads = [pool.submit(db._transport.stream, operations.LOAD, part, paused()) for _ in range(8)]
        try:
            collection.upsert([[1, 2]], ["a"])
            assert everything(collection) == [("a", [1, 2])]
            # A ninth can begin only once one of the eight has been cut off.
            db._transport.stream(operations.LOAD, part.model_copy(update={"last": True}), [])
        finally:
            resume.set()
    stored = [load.exception() is None for load in loads]
    assert not all(stored)
    assert collection.count() == 2 + 2 * sum(stored)
