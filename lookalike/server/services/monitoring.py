"""Making, listing, reading and deleting monitors."""

from typing import Any

import numpy as np
import orjson

from lookalike.mining import streams
from lookalike.mining.profiles.results import Pair
from lookalike.model.base import Empty, new_handle
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.json_bodies import to_json
from lookalike.model.limits import MAX_MONITORS
from lookalike.model.monitors import (
    MONITOR_REQUESTS,
    CreateLiveProfile,
    CreateMonitor,
    CreateSketch,
    GetMonitorState,
    ListMonitors,
    LiveProfile,
    MonitorInfo,
    MonitorList,
    MonitorState,
    NamedMonitor,
    Sketch,
)
from lookalike.server.context import Context
from lookalike.server.cuts import find_cut
from lookalike.server.jobs.sources import Source, read_sources
from lookalike.server.jobs.windowed import describe_motif, describe_pair
from lookalike.server.live.follower import Follower, lookback
from lookalike.server.live.followers import LAST_CATCH_UP_SECONDS
from lookalike.storage import monitors
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection
from lookalike.storage.monitors import Definition, MonitorRow
from lookalike.storage.values import Cut

_CATCH_UP_SECONDS = 30


def create_monitor(context: Context, request: CreateMonitor) -> MonitorInfo:
    monitor = new_handle()
    with context.database.transaction() as connection:
        collection = find_collection(connection, request.collection, lock=True)
        if collection.settings.length:
            raise InvalidInputError(f"collection {quoted(request.collection)} has a length, so its series cannot grow")
        if monitors.stamp(connection)[0] >= MAX_MONITORS:
            raise LimitExceededError(f"there are {MAX_MONITORS:,} monitors already, which is the limit")
        place = (request.id, request.offset, None, request.channels)
        cut, names = find_cut(connection, collection.id, collection.settings, *place)
        settled: dict[str, Any] = {"channels": names}
        if not isinstance(request, CreateSketch) and request.normalize is None:
            settled["normalize"] = collection.settings.normalize
        request = request.model_copy(update=settled)
        streams.check(request, len(names), cut.header.axes.timed or cut.header.axes.rate is not None)
        events_from = cut.stop if request.events_from is None else request.events_from
        start = cut.start
        if request.offset is None and (history := _history(request, len(names))) is not None:
            start = max(start, min(events_from, cut.stop) - history)
        monitors.add_monitor(
            connection,
            collection,
            id=monitor,
            series=request.id,
            kind=next(kind for kind, asked in MONITOR_REQUESTS.items() if isinstance(request, asked)),
            request=to_json(request, packed=True).decode(),
            recording=cut.header.recording,
            events_from=events_from,
            position=start,
            needs_from=start,
        )
    context.followers.wake()
    return get_monitor(context, NamedMonitor(monitor=monitor))


def list_monitors(context: Context, request: ListMonitors) -> MonitorList:
    def read(connection: Connection) -> list[MonitorInfo]:
        collection = find_collection(connection, request.collection).id if request.collection else None
        rows = {row.id: row for row in monitors.monitor_rows(connection)}
        return [_describe(context, each, rows[each.id]) for each in monitors.definitions(connection, collection)]

    return MonitorList(
        monitors=[each for each in context.database.read_snapshot(read) if context.caller.covers(each.collection)]
    )


def get_monitor(context: Context, request: NamedMonitor) -> MonitorInfo:
    return _describe(context, *_find(context, request.monitor))


def delete_monitor(context: Context, request: NamedMonitor) -> Empty:
    context.followers.settle([_find(context, request.monitor)[1]], LAST_CATCH_UP_SECONDS)
    with context.database.transaction() as connection:
        monitors.delete_monitor(connection, request.monitor)
    return Empty()


def get_monitor_state(context: Context, request: GetMonitorState) -> MonitorState:
    context.followers.settle([_find(context, request.monitor)[1]], _CATCH_UP_SECONDS)
    definition, row = _find(context, request.monitor)
    reply = MonitorState(monitor=_describe(context, definition, row))
    if definition.kind == "watch" or not (follower := context.followers.of(row)) or follower.error:
        return reply
    with follower.lock:
        context.database.read_snapshot(lambda connection: _prepare(connection, follower))
        if follower.monitor is None:
            return reply
        state = follower.monitor.state(k=request.k) if definition.kind == "profile" else follower.monitor.state()  # type: ignore[call-arg]
    if isinstance(state, streams.ProfileState):
        reply.profile = context.database.read_snapshot(lambda connection: _live_profile(connection, follower, state))
    else:
        lists = {name: getattr(state, name).tolist() for name in ("explained", "centres", "scales")}
        reply.sketch = Sketch.model_validate(state._asdict() | lists | {"channels": follower.request.channels})
    reply.monitor.position, reply.monitor.behind = (
        state.position,
        max(0, (row.header.length if row.header else 0) - state.position),
    )
    return reply


def _history(request: CreateMonitor, channels: int) -> int | None:
    """The samples that a monitor needs before its first event; None for all there are."""
    if isinstance(request, CreateLiveProfile):
        return streams.LiveProfile.lead_in(request, channels)
    if isinstance(request, CreateSketch):
        return (
            request.last + (request.window or 1) - 1
            if request.last and not (request.reference or request.threshold)
            else None
        )
    return lookback(request)


def _find(context: Context, monitor: str) -> tuple[Definition, MonitorRow]:
    def read(connection: Connection) -> tuple[Definition, MonitorRow]:
        for definition in monitors.definitions(connection, monitor=monitor):
            return definition, monitors.monitor_rows(connection, [monitor])[0]
        raise monitors.no_such_monitor(monitor)

    return context.database.read_snapshot(read)


def _describe(context: Context, definition: Definition, row: MonitorRow) -> MonitorInfo:
    options, position = orjson.loads(definition.request), context.followers.position_of(row)
    options.pop("query", None)
    return MonitorInfo.model_validate(
        definition._asdict()
        | {
            "collection": options.pop("collection"),
            "series": options.pop("id"),
            "options": options,
            "position": position,
        }
        | {"behind": max(0, row.header.length - position) if row.header else 0}
        | {"error": "its series has been deleted" if row.header is None else None if row.is_replaced else row.error}
    )


def _prepare(connection: Connection, follower: Follower) -> None:
    """One that was at the end of its series when the server started has not been loaded."""
    for row in monitors.monitor_rows(connection, [follower.id]):
        if row.header and row.header.recording == row.recording == follower.recording and not row.error:
            follower.prepare(connection, row, row.header)


def _live_profile(connection: Connection, follower: Follower, state: streams.ProfileState) -> LiveProfile | None:
    rows = monitors.monitor_rows(connection, [follower.id])
    if not rows or (header := rows[0].header) is None or header.recording != follower.recording:
        return None
    # The profile holds its own samples. Those that retention has dropped have lost their timestamps and annotations.
    source = Source(follower.collection, Cut(header, follower.channels, state.start, state.position))
    kept = Source(source.collection, source.cut._replace(start=min(max(state.start, header.kept_from), state.position)))
    read_sources(connection, [kept], annotated=True, with_values=False)
    source.annotations = kept.annotations if kept.length else []
    if kept.timestamps is not None:
        source.timestamps = np.append(np.full(source.length - kept.length, np.nan), kept.timestamps)
    window = vars(follower.request)["window"]
    pairs = [Pair(each.offset - state.start, each.neighbour - state.start, each.distance) for each in state.discords]
    return LiveProfile.model_validate(
        state._asdict()
        | {
            "series": source.describe(),
            "window": window,
            "motifs": [
                describe_motif(each._replace(offsets=each.offsets - state.start), window, source)
                for each in state.motifs
            ],
            "discords": [
                describe_pair(pair, window, source, source) | {"normalized": vars(follower.request)["normalize"]}
                for pair in pairs
            ],
        }
    )
