"""Monitors follow a recording as it grows: watches, live profiles and sketches."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import CollectionName, Document, Handle, InCollection, Request
from lookalike.model.choices import OneSeries
from lookalike.model.documents import ChannelNames, Id
from lookalike.model.events import Episode
from lookalike.model.findings import Discord, Motif, Stretch
from lookalike.model.integers import Integers
from lookalike.model.profile_options import MAX_FINDINGS
from lookalike.model.samples import Offset
from lookalike.model.stream_options import (
    CalibrationOptions,
    LiveProfileOptions,
    MonitorOptions,
    SketchOptions,
    WatchOptions,
)
from lookalike.model.views import Drawable, Tabular

MonitorKind = Literal["watch", "profile", "sketch"]


class Following(InCollection):
    id: Id
    channels: ChannelNames = []
    """Those to follow together: all, by default."""
    offset: Offset | None = None
    """The first sample to take in. By default, as far back as the monitor needs."""
    events_from: Offset | None = None
    """Raise events for windows that reach this offset. By default, only for samples that are yet to come."""


class CreateWatch(WatchOptions, Following):
    """Be told when a known shape recurs."""


class CreateLiveProfile(LiveProfileOptions, Following):
    """Be told when something new happens."""


class CreateSketch(SketchOptions, Following):
    """Summarise the latest rows, and be told when the channels stop moving together."""


CreateMonitor = CreateWatch | CreateLiveProfile | CreateSketch
MONITOR_REQUESTS: dict[str, type[CreateMonitor]] = {
    "watch": CreateWatch,
    "profile": CreateLiveProfile,
    "sketch": CreateSketch,
}


class MonitorInfo(Document):
    id: str
    kind: MonitorKind
    collection: str
    series: str
    options: dict[str, Any] = {}
    """What was asked for, without a watch's query."""
    position: int = 0
    """It has taken in the samples before this offset."""
    behind: int = 0
    """Samples that it has yet to take in."""
    events: int = 0
    created: float = 0.0
    error: str | None = None
    """Why it has stopped. It starts afresh when its series is stored again."""


class NamedMonitor(Request):
    monitor: Handle


class ListMonitors(Request):
    collection: CollectionName | None = None


class MonitorList(Tabular):
    rows_field = "monitors"

    monitors: list[MonitorInfo] = []
    """The oldest first."""


class GetMonitorState(NamedMonitor):
    k: Annotated[int, Field(ge=1, le=MAX_FINDINGS)] = 3
    """For a live profile: the most motifs, and the most discords."""
    packed: bool = False
    """Return arrays as packed bytes, not plain numbers."""


class LiveProfile(Drawable):
    series: Stretch
    """The history that is kept. The arrays have a value for each of its windows."""
    window: int = 0
    distances: Array
    indices: Integers
    motifs: list[Motif] = []
    discords: list[Discord] = []
    arc_curve: Array
    """The regime curve: near 0 is a clear change, near 1 none."""


class Sketch(Document):
    matrix: Array
    """B: a few rows such that BᵀB is near AᵀA, where A is the latest rows less `centres`, over `scales`."""
    components: Array
    """The principal components, as orthonormal rows."""
    explained: list[float] = []
    """Each one's share of the energy."""
    score: float | None = None
    """The latest change score, once there is a reference."""
    angle: float | None = None
    """In degrees: the widest between the components and the reference's."""
    rows: int = 0
    """That the sketch stands for."""
    bytes: int = 0
    channels: list[str] = []
    centres: list[float] = []
    scales: list[float] = []


class MonitorState(Document):
    """As of every append that was acknowledged before the call, unless `monitor.behind` says otherwise."""

    monitor: MonitorInfo
    profile: LiveProfile | None = None
    sketch: Sketch | None = None


class RunBacktest(CalibrationOptions, OneSeries):
    """What a monitor would have raised on history. If it has no threshold, one is calibrated first."""

    watch: WatchOptions | None = None
    profile: LiveProfileOptions | None = None
    sketch: SketchOptions | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(each is not None for each in (self.watch, self.profile, self.sketch)) != 1:
            raise ValueError("give one of watch, profile and sketch")
        return self

    @property
    def monitor(self) -> MonitorOptions:
        return next(each for each in (self.watch, self.profile, self.sketch) if each is not None)


class Backtest(Drawable, Tabular):
    rows_field = "events"

    series: Stretch
    threshold: float = 0.0
    """For a watch, its `max_distance`."""
    calibrated: bool = False
    events: list[Episode] = []
    scores: Array
    """One for each window or row of the stretch, by where it starts; NaN where there is none."""
    version: int = 0
