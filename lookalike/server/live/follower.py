"""One monitor, in one server's memory.

What a monitor raises depends on the samples alone. So its state is a checkpoint and the samples since, any server
can rebuild it, and alarms that were stored before are known by the position that raised them.
"""

import threading
import time
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.mining import streams
from lookalike.model.documents import dump_json
from lookalike.model.gaps import is_jump
from lookalike.model.monitors import MONITOR_REQUESTS, CreateMonitor
from lookalike.server.jobs.sources import same_channels
from lookalike.storage.archives import pack_arrays
from lookalike.storage.catalog import find_collection
from lookalike.storage.chunks import TIME_CHANNEL
from lookalike.storage.database import Connection
from lookalike.storage.headers import USUAL_STEP_SAMPLES, Axes, Header
from lookalike.storage.monitors import MonitorRow, definitions, read_checkpoint
from lookalike.storage.values import Cut

_FIRST_PIECE, _LARGEST_PIECE_VALUES = 1024, 1 << 20
_PIECE_SECONDS = 0.2
# A checkpoint is saved once replaying would take longer than the first, or once it is older than the second.
_REPLAY_SECONDS, _CHECKPOINT_SECONDS = 2, 30


class Follower:
    """Whoever advances it, or reads its state, holds its lock."""

    monitor: streams.Monitor[Any] | None = None

    def __init__(self, row: MonitorRow) -> None:
        self.id, self.recording, self.position = row.id, row.recording, row.position
        self.lock = threading.Lock()
        # Its events are stored up to here.
        self.settled = row.position
        self.pending: list[tuple[int, bytes]] = []  # the position that raised each, and its JSON
        self.error: str | None = None
        self.seconds_a_sample: float | None = None
        self._last_piece = 0
        self._saved_position, self._saved_at, self._unsaved_seconds = row.position, time.monotonic(), 0.0

    def prepare(self, connection: Connection, row: MonitorRow, header: Header) -> None:
        """Load the checkpoint, at first and whenever another server has saved a later one."""
        self.header, self.events_from = header, row.events_from
        if self.monitor is not None and row.position <= self.position:
            return
        (definition,) = definitions(connection, monitor=self.id)
        self.kind, self.request = (
            definition.kind,
            MONITOR_REQUESTS[definition.kind].parse(orjson.loads(definition.request)),
        )
        self.collection = find_collection(connection, self.request.collection)
        self.channels = same_channels(self.collection.settings, header, self.request.channels, chosen=True)
        streams.check(self.request, len(self.channels), header.axes.timed or header.axes.rate is not None)
        saved = read_checkpoint(connection, self.id)
        self.monitor = streams.load(saved) if saved else streams.start(self.request, len(self.channels), row.position)
        self.position = self.settled = self._saved_position = row.position

    def unload(self) -> None:
        """After a feed that broke off. It goes on from its checkpoint, as after a crash."""
        self.monitor, self.pending, self.position = None, [], self.settled

    def next_cuts(self) -> list[Cut]:
        """Of its next piece: the values, and any timestamps."""
        size = _FIRST_PIECE
        if self.seconds_a_sample is not None:
            # A live profile puts work off, so a quick piece says little about a far larger one.
            size = min(2 * max(self._last_piece, 2 * _FIRST_PIECE), int(_PIECE_SECONDS / self.seconds_a_sample) + 1)
        stop = min(self.header.length, self.position + min(size, _LARGEST_PIECE_VALUES // len(self.channels)))
        values = Cut(self.header, self.channels, self.position, stop)
        if not self.header.axes.timed:
            return [values]
        assert self.monitor is not None
        # Early on, what counts as a jump depends on all the timestamps so far.
        first = (
            0 if self.position < USUAL_STEP_SAMPLES else max(self.monitor.start, self.position - lookback(self.request))
        )
        return [values, Cut(self.header, [TIME_CHANNEL], first, stop)]

    def feed(self, values: NDArray[Any], timestamps: NDArray[Any] | None = None) -> None:
        assert self.monitor is not None
        began, axes, stop = time.thread_time(), self.header.axes, self.position + len(values)
        times, first, jumps = None, self.position, []
        if timestamps is not None:
            times, first = timestamps[:, 0], stop - len(timestamps)
            jumps = jumps_so_far(times, first, self.position, axes, self.collection.settings.max_gap)
        elif axes.rate:
            times = (axes.start or 0) + np.arange(first, stop) / axes.rate
        for alarm in self.monitor.feed(values, None if times is None else times[-len(values) :], jumps):
            if alarm.offset + alarm.length > self.events_from:
                at = (axes.start or 0) + alarm.offset / axes.rate if axes.rate and not axes.timed else None
                if timestamps is not None and alarm.offset >= first:
                    at = timestamps[alarm.offset - first].item()
                source = {"kind": self.kind, "collection": self.request.collection, "series": self.request.id}
                self.pending.append((alarm.raised_at, dump_json(source | episode_of(alarm, at, self.request.channels))))
        self.position, self._last_piece = stop, len(values)
        self._unsaved_seconds += (seconds := time.thread_time() - began)
        self.seconds_a_sample = max(seconds, 1e-6) / len(values)

    def checkpoint(self, stopping: bool = False) -> memoryview | None:
        """If one is due."""
        overdue = self._unsaved_seconds > _REPLAY_SECONDS or time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS
        if self.monitor is None or self.error or self.position == self._saved_position or not (overdue or stopping):
            return None
        return pack_arrays(self.monitor.save())

    def committed(self, with_checkpoint: bool) -> None:
        self.pending, self.settled = [], self.position
        if with_checkpoint:
            self._saved_position, self._saved_at, self._unsaved_seconds = self.position, time.monotonic(), 0.0


def lookback(request: CreateMonitor) -> int:
    """How far before a monitor's position an alarm's window may start."""
    options = vars(request)
    window = len(options["query"]) if "query" in options else options["window"] or 1
    return int(2 * window + (options.get("exclusion") or 0) + options.get("smoothing", 0) + 1)


def episode_of(alarm: streams.Alarm, time: float | None, names: list[str]) -> dict[str, Any]:
    fields = {name: getattr(alarm, name) for name in ("offset", "length", "score", "neighbour")}
    return fields | {"time": time, "channels": [names[channel] for channel in alarm.channels]}


def jumps_so_far(times: NDArray[Any], first: int, position: int, axes: Axes, max_gap: float) -> list[int]:
    """Counted from `position`, in timestamps that start at offset `first`.

    Until the usual step is settled, each step is judged by those up to it, so the split into appends cannot matter.
    """
    steps = np.diff(times, prepend=times[0])
    jumped = is_jump(steps, axes.step or np.inf, max_gap)
    if position < USUAL_STEP_SAMPLES:
        early = steps[:USUAL_STEP_SAMPLES]
        jumped[: len(early)] = is_jump(early, np.minimum.accumulate(np.where(early > 0, early, np.inf)), max_gap)
        for at in np.flatnonzero(jumped[position : len(early)]) + position:
            jumped[at] = is_jump(early[at], axes.with_timestamps(times[: at + 1], max_gap).step or np.inf, max_gap)
    return np.flatnonzero(jumped[position - first :]).tolist()
