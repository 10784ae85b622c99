"""Profiles and what follows from them, through the server: stretches, channels, times, annotations and reuse."""

import numpy as np
import pytest

import lookalike
from tests import naive_elastic as naive
from tests.shapes import planted

WINDOW = 40


@pytest.fixture
def collection(db, name, monkeypatch):
    monkeypatch.setattr("lookalike.server.jobs.windowed.UNSTORED_VALUES", 0)
    return db.create_collection(name)


def walk(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).cumsum(axis=0)


def assert_profile(distances, indices, truth, shift=0):
    expected, neighbours = naive.profile(truth)
    np.testing.assert_allclose(distances, expected, atol=1e-6)
    assert indices.tolist() == np.where(neighbours < 0, -1, neighbours + shift).tolist()


@pytest.mark.parametrize("normalize", [True, False])
def test_a_stretch_of_some_channels_equals_the_naive_profile(collection, normalize):
    values = walk(0, 400, 3).astype(np.float32)
    values[200, 2] = values[250, 1] = np.nan
    collection.append("a", values, channels=["x", "y", "z"])
    result = collection.profile("a", 12, offset=100, length=250, channels=["z", "x"], normalize=normalize).result()
    for side, truth in zip(
        ("", "left_", "right_"), naive.self_join_distances(values[100:350, [2, 0]], 12, normalize), strict=True
    ):
        assert_profile(getattr(result, side + "distances"), getattr(result, side + "indices"), truth, 100)
    assert (result.partial, result.done, result.lost_to_gaps) == (False, 1, pytest.approx(12 / 239))
    assert result.to_pandas().loc[100, "distances"] == result.distances[0]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_join_across_collections_pairs_channels_by_name(db, collection, name, reverse):
    a, b = walk(1, 150, 2), walk(2, 200, 2)
    collection.append("a", a, channels=["x", "y"])
    db.create_collection(f"{name}-other").append("b", b[:, ::-1], channels=["y", "x"])
    options = {"other": "b", "other_collection": f"{name}-other", "other_offset": 20, "reverse": reverse}
    truth = naive.window_distances(a, b[20:][::-1], 9)[:, ::-1] if reverse else naive.window_distances(a, b[20:], 9)
    for reused in (False, True):
        result = collection.profile("a", 9, **options).result()
        assert_profile(result.distances, result.indices, truth, 20)
        assert (result.reused, result.left_indices) == (reused, None)


def test_a_jump_in_time_is_a_gap(collection):
    times = np.arange(100.0) + 1000 * (np.arange(100) >= 60)
    collection.append("a", walk(3, 100), timestamps=times)
    result = collection.profile("a", 10).result()
    assert np.flatnonzero(np.isinf(result.distances)).tolist() == list(range(51, 60))
    assert result.to_pandas()["time"].tolist() == times[:91].tolist()


def test_the_collections_normalisation_is_the_default(db, name):
    raw = db.create_collection(name, length=50, normalize=False)
    raw.upsert([values := walk(4, 50)], ["a"])
    result = raw.profile("a", 5).result()
    assert_profile(result.distances, result.indices, naive.self_join_distances(values, 5, False)[0])
    assert {each.normalized for each in raw.discords("a", 5, 1, offset=1).result()} >= {True}


def test_a_stored_profile_serves_until_the_values_change(collection):
    collection.append("a", values := walk(5, 300))
    first = collection.profile("a", 10).result()
    collection.update_metadata(["a"], {"seen": True})
    again = collection.profile("a", 10).result()
    assert (first.reused, again.reused, collection.regimes("a", 10).result().reused) == (False, True, True)
    assert (first.indices == again.indices).all()
    for options in ({"window": 11}, {"normalize": False}, {"offset": 1}):
        assert not collection.profile("a", **{"window": 10} | options).result().reused

    collection.append("a", values[:50])
    assert collection.profile("a", 10).result().distances[0] < 1e-6
    collection.upsert([values[::-1]], ["a"])
    replaced = collection.profile("a", 10).result()
    assert_profile(replaced.distances, replaced.indices, naive.self_join_distances(values[::-1], 10)[0])


def test_motifs_and_discords_carry_times_and_annotations(collection):
    values = planted(2000, {0: [300, 900, 1500]}, WINDOW)
    marks = [
        {"offset": 910, "label": "V"},
        {"offset": 0, "length": 400, "label": "rest"},
        {"offset": 1400, "label": "far"},
    ]
    collection.append("a", values, rate=10, start=1000, annotations=marks)
    (motif,) = collection.motifs("a", WINDOW, 1, offset=200).result()
    found = sorted(motif.occurrences, key=lambda each: each.offset)
    assert np.abs(np.subtract(sorted(motif.offsets), [300, 900, 1500])).max() <= 10
    assert [each.time for each in found] == [pytest.approx(1000 + each.offset / 10) for each in found]
    assert [[mark.label for mark in each.annotations] for each in found] == [["rest"], ["V"], []]

    values = np.sin(np.arange(2000) * np.pi / 20) + np.random.default_rng(0).normal(0, 0.01, 2000)
    values[500:520] = values[500:520][::-1] * -1
    values[1000:] += np.interp(np.arange(1000), [0, 300, 400, 700], [0, 3, 3, 0]) + 9 * np.exp(
        -(((np.arange(1000) - 350) / 60) ** 2)
    )
    collection.append("b", values)
    kinds = {each.normalized: each.offset for each in collection.discords("b", WINDOW, 1).result()}
    assert abs(kinds[True] - 500) <= WINDOW
    assert 1200 < kinds[False] < 1500


def test_compare_and_consensus_find_what_is_shared(collection):
    starts = {"a": 100, "b": 450, "c": 300}
    collection.upsert([planted(600, {0: [at]}, WINDOW, seed) for seed, at in enumerate(starts.values())], starts)
    shared = collection.compare("a", "b", WINDOW, other_offset=50).result()
    assert shared.conserved[0].neighbour.offset - shared.conserved[0].offset == 350
    assert {each.id for each in shared.different_in_other} == {"b"}
    assert set(shared.to_pandas()["kind"]) == {"conserved", "different", "different_in_other"}
    consensus = collection.consensus(["c", "a", "b"], WINDOW).result()
    assert [each.id for each in consensus.occurrences] == ["c", "a", "b"]
    assert len({each.offset - starts[each.id] for each in consensus.occurrences}) == 1


def test_shapelets_take_their_groups_from_metadata(collection):
    labels = ["ill", "well", 3] * 4
    series = [
        planted(200, {0: [20 + 10 * row]} if label == "ill" else {}, WINDOW, row) for row, label in enumerate(labels)
    ]
    collection.upsert([*series, series[0]], range(13), [*({"state": label} for label in labels), {}])
    for chosen in (["well", "ill"], ["ill"]):
        best = collection.shapelets("state", WINDOW, labels=chosen).result()[0]
        assert (best.label, best.accuracy, labels[int(best.id)]) == ("ill", 1, "ill")
    for options, cause in [
        ({}, "has 3 values"),
        ({"labels": ["ill", "3"]}, 'no chosen series has "3"'),
        ({"field": "no"}, "is in no chosen series"),
    ]:
        with pytest.raises(lookalike.InvalidInputError, match=cause):
            collection.shapelets(**{"field": "state"} | options)


def test_offsets_count_from_the_start_of_the_series_in_every_analysis(collection):
    values = planted(3000, {0: range(100, 2900, 300), 1: range(160, 2900, 300)}, WINDOW)
    collection.upsert([values, np.concatenate([np.zeros(70), values])], ["plain", "padded"])
    offsets = {
        "regimes": lambda result: [*result.boundaries, result.changes[0].offset],
        "chains": lambda result: [*result[0].offsets, result[0].links[0].offset],
        "snippets": lambda result: [result[0].offset, *result[0].spans[0]],
        "density": lambda result: [result.densest.offset],
        "rules": lambda result: [result[0].antecedent.offset, *result[0].consequent_offsets],
    }
    for kind, read in offsets.items():
        plain = getattr(collection, kind)("plain", WINDOW).result()
        padded = getattr(collection, kind)("padded", WINDOW, offset=70).result()
        assert [offset + 70 for offset in read(plain)] == read(padded), kind
        assert len(padded.to_pandas())


def test_without_a_window_the_choice_is_reported(collection):
    collection.append("a", np.sin(np.arange(3000) * np.pi / 25) + np.random.default_rng(0).normal(0, 0.1, 3000))
    result = collection.motifs("a").result()
    assert len(result.tried) > 1
    assert result.window in [trial.window for trial in result.tried]


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"window": 2}, lookalike.InvalidInputError, "window: .* greater than or equal to 3"),
        ({"window": 10**30}, lookalike.LimitExceededError, "window"),
        ({"window": 101}, lookalike.InvalidInputError, "too long for a series of 100"),
        ({"window": 90}, lookalike.InvalidInputError, "to have a neighbour"),
        ({"window": 20, "offset": 90}, lookalike.InvalidInputError, "too long for a series of 10"),
        ({"id": "none"}, lookalike.NotFoundError, 'no series "none"'),
        ({"channels": "z"}, lookalike.InvalidInputError, '"z"'),
        ({"other": "b"}, lookalike.InvalidInputError, 'has the channels "x", "z", not "x", "y"'),
        ({"other": "b", "other_channels": "x"}, lookalike.InvalidInputError, "names 1, to compare with 2"),
        ({"other": "b", "other_collection": "none"}, lookalike.NotFoundError, 'no collection "none"'),
        ({"reverse": True}, lookalike.InvalidInputError, "reverse needs other"),
        ({"budget": 0}, lookalike.InvalidInputError, "budget"),
    ],
)
def test_a_job_that_cannot_run_is_refused_at_submission(db, collection, name, options, kind, cause):
    collection.upsert([walk(0, 100, 2)] * 2, ["a", "b"], channels=[["x", "y"], ["x", "z"]])
    with pytest.raises(kind, match=cause):
        collection.profile(**{"id": "a", "window": 10} | options)
    assert db.jobs(name) == []


def test_a_job_past_the_size_limit_is_refused_at_submission(db, collection, name):
    collection.append("a", np.zeros(6_000_000, np.float32))
    with pytest.raises(lookalike.LimitExceededError, match="too large"):
        collection.profile("a", 10)
    db.drop_collection(name)
