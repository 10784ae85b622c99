"""Starting, loading and trying out a monitor of whichever kind its options call for."""

import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lookalike.mining import profiles
from lookalike.mining.execution import Run
from lookalike.mining.streams.live_profile import LiveProfile
from lookalike.mining.streams.monitor import FORMAT, Monitor, Saved
from lookalike.mining.streams.results import Alarm, Backtest, Calibration
from lookalike.mining.streams.sketch import Sketch
from lookalike.mining.streams.watch import Watch
from lookalike.model.errors import InvalidInputError
from lookalike.model.stream_options import (
    CalibrationOptions,
    LiveProfileOptions,
    MonitorOptions,
    SketchOptions,
    WatchOptions,
)

_KINDS: tuple[type[Monitor[Any]], ...] = (Watch, LiveProfile, Sketch)
_LEAST_PIECE, _PIECE_SECONDS = 1024, 0.25


def check(options: MonitorOptions, channels: int, timed: bool = True) -> None:
    """Whether a monitor can follow a series of so many channels, with a time axis or without."""
    if isinstance(options, WatchOptions) and options.max_distance is None:
        raise InvalidInputError("a watch needs max_distance; a calibration can suggest one")
    if getattr(options, "last_seconds", None) and not timed:
        raise InvalidInputError("last_seconds needs a series with a time axis; use last")
    _kind_of(options).check(options, channels)


def start(options: MonitorOptions, channels: int, offset: int = 0) -> Monitor[Any]:
    """A monitor whose first sample has that offset. Where `normalize` is left open, it normalises."""
    return _kind_of(options)(options, channels, offset)


def load(saved: Saved) -> Monitor[Any]:
    if int(saved["format"]) > FORMAT:
        raise InvalidInputError("this monitor was saved by a newer version of Lookalike")
    return next(kind for kind in _KINDS if kind.kind == str(saved["kind"])).restored(saved)


def backtest(
    options: MonitorOptions,
    values: NDArray[Any],
    times: ArrayLike | None = None,
    jumps: ArrayLike = (),
    offset: int = 0,
    run: Run | None = None,
) -> Backtest:
    """What a monitor would have raised, had it started at the first of `values`, which has that offset."""
    monitor = _recording(options, values, offset)
    return Backtest(_feed(monitor, values, times, jumps, run), monitor.recorded_scores())


def calibrate(
    options: MonitorOptions,
    goal: CalibrationOptions,
    values: NDArray[Any],
    times: ArrayLike | None = None,
    jumps: ArrayLike = (),
    run: Run | None = None,
) -> Calibration:
    """Choose a threshold from history. Any that `options` holds is ignored."""
    unarmed = options.model_copy(update={"max_distance" if isinstance(options, WatchOptions) else "threshold": None})
    monitor = _recording(unarmed, values, 0)
    _feed(monitor, values, times, jumps, run)
    scores = monitor.recorded_scores()
    if np.isnan(scores).all():
        raise InvalidInputError(
            f"none of the history's {len(values):,} samples has a score to calibrate on: it must reach past the "
            "first window, and any warm-up or reference period, with no gap"
        )
    return Calibration(*monitor.calibrated(scores, goal.events, goal.margin))


def warm_up() -> None:
    """Compile every kernel before the first stream needs it."""
    values = np.random.default_rng(0).normal(size=(400, 2))
    start(WatchOptions(query=values[:8], max_distance=1), 2).feed(values)
    for method in "lm-fd", "swr", "swor":
        start(SketchOptions(last=100, method=method, epsilon=0.5, reference=10), 2).feed(values)
    profiles.warm_up()
    start(LiveProfileOptions(window=8, threshold=1), 2).feed(values)


def _recording(options: MonitorOptions, values: NDArray[Any], offset: int) -> Monitor[Any]:
    monitor = start(options, values.shape[1] if values.ndim > 1 else 1, offset)
    monitor.record_scores()
    return monitor


def _feed(
    monitor: Monitor[Any], values: NDArray[Any], times: ArrayLike | None, jumps: ArrayLike, run: Run | None
) -> list[Alarm]:
    """Under a run, in pieces that are quick enough to report between, and to stop after."""
    if run is None:
        return monitor.feed(values, times, jumps)
    clock, breaks = None if times is None else np.asarray(times), np.asarray(jumps, np.int64)
    alarms: list[Alarm] = []
    start, size = 0, _LEAST_PIECE
    while start < len(values):
        run.report(monitor.work_until(start) / monitor.work_until(len(values)))
        began, stop = time.monotonic(), start + size
        own_jumps = breaks[(start <= breaks) & (breaks < stop)] - start
        alarms += monitor.feed(values[start:stop], None if clock is None else clock[start:stop], own_jumps)
        start, size = stop, 2 * size if time.monotonic() - began < _PIECE_SECONDS else max(size // 2, _LEAST_PIECE)
    run.report(1)
    return alarms


def _kind_of(options: MonitorOptions) -> type[Monitor[Any]]:
    return next(kind for kind in _KINDS if isinstance(options, kind.options_type))
