"""Times are seconds: since 1970 in UTC where they are dates, or from any other zero."""

from datetime import UTC, datetime
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from lookalike.model.arrays import Array

# No recording's own clock runs for three years, and no date is past the year 5000.
_NEAREST_DATE, _FURTHEST_DATE = 1e8, 1e11


def as_dates(seconds: NDArray[Any]) -> NDArray[Any]:
    """For people to read: datetime64 if the times are dates, and otherwise as they are."""
    if not _NEAREST_DATE <= np.fmax.reduce(np.abs(seconds), initial=0) < _FURTHEST_DATE:
        return seconds
    return np.asarray(np.rint(seconds * 1e6)).astype("datetime64[us]")


def _as_seconds(time: Any) -> Any:
    if isinstance(time, np.datetime64):
        return float((time - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    if isinstance(time, str):
        time = datetime.fromisoformat(time)
    if isinstance(time, datetime):
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    return time


def _all_as_seconds(times: Any) -> Any:
    if getattr(getattr(times, "dtype", None), "kind", None) == "M":
        return (np.asarray(times, "datetime64[us]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if isinstance(times, list | tuple) and times and isinstance(times[0], str | datetime | np.datetime64):
        return list(map(_as_seconds, times))
    return times


Time = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_as_seconds, float | datetime)]
Timestamps = Annotated[Array, BeforeValidator(_all_as_seconds)]
Rate = Annotated[float, Field(ge=1e-15, lt=1e18)]
