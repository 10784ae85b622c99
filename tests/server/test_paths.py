"""Trajectories: similar paths, and those that pass through a region."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import lookalike
from lookalike.index.paths import atlas
from tests import naive


def some_paths(rng, lengths, channels, offset=0):
    return [rng.normal(size=(n, channels)).cumsum(axis=0) + rng.uniform(0, 60, channels) + offset for n in lengths]


def contacts(path, times, low, high, samples_only, max_step=np.inf):
    """The times at which a path enters and leaves a region, in exact arithmetic."""
    points = np.column_stack([path, times])
    found = [point[-1] for point in points if ((point >= low) & (point <= high)).all()]
    for a, b in () if samples_only else pairwise(points):
        if (np.maximum(a, b) >= low).all() and (np.minimum(a, b) <= high).all() and b[-1] - a[-1] <= max_step:
            shares = [
                sorted((Fraction(edge) - Fraction(start)) / (Fraction(stop) - Fraction(start)) for edge in edges)
                for start, stop, *edges in zip(a, b, low, high, strict=True)
                if start != stop
            ]
            enter, leave = max(0, *(each[0] for each in shares)), min(1, *(each[1] for each in shares))
            found += [a[-1] + float(share) * (b[-1] - a[-1]) for share in (enter, leave) if enter <= leave]
    return found


@pytest.mark.parametrize("channels", [2, 3])
@pytest.mark.parametrize("clock", ["none", "rate", "timestamps"])
def test_passing_through_equals_brute_force_as_paths_come_and_go(db, name, channels, clock, monkeypatch):
    monkeypatch.setattr(atlas, "_SAMPLES_A_READ", 70)
    rng, stored, passed = np.random.default_rng(channels), {}, 0
    trips = db.create_collection(name, channels=channels, representation="boxes")
    for count in (40, 2, 1, 30):
        paths = some_paths(rng, [*rng.integers(1, 90, count - 1), 200], channels, offset=1e6)
        ids, starts = [str(each) for each in rng.permutation(60)[:count]], rng.uniform(0, 50, count)
        paths[-1][[7, 30, 31], 0] = np.nan
        steps = [np.where(rng.random(len(path)) < 0.03, 40.0, 0.5) for path in paths]
        times, axis = {
            "none": ([np.arange(len(path)) for path in paths], {}),
            "rate": (
                [t + np.arange(len(p)) / 2 for t, p in zip(starts, paths, strict=True)],
                {"rate": 2, "start": starts},
            ),
            "timestamps": (stamps := [each.cumsum() for each in steps], {"timestamps": stamps}),
        }[clock]
        trips.upsert(paths, ids, [{"odd": int(each) % 2} for each in ids], **axis)
        stored |= dict(zip(ids, zip(paths, times, strict=True), strict=True))
        trips.delete([gone := next(iter(stored))])
        del stored[gone]
        for samples_only, width in [(False, 0.5), (True, 0.5), (False, 50)]:
            low = np.append(1e6 + rng.uniform(0, 25, channels), rng.uniform(0, 20))
            high = low + np.append(rng.permutation([width, 60, 40][:channels]), 60)
            expected = {}
            for series_id, (path, own) in sorted(stored.items()):
                max_step = 10 * np.median(np.diff(own)) if len(own) > 1 else np.inf
                if found := contacts(path, own, low, high, samples_only, max_step):
                    expected[series_id] = pytest.approx((min(found), max(found)))
            options = {"since": low[-1], "until": high[-1], "samples_only": samples_only}
            result = trips.passing_through(low[:-1], high[:-1], **options)
            assert [(path.id, (path.entered, path.left)) for path in result.paths] == list(expected.items())
            assert width > 1 or result.stats.boxes < 3 * len(stored)
            odd = trips.passing_through(low[:-1], high[:-1], filter={"odd": 1}, **options)
            assert odd.ids == [each for each in expected if int(each) % 2]
            passed += len(expected)
    assert passed > 10


def test_edges_lines_gaps_and_open_sides(db, name):
    trips = db.create_collection(name, channels=["x", "y"], representation="boxes")
    assert trips.passing_through([0, 0], [1, 1]).ids == []
    paths = {
        "across": [[-1, 0.5], [3, 0.5]],
        "corner": [[0, 2], [2, 0]],
        "gap": [[-1, 0.5], [np.nan, np.nan], [3, 0.5]],
        "near": [[0, 2.5], [2.5, 0]],
        "still": [[1, 1]],
    }
    trips.upsert(list(paths.values()), paths, rate=0.25, start="2024-01-01T00:00:00")
    found = trips.passing_through([0, 0], [1, 1])
    assert found.ids == ["across", "corner", "still"]
    assert (found.to_pandas()[["entered", "left"]] - 1704067200).to_numpy().tolist() == [[1, 2], [2, 2], [0, 0]]
    assert trips.passing_through([0, 0], [1, 1], since="2024-01-01T00:00:02.5").ids == []
    assert trips.passing_through([0, 0], [1, 1], samples_only=True).ids == ["still"]
    assert trips.passing_through([3, None], [np.inf, None]).ids == ["across", "gap"]
    cut = trips.passing_through([0, 0], [1, 1], limit=2)
    assert (cut.ids, cut.truncated) == (["across", "corner"], True)
    trips.append("near", [[0, 0.5]])
    assert [(path.id, path.offset) for path in trips.passing_through([0, 0], [1, 1]).paths][2] == ("near", 1)
    trips.delete(paths)
    assert trips.passing_through([0, 0], [1, 1]).ids == []
    for low, high, cause in [([0], [1], "have 2"), ([2, 0], [1, 1], "above high"), ([0, 0], [1], "shape")]:
        with pytest.raises(lookalike.InvalidInputError, match=cause):
            trips.passing_through(low, high)


@pytest.mark.parametrize("channels", [2, 3])
@pytest.mark.parametrize(("length", "unequal"), [(30, False), (None, False), (None, True)])
def test_similar_paths_equal_brute_force(db, name, channels, length, unequal, wait_until):
    rng = np.random.default_rng(5)
    *paths, query = some_paths(rng, rng.integers(24, 31, 1301) if unequal else [30] * 1301, channels, offset=1e7)
    paths[3] = paths[1290] = query + 0.5
    trips = db.create_collection(name, length, channels=channels, representation="boxes")
    ids = [f"{row:04}" for row in range(1300)]
    for some in (slice(1200), slice(1200, None)):
        trips.upsert(paths[some], ids[some], [{"fleet": row % 4} for row in range(1300)[some]])
        trips.search(query, metric="dtw")
    trips.delete([ids[0]])
    wait_until(lambda: not trips.info().index.merging)
    assert (trips.info().normalize, trips.info().index.representation) == (False, "boxes")
    for band in (0, 4) if unequal else (None, 4):
        truth = {}
        for own in {len(path) for path in paths}:
            rows = [row for row in range(1, 1300) if len(paths[row]) == own]
            truth |= zip(
                [ids[row] for row in rows],
                naive.distances(query, np.array([paths[r] for r in rows]), band),
                strict=True,
            )
        ranked = sorted((distance, series_id) for series_id, distance in truth.items())
        fleet = lambda series_id: int(series_id) % 4  # noqa: E731
        for options, expected in [
            ({"k": 1}, ranked[:1]),
            ({}, ranked[:10]),
            ({"max_distance": ranked[70][0] + 1e-6}, ranked[:71]),
            ({"filter": {"fleet": 1}}, [each for each in ranked if fleet(each[1]) == 1][:10]),
            ({"group_by": "fleet", "per_group": 2}, naive.select(ranked, 10, None, fleet, 2)),
        ]:
            found = trips.search(query, metric="euclidean" if band is None else "dtw", band=band, **options)
            assert [(match.distance, match.id) for match in found.matches] == [
                (pytest.approx(d), i) for d, i in expected
            ]
            assert options or found.stats.code_reads < 300
    assert trips.search(id="0003", k=1, metric="dtw").matches[0].id == "1290"


def test_a_collection_with_a_length_has_its_paths_too(db, name):
    trips = db.create_collection(name, 5, channels=2, normalize=False)
    trips.upsert([[[0, 0], [1, 0], [2, 0], [2, 1], [2, 2]], [[5, 5]] * 5], ["turn", "still"])
    assert trips.reindex("boxes").representation == "boxes"
    (path,) = trips.passing_through([1.5, 0.5], [3, 3]).paths
    assert (path.id, path.offset, path.entered, path.left) == ("turn", 2, 2.5, 4)
    boxes = trips.represent(id="turn", representation="boxes", dimensions=8)
    assert boxes.coefficients.tolist() == [[[0, 0], [2, 0]], [[2, 0], [2, 2]]]
    assert [trace.name for trace in boxes.plot().data] == ["path", "boxes"]
    assert "boxes" in {outcome.representation for outcome in trips.advise().outcomes}
