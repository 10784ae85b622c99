"""Sharded collections on real workers, against brute force and against a collection that is not sharded."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lookalike
from lookalike.kernels import devices
from lookalike.server.cluster import shards
from lookalike.server.cluster.executor import DaskExecutor
from tests import naive, shapes
from tests.server.test_search import VALUES, assert_exact, random_filter

LENGTH = 16


def walks(seed, count):
    return np.random.default_rng(seed).normal(size=(count, LENGTH)).cumsum(axis=1)


def nearest(values, query, k):
    distances = np.linalg.norm(values - query, axis=1)
    return [str(row) for row in distances.argsort()[:k]]


def ids_of(result):
    return [match.id for match in result.matches]


def holders(site, collection):
    keeper = site.server.context.replicas.shards.require_cluster("")
    names = [name for names in keeper.collections for name in names if name.collection == collection.name]
    return sorted(worker for worker, _ in keeper.holders(names).values())


def wait_for_both_workers(site, collection, wait_until):
    wait_until(lambda: set(holders(site, collection)) == set(site.link.workers) and not collection.info().index.merging)


@pytest.fixture
def sharded(site, name, wait_until):
    collection, values = site.db.create_collection(name, LENGTH, normalize=False, shards=4), walks(0, 6000)
    collection.upsert(values, range(len(values)))
    wait_for_both_workers(site, collection, wait_until)
    yield collection, values
    site.db.drop_collection(name)


def test_every_kind_of_search_is_exact(site, name, wait_until):
    rng = np.random.default_rng(0)
    values = shapes.make("walks", rng, 1000, 12, 2)
    values[500:520] = values[0]  # Ties, between shards.
    metadata = [
        {"patient": int(rng.integers(300)), "label": "NV"[row % 2]}
        | {field: VALUES[rng.integers(len(VALUES))] for field in "ab" if rng.random() < 0.8}
        for row in range(len(values))
    ]
    ours = site.db.create_collection(name, 12, channels=2, shards=3)
    plain = site.db.create_collection(f"{name}-plain", 12, channels=2)
    for collection in (ours, plain):
        collection.upsert(values[:900], range(900), metadata[:900])
        collection.upsert(values[900:].astype(np.float32), range(850, 950), metadata[900:])
        collection.delete(range(100, 140))
        collection.update_metadata(range(200, 230), {"a": "changed"})
    wait_for_both_workers(site, ours, wait_until)
    stored = {each.id: (each.values, each.metadata) for each in ours.series(with_values=True)}
    query, longer = values[3] + 0.1, shapes.make("walks", rng, 1, 20, 2)[0]

    for options in ({"k": 7}, {"max_distance": 3.0}, {"k": 12, "group_by": "a", "per_group": 2}):
        for filter in (None, random_filter(rng), random_filter(rng)):
            assert_exact(
                ours.search(query, filter=filter, **options), stored, naive.distance, query, filter=filter, **options
            )
    for options in (
        {"id": "0", "k": 15},
        *({"id": str(row), "k": 900, "exclude_same": "patient"} for row in (1, 300, 600, 900)),
        {"id": "7", "k": 20, "group_by": "b", "exclude_same": "label"},
        {"query": query, "metric": "dtw", "band": 2, "with_path": True, "with_values": True},
        {"query": query, "weights": np.arange(12.0)},
        {"query": longer, "align": True, "group_by": "a"},
    ):
        found, expected = ours.search(**options), plain.search(**options)
        assert found.matches
        assert (found.stats.series, found.version) == (910, expected.version)
        for match, other in zip(found.matches, expected.matches, strict=True):
            np.testing.assert_equal(vars(match) | {"distance": 0}, vars(other) | {"distance": 0})
            assert match.distance == pytest.approx(other.distance)
    for many in ({"queries": values[:70]}, {"ids": range(300, 370), "exclude_same": "patient", "group_by": "a"}):
        assert list(map(ids_of, ours.search_many(**many))) == list(map(ids_of, plain.search_many(**many)))
    assert ours.classify(query, 5).votes == plain.classify(query, 5).votes
    with pytest.raises(lookalike.NotFoundError, match='"100"'):
        ours.search(id="100")
    with pytest.raises(lookalike.InvalidInputError, match="absent"):
        ours.search(id="1", exclude_same="absent")
    site.db.drop_collection(name)
    site.db.drop_collection(plain.name)


def test_the_server_holds_no_index_and_refuses_what_would_need_one(site, sharded):
    collection, values = sharded
    collection.upsert(walks(1, 10_000), range(6000, 16_000))  # Past the server's own limit.
    for call in (
        lambda: collection.match(values[0, :8]),
        lambda: collection.classify(values[0, :8], using="match"),
        lambda: collection.passing_through([0], [1]),
        collection.advise,
    ):
        with pytest.raises(lookalike.InvalidInputError, match="is sharded"):
            call()
    with pytest.raises(lookalike.LimitExceededError, match="past the limit"):
        collection.reindex(shards=0)
    assert collection.search(values[0]).stats.series == 16_000
    assert site.db.check_index(collection.name).series == 16_000
    assert site.server.context.replicas.index_bytes() == 0
    with pytest.raises(lookalike.InvalidInputError, match="with a length"):
        site.db.create_collection("recordings", shards=2)


def test_a_collection_moves_into_shards_and_back(site, name):
    collection, values = site.db.create_collection(name, LENGTH, normalize=False), walks(2, 1000)
    collection.upsert(values, range(1000))
    for count in (2, 5, 0):
        assert collection.reindex(shards=count).shards == count
        assert ids_of(collection.search(values[5], 9)) == nearest(values, values[5], 9)
        assert (site.server.context.replicas.index_bytes() == 0) == (count > 0)
    site.db.drop_collection(name)


def test_each_answer_is_of_one_version_with_every_acknowledged_write(sharded):
    """One series hops from shard to shard, since each upsert gives it a new key."""
    collection, _ = sharded
    far, done = np.full(LENGTH, 1000.0), threading.Event()
    versions = [collection.upsert([far], ["hopper"], [{"step": 0}]).version]

    def search():
        while not done.is_set():
            acknowledged = versions[-1]
            result = collection.search(far, max_distance=100)
            assert ids_of(result) == ["hopper"]
            assert result.version >= acknowledged
            assert result.matches[0].metadata["step"] == result.version - versions[0]

    with ThreadPoolExecutor(4) as threads:
        searches = [threads.submit(search) for _ in range(4)]
        try:
            for step in range(1, 40):
                versions.append(collection.upsert([far + 1 / step], ["hopper"], [{"step": step}]).version)
                if step % 4 == 0:
                    assert collection.search(far, 1, filter={"step": step}).matches[0].id == "hopper"
        finally:
            done.set()
        for each in searches:
            each.result()
    collection.delete(["hopper"])
    assert collection.search(far, max_distance=100).matches == []


def test_a_server_without_a_scheduler_says_so_and_still_stores(site, sharded, start_server, tmp_path):
    collection, values = sharded
    with start_server(tmp_path, site.database_url) as (server, db):
        for call in (
            lambda: db.collection(collection.name).search(values[0]),
            lambda: db.create_collection("x", 4, shards=2),
        ):
            with pytest.raises(lookalike.UnavailableError, match="without --scheduler"):
                call()
        db.collection(collection.name).upsert([values[0] + 500], ["new"])
        assert server.context.replicas.index_bytes() == 0
    assert ids_of(collection.search(values[0] + 500, 1)) == ["new"]


def test_searches_stay_exact_while_workers_die_and_fail_clearly_with_none(site, sharded, wait_until, monkeypatch):
    collection, values = sharded
    answered, done = [], threading.Event()

    def search(row):
        while not done.is_set():
            assert ids_of(collection.search(values[row], 50)) == nearest(values, values[row], 50)
            answered.append(row)

    with ThreadPoolExecutor(3) as threads:
        searches = [threads.submit(search, row) for row in range(3)]
        try:
            wait_until(lambda: len(answered) > 5)
            site.cluster.kill(site.cluster.workers[0])
            before = len(answered)
            wait_until(lambda: len(answered) > before + 10 or any(each.done() for each in searches))
        finally:
            done.set()
        for each in searches:
            each.result()
    assert holders(site, collection) == [*site.link.workers] * 4

    monkeypatch.setattr(shards, "PATIENCE_SECONDS", 0.2)

    def fails_with(words):
        with pytest.raises(lookalike.UnavailableError, match="cannot be searched now") as raised:
            collection.search(values[0])
        return words in str(raised.value)

    site.cluster.kill(site.cluster.workers[0])
    wait_until(lambda: fails_with("has no workers"))
    mistaken = site.cluster.add_worker(LOOKALIKE_DEVICE="gpu")
    wait_until(lambda: fails_with("LOOKALIKE_DEVICE is 'gpu'"))
    with pytest.raises(lookalike.LookalikeError, match="workers, LOOKALIKE_DEVICE is 'gpu'"):
        (tasks := DaskExecutor(site.link, None)).submit(lambda _: devices.current_card(), tasks.share(0)).result()
    site.cluster.kill(mistaken)
    site.cluster.add_worker(LOOKALIKE_DATABASE_URL="")
    wait_until(lambda: fails_with("LOOKALIKE_DATABASE_URL is not set"))
    site.cluster.add_worker(LOOKALIKE_MAX_INDEX_BYTES="500000")
    wait_until(lambda: fails_with("past its limit of 500,000"))
    for worker in site.cluster.workers:
        site.cluster.kill(worker)
