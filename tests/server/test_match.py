"""Matches through the server, against brute force."""

import numpy as np
import pytest

from lookalike import InvalidInputError, LimitExceededError
from lookalike.storage import annotations
from tests import naive

LENGTH, RATE = 40, 100
LAYOUTS = {"b": ["I", "II"], "a": ["II", "I", "V5"], "d": ["I"], "c": ["I", "II"]}
PATIENTS = {"a": 1, "b": 1, "c": 2, "d": 3}
MARKS = [(300, 0, "V"), (995, 0, "V"), (1500, 0, "N"), (1200, 500, "AFIB")]
QUERY = np.random.default_rng(9).normal(size=(LENGTH, 2)).cumsum(axis=0)
TIMES = 50 + (np.arange(2300) + 5000 * (np.arange(2300) >= 1700)) / RATE


@pytest.fixture(scope="module")
def stored(clients):
    """Recording "c" has timestamps, with a jump before sample 1700."""
    rng, ecg = np.random.default_rng(0), clients["grpc"].create_collection("matched")
    values = {name: rng.normal(size=(2300, len(layout))).cumsum(axis=0) for name, layout in LAYOUTS.items()}
    values["b"][700:705, 0] = np.nan
    values["c"][1680:1720] = QUERY
    for name, layout in LAYOUTS.items():
        for part in (slice(0, 1010), slice(1010, None)):
            axis = {"timestamps": TIMES[part]} if name == "c" else {"rate": RATE, "start": 50}
            ecg.append(name, values[name][part], channels=layout, metadata={"patient": PATIENTS[name]}, **axis)
            ecg.match(QUERY[:, 0], 1)
        ecg.annotate(name, [{"offset": at, "length": size, "label": label} for at, size, label in MARKS])
    return values


def overlapping(offset):
    return sorted(mark for mark in MARKS if mark[0] < offset + LENGTH and mark[0] + max(mark[1], 1) > offset)


def time_of(name, offset):
    return TIMES[offset] if name == "c" else 50 + offset / RATE


def expected(stored, query, names, eligible=lambda name, columns, offset: True, normalize=True, band=None, **options):
    profiles = {}
    for name, layout in LAYOUTS.items():
        if query.ndim == 1 or query.shape[1] == 1:
            lines = [(column,) for column, each in enumerate(layout) if not names or each in names]
        elif names:
            lines = [tuple(map(layout.index, names))] if set(names) <= set(layout) else []
        else:
            lines = [(0, 1)] if len(layout) == 2 else []
        for columns in lines:
            profile = profiles[name, columns] = naive.window_distances(query, stored[name][:, columns], normalize, band)
            profile[[not eligible(name, columns, offset) for offset in range(len(profile))]] = np.nan
            if name == "c":
                profile[1700 - LENGTH + 1 : 1700] = np.nan
    found = naive.matches(profiles, options.pop("exclusion", LENGTH // 4), **options)
    return [
        (name, LAYOUTS[name][columns[0]] if len(columns) == 1 else None, offset, pytest.approx(distance, abs=1e-9))
        for distance, ((name, columns), offset) in found
    ]


def places(result):
    return [(match.id, match.channel, match.offset, match.distance) for match in result.matches]


def labels(offset):
    return {label for *_, label in overlapping(offset)}


CASES = {
    "plain": ({}, {}),
    "range": ({"max_distance": 2.5}, {"max_distance": 2.5}),
    "everything": ({"k": 9999, "exclusion": 100}, {"k": 9999, "exclusion": 100}),
    "raw": ({"normalize": False}, {"normalize": False}),
    "dtw": ({"metric": "dtw"}, {"band": 4}),
    "dtw, band 0": ({"metric": "dtw", "band": 0}, {}),
    "filter": ({"filter": {"patient": {"$gt": 1}}}, {"eligible": lambda name, *_: name in "cd"}),
    "groups": ({"group_by": "patient", "per_group": 2}, {"group": lambda place: PATIENTS[place[0][0]], "per_group": 2}),
    "with a label": ({"with_annotation": "V", "k": 99}, {"eligible": lambda _, __, at: "V" in labels(at), "k": 99}),
    "with and without": (
        {"with_annotation": {"label": {"$in": ["AFIB"]}}, "without_annotation": "N", "k": 999, "exclusion": 0},
        {"eligible": lambda _, __, at: labels(at) == {"AFIB"}, "k": 999, "exclusion": 0},
    ),
    "time": (
        {"since": time_of("a", 997), "until": time_of("a", 1050), "k": 999, "exclusion": 0},
        {"eligible": lambda _, __, at: 997 <= at <= 1050 - LENGTH + 1, "k": 999, "exclusion": 0},
    ),
    "since": ({"since": 100}, {"eligible": lambda name, _, at: name == "c" and at >= 1700}),
}


@pytest.mark.parametrize(("options", "truth"), CASES.values(), ids=CASES)
def test_matches_equal_brute_force(db, stored, options, truth):
    found = db.collection("matched").match(QUERY[:, 0], **options)
    assert found.matches
    assert places(found) == expected(stored, QUERY[:, 0], None, **truth)


@pytest.mark.parametrize(("columns", "names"), [(1, ["II", "V5"]), (2, None), (2, ["I", "II"]), (2, ["V5", "I"])])
def test_channels_are_searched_apart_or_together(db, stored, columns, names):
    found = db.collection("matched").match(QUERY[:, :columns], channels=names)
    assert places(found) == expected(stored, QUERY[:, :columns], names)


@pytest.mark.parametrize("names", [None, ["II"]])
def test_a_stored_stretch_searches_its_own_channels_and_not_itself(db, stored, names):
    ecg, own = db.collection("matched"), (0, 1) if names is None else (1,)
    query, asked = stored["b"][990 : 990 + LENGTH, own], {"id": "b", "offset": 990, "length": LENGTH, "channels": names}
    elsewhere = expected(stored, query, names or ["I", "II"], lambda name, _, at: name != "b" or abs(at - 990) > 10)
    assert places(ecg.match(**asked)) == elsewhere
    others = expected(stored, query, names or ["I", "II"], lambda name, *_: PATIENTS[name] != 1)
    assert places(ecg.match(**asked, exclude_same="patient")) == others


def test_a_match_carries_its_time_annotations_values_and_path(db, stored):
    found = db.collection("matched").match(QUERY[:, 0], 200, metric="dtw", with_values=True, with_path=True)
    for match in found.matches:
        values = stored[match.id][match.offset : match.offset + LENGTH, LAYOUTS[match.id].index(match.channel)]
        assert (match.values.tolist(), match.metadata) == (values.tolist(), {"patient": PATIENTS[match.id]})
        assert match.time == time_of(match.id, match.offset)
        assert [(each.offset, each.length, each.label) for each in match.annotations] == overlapping(match.offset)
        rows, columns = np.array(match.path).T
        assert np.linalg.norm(naive.prepare(QUERY[:, 0])[rows] - naive.prepare(values)[columns]) == pytest.approx(
            match.distance
        )


def test_amplitude_keeps_flat_noise_out(db, name):
    shape, ecg = np.array([0, 1, 5, 2, 0.0]), db.create_collection(name)
    ecg.upsert([shape / 1000, shape + np.eye(5)[1], 100 * shape[::-1]], ["noise", "beat", "artefact"])
    assert [match.id for match in ecg.match(shape, min_amplitude=5, max_amplitude=5).matches] == ["beat"]


def test_a_query_with_a_rate_is_resampled_to_each_recordings(db, name):
    def beat(times):
        return np.exp(-(((times - 7.5) / 0.1) ** 2)) - np.exp(-(((times - 7.8) / 0.2) ** 2)) / 2

    ecg, rates = db.create_collection(name), [125, 360, 1000]
    ecg.upsert([beat(np.arange(12 * rate) / rate) for rate in rates], rates, rate=rates)
    found = ecg.match(beat(7 + np.arange(500) / 250), 3, rate=250, min_amplitude=0.1).matches
    assert sorted((match.length, match.time) for match in found) == [(250, 7), (720, 7), (2000, 7)]
    assert max(match.distance for match in found) < 0.05
    assert {match.time for match in ecg.match(id="360", offset=7 * 360, length=720, k=2).matches} == {7}


def test_a_collection_with_a_length_can_be_searched_inside(db, name):
    beats, values = db.create_collection(name, 30, channels=2), np.random.default_rng(0).normal(size=(50, 30, 2))
    beats.upsert(values, range(50))
    assert places(beats.match(values[7, 11:20, 1], 1)) == [("7", "1", 11, 0)]
    beats.upsert(values[7:8], ["3"])
    assert places(beats.match(values[7, 11:20], 2)) == [("3", None, 11, 0), ("7", None, 11, 0)]


def test_the_hard_cases(db, name):
    ecg = db.create_collection(name)

    def distances(values, query):
        ecg.upsert([values], ["a"])
        return {match.offset: match.distance for match in ecg.match(query, 999, exclusion=0).matches}

    assert distances([7] * 8 + [8], [7] * 4) == pytest.approx({0: 0, 1: 0, 2: 0, 3: 0, 4: 0, 5: 2})
    assert distances([-2, 0, 2, None, 2, 0, -2], [-2, 0, 2]) == pytest.approx({0: 0, 4: 12**0.5})
    spiked = distances([1e9, 1, 2, 3, 1, 2, 3], [1, 2, 3])
    assert [spiked[offset] for offset in range(1, 5)] == pytest.approx([0, 3, 3, 0])
    drifting = np.random.default_rng(0).normal(size=100)
    drifting[20:23] = drifting[70:73] = 5, 5.0001, 5.0002
    assert [distances(drifting, drifting[20:23])[offset] for offset in (20, 70)] == [0, 0]
    assert distances([1, 2, 3], [1, 2, 3, 4]) == {}


def test_a_large_offset_and_the_order_of_loading_change_nothing(db, name):
    prices = (1000 + np.random.default_rng(0).normal(size=200).cumsum()).astype(np.float32)
    ecg = db.create_collection(name)
    assert ecg.match(prices[:9], filter={"a": 1}, group_by="a").matches == []
    ecg.upsert([prices, prices.astype(float) + 1e8], ["whole", "raised"])
    for price in prices:
        ecg.append("grown", [price])
    whole, raised, grown = (
        ecg.match(QUERY[:9, 0], filter={"$id": each}).matches for each in ("whole", "raised", "grown")
    )
    assert [(m.offset, m.distance) for m in whole] == [(m.offset, m.distance) for m in grown]
    assert [(m.offset, m.distance) for m in whole] == [(m.offset, pytest.approx(m.distance)) for m in raised]


def test_a_restarted_or_second_server_sees_every_append(new_database, start_server, tmp_path):
    url, values = new_database(), np.random.default_rng(0).normal(size=3000)
    with start_server(tmp_path / "1", url) as (_, one):
        writing = one.create_collection("ecg")
        writing.append("a", values[:990])
        with start_server(tmp_path / "2", url) as (_, other):
            for stop in range(1020, 3000, 330):
                writing.append("a", values[:stop], offset=0)
                assert places(other.collection("ecg").match(values[stop - 400 : stop], 1)) == [
                    ("a", "0", stop - 400, 0)
                ]


@pytest.mark.parametrize(
    ("kind", "cause", "arguments"),
    [
        (
            InvalidInputError,
            'no channel "aVR"; the channels are "I", "II", "V5"',
            {"query": [1, 2, 3], "channels": "aVR"},
        ),
        (InvalidInputError, "match needs at least 3", {"query": [1, 2]}),
        (InvalidInputError, "query has NaN at position 1", {"query": [1, None, 3]}),
        (InvalidInputError, 'series "b", has NaN at position 2, 0', {"id": "b", "offset": 698, "length": 9}),
        (InvalidInputError, "runs past its end: it has 2300 samples", {"id": "b", "offset": 2299, "length": 9}),
        (InvalidInputError, "no series has exactly as many", {"query": np.ones((3, 40))}),
        (InvalidInputError, "so they need id", {"query": [1, 2, 3], "offset": 0}),
        (InvalidInputError, 'need metric "dtw"', {"query": [1, 2, 3], "band": 1}),
        (InvalidInputError, "since is above until", {"query": [1, 2, 3], "since": 2, "until": 1}),
        (InvalidInputError, "Invalid isoformat", {"query": [1, 2, 3], "since": "01/02/2020"}),
        (LimitExceededError, "the limit is 1048576", {"query": np.ones(2**20 + 1)}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_match_names_its_cause(db, stored, kind, cause, arguments):
    with pytest.raises(kind, match=cause):
        db.collection("matched").match(**arguments)


def test_rounded_repeated_or_uneven_timestamps_still_give_the_rate(db, name):
    rng, ecg = np.random.default_rng(0), db.create_collection(name)
    values, even = rng.normal(size=3000).cumsum(), np.arange(3000) / 360
    ecg.append("even", values, rate=360)
    stamps = {"rounded": even.round(3), "repeated": even.round(1), "uneven": rng.gamma(4, 1 / 1440, 3000).cumsum()}
    ecg.upsert([values] * 3, stamps, timestamps=stamps.values())
    for source in ("even", "uneven"):
        found = ecg.match(id=source, offset=1000, length=720, k=3).matches
        assert [(match.offset, match.length, match.distance) for match in found] == [(1000, 720, 0)] * 3


def test_the_widest_exclusion_gives_one_match_in_each_recording(db, name):
    ecg = db.create_collection(name)
    ecg.upsert(np.random.default_rng(0).normal(size=(3, 2000)), rate=1000)
    assert len(ecg.match(QUERY[:10, 0], rate=50, exclusion=2**31).matches) == 3


def test_series_that_lack_the_channels_are_counted(db, stored):
    assert db.collection("matched").match(id="b", offset=0, length=9).lacking_channels == 1


def test_too_many_annotations_for_a_reply_are_refused(db, stored, monkeypatch):
    monkeypatch.setattr(annotations, "MAX_REPLY_BYTES", 5000)
    with pytest.raises(LimitExceededError, match="annotations"):
        db.collection("matched").match(QUERY[:, 0], 999)
    assert db.collection("matched").match(QUERY[:, 0], 1).matches
