"""How the monitors of a live stream are tuned. Requests add the series to follow."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from lookalike.model.arrays import Array, format_position
from lookalike.model.base import Request
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_MAGNITUDE, MAX_RECORDING_SAMPLES, SHORTEST_QUERY
from lookalike.model.profile_options import SHORTEST_WINDOW, Size

# Length × channels, of a watch's query or of a live profile's window.
MAX_LIVE_WINDOW = 1 << 14
MAX_EXCLUSION = 1 << 16
# Samples × channels.
MAX_LIVE_HISTORY = 1 << 21
MAX_SKETCH_COLUMNS = 1024
MAX_SMOOTHING = 1024
SMALLEST_EPSILON = 0.001
SMALLEST_SAMPLING_EPSILON = 0.01

SketchMethod = Literal["lm-fd", "di-fd", "ds-fd", "swr", "swor"]
Samples = Annotated[int, Field(ge=0, le=MAX_RECORDING_SAMPLES)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class WatchOptions(Request):
    query: Array
    """The shape to watch for: (length) or (length, channels)."""
    max_distance: Size | None = None
    """Raise an event for a window this near, inclusive. Only a calibration or a backtest can do without it."""
    metric: Literal["euclidean", "dtw"] = "euclidean"
    band: Samples | None = None
    """How many samples DTW may warp by: a tenth of the query's length by default, rounded up."""
    normalize: bool | None = None
    """Compare shapes, whatever their level and scale. By default, as the collection says."""
    exclusion: Annotated[int, Field(ge=0, le=MAX_EXCLUSION)] | None = None
    """A window must be the best within this many samples on both sides: ⌈length / 4⌉ by default."""

    @model_validator(mode="after")
    def _usable(self) -> Self:
        query = self.query
        if self.metric != "dtw" and self.band is not None:
            raise ValueError('band needs metric "dtw"')
        if query.ndim > 2 or len(query) < SHORTEST_QUERY or not query.size:
            raise ValueError(f"query has shape {query.shape}; expected at least {SHORTEST_QUERY} samples[, channels]")
        if query.size > MAX_LIVE_WINDOW:
            raise LimitExceededError(f"query has {query.size:,} values; the limit for a watch is {MAX_LIVE_WINDOW:,}")
        if len(wrong := np.argwhere(~(np.abs(query, dtype=np.float64) <= MAX_MAGNITUDE))):
            position = tuple(wrong[0])
            raise ValueError(f"query holds {query[position]} at position {format_position(position)}")
        return self


class LiveProfileOptions(Request):
    window: Annotated[int, Field(ge=SHORTEST_WINDOW, le=MAX_LIVE_WINDOW)]
    """Samples in a window."""
    normalize: bool | None = None
    """Compare shapes, whatever their level and scale. By default, as the collection says."""
    history: Annotated[int, Field(ge=1, le=MAX_LIVE_HISTORY)] | None = None
    """Keep the profile of only this many of the latest samples. By default, of all of them, up to the limit."""
    threshold: Positive | None = None
    """Raise an event when a window is further than this from every window before it. Without it, none are raised."""
    warmup: Samples | None = None
    """Windows that start within this many samples of the first raise no event: four windows by default."""
    quiet: Samples | None = None
    """An episode ends after this many windows in a row are within the threshold: `window` by default."""

    @model_validator(mode="after")
    def _room_for_neighbours(self) -> Self:
        if self.history is not None and self.history < 2 * self.window:
            raise ValueError(f"history is {self.history:,}; it must hold at least two windows, {2 * self.window:,}")
        return self


class SketchOptions(Request):
    last: Annotated[int, Field(ge=1, le=MAX_RECORDING_SAMPLES)] | None = None
    """Sketch this many of the latest rows."""
    last_seconds: Positive | None = None
    """In place of `last`: sketch the rows that are less than this much older than the latest."""
    method: SketchMethod = "lm-fd"
    epsilon: Annotated[float, Field(ge=SMALLEST_EPSILON, lt=1)] = 0.05
    """The error allowed in AᵀA, as a share of the rows' energy."""
    window: Annotated[int, Field(ge=2, le=MAX_SKETCH_COLUMNS)] | None = None
    """For one channel: rows are its sliding windows of this many samples. By default a row is one sample."""
    components: Annotated[int, Field(ge=1, le=MAX_SKETCH_COLUMNS)] | None = None
    """How many principal components. By default, the fewest that hold 90% of the energy, and at most 16."""
    reference: Annotated[int, Field(ge=2, le=MAX_RECORDING_SAMPLES)] | None = None
    """Centre and scale each channel on this many first rows, and score change against them. With a `threshold` it
    is 500 by default. With neither, rows are sketched as they are, and there is no score."""
    threshold: Positive | None = None
    """Raise an event when the change score passes this. Rows like the reference's score about 1."""
    smoothing: Annotated[int, Field(ge=1, le=MAX_SMOOTHING)] = 16
    """The change score covers this many of the latest rows."""
    quiet: Samples | None = None
    """An episode ends after this many rows in a row are within the threshold. By default, four times `smoothing`,
    plus `window`."""
    seed: Annotated[int, Field(ge=0, le=(1 << 63) - 1)] = 0
    """For `swr` and `swor`."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if (self.last is None) == (self.last_seconds is None):
            raise ValueError("give either last or last_seconds")
        if self.method == "di-fd" and self.last is None:
            raise ValueError('method "di-fd" takes last, not last_seconds; the other methods take both')
        if self.method in ("swr", "swor") and self.epsilon < SMALLEST_SAMPLING_EPSILON:
            raise LimitExceededError(f'the least epsilon for "{self.method}" is {SMALLEST_SAMPLING_EPSILON}')
        return self


class CalibrationOptions(Request):
    events: Annotated[int, Field(ge=0, le=MAX_RECORDING_SAMPLES)] = 0
    """The most events that the history may raise."""
    margin: Annotated[float, Field(ge=0, lt=1)] = 0.1
    """Where it is to raise none: stay clear of its most extreme score by this share."""


MonitorOptions = WatchOptions | LiveProfileOptions | SketchOptions
