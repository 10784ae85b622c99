"""Appending, annotating and reading recordings, through both transports."""

from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
import pytest

from lookalike import ConflictError, InvalidInputError
from lookalike.clients import parts
from lookalike.server.services import reading


def marks(series):
    return [(each.offset, each.length, each.label) for each in series.annotations]


@pytest.mark.parametrize("timed", [False, True])
def test_any_split_into_appends_or_messages_stores_the_same(db, name, monkeypatch, timed):
    monkeypatch.setattr(parts, "PART_BYTES", 9000)
    rng = np.random.default_rng(0)
    values, times = rng.normal(size=(4321, 2)).astype(np.float32), rng.integers(0, 3, 4321).cumsum() + 0.25
    values[1999:2002, 0] = np.nan
    ecg, annotations = db.create_collection(name), [{"offset": 4320, "label": "V"}]
    ecg.upsert(
        [values], ["whole"], channels=["I", "II"], timestamps=[times] if timed else None, annotations=[annotations]
    )
    edges = [0, 1, 999, 1000, 1001, 3000, 4321]
    for start, stop in pairwise(edges):
        extras = {"timestamps": times[start:stop] if timed else None, "annotations": annotations * (stop == 4321)}
        appended = ecg.append("grown", values[start:stop], channels=["I", "II"], **extras)
        assert (appended.offset, appended.length) == (start, stop)
    for series in ecg.series(with_values=True):
        assert (series.values.tobytes(), series.channels, marks(series)) == (
            values.tobytes(),
            ["I", "II"],
            [(4320, 0, "V")],
        )
        np.testing.assert_equal(series.timestamps, times if timed else None)


def test_an_append_that_states_its_offset_is_safe_to_retry(db, name):
    ecg = db.create_collection(name)
    first = ecg.append("a", [1, None, 3], offset=0)
    assert ecg.append("a", [1, None, 3], offset=0) == first
    assert ecg.append("a", [3, 4], offset=2).length == 4
    with pytest.raises(ConflictError, match="a different one at offset 3"):
        ecg.append("a", [3, 5, 6], offset=2)
    with pytest.raises(ConflictError, match="has 4 samples, so none can go at offset 5"):
        ecg.append("a", [9], offset=5)
    with pytest.raises(ConflictError, match="has 0 samples"):
        ecg.append("b", [9], offset=1)
    np.testing.assert_equal([each.values for each in ecg.series(with_values=True)], [[1, np.nan, 3, 4]])


def test_float32_becomes_float64_only_when_a_value_needs_it(db, name):
    ecg, singles = db.create_collection(name), np.full(1500, 0.1, np.float32)
    ecg.append("a", singles)
    ecg.append("a", [0.5])
    assert ecg.get("a").values.dtype == np.float32
    ecg.append("a", [0.1])
    assert ecg.get("a").values.tolist() == [*singles.tolist(), 0.5, 0.1]


@pytest.mark.parametrize(
    ("kind", "cause", "arguments"),
    [
        (InvalidInputError, "has 1 channels, and these samples have 2", {"values": [[1, 2]], "timestamps": [9]}),
        (InvalidInputError, "has a timestamp for each sample", {"values": [1]}),
        (InvalidInputError, "timestamp 1 is earlier", {"values": [1, 2], "timestamps": [9, 8]}),
        (InvalidInputError, "infinity at position 1", {"values": [1, np.inf], "timestamps": [8, 9]}),
        (
            InvalidInputError,
            "no annotation can start at 3",
            {"values": [1], "timestamps": [9], "annotations": [{"offset": 3, "label": "V"}]},
        ),
        (
            InvalidInputError,
            "counting from sample 2812, has infinity at position 189",
            {"values": [0] * 2999 + [np.inf], "timestamps": [9] * 3000},
        ),
        (
            InvalidInputError,
            "can start at 3002",
            {"values": [0] * 3000, "timestamps": [9] * 3000, "annotations": [{"offset": 3002, "label": "V"}]},
        ),
        (ConflictError, "ends at time 5.0, later than 4.0", {"values": [1], "timestamps": [4]}),
        (ConflictError, r"has channels \['0'\], not \['II'\]", {"values": [1], "timestamps": [9], "channels": ["II"]}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_append_is_refused_whole(db, name, monkeypatch, kind, cause, arguments):
    monkeypatch.setattr(parts, "PART_BYTES", 9000)
    ecg = db.create_collection(name)
    ecg.append("a", [1, 2], timestamps=[4, 5])
    with pytest.raises(kind, match=cause):
        ecg.append("a", **arguments)
    assert (ecg.get("a").length, ecg.info().version) == (2, 1)


def test_dates_are_seconds_since_1970(db, name):
    ecg, noon = db.create_collection(name), datetime(2020, 1, 1, 12, tzinfo=UTC)
    starts = [noon, "2020-01-01T13:00+01:00", np.datetime64("2020-01-01T12:00"), noon.timestamp()]
    ecg.upsert(np.ones((4, 2)), rate=0.5, start=starts)
    assert {(each.start, each.rate) for each in ecg.series()} == {(noon.timestamp(), 0.5)}
    ecg.append("timed", [1, 2], timestamps=np.array(["2020-01-01T12:00", "2020-01-01T12:00:00.5"], "datetime64[ns]"))
    assert ecg.get("timed").timestamps.tolist() == [noon.timestamp(), noon.timestamp() + 0.5]


@pytest.mark.parametrize("length", [None, 2500])
def test_a_stretch_comes_with_the_annotations_that_overlap_it(db, name, length):
    ecg, values = db.create_collection(name, length, channels=["I", "II"]), np.arange(5000.0).reshape(-1, 2)
    ecg.upsert([values], ["a"], annotations=[[{"offset": at, "label": "N"} for at in (989, 990, 1009, 1010)]])
    spans = [{"offset": 0, "length": stop, "label": "AFIB"} for stop in (990, 991)]
    for _ in range(2):
        ecg.annotate("a", spans)
    ecg.update_metadata(["a"], {"seen": True})
    stretch = ecg.get("a", 990, 20, channels=["II"])
    assert (stretch.values.tolist(), stretch.offset, stretch.length) == (values[990:1010, 1].tolist(), 990, 2500)
    assert marks(stretch) == [(0, 991, "AFIB"), (990, 0, "N"), (1009, 0, "N")]
    assert ecg.get("a", 2499, 100).values.tolist() == [[4998, 4999]]
    assert ecg.get("a", 2500).values.shape == (0, 2)
    with pytest.raises(InvalidInputError, match='no channel "V5"; the channels are "I", "II"'):
        ecg.get("a", channels=["V5"])
    ecg.annotate("a", stretch.annotations[:1], replace=True)
    assert marks(ecg.get("a")) == [(0, 991, "AFIB")]
    ecg.upsert([values], ["a"])
    assert marks(ecg.get("a")) == []


def test_an_overview_has_each_buckets_extremes(db, name, monkeypatch):
    monkeypatch.setattr(reading, "_OVERVIEW_VALUES_A_READ", 700)
    values = np.random.default_rng(0).normal(size=(5000, 2))
    values[1000:1900, 0] = np.nan
    ecg = db.create_collection(name)
    ecg.append("a", values, rate=10, start=100)
    for points in (1, 7, 333):
        overview = ecg.overview("a", 13, 4000, points=points)
        buckets = np.split(values[:4013], overview.offsets)[1:]
        assert (len(buckets), overview.offsets[0]) == (points, 13)
        np.testing.assert_equal(overview.minimum, [np.fmin.reduce(bucket) for bucket in buckets])
        np.testing.assert_equal(overview.maximum, [np.fmax.reduce(bucket) for bucket in buckets])
        np.testing.assert_allclose(overview.times, 100 + np.array(overview.offsets) / 10)
    assert ecg.overview("a", 4997, channels=["1"]).maximum.tolist() == values[4997:, 1].tolist()
    assert ecg.overview("a", 5000).offsets == []
