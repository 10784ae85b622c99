"""Times on a wall clock, which wraps at midnight and changes twice a year."""

from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.formats.tables.dates import DAY

_HOUR = 3600


class Zone:
    """Turns local times into UTC. Of the two passes through an hour that repeats, the rows' order tells which."""

    def __init__(self, name: str, sample: NDArray[np.float64]) -> None:
        steps = np.diff(sample[~np.isnan(sample)])
        self._name, self._direction = name, -1 if (steps < 0).sum() > (steps > 0).sum() else 1
        self._is_hourly = bool(steps.any() and np.median(np.abs(steps[steps != 0])) >= _HOUR)
        self._passes: dict[tuple[int, float], tuple[float, bool]] = {}  # by series and day: the last time, and pass

    def to_utc(self, local: NDArray[np.float64], series: NDArray[Any] | None) -> NDArray[np.float64]:
        """NaN for a time that the clocks skipped."""
        import pandas as pd

        whole = np.floor(local)
        index = pd.DatetimeIndex(whole.astype(np.int64).astype("datetime64[s]"))

        def as_utc(summer: bool) -> NDArray[np.float64]:
            zoned = index.tz_localize(self._name, ambiguous=np.full(len(index), summer), nonexistent="NaT")
            return (zoned.tz_convert(None).to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")

        first, second = np.sort([as_utc(True), as_utc(False)], axis=0)[:: self._direction]
        for row in np.flatnonzero(np.abs(first - second) > 0):
            key = (0 if series is None else int(series[row]), local[row] // DAY)
            last, is_second = self._passes.get(key, (np.nan, False))
            step = (local[row] - last) * self._direction
            is_second = bool(is_second or step < 0 or (step == 0 and self._is_hourly))
            self._passes[key] = local[row], is_second
            first[row] = second[row] if is_second else first[row]
        return np.asarray(first + (local - whole))


class Midnights:
    """Times of day with no date go on counting when they pass midnight."""

    def __init__(self, period: int) -> None:
        self._period = period
        self._last: float | None = None

    def unwrapped(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        period = self._period
        if not len(times) or times.max() > period:
            return times
        last = times[0] if self._last is None else self._last
        steps = np.diff(times, prepend=last % period)
        turns = last // period + np.cumsum((steps < -0.75 * period).astype(np.int64) - (steps > 0.9 * period))
        times = times + turns * period
        self._last = float(times[-1])
        return times


def clock_change_in(times: NDArray[np.float64]) -> datetime | None:
    """Where times in order fall back by an hour in the night of a weekend in spring or autumn."""
    steps = np.diff(times)
    for row in np.flatnonzero((steps < 0) & (steps >= -_HOUR))[:10]:
        usual = np.median(np.abs(steps[max(0, row - 10) : row + 10]))
        if 0 < times[row + 1] < 5e9 and steps[row] <= 2 * usual - _HOUR:
            when = datetime.fromtimestamp(times[row + 1], UTC)
            if when.month in (3, 4, 9, 10, 11) and when.weekday() >= 5 and (when.hour < 4 or when.hour == 23):
                return when
    return None
