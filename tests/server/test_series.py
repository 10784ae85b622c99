"""Storing, reading and changing series, through both transports."""

import numpy as np
import pytest

from lookalike import AlreadyExistsError, InvalidInputError, NotFoundError
from lookalike.clients import parts, transport
from lookalike.server.services import reading
from tests import naive

ODD_IDS = [
    "a/b?c=d&e#f",
    " ",
    "\u00e9",
    "e\u0301",
    "😀",
    "\uffff",
    "'; DROP TABLE x; --",
    "%s",
    "a\nb\t\\",
    "NULL",
    "{}",
    "x" * 1024,
]


def test_collections_are_created_listed_and_dropped(db, name):
    created = db.create_collection(name, 8, channels=["I", "II"], normalize=False, representation="paa", dimensions=4)
    (info,) = [each for each in db.collections() if each.name == name]
    assert (info.length, info.channels, info.normalize, info.representation) == (8, ["I", "II"], False, "paa")
    assert (info.dimensions, info.count) == (4, 0)
    db.drop_collection(name)
    assert name not in [each.name for each in db.collections()]
    with pytest.raises(NotFoundError):
        created.count()


def test_a_name_is_taken_once(db, name):
    db.create_collection(name + "é", 8)
    db.create_collection(name + "é", 8, exist_ok=True)
    with pytest.raises(AlreadyExistsError, match=r"exists already$"):
        db.create_collection(name + "é", 8)
    with pytest.raises(AlreadyExistsError, match="with normalize true"):
        db.create_collection(name + "é", 8, normalize=False, exist_ok=True)


def test_a_name_used_again_holds_nothing_of_the_dropped_collection(db, name):
    for length in (3, 3, 5):
        collection = db.create_collection(name, length)
        assert collection.search(np.arange(length)).matches == []
        collection.upsert([np.arange(length)], ["a"])
        assert naive.pairs(collection.search(np.arange(length))) == [(0, "a")]
        db.drop_collection(name)
    with pytest.raises(NotFoundError):
        collection.search(np.arange(5))


@pytest.mark.parametrize("length", [4, None])
def test_values_come_back_bit_for_bit(db, name, length):
    given = {
        "single": np.array([0.1, -0.0, 1e-45, 3e38], np.float32),
        "double": np.array([0.1, -0.0, 5e-324, 1e100]),
        "big-endian": np.array([0.1, 2, 3, 4], ">f4"),
        "integers": np.array([1, 2, 3, 2**53]),
        "strided": np.arange(8.0)[::-2],
    }
    collection = db.create_collection(name, length)
    collection.upsert(list(given.values()), given)
    for series_id, values in given.items():
        expected = values.astype(np.float32 if values.itemsize == 4 else np.float64)
        stored = collection.get(series_id).values
        assert (stored.dtype, stored.tobytes()) == (expected.dtype, expected.tobytes())


def test_recordings_keep_their_own_shapes_and_gaps(db, name, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 30_000)
    rng = np.random.default_rng(0)
    given = [rng.normal(size=shape) for shape in [(1,), (1000,), (1001, 3), (12_345, 2), (7,), (20_000,)]]
    given[3][999:1002] = np.nan
    collection = db.create_collection(name)
    collection.upsert([*given, np.ma.masked_equal([1, 2, 3], 2), [4, None]], range(8))
    np.testing.assert_equal(
        [s.values for s in collection.series(with_values=True)], [*given, [1, np.nan, 3], [4, np.nan]]
    )


def test_replacing_deleting_and_dropping_leave_no_rows_behind(new_database, start_server, tmp_path):
    with start_server(tmp_path, new_database()) as (server, client):

        def rows():
            statement = "SELECT (SELECT count(*) FROM lookalike_series), (SELECT count(*) FROM lookalike_chunks)"
            return server.context.database.read(lambda connection: connection.execute(statement).fetchone())

        collection = client.create_collection("recordings")
        for _ in range(2):
            collection.upsert(np.ones((3, 2500)), "abc".replace("", " ").split())
        collection.update_metadata(["a", "b"], {"seen": True})
        assert rows() == (3, 9)
        collection.delete("a")
        assert rows() == (2, 6)
        client.drop_collection("recordings")
        assert rows() == (0, 0)


def test_any_text_is_an_id_and_ids_are_ordered_by_code_point(db, name):
    collection = db.create_collection(name, 2)
    collection.upsert(np.ones((len(ODD_IDS), 2)), ODD_IDS, [{each: each} for each in ODD_IDS])
    assert collection.ids() == sorted(ODD_IDS)
    assert [match.id for match in collection.search([1, 1], 100).matches] == sorted(ODD_IDS)
    for series_id in ODD_IDS:
        assert collection.get(series_id).metadata == {series_id: series_id}
        assert collection.ids({series_id: series_id}) == collection.ids({"$id": series_id}) == [series_id]
    assert collection.delete(ODD_IDS).count == len(ODD_IDS)


def test_metadata_keeps_integers_and_takes_numpy_values(db, name):
    collection = db.create_collection(name, 2)
    metadata = {"big": 2**63 - 1, "ratio": 1.0, "tiny": 1e-300, "nested": {"a": [1, None, "\\u0000"]}}
    collection.upsert([[1, 2]], ["a"], [metadata | {"age": np.int16(7), "unknown": float("nan")}])
    stored = collection.get("a").metadata
    assert stored == metadata | {"age": 7, "unknown": None}
    assert (type(stored["big"]), type(stored["ratio"])) == (int, float)


def test_series_without_ids_are_given_some(db, name):
    collection = db.create_collection(name, 2)
    made = collection.upsert([[1, 2], [3, 4]]).ids
    assert [collection.get(each).values.tolist() for each in made] == [[1, 2], [3, 4]]


def test_pages_cover_everything_once(db, name, monkeypatch):
    collection = db.create_collection(name, 10)
    ids = [f"{number:03}" for number in range(30)]
    collection.upsert(np.ones((30, 10)), ids, [{"even": number % 2 == 0} for number in range(30)])
    first = collection.page({"even": True}, limit=10)
    second = collection.page({"even": True}, limit=5, cursor=first.cursor)
    assert [series.id for series in first.series + second.series] == ids[::2]
    assert second.cursor is None
    for page_series in (1, 7, 30):
        monkeypatch.setattr("lookalike.clients.collection.MAX_PAGE_SERIES", page_series)
        assert collection.ids() == ids
    for page_bytes in (1, 14, 29, 200):
        monkeypatch.setattr(reading, "_PAGE_BYTES", page_bytes)
        assert len(collection.page().series) < 30
        assert collection.ids() == [series.id for series in collection.series(with_values=True)] == ids


def test_metadata_changes_alone(db, name):
    collection = db.create_collection(name, 3)
    collection.upsert([[1, 2, 3], [3, 2, 1], [1, 3, 2]], ["a", "b", "c"], {"label": "N", "age": 50})
    assert collection.search([1, 2, 3], filter={"label": "V"}).matches == []
    assert collection.update_metadata(["c", "a"], [{"label": "V"}, {"note": 1}]).count == 2
    assert collection.update_metadata(metadata={"age": 51}, filter={"label": "N"}).count == 2
    collection.update_metadata("b", {"only": "this"}, replace=True)
    with pytest.raises(NotFoundError, match='no series "z"'):
        collection.update_metadata(["a", "z"], {"label": "lost"})
    assert [series.metadata for series in collection.series()] == [
        {"label": "N", "age": 51, "note": 1},
        {"only": "this"},
        {"label": "V", "age": 50},
    ]
    assert [match.id for match in collection.search([1, 2, 3], filter={"label": "V"}).matches] == ["c"]
    assert collection.get("c").values.tolist() == [1, 3, 2]


def test_deleting_by_id_and_by_filter(db, name):
    collection = db.create_collection(name, 2)
    collection.upsert(np.ones((6, 2)), range(6), [{"n": number} for number in range(6)])
    assert collection.delete([]).count == 0
    assert collection.delete(["0", "0", "absent"]).count == 1
    assert collection.delete(filter={"n": {"$gte": 4}}).count == 2
    assert (collection.ids(), collection.count(), collection.count({"n": 2})) == (["1", "2", "3"], 3, 1)


def test_the_client_cuts_up_whatever_is_too_large_for_one_message(db, name, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 2000)
    monkeypatch.setattr(transport, "MAX_MESSAGE_BYTES", 8000)
    collection = db.create_collection(name, 16)
    values, ids = np.random.default_rng(0).normal(size=(600, 16)), [f"{number:030}" for number in range(600)]
    assert collection.upsert(values, ids, {"note": "x" * 900}).version == 1
    assert [result.matches[0].id for result in collection.search_many(values, 1)] == ids
    assert collection.update_metadata(ids, [{"n": number} for number in range(600)]).count == 600
    assert collection.get(ids[599]).metadata["n"] == 599
    assert collection.delete(ids).count == 600


@pytest.mark.parametrize("fault", ["NaN", "repeated id", "text", "infinite metadata"])
def test_a_fault_in_the_last_part_of_a_load_stores_nothing(db, name, monkeypatch, fault):
    monkeypatch.setattr(parts, "PART_BYTES", 1000)
    collection = db.create_collection(name, 2)
    collection.upsert([[7, 8]], ["0"])
    values, ids, metadata = [[1, 2]] * 500, list(range(500)), [{}] * 500
    column, bad = {
        "NaN": (values, [1, None]),
        "repeated id": (ids, 3),
        "text": (values, [1, "x"]),
        "infinite metadata": (metadata, {"a": np.inf}),
    }[fault]
    column[-1] = bad
    with pytest.raises(InvalidInputError, match=r'"499"|"3"|infinity'):
        collection.upsert(values, ids, metadata)
    assert (collection.ids(), collection.get("0").values.tolist(), collection.info().version) == (
        ["0"],
        [7, 8],
        1,
    )
