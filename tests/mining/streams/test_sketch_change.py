"""A sketch's scaling, components, change score and events."""

import numpy as np
import pytest

from lookalike.mining import streams
from lookalike.mining.streams.episodes import threshold_for
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.stream_options import CalibrationOptions, SketchOptions
from tests.feeding import episodes, fed_in_pieces


def plant(count=3000):
    """Six channels of very different levels and scales follow one source. Later, two of them leave it in turn."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(count, 1)) + 0.1 * rng.normal(size=(count, 6))
    values[1500:1700, 4] = rng.normal(size=200)
    values[2400:2450, 1] *= -1
    values[[30, 31, 900, 1600], 2] = np.nan
    return values * np.logspace(-3, 4, 6) + [1e3, 0, 5, -1e8, 0, 1]


def naive_scores(rows, reference, components, span):
    whole = np.flatnonzero(~np.isnan(rows).any(axis=1))[:reference]
    scaled = (rows - rows[whole].mean(axis=0)) / rows[whole].std(axis=0)
    variances, vectors = np.linalg.eigh(scaled[whole].T @ scaled[whole] / reference)
    variances[:-components] = variances[:-components].mean()
    forms = (np.square(scaled @ vectors) / variances).mean(axis=1)
    forms[: whole[-1] + 1] = np.nan
    means = np.convolve(np.nan_to_num(forms), np.ones(span) / span)[: len(rows)]
    return np.where(np.isnan(forms), np.nan, np.sqrt(means)), scaled


def test_events_name_the_channels_that_moved_in_any_split():
    values, options = plant(), SketchOptions(last=400, threshold=2)
    scores, scaled = naive_scores(values, 500, 1, 16)
    whole = streams.backtest(options, values, offset=10)
    np.testing.assert_allclose(whole.scores, scores, rtol=1e-6)
    assert [alarm.offset - 10 for alarm in whole.alarms] == episodes(scores, 2, 64)
    assert [(alarm.offset // 20, alarm.channels) for alarm in whole.alarms] == [(75, (4,)), (120, (1,))]

    monitor, alarms = fed_in_pieces(options, values, 0, offset=10)
    state, window = monitor.state(), scaled[-400:]
    assert alarms == whole.alarms
    assert (state.rows, state.score) == (400, whole.scores[-1])
    np.testing.assert_allclose(state.matrix.T @ state.matrix, window.T @ window, rtol=1e-6)
    np.testing.assert_allclose((values[-400:] - state.centres) / state.scales, window, atol=1e-6)
    np.testing.assert_allclose(state.components, np.full((1, 6), 6**-0.5), atol=0.02)
    assert state.explained == pytest.approx([0.99], abs=0.01)
    assert state.angle < 2


def test_sliding_windows_of_one_channel():
    values = np.sin(np.arange(2000) / 3) + np.random.default_rng(0).normal(0, 0.05, 2000)
    values[1200:1260], values[1700] = 0, np.nan
    options = SketchOptions(last=500, window=20, reference=300, threshold=2)
    monitor, alarms = fed_in_pieces(options, values, 0, jumps=[1900])
    assert alarms == streams.backtest(options, values, jumps=[1900]).alarms
    (alarm,) = alarms
    assert alarm.length == 20
    assert 1200 < alarm.offset + 20 == alarm.raised_at < 1215

    state = monitor.state()
    rows = np.array([values[at : at + 20] for at in range(1481, 1981) if not 1880 < at < 1900])
    rows = np.nan_to_num((rows - state.centres) / state.scales) * ~np.isnan(rows).any(axis=1, keepdims=True)
    np.testing.assert_allclose(state.matrix.T @ state.matrix, rows.T @ rows, atol=1e-8)
    assert len(state.components) == 2


def test_a_flat_reference_and_an_empty_window():
    sketch = streams.start(SketchOptions(last=10, reference=5, threshold=3, smoothing=1), 2)
    assert sketch.feed(np.full((4, 2), 0.1)) == []
    assert (sketch.state().matrix.shape, sketch.state().score, sketch.state().rows) == ((0, 2), None, 0)
    assert sketch.feed(np.full((100, 2), 0.1)) == []
    assert (sketch.state().components.shape, sketch.state().score) == ((0, 2), 0)
    assert [alarm.channels for alarm in sketch.feed([[0.1, 1e100]])] == [(1,)]


@pytest.mark.parametrize("events", [0, 1, 2, 8])
def test_a_backtest_shows_what_calibration_promised(events):
    options = SketchOptions(last=400)
    options.threshold, count = streams.calibrate(options, CalibrationOptions(events=events), plant())
    assert len(streams.backtest(options, plant()).alarms) == count == events


@pytest.mark.parametrize("quiet", [0, 1, 2, 5, 500])
def test_no_higher_threshold_has_more_episodes(quiet):
    scores = np.random.default_rng(quiet).integers(0, 40, 120).astype(float)
    scores[::17] = np.nan
    for events in range(12):
        threshold, count = threshold_for(scores, quiet, events, 0.1)
        assert len(episodes(scores, threshold, quiet)) == count <= events
        assert all(len(episodes(scores, higher, quiet)) <= events for higher in np.arange(threshold, 41, 0.5))


@pytest.mark.parametrize(
    ("fields", "channels", "error", "message"),
    [
        ({}, 2, InvalidInputError, "either last or last_seconds"),
        ({"last_seconds": 5, "method": "di-fd"}, 2, InvalidInputError, "not last_seconds"),
        ({"last_seconds": 5}, 2, InvalidInputError, "time axis"),
        ({"last": 5, "window": 8}, 2, InvalidInputError, "one channel"),
        ({"last": 5, "components": 3}, 2, InvalidInputError, "only 2 columns"),
        ({"last": 5, "epsilon": 0.005, "method": "swr"}, 2, LimitExceededError, "least epsilon"),
        ({"last": 5, "epsilon": 0.005}, 1000, LimitExceededError, "least epsilon"),
        ({"last": 5, "reference": 10**6}, 8, LimitExceededError, "524,288 rows"),
    ],
)
def test_bad_options_are_refused(fields, channels, error, message):
    with pytest.raises(error, match=message):
        streams.check(SketchOptions.parse(fields), channels, timed=False)


def test_an_earlier_time_is_refused_whole():
    sketch = streams.start(SketchOptions(last_seconds=5), 1)
    sketch.feed([1, 2], [10, 11])
    with pytest.raises(InvalidInputError, match="earlier"):
        sketch.feed([3, 4], [12, 9])
    assert sketch.position == sketch.state().rows == 2
