"""Clustering through the server: ids, filters, metadata, vectors and new series."""

import threading

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lookalike
from lookalike.server.jobs import clustering
from tests import naive_elastic as naive
from tests.shapes import three_kinds

METHODS = ["graph", "spiral", "kmeans", "kmedoids", "kshape", "features"]


@pytest.fixture
def shapes(db, name):
    collection = db.create_collection(name, length=32)
    collection.upsert(three_kinds([32] * 60), range(60), [{"kind": row % 3, "half": row // 30} for row in range(60)])
    return collection


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_kinds_and_assigns_new_series(shapes, method):
    job = shapes.cluster(3, method, seed=0, against="kind")
    result = job.result()
    assert (result.nmi, result.adjusted_rand, result.sizes) == (pytest.approx(1), pytest.approx(1), [20] * 3)
    assert list(result.labels) == shapes.ids()
    assert [result.labels[each.representative] for each in result.clusters] == [0, 1, 2]
    assert job.assign(three_kinds([32] * 3, seed=1)).clusters == [result.labels[each] for each in "012"]
    assert job.assign(ids=["5", "3"]).clusters == [result.labels["5"], result.labels["3"]]


def test_clusters_of_a_filtered_part_go_into_metadata(db, shapes):
    job = shapes.cluster(filter={"half": 0}, store_as="group")
    result = job.result()
    assert (result.k, result.stored, len(result.to_pandas())) == (3, 30, 30)
    assert max(result.scores, key=lambda score: score.silhouette).k == 3
    assert shapes.get("4").metadata == {"kind": 1, "half": 0, "group": result.labels["4"]}
    found = shapes.search(id="4", k=60, filter={"group": result.labels["4"]})
    assert {match.metadata["kind"] for match in found.matches} == {1}
    db.job(job.id).assign(filter={"half": 1}, store_as="group")
    assert shapes.count({"group": result.labels["4"], "kind": 1}) == 20


def test_a_series_replaced_during_the_job_gets_no_stale_cluster(shapes, monkeypatch):
    compute, read, changed = clustering.Cluster.compute, threading.Event(), threading.Event()

    def pause(*arguments):
        read.set()
        changed.wait()
        return compute(*arguments)

    monkeypatch.setattr(clustering.Cluster, "compute", pause)
    job = shapes.cluster(3, store_as="group")
    read.wait()
    shapes.upsert([np.arange(32)], ["0"])
    shapes.delete(["1"])
    shapes.update_metadata(["2"], {"seen": True})
    changed.set()
    assert job.result().stored == 58
    assert shapes.get("0").metadata == {}
    assert shapes.get("2").metadata == {"kind": 2, "half": 0, "seen": True, "group": job.result().labels["2"]}


def test_recordings_of_unequal_lengths_cluster_on_named_channels(db, name):
    collection = db.create_collection(name)
    series = [np.column_stack([each, np.zeros(len(each))]) for each in three_kinds([24, 32, 40, 28] * 3)]
    collection.upsert(series[:6], range(6), channels=["shape", "idle"])
    collection.upsert([each[:, ::-1] for each in series[6:]], range(6, 12), channels=["idle", "shape"])
    collection.append("gap", [[0, 0], [np.nan, 0], [1, 0]], channels=["shape", "idle"])
    for channels in (None, "shape"):
        job = collection.cluster(3, channels=channels)
        labels = job.result().labels
        assert len({(row % 3, labels[str(row)]) for row in range(12)}) == len(set(labels.values())) == 3
        assert job.result().left_out == ["gap"]
        assert job.assign(ids=["7", "gap"]).clusters == [labels["7"], -1]


def test_vectors_can_be_fetched(shapes):
    assert shapes.cluster(3, "spiral", dimensions=7).vectors().to_pandas().shape == (60, 7)
    features = shapes.cluster(3, "features", ids=["9", "1", "2"]).vectors()
    assert (features.ids, features.values.shape[1]) == (["9", "1", "2"], len(features.names))
    with pytest.raises(lookalike.InvalidInputError, match="only the methods spiral and features"):
        shapes.cluster(3).vectors()


def test_distances_are_in_the_order_asked_for(shapes):
    ids = ["7", "30", "2"]
    values = [shapes.get(each).values for each in ids]
    dtw = shapes.distances(ids, "dtw", band=3).result()
    assert dtw.ids == list(dtw.to_pandas().columns) == ids
    np.testing.assert_allclose(dtw.matrix, [[naive.distance(a, b, 3) for b in values] for a in values], atol=1e-9)
    raw = shapes.distances(ids, "minkowski", p=3, normalize=False).result()
    np.testing.assert_allclose(raw.matrix, cdist(values, values, "minkowski", p=3))


def test_a_diagnosis_reads_only_a_sample(shapes, monkeypatch):
    monkeypatch.setattr(clustering, "_DIAGNOSED_SERIES", 20)
    monkeypatch.setattr("lookalike.mining.clustering.checks.MAX_CLUSTERED_VALUES", 20 * 32)
    first, again = (shapes.diagnose(filter={"half": 1}).result() for _ in range(2))
    assert (first.sampled, first.spreads) == (20, again.spreads)


def test_one_series_and_a_frame_are_assigned(shapes):
    job, new = shapes.cluster(3), np.array(three_kinds([32] * 3, seed=1)).reshape(3, 32)
    expected = [job.result().labels[each] for each in "012"]
    assert job.assign(pd.DataFrame(new)).clusters == expected
    assert job.assign(new[1]).clusters == job.assign(pd.Series(new[1])).clusters == expected[1:2]


def test_the_plot_draws_what_was_compared_and_is_still_there(db, name):
    collection, wave = db.create_collection(name, length=32, detrend=True), np.cos(np.linspace(-7, 7, 32))
    collection.upsert(wave + np.outer([-9, 0, 4], np.arange(32)) + np.eye(3, 32) / 100, range(3))
    result = collection.cluster(1).result()
    collection.delete([result.clusters[0].typical[0]])
    drawn = [trace.y for trace in result.plot().data]
    np.testing.assert_allclose(drawn, [(wave - wave.mean()) / wave.std()] * 2, atol=0.02)


def test_a_diagnosis_covers_three_measures(shapes):
    result = shapes.diagnose().result()
    assert result.to_pandas()["measure"].tolist() == ["euclidean", "dtw", "features"]
    assert (result.sampled, result.spreads[0].useful) == (60, True)


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"ids": []}, lookalike.InvalidInputError, "ids is empty"),
        ({"ids": ["1", "none"]}, lookalike.NotFoundError, 'no series "none"'),
        ({"ids": ["1", "1"]}, lookalike.InvalidInputError, '"1"'),
        ({"filter": {"kind": 9}}, lookalike.InvalidInputError, "no series that passes the filter"),
        ({"method": "best"}, lookalike.InvalidInputError, "graph"),
        ({"channels": "z"}, lookalike.InvalidInputError, '"z"'),
        ({"against": "none"}, lookalike.InvalidInputError, "which none of the series has"),
        ({"against": "kind", "store_as": "kind"}, lookalike.InvalidInputError, "would overwrite"),
    ],
)
def test_bad_choices_are_clear_errors(shapes, options, kind, cause):
    with pytest.raises(kind, match=cause):
        shapes.cluster(3, **options).result()


def test_the_limits_on_requests_do_not_apply_to_a_stored_result(db, name, monkeypatch):
    ids = [f"{row:0300}" for row in range(4000)]
    db.create_collection(name, 8).upsert(np.random.default_rng(0).normal(size=(4000, 8)), ids)
    job = db.collection(name).cluster(2, "features")
    monkeypatch.setattr("lookalike.model.parsing.MAX_OBJECT_FIELDS", 1000)
    monkeypatch.setattr("lookalike.proto.convert._BYTES_A_BYTE", 100_000)
    assert list(job.result().labels) == ids
