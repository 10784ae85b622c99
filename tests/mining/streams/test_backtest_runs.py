"""A backtest reports its progress, and stops when it is told to."""

import numpy as np
import pytest

from lookalike.mining import streams
from lookalike.mining.execution import LocalThreads, Run, StoppedError, Watch
from lookalike.model.stream_options import CalibrationOptions, LiveProfileOptions, SketchOptions, WatchOptions

VALUES = np.random.default_rng(0).normal(size=9000).cumsum()
HISTORY = (VALUES, np.arange(9000) / 10, [1023, 1024, 3080, 8000])


class Watching(Watch):
    """It notes each report, and stops the run at one."""

    def __init__(self, stop_at=None):
        self.seen, self.stop_at = [], stop_at
        super().__init__()

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "progress" and value:
            self.seen.append(value)
            if len(self.seen) == self.stop_at:
                self.stop.set()


@pytest.mark.parametrize(
    "options",
    [
        WatchOptions(query=VALUES[:30], max_distance=3),
        LiveProfileOptions(window=30, threshold=4),
        SketchOptions(last_seconds=50, window=8, threshold=3),
    ],
    ids=["watch", "profile", "sketch"],
)
def test_a_run_changes_no_answer_and_can_be_stopped(options):
    whole, goal = streams.backtest(options, *HISTORY, 70), CalibrationOptions(events=3)
    with LocalThreads(1) as executor:
        alarms, scores = streams.backtest(options, *HISTORY, 70, Run(executor, watch := Watching()))
        threshold = streams.calibrate(options, goal, *HISTORY, Run(executor)).threshold
        with pytest.raises(StoppedError):
            streams.calibrate(options, goal, *HISTORY, Run(executor, stopped := Watching(stop_at=1)))
    assert [each.offset for each in alarms] == [each.offset for each in whole.alarms] != []
    np.testing.assert_allclose(scores, whole.scores, atol=1e-5)
    assert threshold == pytest.approx(streams.calibrate(options, goal, *HISTORY).threshold, abs=1e-5)
    assert (len(watch.seen) > 2, watch.progress, stopped.progress < 0.2) == (True, 1, True)
