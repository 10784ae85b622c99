"""Dropping recordings' oldest samples."""

import numpy as np
import psycopg
import pytest

import lookalike
from lookalike.formats import exporting
from lookalike.server.live import follower
from lookalike.storage.retention import discard_replayed
from tests import naive
from tests.shapes import planted

WALK = np.random.default_rng(0).normal(size=12_000).cumsum()


@pytest.fixture
def create(db, name):
    yield lambda **settings: db.create_collection(name, **settings)
    db.drop_collection(name)


@pytest.fixture
def alone(start_server, new_database, tmp_path):
    """A server of its own, and a connection to its database."""
    url = new_database()
    with start_server(tmp_path, url) as (server, client), psycopg.connect(url, autocommit=True) as connection:
        yield server, client, connection


def chunks(connection):
    return [number for (number,) in connection.execute("SELECT DISTINCT number FROM lookalike_chunks ORDER BY 1")]


def assert_matches_are_exact(collection, values, first, query, band=None):
    options = {"metric": "dtw", "band": band} if band else {}
    truth = naive.window_distances(query, values[first:], band=band)
    found = collection.match(query, 5, exclusion=0, **options).matches
    assert [each.offset for each in found] == (truth.argsort()[:5] + first).tolist()
    np.testing.assert_allclose([each.distance for each in found], np.sort(truth)[:5], atol=1e-6)


@pytest.mark.parametrize("kept", [70, 1000, 2500])
def test_any_split_keeps_the_latest_samples_and_matches_only_those(create, kept):
    collection, rng, length = create(keep_samples=kept), np.random.default_rng(kept), 0
    for size in [100, 900, 1000, 1, 999, 1500, 37, 3700, 36, 36]:
        collection.append("a", WALK[length : (length := length + size)])
        stored, first = collection.get("a"), max(0, length - kept)
        assert (stored.offset, stored.kept_from, stored.length) == (first, first, length)
        np.testing.assert_array_equal(stored.values, WALK[first:length])
        for band in None, 2:
            # The best window of all begins with a dropped sample.
            query = WALK[max(first - 1, 0) :][: 20 if band else 64]
            assert_matches_are_exact(collection, WALK[:length], first, query + rng.normal(0, 0.01, len(query)), band)


def test_age_is_measured_from_each_recordings_latest_time(create):
    collection, rng = create(keep_seconds=7.7), np.random.default_rng(0)
    times, length = (rng.integers(0, 3, 9000) / 256 + 50 * (np.arange(9000) == 6000)).cumsum(), 0
    for size in [1, 2500, 5, 1400, 2095, 2999]:
        span, length = slice(length, length + size), length + size
        timed = {"values": WALK[span], "timestamps": times[span]}
        collection.append_many({"rated": {"values": WALK[span], "rate": 100}, "timed": timed, "untimed": WALK[span]})
        first = int(np.argmax(times[length - 1] - times[:length] < 7.7))
        assert [each.kept_from for each in collection.series()] == [max(0, length - 770), first, 0]
        np.testing.assert_array_equal(collection.get("timed").timestamps, times[first:length])
    since, until = times[first - 500], times[first + 100]
    found = collection.match(WALK[:10], 1000, exclusion=0, since=since, until=until, filter={"$id": "timed"}).matches
    assert sorted(each.offset for each in found) == list(range(first, np.searchsorted(times, until, "right") - 9))


def test_dropped_samples_vanish_from_every_read(create):
    collection = create()
    marks = [{"offset": 2100, "label": "gone"}, {"offset": 10, "length": 2300, "label": "span"}]
    collection.upsert([WALK[:3000], WALK[3000:6100]], ["a", "b"], rate=10, annotations=[marks, []])
    assert collection.match(WALK[100:150], 1).matches[0].offset == 100
    assert collection.set_retention(keep_samples=800).keep_samples == 800

    stretch = collection.get("a", 2000, 300)
    assert (stretch.offset, len(stretch.values), [each.label for each in stretch.annotations]) == (2200, 100, ["span"])
    assert stretch.to_pandas().index[0] == 220
    assert [(each.offset, len(each.values)) for each in collection.series(with_values=True)] == [
        (2200, 800),
        (2300, 800),
    ]
    overview = collection.overview("a", points=2)
    assert (overview.offsets, overview.minimum.min()) == ([2200, 2600], WALK[2200:3000].min())
    assert collection.overview("a", 0, 2200).offsets == []
    assert collection.match(WALK[:50], with_annotation="gone").matches == []
    assert collection.annotate("a", [{"offset": 2199, "label": "late"}, {"offset": 2200, "label": "V"}]).count == 1
    for refused in (
        lambda: collection.get("a", 0, 2200),
        lambda: collection.match(id="a", offset=2199, length=50),
        lambda: collection.profile("a", 20, offset=100, length=500),
    ):
        with pytest.raises(lookalike.InvalidInputError, match='dropped the samples of series "a" before offset 2200'):
            refused()

    (other,) = collection.search(id="a").matches
    assert other.distance == pytest.approx(naive.distance(WALK[2200:3000], WALK[5300:6100]))
    assert collection.match(id="a", length=50).matches == collection.match(id="a", offset=2200, length=50).matches
    profile = collection.profile("a", 20).result()
    assert (profile.series[0].offset, len(profile.distances), profile.indices.min() >= 2200) == (2200, 781, True)
    assert collection.backtest("a", profile={"window": 20}).result().series.offset == 2200
    assert len(collection.cluster(k=2, method="kmeans").result().labels) == 2

    collection.set_retention()
    collection.append("a", WALK[:1000])
    assert collection.get("a").kept_from == 2200


def test_an_upsert_is_trimmed_as_it_is_stored(create):
    collection = create(keep_samples=1500, keep_seconds=100)
    collection.upsert([WALK, WALK[:9]], ["a", "b"], rate=10)
    collection.upsert([WALK], ["c"], timestamps=[np.arange(len(WALK)) / 64])
    assert [each.kept_from for each in collection.series()] == [11_000, 0, 10_500]


def test_paths_and_whole_series_are_their_kept_parts(create):
    collection = create(channels=2, representation="boxes", keep_samples=1200)
    line = np.arange(4000.0).repeat(2).reshape(-1, 2)
    collection.append("a", line[:1000])
    assert len(collection.passing_through([0, 0], [2500, 2500]).paths) == 1
    collection.append("a", line[1000:])
    assert collection.passing_through([0, 0], [2500, 2500]).paths == []
    assert collection.passing_through([0, 0], [3000, 3000]).paths[0].offset == 2800
    assert collection.search(line[2800:], 1, metric="dtw").matches[0].distance == 0


def test_a_gap_before_the_only_kept_sample_does_not_hide_it(create):
    collection = create(normalize=False)
    collection.append("a", [1, np.nan, 3])
    assert collection.search([1, 2, 3]).matches == []
    collection.set_retention(keep_samples=1)
    assert naive.pairs(collection.search([5])) == [(2, "a")]


def test_a_retry_is_safe_after_its_samples_are_dropped(create):
    collection, times = create(keep_samples=100), np.arange(6000.0)
    collection.append("a", WALK[:5000], timestamps=times[:5000])
    assert collection.append("a", WALK[:50], offset=0, timestamps=times[:50]).length == 5000
    with pytest.raises(lookalike.ConflictError, match="a different one at offset 4900"):
        collection.append("a", -WALK[:6000], offset=0, timestamps=times)
    assert collection.append("a", WALK[:6000], offset=0, timestamps=times).length == 6000
    np.testing.assert_array_equal(collection.get("a").values, WALK[5900:6000])


@pytest.mark.parametrize("record_values", [300, 10_000])
def test_an_export_holds_the_kept_part_at_its_own_times(create, db, tmp_path, monkeypatch, record_values):
    monkeypatch.setattr(exporting, "RECORD_VALUES", record_values)
    collection = create(keep_samples=800)
    marks = [{"offset": 10, "length": 2300, "label": "span"}, {"offset": 2900, "label": "V"}]
    collection.append("a", WALK[:3000], rate=10, start=5, annotations=marks, metadata={"ward": 3})
    assert collection.export(tmp_path / "kept.jsonl") == 1
    collection.delete(["a"])
    collection.ingest(tmp_path / "kept.jsonl")
    stored = collection.get("a")
    np.testing.assert_array_equal(stored.values, WALK[2200:3000])
    assert (stored.offset, stored.start, stored.metadata["ward"]) == (0, 225, 3)
    assert [(each.offset, each.length) for each in stored.annotations] == [(0, 110), (700, 0)]


@pytest.mark.parametrize("jitter", [0, 0.4], ids=["rate", "timestamps"])
def test_a_growing_file_is_appended_after_its_start_is_dropped(create, tmp_path, jitter):
    collection, path = create(keep_samples=100), tmp_path / "log.csv"
    times = np.arange(3000) + jitter * np.random.default_rng(0).random(3000)
    for start, stop in (0, 1500), (0, 2000), (1950, 2500), (700, 3000):
        rows = np.column_stack([times, WALK[:3000]])[start:stop]
        np.savetxt(path, rows, "%.17g", ",", header="time,level", comments="")
        for dry_run in True, False:
            collection.ingest(path, append=True, dry_run=dry_run)
        (stored,) = collection.series(with_values=True)
        assert stored.length == stop
        np.testing.assert_array_equal(stored.values, WALK[stop - 100 : stop])


def test_retention_is_for_recordings(create):
    with pytest.raises(lookalike.InvalidInputError, match="without a length"):
        create(length=8, keep_samples=4)
    with pytest.raises(lookalike.InvalidInputError, match="without a length"):
        create(length=8).set_retention(keep_seconds=4)


def test_disk_and_index_stay_bounded(alone):
    _, client, connection = alone
    collection, sizes = client.create_collection("c", keep_samples=2000), []
    assert client.create_collection("c", exist_ok=True).info().keep_samples == 2000
    for start in range(0, 60_000, 600):
        span, marks = np.arange(start, start + 600), [{"offset": start, "label": "V"}]
        collection.append("a", WALK[:1200].reshape(-1, 2), timestamps=span, annotations=marks)
        collection.match(WALK[:10], 1)
        sizes.append(collection.info().index.bytes)
    assert chunks(connection) == [58, 59]
    assert connection.execute("SELECT count(*) FROM lookalike_annotations").fetchone() == (3,)
    assert max(sizes) < 3000 * 2 * 2.5 * 1.25 + 1000


@pytest.mark.parametrize("saved", [False, True], ids=["from the start", "from a checkpoint"])
def test_a_monitor_sees_every_sample_however_few_are_kept(alone, monkeypatch, saved):
    server, client, connection = alone
    monkeypatch.setattr(follower, "_CHECKPOINT_SECONDS", 0 if saved else 1e9)
    starts = [1500, 2990, 4100, 7000]
    values, times = planted(9000, {0: starts}, 20), np.arange(9000) / 4
    collection = client.create_collection("c", keep_samples=5)
    collection.append("a", values[:1006], timestamps=times[:1006])
    watch = collection.create_watch("a", values[1500:1520], 0.3, events_from=0)
    live = collection.create_live_profile("a", 20)
    for span in slice(1006, 3000), slice(3000, 9000):
        collection.append("a", values[span], timestamps=times[span])
        list(collection.events())
        server.context.followers._by_id = {}  # As after a crash.
    assert [(each.offset, each.time) for each in watch.events()] == [(start, start / 4) for start in starts]
    state = live.state(k=1)
    assert (state.series.offset, state.series.time, len(state.distances)) == (1001, None, 7980)
    assert state.motifs[0].offsets[0] in range(1490, 7010)

    discard_replayed(connection)
    assert chunks(connection)[0] == (8 if saved else 1)
    collection.upsert([values[:7022]], ["a"], timestamps=[times[:7022]])
    collection.append("a", values[7022:], timestamps=times[7022:])
    assert ([each.offset for each in watch.events()], live.state(k=1).series.offset) == (2 * starts, 0)
    collection.delete(["a"])
    collection.append("a", values, timestamps=times)
    assert [each.offset for each in watch.events()] == 3 * starts
    watch.delete()
    live.delete()
    discard_replayed(connection)
    assert chunks(connection) == [8]
