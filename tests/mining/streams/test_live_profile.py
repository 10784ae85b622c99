import numpy as np
import pytest

from lookalike.mining import profiles, streams
from lookalike.mining.execution import LocalThreads, Run
from lookalike.mining.streams import growing, live_profile
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.profile_options import DiscordOptions, MotifOptions, RegimeOptions
from lookalike.model.stream_options import CalibrationOptions, LiveProfileOptions
from tests import naive_elastic, shapes
from tests.feeding import episodes, fed_in_pieces, spans_jump
from tests.kernels.cuda.hard_series import hard_series

HARD = hard_series(400)


@pytest.fixture
def small_batches(monkeypatch):
    """So that a short series takes every path: searches for partners, and many batches of many tiles."""
    for name, value in ("_BATCH_WINDOWS", 40), ("_FIRST_SEARCH", 4), ("_SEARCH_SHARE", 4):
        monkeypatch.setattr(live_profile, name, value)
    for name, value in ("_TILE_ROWS", 50), ("_TILE_DIAGONALS", 70), ("_REPAIR_STRIDE", 5):
        monkeypatch.setattr(growing, name, value)


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("history", [None, 120])
def test_any_split_gives_the_naive_profile_and_events(name, normalize, history):
    values, window, jumps, offset = HARD[name], 12, [150, 330], 5000
    nearest, left, _ = naive_elastic.self_join_distances(values, window, normalize)
    broken, (rows, columns) = spans_jump(len(left), window, jumps), np.indices(left.shape)
    nearest[broken[rows] | broken[columns]] = np.inf
    left[np.isinf(nearest) | (rows + window - columns > (history or np.inf))] = np.inf
    scores = np.where(np.isinf(left.min(axis=1)) | (np.arange(len(left)) < 4 * window), np.nan, left.min(axis=1))
    threshold = float(np.nanquantile(scores, 0.9)) * 0.999 + 1e-4
    options = LiveProfileOptions(window=window, normalize=normalize, history=history, threshold=threshold)

    def check_profile(monitor):
        state = monitor.state(0)
        first, stop = state.start - offset, monitor.position - offset - window + 1
        assert first == max(monitor.position - offset - (history or 400), 0)
        if stop > 0:
            found = state.distances, np.where(state.indices < 0, -1, state.indices - state.start)
            assert naive_elastic.profile_error(found, nearest[first:stop, first:stop]) < 1e-6

    whole = streams.backtest(options, values, jumps=jumps, offset=offset)
    np.testing.assert_allclose(whole.scores, scores, rtol=1e-9, atol=1e-6)
    assert [alarm.offset - offset for alarm in whole.alarms] == episodes(scores, threshold, window)
    for alarm in whole.alarms:
        distances = scores[alarm.offset - offset], left[alarm.offset - offset, alarm.neighbour - offset]
        assert distances == pytest.approx([alarm.score] * 2, rel=1e-9, abs=1e-6)
    monitor, alarms = fed_in_pieces(options, values, 1, jumps=jumps, offset=offset, pieces=80)
    check_profile(monitor)
    assert alarms == whole.alarms
    assert fed_in_pieces(options, values, 2, jumps=jumps, offset=offset, between=check_profile)[1] == whole.alarms


@pytest.mark.usefixtures("small_batches")
def test_a_threshold_equal_to_a_distance_is_decided_alike_in_every_split():
    values, options = HARD["near repeats"], LiveProfileOptions(window=12, quiet=0, threshold=1e-9)
    options.threshold = sorted(alarm.score for alarm in streams.backtest(options, values).alarms)[-20]
    assert len(expected := streams.backtest(options, values).alarms) == 19
    assert all(fed_in_pieces(options, values, seed)[1] == expected for seed in range(3))


@pytest.mark.parametrize("history", [None, 2500])
def test_findings_are_those_of_the_batch_analyses(history):
    values = shapes.planted(4000, {0: [1700, 2500], 1: [2000, 3300, 3700]}, 64)
    state = fed_in_pieces(LiveProfileOptions(window=64, history=history), values, 0)[0].state(2)
    kept, first = profiles.Recording(values[state.start :]), state.start
    with LocalThreads(1) as executor:
        motifs = profiles.motifs(kept, MotifOptions(window=64, k=2), Run(executor)).motifs
        discords = profiles.discords(kept, DiscordOptions(window=64, k=2, normalize=True), Run(executor)).discords
        curve = profiles.regimes(kept, RegimeOptions(window=64), Run(executor)).arc_curve
    assert len(motifs) == len(discords) == 2
    assert [list(motif.offsets - first) for motif in state.motifs] == [list(motif.offsets) for motif in motifs]
    assert [(each.offset - first, each.neighbour - first) for each in state.discords] == [each[:2] for each in discords]
    np.testing.assert_array_equal(state.arc_curve, curve)


@pytest.mark.parametrize("value", [1.0, np.nan])
def test_the_state_can_be_read_at_any_length(value):
    monitor = streams.start(LiveProfileOptions(window=4, threshold=1), 1)
    for length in range(50):
        state = monitor.state()
        assert len(state.distances) == len(state.arc_curve) == max(length - 3, 0)
        assert monitor.feed([value]) == []


def test_bounded_history_bounds_the_checkpoint():
    monitor, rng = streams.start(LiveProfileOptions(window=8, history=100), 1), np.random.default_rng(0)
    for _ in range(100):
        monitor.feed(rng.normal(size=300), jumps=[5])
        assert sum(array.nbytes for array in monitor.save().values()) < 30_000


@pytest.mark.parametrize("events", [0, 1, 5, 10_000])
def test_a_backtest_shows_what_calibration_promised(events):
    values, options = np.random.default_rng(0).normal(size=3000).cumsum(), LiveProfileOptions(window=32)
    options.threshold, count = streams.calibrate(options, CalibrationOptions(events=events), values)
    assert len(streams.backtest(options, values).alarms) == count
    assert count == events or 10 < count < events


def test_bad_options_are_refused():
    with pytest.raises(InvalidInputError, match="two windows"):
        LiveProfileOptions.parse({"window": 100, "history": 150})
    with pytest.raises(LimitExceededError, match="limit on history is 524,288"):
        streams.check(LiveProfileOptions(window=100, history=1_000_000), 4)
    with pytest.raises(InvalidInputError, match="warm-up"):
        streams.calibrate(LiveProfileOptions(window=100), CalibrationOptions(), np.arange(300.0))
