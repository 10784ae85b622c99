"""Whether appended samples agree with what their recordings hold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError
from lookalike.model.recordings import Addition
from lookalike.storage.catalog import CollectionRow
from lookalike.storage.chunks import TIME_CHANNEL, Growth
from lookalike.storage.database import Connection
from lookalike.storage.headers import Header
from lookalike.storage.values import Cut, read_cuts, read_times


def series_name(series_id: str) -> str:
    return f"series {quoted(series_id)}"


def check_description(collection: CollectionRow, header: Header, request: Addition, name: str) -> None:
    axes = header.axes
    own = {
        "channels": collection.settings.channel_names(axes.names, header.channels),
        "rate": None if axes.timed else axes.rate,
        "start": axes.start or 0,
    }
    for field, value in own.items():
        if (given := getattr(request, field)) not in (None, [], value):
            raise ConflictError(f"{name} has {field} {value}, not {given}")


def not_yet_held(
    connection: Connection, collection: CollectionRow, given: Sequence[Growth], offsets: Sequence[int]
) -> dict[int, Growth]:
    """By number, what is left once the samples of an earlier try are passed over. Those still kept must be equal."""
    fresh: dict[int, Growth] = {}
    of_values: list[tuple[Cut, NDArray[Any]]] = []
    of_times: list[tuple[Cut, NDArray[Any]]] = []
    for number, (growth, offset) in enumerate(zip(given, offsets, strict=True)):
        header, values, timestamps = growth
        if not (held := min(header.length - offset, len(values))):
            fresh[number] = growth
            continue
        if held < len(values):
            fresh[number] = Growth(header, values[held:], None if timestamps is None else timestamps[held:])
        if (dropped := max(header.kept_from - offset, 0)) < held:
            cut = Cut(header, range(header.channels), offset + dropped, offset + held)
            of_values.append((cut, values[dropped:held]))
            if timestamps is not None:
                of_times.append((cut._replace(channels=[TIME_CHANNEL]), timestamps[dropped:held, None]))
    for repeats in filter(None, (of_values, of_times)):
        found = read_cuts(connection, collection.settings, [cut for cut, _ in repeats])
        for ((header, _, start, _), again), stored in zip(repeats, found, strict=True):
            if (differs := ((stored != again) & ~(np.isnan(stored) & np.isnan(again))).any(axis=1)).any():
                row, what = int(differs.argmax()), "time " * (repeats is of_times)
                raise ConflictError(
                    f"{series_name(header.id)} has {header.length} samples, and a different one at offset "
                    f"{start + row}: {what}{stored[row, :8].tolist()}, not {again[row, :8].tolist()}"
                )
    return fresh


def check_times(connection: Connection, collection: CollectionRow, growths: Sequence[Growth]) -> None:
    timed = [(header, float(times[0])) for header, _, times in growths if times is not None and header.length]
    ends = read_times(connection, collection.settings, [(header, header.length - 1) for header, _ in timed])
    for (header, time), latest in zip(timed, ends, strict=True):
        if latest is not None and time < latest:
            raise ConflictError(f"{series_name(header.id)} ends at time {latest!r}, later than {time!r}")
