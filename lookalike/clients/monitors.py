"""Watches, live profiles and sketches, as the Python client sees them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, TypedDict, Unpack

from numpy.typing import ArrayLike, NDArray

from lookalike.clients.base import CollectionBase, Json
from lookalike.clients.events import read_events
from lookalike.clients.jobs import Job, draw
from lookalike.clients.transport import Transport
from lookalike.model import monitors, operations
from lookalike.model.errors import ConflictError
from lookalike.model.events import Event
from lookalike.model.operations import Operation


class Monitor:
    """It runs on the server until it is deleted. `Client.monitor(id)` finds it again."""

    def __init__(self, transport: Transport, id: str) -> None:
        self.id, self._transport = id, transport

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id!r})"

    def info(self) -> monitors.MonitorInfo:
        """Its options, how far it has come, its count of events, and any error."""
        return self._transport.ask(operations.GET_MONITOR, {"monitor": self.id})

    def events(self, cursor: int | None = None, *, follow: bool = False, only_new: bool = False) -> Iterator[Event]:
        """As `Client.events`, for this monitor alone."""
        return read_events(self._transport, cursor, follow, only_new, monitor=self.id)

    def delete(self) -> None:
        """Its events stay until they expire."""
        self._transport.ask(operations.DELETE_MONITOR, {"monitor": self.id})

    def _state(self, k: int | None = None) -> Any:
        """As of every append that was acknowledged before the call, however long catching up takes."""
        needed = None
        while True:
            reply = self._transport.ask(operations.GET_MONITOR_STATE, {"monitor": self.id, "k": k, "packed": True})
            if (info := reply.monitor).error:
                raise ConflictError(f"monitor {self.id} has stopped: {info.error}")
            needed = info.position + info.behind if needed is None else min(needed, info.position + info.behind)
            if info.position >= needed and (state := getattr(reply, info.kind)) is not None:
                return state


class Watch(Monitor):
    pass


class LiveProfile(Monitor):
    def state(self, k: int | None = None) -> monitors.LiveProfile:
        """The profile of the history that is kept, with its top `k` motifs and discords, and its regime curve."""
        state: monitors.LiveProfile = self._state(k)
        return state.drawn_by(partial(draw, self._transport))


class Sketch(Monitor):
    def state(self) -> monitors.Sketch:
        """The matrix, its principal components, and the change score."""
        state: monitors.Sketch = self._state()
        return state

    def matrix(self) -> NDArray[Any]:
        """B: a few rows such that BᵀB is near AᵀA, where A is the latest rows."""
        return self.state().matrix


KINDS: dict[str, type[Monitor]] = {"watch": Watch, "profile": LiveProfile, "sketch": Sketch}


class Following(TypedDict, total=False):
    channels: str | Sequence[str] | None
    offset: int | None
    events_from: int | None


class Monitoring(CollectionBase):
    def create_watch(
        self,
        id: str,
        query: ArrayLike,
        max_distance: float,
        *,
        metric: str | None = None,
        band: int | None = None,
        normalize: bool | None = None,
        exclusion: int | None = None,
        **options: Unpack[Following],
    ) -> Watch:
        """Raise an event for each new window within `max_distance` that is the best within `exclusion` of it.

        Args:
            options: The `channels` to follow, the `offset` to start reading at, and `events_from`, an earlier
                offset to raise events from than the series' end. The two calls below take these too.
        """
        return Watch(self._transport, self._create(operations.CREATE_WATCH, locals()))

    def create_live_profile(
        self,
        id: str,
        window: int,
        *,
        threshold: float | None = None,
        history: int | None = None,
        normalize: bool | None = None,
        warmup: int | None = None,
        quiet: int | None = None,
        **options: Unpack[Following],
    ) -> LiveProfile:
        """Keep the exact matrix profile as the series grows.

        Args:
            threshold: Raise an event when a window is further than this from every window before it.
            history: Keep only this many of the latest samples.
            warmup: Windows that start within this many samples of the first raise no event.
            quiet: An episode ends after this many windows in a row are within the threshold.
        """
        return LiveProfile(self._transport, self._create(operations.CREATE_LIVE_PROFILE, locals()))

    def create_sketch(
        self,
        id: str,
        last: int | None = None,
        *,
        last_seconds: float | None = None,
        method: str | None = None,
        epsilon: float | None = None,
        window: int | None = None,
        components: int | None = None,
        reference: int | None = None,
        threshold: float | None = None,
        smoothing: int | None = None,
        quiet: int | None = None,
        seed: int | None = None,
        **options: Unpack[Following],
    ) -> Sketch:
        """Keep a small matrix that stands for the `last` rows, or those of the `last_seconds`.

        Args:
            method: `lm-fd`, `di-fd`, `ds-fd`, `swr` or `swor`.
            epsilon: The error allowed in AᵀA, as a share of the rows' energy.
            window: For one channel: rows are its sliding windows of this many samples.
            reference: Centre and scale each channel on this many first rows, and score change against them.
            threshold: Raise an event when the change score, over `smoothing` rows, passes this.
        """
        return Sketch(self._transport, self._create(operations.CREATE_SKETCH, locals()))

    def backtest(
        self,
        id: str,
        *,
        watch: Json | None = None,
        profile: Json | None = None,
        sketch: Json | None = None,
        events: int | None = None,
        margin: float | None = None,
        offset: int | None = None,
        length: int | None = None,
        channels: str | Sequence[str] | None = None,
    ) -> Job[monitors.Backtest]:
        """What a monitor would have raised on history.

        Args:
            watch: The options of one kind of monitor, such as `profile={"window": 100}`.
            events: If they hold no threshold, one is calibrated that raises at most this many events: 0 by default.
            margin: Where that is 0: stay clear of the history's most extreme score by this share.
        """
        return self._submit(operations.BACKTEST, locals())

    def events(self, cursor: int | None = None, *, follow: bool = False, only_new: bool = False) -> Iterator[Event]:
        """As `Client.events`, for this collection alone."""
        return read_events(self._transport, cursor, follow, only_new, collection=self.name)

    def _create(self, operation: Operation[Any, monitors.MonitorInfo], arguments: Json) -> str:
        return self._ask(operation, arguments.pop("options") | arguments).id
