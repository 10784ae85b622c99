"""The job that tries a monitor on history, and calibrates its threshold."""

from typing import Any

import numpy as np

from lookalike.mining import streams
from lookalike.mining.execution import Run
from lookalike.model import monitors, operations
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_BACKTEST_VALUES, MAX_RESULTS
from lookalike.model.stream_options import SketchOptions, WatchOptions
from lookalike.server.cuts import find_cut
from lookalike.server.jobs.analysis import Analysis
from lookalike.server.jobs.sources import Source, read_sources
from lookalike.server.live.follower import episode_of
from lookalike.storage.database import Connection


class Backtest(Analysis[monitors.RunBacktest]):
    operation = operations.BACKTEST

    def check(self, connection: Connection) -> None:
        request, settings = self.request, self.collection.settings
        place = (request.id, request.offset, request.length, request.channels)
        cut, names = find_cut(connection, self.collection.id, settings, *place)
        self.source, self.options = Source(self.collection, cut), request.monitor
        if not self.source.length:
            raise InvalidInputError("the stretch has no samples")
        if (size := self.source.length * len(names)) > MAX_BACKTEST_VALUES:
            raise LimitExceededError(
                f"the stretch has {size:,} values; the limit for a backtest is {MAX_BACKTEST_VALUES:,}"
            )
        if not isinstance(self.options, SketchOptions) and self.options.normalize is None:
            self.options = self.options.model_copy(update={"normalize": settings.normalize})
        self.threshold_name = "max_distance" if isinstance(self.options, WatchOptions) else "threshold"
        streams.check(self._armed(1), len(names), cut.header.axes.timed or cut.header.axes.rate is not None)

    def read(self, connection: Connection) -> None:
        read_sources(connection, [self.source], annotated=False)

    def compute(self, run: Run) -> monitors.Backtest:
        source, axes = self.source, self.source.cut.header.axes
        times = source.timestamps
        if times is None and axes.rate:
            times = (axes.start or 0) + np.arange(source.cut.start, source.cut.stop) / axes.rate
        history = (source.values, times, source.jumps())
        threshold = getattr(self.options, self.threshold_name)
        if calibrated := threshold is None:
            threshold = streams.calibrate(self.options, self.request, *history, run.stage(0, 0.5)).threshold
            run = run.stage(0.5, 1)
        alarms, scores = streams.backtest(self._armed(threshold), *history, source.cut.start, run)
        if len(alarms) > MAX_RESULTS:
            raise LimitExceededError(f"it would have raised {len(alarms):,} events; the limit is {MAX_RESULTS:,}")
        events = [
            episode_of(each, None if times is None else times[each.offset - source.cut.start], source.names)
            for each in alarms
        ]
        return monitors.Backtest.model_validate(
            {"series": source.describe(), "threshold": threshold, "calibrated": calibrated, "events": events}
            | {"scores": scores, "version": self.collection.version}
        )

    def _armed(self, threshold: float) -> Any:
        return self.options.model_copy(update={self.threshold_name: threshold})
