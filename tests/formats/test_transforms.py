"""Changes to the data, against pandas and plain NumPy, across the edges of blocks."""

import numpy as np
import pandas as pd
import pytest

from tests.formats.reading import read, seconds


@pytest.fixture(params=range(2))
def uneven(request, tmp_path, monkeypatch):
    """A frame with uneven times, gaps that span blocks and a jump; and its file."""
    monkeypatch.setattr("lookalike.formats.pieces.BLOCK_BYTES", 1)
    random = np.random.default_rng(request.param)
    steps = random.integers(1, 4, 3500)
    steps[1700] = 500
    values = random.normal(size=(3500, 2))
    values[random.random(values.shape) < 0.01] = values[:3, 0] = values[900:2100, 1] = values[-5:, 1] = np.nan
    frame = pd.DataFrame(values, pd.to_datetime(1_700_000_007 + steps.cumsum(), unit="s").rename("time"), ["a", "b"])
    frame.fillna(-200).to_csv(tmp_path / "t.csv")
    return frame, lambda **options: read(tmp_path / "t.csv", missing=-200, **options)


def test_fill(uneven):
    frame, read_with = uneven
    np.testing.assert_array_equal(read_with().only.values, frame)
    np.testing.assert_array_equal(read_with(fill="previous").only.values, frame.ffill().bfill())
    np.testing.assert_array_equal(read_with(fill=0).only.values, frame.fillna(0))
    np.testing.assert_allclose(read_with(fill="linear").only.values, frame.interpolate("time").bfill(), atol=1e-6)


def test_a_coarser_grid_takes_means(uneven):
    frame, read_with = uneven
    series, expected = read_with(resample="1min").only, frame.resample("1min").mean()
    np.testing.assert_allclose(series.values, expected, atol=1e-12)
    np.testing.assert_allclose(series.times, seconds(*expected.index), atol=1e-6, rtol=0)


def test_a_finer_grid_takes_lines_but_none_across_a_gap(uneven):
    frame, read_with = uneven
    series, times = read_with(resample=2).only, np.array(seconds(*frame.index))
    assert (series.times[0], series.times[-1], series.rate) == (times[0], times[-1], 2)
    expected = np.stack([np.interp(series.times, times, frame[name]) for name in frame], axis=1)
    expected[(series.times > times[1699]) & (series.times < times[1700])] = np.nan
    np.testing.assert_allclose(series.values, expected, atol=1e-12)


@pytest.mark.parametrize(("length", "step"), [(16, 16), (30, 7), (10, 1100)])
def test_windows_leave_out_gaps(uneven, length, step):
    frame, read_with = uneven
    values, found = frame[["a"]].to_numpy().ravel(), read_with(window=length, step=step, channel="a")
    starts = range(0, 3501 - length, step)
    whole = [n for n in starts if not np.isnan(values[n : n + length]).any() and not n < 1700 < n + length]
    assert list(found) == [f"t:{n}" for n in whole]
    for start, window in zip(whole, found.values(), strict=True):
        assert window.values.tolist() == values[start : start + length].tolist()
        assert window.metadata == {"series": "t", "offset": start, "time": seconds(frame.index[start])[0]}
    assert f"{len(starts) - len(whole)} window" in found.said


def test_annotations_follow_resampling_and_label_windows(tmp_path):
    (tmp_path / "t.csv").write_text("v,state\n" + "".join(f"{n % 7},{'ab'[n >= 40]}\n" for n in range(100)))
    options = {"labels": "state", "rate": 10}
    slower = read(tmp_path / "t.csv", resample=1, **options).only
    assert [(each["offset"], each["length"]) for each in slower.annotations] == [(0, 4), (4, 6)]
    assert [each.metadata["label"] for each in read(tmp_path / "t.csv", window=25, **options).values()] == list("aabb")
