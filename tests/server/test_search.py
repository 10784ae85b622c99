"""Search through the server, against brute force."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from lookalike.model import search as search_model
from lookalike.server import replies
from tests import naive, shapes
from tests.datasets import needs_data, ucr_published, ucr_set, ucr_sets

VALUES = [0, 1, 1.0, 2.5, -3, True, False, None, "", "1", "V", "é", "z", [1], {"b": 1}]


def random_filter(rng, depth=2):
    def pick(options):
        return options[rng.integers(len(options))]

    if depth and rng.random() < 0.5:
        terms = [random_filter(rng, depth - 1) for _ in range(rng.integers(1, 4))]
        return pick([{"$and": terms}, {"$or": terms}, {"$not": terms[0]}, terms[0] | terms[-1]])
    ordering = pick(["$gt", "$gte", "$lt", "$lte"])
    if rng.random() < 0.15:
        return {"$id": pick(["7", {"$nin": ["1", "20"]}, {ordering: "4"}])}
    test = pick(
        [
            pick(VALUES),
            {pick(["$eq", "$ne"]): pick(VALUES)},
            {pick(["$in", "$nin"]): [pick(VALUES) for _ in range(rng.integers(4))]},
            {ordering: pick([1, 0.5, "V", "1"])},
            {"$exists": pick([True, False])},
            {"$not": {ordering: 1}, "$ne": "V"},
        ]
    )
    return {pick(["a", "b", "a.b"]): test}


@pytest.fixture(scope="module", params=[True, False], ids=["normalised", "raw"])
def stocked(request, clients, wait_until):
    """A tree, deleted rows and a tail, with awkward metadata."""
    rng = np.random.default_rng(0)
    values = shapes.make("walks", rng, 1300, 12, 2)
    metadata = [
        {"patient": int(rng.integers(8))} | {f: VALUES[rng.integers(len(VALUES))] for f in "ab" if rng.random() < 0.8}
        for _ in values
    ]
    collection = clients["grpc"].create_collection(f"stocked{request.param}", 12, channels=2, normalize=request.param)
    collection.upsert(values[:1200], range(1200), metadata[:1200])
    wait_until(lambda: collection.info().index.representation)
    collection.upsert(values[1200:].astype(np.float32), range(1150, 1250), metadata[1200:])
    stored = {each.id: (each.values, each.metadata) for each in collection.series(with_values=True)}
    return collection.name, stored, partial(naive.distance, normalize=request.param)


def assert_exact(result, stored, measure, query=None, **options):
    expected = naive.search(stored, query, measure=measure, **options)
    asked = stored[options["id"]][0] if query is None else query
    naive.assert_same_answer(naive.pairs(result), expected, lambda other: measure(asked, stored[other][0]))
    assert all(match.metadata == stored[match.id][1] for match in result.matches)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"k": 1},
        {"k": 5000},
        {"max_distance": 4},
        {"max_distance": 0},
        {"max_distance": np.inf},
        {"max_distance": 5, "k": 3},
        {"filter": {"patient": {"$in": [1, 2]}}},
        {"filter": {"patient": -1}},
        {"group_by": "patient"},
        {"group_by": "a", "per_group": 2, "k": 100},
        {"group_by": "a.b", "per_group": 3, "max_distance": 7},
    ],
    ids=str,
)
def test_searches_equal_brute_force_alone_and_in_a_batch(db, stocked, options):
    name, stored, measure = stocked
    collection, queries = db.collection(name), shapes.make("walks", np.random.default_rng(1), 3, 12, 2)
    alone = [collection.search(query, **options) for query in queries]
    assert_exact(alone[0], stored, measure, queries[0], **options)
    assert [each.matches for each in collection.search_many(queries, **options)] == [each.matches for each in alone]


@pytest.mark.parametrize("options", [{}, {"exclude_same": "patient", "group_by": "patient", "per_group": 2}], ids=str)
def test_a_stored_series_is_a_query_and_not_its_own_answer(db, stocked, options):
    name, stored, measure = stocked
    collection, ids = db.collection(name), ["5", "1200", "5"]
    for series_id, result in zip(ids, collection.search_many(ids=ids, **options), strict=True):
        assert_exact(result, stored, measure, id=series_id, **options)
        assert collection.search(id=series_id, **options).matches == result.matches


def test_filters_mean_the_same_in_search_count_and_list(clients, stocked):
    name, stored, _ = stocked
    collection, rng = clients["grpc"].collection(name), np.random.default_rng(2)
    for _ in range(60):
        filter = random_filter(rng)
        expected = sorted(each for each, (_, metadata) in stored.items() if naive.passes(filter, each, metadata))
        result = collection.search(stored["0"][0], 5000, filter=filter)
        assert sorted(match.id for match in result.matches) == collection.ids(filter) == expected, filter
        assert collection.count(filter) == result.stats.admitted == len(expected)


def test_stats_show_that_the_index_ran_and_values_come_on_request(db, stocked):
    name, stored, _ = stocked
    result = db.collection(name).search(id="1200", k=3, with_values=True)
    assert result.stats.series == 1250 > result.stats.code_reads > result.stats.raw_reads >= 3
    assert result.stats.leaves_read > 0
    assert result.stats.raw_reads < 10
    np.testing.assert_equal([m.values for m in result.matches], [stored[m.id][0] for m in result.matches])


def test_many_searches_at_once_all_answer(db, stocked):
    collection = db.collection(stocked[0])
    expected = collection.search(id="9").matches
    with ThreadPoolExecutor(16) as pool:
        assert all(result.matches == expected for result in pool.map(lambda _: collection.search(id="9"), range(200)))


def test_a_large_offset_changes_no_raw_distance(db, name):
    collection = db.create_collection(name, 2, normalize=False)
    collection.upsert(np.array([[0, 0], [3, 4], [30, 40]]) + 1e6, ["a", "b", "c"])
    for result in (collection.search([1e6, 1e6]), *collection.search_many(np.full((30, 2), 1e6))):
        assert naive.pairs(result) == [(0, "a"), (5, "b"), (50, "c")]
    assert naive.pairs(collection.search([1e6, 1e6], max_distance=5)) == [(0, "a"), (5, "b")]


def test_flat_is_nothing_from_flat_and_root_length_from_the_rest(db, name):
    collection = db.create_collection(name, 4)
    collection.upsert([[0.1] * 4, [7, 7, 7, 8]], ["flat", "step"])
    assert naive.pairs(collection.search([7] * 4)) == [(0, "flat"), (pytest.approx(2), "step")]


def test_detrending_finds_a_shape_on_any_slope(db, name):
    shape, time = np.array([0, 2, 1, 0, -3, 0.0]), np.arange(6)
    collection = db.create_collection(name, 6, detrend=True)
    collection.upsert([shape + 50 * time, 3 - 0.1 * time], ["shape", "line"])
    assert naive.pairs(collection.search(shape)) == [
        (pytest.approx(0, abs=1e-12), "shape"),
        (pytest.approx(6**0.5), "line"),
    ]


@pytest.mark.parametrize("ids", [["a", "b"], ["b", "a"]])
def test_a_tie_goes_to_the_smaller_id(db, name, ids):
    collection = db.create_collection(name, 2, normalize=False)
    collection.upsert([[1, 0], [0, 1]], ids)
    assert naive.pairs(collection.search([0, 0], 1)) == [(1, "a")]


def test_an_empty_collection_or_batch_gives_an_empty_list(db, name):
    collection = db.create_collection(name, 2)
    assert collection.upsert([]).stored == 0
    assert collection.search([1, 2], filter={"a": 1}, group_by="a").matches == []
    assert collection.search_many(np.zeros((0, 2))) == []


def test_a_range_that_is_cut_says_so(db, stocked, monkeypatch):
    monkeypatch.setattr(search_model, "MAX_RESULTS", 20)
    collection = db.collection(stocked[0])
    nearest = collection.search(id="0", k=20)
    cut = collection.search(id="0", max_distance=1e9)
    whole = collection.search(id="0", max_distance=nearest.matches[-1].distance)
    assert (cut.matches, cut.truncated) == (nearest.matches, True)
    assert (whole.matches, whole.truncated, nearest.truncated) == (nearest.matches, False, False)


def test_a_batch_with_too_many_results_is_asked_for_in_pieces(db, stocked, monkeypatch):
    monkeypatch.setattr(replies, "MAX_BATCH_RESULTS", 25)
    assert [len(each.matches) for each in db.collection(stocked[0]).search_many(ids=range(9))] == [10] * 9


@needs_data
@pytest.mark.parametrize("dataset", ucr_sets())
def test_1nn_error_rates_are_those_of_the_ucr_archive(clients, dataset):
    (train, test), published = ucr_set(dataset), ucr_published(dataset, "ED (w=0)")
    collection = clients["grpc"].create_collection(f"ucr-{dataset}", train.shape[1] - 1, normalize=False)
    collection.upsert(train[:, 1:], [f"{row:06}" for row in range(len(train))])
    nearest = [int(result.matches[0].id) for result in collection.search_many(test[:, 1:], 1)]
    errors = np.count_nonzero(train[nearest, 0] != test[:, 0])
    # In this set 94 queries are equally near to series of different classes. Brute force, taking the
    # first of them, also makes one error more than the archive did.
    assert errors == round(float(published) * len(test)) + (dataset == "ElectricDevices")
