"""Reads that are thinned for a plot."""

import numpy as np

from lookalike.model import operations


def test_an_overview_keeps_the_longest_annotation_of_each_label_in_each_bucket(db, name):
    ecg = db.create_collection(name)
    marks = [(0, 150, "AF"), (5, 300, "AF"), (100, 0, "N"), (150, 0, "N"), (160, 0, "V"), (200, 0, "N")]
    marks += [(210, 1, "AF"), (220, 50, "AF"), (300, 0, "V")]
    ecg.append("a", np.zeros(400))
    ecg.annotate("a", [dict(zip(("offset", "length", "label"), mark, strict=True)) for mark in marks])
    assert ecg.overview("a").annotations == []
    kept = ecg.overview("a", 100, 200, points=2, with_annotations=True).annotations
    assert [(each.offset, each.length, each.label) for each in kept] == [marks[n] for n in (0, 1, 2, 4, 5, 7)]


def test_a_thinned_curve_keeps_the_extremes_of_each_part(db, name):
    values = np.random.default_rng(0).normal(size=1100)
    values[500:505] = np.nan
    ecg = db.create_collection(name)
    ecg.append("a", values, timestamps=np.arange(1100) * 2.0)
    job = ecg.profile("a", window=10, offset=96)
    whole = job.result()

    def thinned(points):
        return db._transport.ask(operations.GET_JOB_RESULT, {"job": job.id, "points": points, "packed": True}).profile

    curve = np.ma.masked_invalid(whole.distances)
    kept = sorted({at + pick(curve[at : at + 100]) for at in range(0, 995, 100) for pick in (np.argmin, np.argmax)})
    assert (thinned(20).kept - 96).tolist() == kept
    for field in ("distances", "indices", "left_indices", "timestamps"):
        np.testing.assert_equal(getattr(thinned(20), field), getattr(whole, field)[kept])
    assert thinned(995).kept is None
