"""A message is refused before parsing it could take the server's memory. tests/faults tries this at full size."""

import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lookalike import InvalidInputError, LimitExceededError, OverloadedError
from lookalike.model import operations, parsing
from lookalike.model.arrays import as_array
from lookalike.model.series import Upsert
from lookalike.server import parse_room


def test_many_objects_are_refused_where_as_many_packed_series_are_not(db, name, monkeypatch):
    monkeypatch.setattr(parse_room, "MAX_PARSED_BYTES", 1_000_000)
    collection = db.create_collection(name, 2)
    with pytest.raises(LimitExceededError, match="once parsed"):
        collection._ask(operations.UPSERT, {"series": [{"values": [1, 2]}] * 2000})
    with pytest.raises(LimitExceededError, match="once parsed"):
        collection.count({"a": {"$in": [0] * 30_000}})
    assert collection._ask(operations.UPSERT, {"batch": {"values": np.ones((2000, 2))}}).stored == collection.count()


def test_long_lists_and_wide_objects_are_refused(db, name, monkeypatch):
    for limit in ("MAX_LIST_MEMBERS", "MAX_OBJECT_FIELDS"):
        monkeypatch.setattr(parsing, limit, 10_000)
    collection = db.create_collection(name, 2)
    for metadata in ({"a": [0] * 10_001}, dict.fromkeys(map(str, range(10_001)))):
        with pytest.raises(LimitExceededError, match="has 10,001 members"):
            collection.upsert([[1, 2]], ["a"], metadata)
    assert collection.upsert([[1, 2]], ["a"], {"a": [0] * 10_000, "b": [0] * 10_000}).stored == 1


def test_a_large_message_is_refused_beside_another_and_a_stream_counts_one_part_at_a_time():
    room, half = parse_room.ParseRoom(), parse_room.MAX_PARSED_BYTES // 2
    holding, done = threading.Event(), threading.Event()

    def stream():
        for _ in range(3):
            parsing.reserve.get()(2 * half)
            room.parsed()
        holding.set()
        done.wait(60)

    with ThreadPoolExecutor(2) as pool:

        def take(size):
            return pool.submit(room.serve, lambda: parsing.reserve.get()(size)).exception()

        first = pool.submit(room.serve, stream)
        assert holding.wait(60)
        outcomes = [type(take(half)), take(1000)]
        done.set()
        first.result()
        assert [*outcomes, take(half)] == [OverloadedError, None, None]


def test_wrong_input_takes_little_memory_to_refuse():
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="at position 0, 1 is not a number"):
            as_array([[0, "x" * 5000], *[[0, 0]] * 5000])
        with pytest.raises(InvalidInputError, match=r"^series\[0\].values: Field required$"):
            Upsert.parse({"collection": "c", "series": [{}] * 100_000})
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()
