from collections import Counter

import numpy as np
import pytest

from lookalike.formats.beats import Skipped, cut_beats
from lookalike.formats.sample import SAMPLE_FOLDER
from lookalike.formats.wfdb_records import choose_channel, find_records, read_signal
from lookalike.model.errors import InvalidInputError
from tests.datasets import DATA, needs_data
from tests.formats.records import MISSING, beats_of, samples_of, write_marks, write_record

RAMP = np.arange(100)


def pulses(rate, seconds=30):
    """A narrow spike of height 1 every 0.8 s on a wandering baseline, and the samples of the spikes."""
    time = np.arange(round(seconds * rate)) / rate
    peaks = np.rint(np.arange(0.5, seconds - 0.5, 0.8) * rate).astype(int)
    spikes = np.exp(-(((time[:, None] - time[peaks]) / 0.02) ** 2)).sum(axis=1)
    return spikes + 0.1 * np.sin(time), peaks


def test_a_window_is_centred_on_its_beat_and_carries_its_label_and_rhythm(tmp_path):
    path = write_record(tmp_path / "208", {"V1": -RAMP, "MLII": RAMP})
    marks = [(10, "N"), (20, "+", "(AFIB\0"), (20, "V"), (25, '"', "(aside"), (30, "A"), (35, "+", "(N")]
    write_marks(path, [*marks, (40, "/")])
    beats = beats_of(path, "mlii", 5)
    assert beats.ids == ["208:10", "208:20", "208:30", "208:40"]
    assert beats.values.tolist() == [list(range(sample - 2, sample + 3)) for sample in (10, 20, 30, 40)]
    assert beats.metadata[:2] == [
        {"record": "208", "sample": 10, "channel": "MLII", "label": "N"},
        {"record": "208", "sample": 20, "channel": "MLII", "label": "V", "rhythm": "AFIB"},
    ]
    assert [row["rhythm"] for row in beats.metadata[2:]] == ["AFIB", "N"]
    assert (beats.rate, beats.units, beats.detected, beats.values.dtype) == (360, "mV", False, np.float32)


def test_every_mark_gives_a_window_or_is_counted_as_skipped(tmp_path):
    path = write_record(tmp_path / "a", {"II": np.where(RAMP == 50, MISSING, RAMP)})
    beats = [(sample, "N") for sample in (1, 2, 48, 49, 52, 53, 98, 99, 500)]
    write_marks(path, sorted([*beats, (2, "V"), (30, "~"), (31, "|"), (32, "!")]))
    found = beats_of(path, "II", 4)
    assert found.ids == ["a:2", "a:48", "a:53", "a:98"]
    assert found.metadata[0]["label"] == "N"
    assert found.skipped == Skipped(not_beats=3, repeated=1, near_edge=3, holding_gap=2)


def test_a_window_longer_than_the_record_gives_no_beats_and_a_tiny_one_is_refused(tmp_path):
    path = write_record(tmp_path / "a", {"II": RAMP})
    write_marks(path, [(50, "N")])
    assert beats_of(path, "II", 100).values.shape == (1, 100)
    assert beats_of(path, "II", 101).values.shape == (0, 101)
    with pytest.raises(InvalidInputError, match="at least 2 samples, not 0"):
        beats_of(path, "II", 0)


@pytest.mark.parametrize(("mark", "marks_rate"), [(50, None), (100, 250), (200, 500)])
def test_each_channel_is_cut_at_its_own_rate(tmp_path, mark, marks_rate):
    path = write_record(tmp_path / "a", {"fast": np.arange(400), "slow": RAMP}, rate=125)
    write_marks(path, [(mark, "N")], rate=marks_rate)
    fast, slow = beats_of(path, "fast", 3), beats_of(path, "slow", 3)
    assert (fast.rate, fast.ids, fast.values.tolist()) == (500, ["a:200"], [[199, 200, 201]])
    assert (slow.rate, slow.ids, slow.values.tolist()) == (125, ["a:50"], [[49, 50, 51]])


def test_levels_that_float32_would_merge_stay_distinct(tmp_path):
    (tmp_path / "a.hea").write_text("a 1 360 100\na.dat 32 1(0)/nV 32 0 0 0 0 II\n")
    (2**30 + RAMP).astype("<i4").tofile(tmp_path / "a.dat")
    write_marks(tmp_path / "a", [(50, "N")])
    assert beats_of(tmp_path, "II", 2).values.tolist() == [[2**30 + 49, 2**30 + 50]]


@pytest.mark.parametrize("rate", [50, 128, 257, 360, 512.508, 1000, 4000])
@pytest.mark.parametrize("gain", ["1(0)/uV", "1000(5000)/mV", "1000000(0)/V"])
def test_unannotated_beats_are_detected_quietly_at_any_rate_and_unit(tmp_path, capfd, rate, gain):
    signal, peaks = pulses(rate)
    header = write_record(tmp_path / "a", {"II": 1000 * signal}, rate=rate).with_suffix(".hea")
    header.write_text(header.read_text().replace("1(0)/mV", gain))
    beats = beats_of(tmp_path, "II", 8)
    assert beats.detected
    np.testing.assert_allclose(samples_of(beats), peaks, rtol=0, atol=rate // 1000)
    assert capfd.readouterr() == ("", "")


def test_detection_carries_on_past_gaps_and_gives_rhythms_but_no_labels(tmp_path):
    signal, peaks = pulses(360)
    stored = 1000 * signal
    stored[:720] = stored[3600:7200] = MISSING
    write_marks(write_record(tmp_path / "a", {"II": stored}), [(0, "+", "(AFL")])
    beats = beats_of(tmp_path, "II", 32)
    assert samples_of(beats).tolist() == [peak for peak in peaks if stored[peak] != MISSING]
    assert beats.metadata[0] == {"record": "a", "sample": 756, "channel": "II", "rhythm": "AFL"}


@pytest.mark.parametrize("values", [[7] * 2000, [MISSING] * 2000, RAMP], ids=["flat", "missing", "brief"])
def test_nothing_is_detected_where_there_is_nothing_to_go_on(tmp_path, values):
    assert beats_of(write_record(tmp_path / "a", {"II": values}), "II", 8).values.shape == (0, 8)


def test_a_channel_too_slow_for_detection_is_refused(tmp_path):
    with pytest.raises(InvalidInputError, match=r'a\.hea .*"HR" is sampled at 1 Hz'):
        beats_of(write_record(tmp_path / "a", {"HR": RAMP}, rate=1), "HR", 8)


def test_the_sample_holds_five_minutes_of_beats():
    (record,) = find_records([SAMPLE_FOLDER])
    signal = read_signal(record, record.channel("MLII"))
    # The figures that SciPy documents for this excerpt.
    assert (len(signal), signal.mean(), signal.std()) == pytest.approx((108_000, -0.16510875, 0.59924739912))
    beats = cut_beats(record, choose_channel([record], None), 256)
    assert beats.detected
    assert 490 <= len(beats.ids) <= 520  # The database annotates 509 beats in this stretch.


@needs_data
def test_mitdb_gives_its_published_beat_counts_from_the_lead_that_all_share():
    records = find_records([DATA / "mitdb"])
    assert choose_channel(records, None) == "MLII"
    beats = {record.name: cut_beats(record, "MLII", 2) for record in records}
    assert len(beats) == 20
    labels = Counter(row["label"] for row in beats["208"].metadata)
    assert labels == {"N": 1586, "V": 992, "F": 373, "S": 2, "Q": 2}
    assert {row["rhythm"] for row in beats["201"].metadata} == {"N", "AFIB", "NOD", "SVTA", "T"}


@needs_data
def test_detection_agrees_with_the_annotations_of_mitdb(monkeypatch):
    annotated = detected = agreed = 0
    for record in find_records([DATA / "mitdb"]):
        reference = samples_of(cut_beats(record, "MLII", 256))
        with monkeypatch.context() as unannotated:
            unannotated.setattr("lookalike.formats.beats.read_marks", lambda *_: [])
            found = samples_of(cut_beats(record, "MLII", 256))
        tolerance = 0.15 * 360
        within = np.searchsorted(found, [reference - tolerance, reference + tolerance + 1])
        annotated += len(reference)
        detected += len(found)
        agreed += np.count_nonzero(within[1] - within[0])
    assert agreed > 0.99 * annotated
    assert agreed > 0.99 * detected


@needs_data
def test_every_wfdb_layout_gives_whole_windows():
    records = [record for record in find_records([DATA / "wfdb"]) if not record.has("HR")]
    beats = {record.name: cut_beats(record, choose_channel([record], None), 128) for record in records}
    assert len(beats) == 17
    for found in beats.values():
        assert len(found.values) == len(set(found.ids)) > 0
        assert np.isfinite(found.values).all()
    assert (beats["03700181"].rate, beats["041s"].rate) == (500, 500)
    assert beats["s25047-2704-05-04-10-44"].skipped.holding_gap > 0
