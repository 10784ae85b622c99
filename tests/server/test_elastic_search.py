"""Whole-series search under DTW or with alignment, and votes."""

import math
import re

import numpy as np
import pytest

from lookalike import InvalidInputError, LimitExceededError
from tests import naive, shapes
from tests.datasets import needs_data, ucr_published, ucr_set, ucr_sets


def warped(band):
    return lambda a, b: naive.distances(naive.prepare(a), naive.prepare(b)[None], band)[0]


def assert_equal(result, expected):
    assert naive.pairs(result) == [(pytest.approx(distance, abs=1e-9), name) for distance, name in expected]


def fill(collection, values):
    stored = {str(number): (each, {"lot": number % 4}) for number, each in enumerate(values)}
    collection.upsert(values, stored, [metadata for _, metadata in stored.values()])
    return stored


@pytest.mark.parametrize("lengths", [[11], [1, 6, 11, 19]], ids=["one length", "unequal"])
def test_dtw_search_equals_brute_force(db, name, lengths):
    rng = np.random.default_rng(0)
    collection = db.create_collection(name, lengths[0] if len(lengths) == 1 else None, channels=2)
    stored = fill(collection, [shapes.make("walks", rng, 1, rng.choice(lengths), 2)[0] for _ in range(90)])
    (query,) = shapes.make("walks", rng, 1, 11, 2)
    found = collection.search(query, metric="dtw", with_path=True)
    assert_equal(found, naive.search(stored, query, measure=warped(2)))
    rows, columns = np.array(found.matches[0].path).T
    steps = naive.prepare(query)[rows] - naive.prepare(stored[found.matches[0].id][0])[columns]
    assert np.linalg.norm(steps) == pytest.approx(found.matches[0].distance)
    options = {"exclude_same": "lot", "group_by": "lot", "per_group": 2, "filter": {"lot": {"$ne": 3}}}
    for band in (0, 5):
        for series_id, result in zip(
            "12", collection.search_many(ids=[1, 2], metric="dtw", band=band, **options), strict=True
        ):
            assert_equal(result, naive.search(stored, id=series_id, measure=warped(band), **options))


def test_euclidean_search_needs_equal_lengths(db, name):
    collection = db.create_collection(name, normalize=False)
    collection.upsert([[3, 4], [0, None], [1, 2, 3]], ["a", "gap", "long"])
    with pytest.raises(InvalidInputError, match=r'holds a series of 3\. Use metric "dtw"'):
        collection.search([0, 0])
    assert naive.pairs(collection.search([0, 0], filter={"$id": {"$ne": "long"}})) == [(5, "a")]
    collection.upsert([np.zeros(300_000)], ["long"])
    with pytest.raises(LimitExceededError, match="use match"):
        collection.search([0, 0], metric="dtw")


@pytest.mark.parametrize(
    "options", [{}, {"max_distance": 1.5}, {"group_by": "lot", "k": 3}, {"metric": "dtw"}], ids=str
)
def test_a_longer_query_uses_its_best_alignment_when_asked(db, name, options):
    rng, collection = np.random.default_rng(1), db.create_collection(name, 10)
    stored, query = fill(collection, shapes.make("walks", rng, 40, 10)), rng.normal(size=90).cumsum()
    with pytest.raises(InvalidInputError, match="Use align for a longer query"):
        collection.search(query)

    def profile(series):
        return naive.window_distances(series, query, band=1 if "metric" in options else None)

    found, choice = collection.search(query, align=True, **options), {k: v for k, v in options.items() if k != "metric"}
    assert_equal(found, naive.search(stored, query, measure=lambda _, series: profile(series).min(), **choice))
    assert [match.offset for match in found.matches] == [profile(stored[m.id][0]).argmin() for m in found.matches]


def test_whole_series_vote_on_a_field(db, name):
    beats = db.create_collection(name, 1, normalize=False)
    metadata = [{"label": "N"}, {}, {"label": "V", "age": 1}, {"label": "V", "age": 1.0}, {"label": "N", "age": 2}]
    beats.upsert(np.arange(5)[:, None], range(5), metadata)
    result = beats.classify([0], 4)
    assert (result.label, [(v.label, v.count, v.share) for v in result.votes]) == (
        "V",
        [("V", 2, 2 / 3), ("N", 1, 1 / 3)],
    )
    assert [(match.id, match.vote) for match in result.matches] == [("0", "N"), ("1", None), ("2", "V"), ("3", "V")]
    assert beats.classify([0], 5).label == "N"  # A tie goes to the nearest.
    assert beats.classify(id="4", field="age").votes[0].count == 2
    assert beats.classify([0], field="absent").label is None
    with pytest.raises(InvalidInputError, match='exclusion does not apply to this vote, which is using "search"'):
        beats.classify([0], exclusion=3)


def test_each_match_votes_once_with_the_annotation_nearest_the_focus(db, name):
    shape, ecg = np.random.default_rng(0).normal(size=30), db.create_collection(name)
    marks = [{"offset": at, "label": label} for at, label in [(2, "N"), (16, "V"), (27, "N")]]
    marks.append({"offset": 15, "length": 9, "label": "AFIB"})
    ecg.upsert([shape] * 3, metadata={"ward": 7}, annotations=[marks, marks, []])
    result = ecg.classify(shape)
    assert (result.label, result.votes[0].count, len(result.matches)) == ("V", 2, 3)
    assert (ecg.classify(shape, focus=0).label, ecg.classify(shape, field="ward").label) == ("N", 7)


@needs_data
@pytest.mark.parametrize("dataset", ucr_sets())
def test_1nn_dtw_error_rates_are_those_of_the_ucr_archive(clients, dataset):
    train, test = ucr_set(dataset)
    published, percent = re.fullmatch(r"(\S+) \((\d+)\)", ucr_published(dataset, "DTW (learned_w) ").strip()).groups()
    # Brute force gives the archive's figure for these three only with the window rounded down.
    length, rounded = (
        train.shape[1] - 1,
        math.floor if dataset in ("CinCECGTorso", "ECG5000", "ShapesAll") else math.ceil,
    )
    collection = clients["grpc"].create_collection(f"warped-{dataset}", length, normalize=False)
    collection.upsert(train[:, 1:], [f"{row:06}" for row in range(len(train))])
    found = collection.search_many(test[:, 1:], 1, metric="dtw", band=rounded(int(percent) * length / 100))
    errors = np.count_nonzero(train[[int(result.matches[0].id) for result in found], 0] != test[:, 0])
    # Ties allow this set from 2,858 to 3,017 errors. The archive has 2,935, and brute force by id has 2,957.
    assert errors == (2957 if dataset == "ElectricDevices" else round(float(published) * len(test)))


def test_whole_recordings_are_compared_by_channel_name_and_never_with_a_gap(db, name):
    collection, values = db.create_collection(name), np.random.default_rng(0).normal(size=(9, 2))
    layouts = [["II", "V5"], ["V5", "II"], ["heat", "speed"], ["II", "V5"]]
    collection.upsert([values, values[:, ::-1], values, [[np.nan, 1]]], ["a", "b", "c", "gap"], channels=layouts)
    assert naive.pairs(collection.search(id="a", metric="dtw")) == [(0, "b")]
    assert [m.id for m in collection.search(-values, 1, metric="dtw", filter={"$id": {"$gte": "c"}}).matches] == ["c"]


def test_from_a_flat_query_ids_break_the_tie(db, name):
    collection = db.create_collection(name, 7)
    collection.upsert(np.random.default_rng(0).normal(size=(50, 7)), range(100, 150))
    assert naive.pairs(collection.search(np.ones(7), 2)) == [(7**0.5, "100"), (7**0.5, "101")]
