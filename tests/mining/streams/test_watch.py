import numpy as np
import pytest

from lookalike.mining import streams
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.stream_options import CalibrationOptions, WatchOptions
from tests import naive_elastic
from tests.feeding import fed_in_pieces, spans_jump
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(240)


def naive_events(distances, zone, limit):
    return [
        at
        for at, own in enumerate(distances[: len(distances) - zone])
        if own <= limit and (own < distances[max(at - zone, 0) : at]).all() and own == distances[at:][: zone + 1].min()
    ]


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("band", [None, 2])
def test_any_split_raises_the_naive_events(name, normalize, band):
    values, jumps = HARD[name], [100, 200]
    query = values[130:143] + np.random.default_rng(0).normal(0, 0.1, values[:13].shape)
    options = WatchOptions(query=query, normalize=normalize, metric="dtw" if band else "euclidean", band=band)
    truth = np.array([naive_elastic.distance(query, values[at : at + 13], band, normalize) for at in range(228)])
    truth[spans_jump(228, 13, jumps)] = np.inf
    scores = np.nan_to_num(streams.backtest(options, values, jumps=jumps).scores, nan=np.inf)
    np.testing.assert_allclose(scores, truth, rtol=1e-9, atol=1e-9)

    options.max_distance = float(np.quantile(scores[np.isfinite(scores)], 0.4, method="lower"))
    alarms = fed_in_pieces(options, values, 1, jumps=jumps, offset=1000)[1]
    expected = naive_events(scores, 4, options.max_distance)
    assert expected
    assert alarms == [streams.Alarm(1000 + at, 13, scores[at], 1000 + at + 13 + 4) for at in expected]


@pytest.mark.parametrize("metric", ["euclidean", "dtw"])
def test_a_copy_of_the_query_is_at_distance_zero(metric):
    values = np.random.default_rng(0).normal(size=3000).cumsum() + 1e8
    alarms = streams.backtest(WatchOptions(query=values[700:1000], max_distance=0, metric=metric), values).alarms
    assert [alarm[:3] for alarm in alarms] == [(700, 300, 0)]


def test_a_flat_stretch_is_one_episode():
    values = np.array([7.0] * 8 + [8])
    found = streams.backtest(WatchOptions(query=[7] * 4, max_distance=2, exclusion=0), values)
    assert [alarm.score for alarm in found.alarms] == pytest.approx([0, 0, 0, 0, 0, 2])
    assert [alarm.offset for alarm in streams.backtest(WatchOptions(query=[7] * 4, max_distance=2), values).alarms] == [
        0
    ]


@pytest.mark.parametrize("events", [0, 1, 7, 10_000])
def test_a_backtest_shows_what_calibration_promised(events):
    rng = np.random.default_rng(0)
    values, options = rng.normal(size=2000).cumsum(), WatchOptions(query=rng.normal(size=32).cumsum())
    options.max_distance, count = streams.calibrate(options, CalibrationOptions(events=events), values)
    assert len(streams.backtest(options, values).alarms) == count
    assert count == events or 50 < count < events


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"query": [1, 2, np.nan]}, InvalidInputError, "nan at position 2"),
        ({"query": np.float32([1, np.inf, 2])}, InvalidInputError, "inf at position 1"),
        ({"query": [1, 2]}, InvalidInputError, "at least 3"),
        ({"band": 1}, InvalidInputError, "band needs"),
        ({"max_distance": None}, InvalidInputError, "needs max_distance"),
        ({"query": np.zeros((5, 2))}, InvalidInputError, "2 channels; the watch follows 1"),
        ({"query": np.zeros(20_000)}, LimitExceededError, "16,384"),
        ({"query": np.zeros(10_000), "metric": "dtw"}, LimitExceededError, "narrower band"),
    ],
)
def test_bad_options_are_refused(fields, error, message):
    with pytest.raises(error, match=message):
        streams.check(WatchOptions.parse({"query": [1, 2, 3], "max_distance": 1} | fields), 1)


def test_wrong_channels_and_newer_checkpoints_are_refused():
    watch = streams.start(WatchOptions(query=[1, 2, 3], max_distance=1), 1)
    with pytest.raises(InvalidInputError, match=r"expected \(samples, 1\)"):
        watch.feed(np.zeros((4, 2)))
    assert watch.state().position == 0
    with pytest.raises(InvalidInputError, match="newer version"):
        streams.load(watch.save() | {"format": np.array(99)})
