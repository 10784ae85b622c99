"""What sharded collections need of the database."""

from collections import Counter
from contextlib import contextmanager
from uuid import UUID

import numpy as np
import pytest

import lookalike
from lookalike.model.collections import CollectionSettings
from lookalike.server.cluster.placement import names_of, place
from lookalike.storage import large_load
from lookalike.storage.catalog import find_collection
from lookalike.storage.copying import Copier
from lookalike.storage.reads import keys_in_collection
from lookalike.storage.stripes import Share, batches_of


@pytest.mark.parametrize("count", [1, 2, 7])
def test_shards_share_out_all_keys_evenly(server, clients, name, count):
    ours, other = (clients["grpc"].create_collection(each, 2) for each in (name, f"{name}-other"))
    for size in (9000, *[50] * 30):
        ours.upsert(np.ones((size, 2)))
        other.upsert(np.ones((1, 2)))
    ours.delete(ours.ids()[::50])
    with server.context.database.connect() as connection:
        collection = find_collection(connection, name).id
        batches = batches_of(connection, collection)
        shares = [Share(number, count).keys_in(connection, batches) for number in range(count)]
        assert sorted(np.concatenate(shares)) == keys_in_collection(connection, collection).tolist()
    assert max(map(len, shares)) < 1.4 * min(map(len, shares))


def test_a_large_load_finds_replaced_and_repeated_ids(server, clients, name, monkeypatch):
    monkeypatch.setattr(large_load, "_ROWS_A_STEP", 2)
    collection = clients["grpc"].create_collection(name, 2)
    collection.upsert(np.zeros((3, 2)), list("abc"))

    @contextmanager
    def loading(ids):
        with server.context.database.transaction() as connection, Copier(connection) as copier:
            load = large_load.LargeLoad(connection, copier, name)
            load.add(list(ids), [np.ones((len(ids), 2, 1))], [b"{}"] * len(ids))
            yield load

    with pytest.raises(lookalike.InvalidInputError, match='id "x" is given more than once'), loading("xaybx") as load:
        load.publish()
    with loading("adefb") as load:
        current = load._current

        def after_another_write(lock):
            if lock:
                collection.upsert(np.zeros((3, 2)), list("bfg"))
            return current(lock)

        load._current = after_another_write
        assert load.publish() == (3, 3)
    stored = [(each.id, each.values[0]) for each in collection.series(with_values=True)]
    assert stored == list(zip("abcdefg", [1, 1, 0, 1, 1, 1, 0], strict=True))
    assert collection.info().count == 7


def test_shards_are_placed_evenly_and_most_stay_when_a_worker_goes():
    names, workers = names_of(UUID(int=1), CollectionSettings(name="c", shards=100)), list("abcdefgh")
    before, after = place(names, workers), place(names, workers[1:])
    assert (set(Counter(before.values()).values()), set(Counter(after.values()).values())) == ({12, 13}, {14, 15})
    assert len(after) == 100
    assert sum(before[name] != after[name] for name in names) < 30
