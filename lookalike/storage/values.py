"""Reading any stretches of a collection's series, wherever their values are kept. Use these inside a snapshot."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.ragged import members_of, starts_of
from lookalike.model.collections import CollectionSettings
from lookalike.storage.chunks import TIME_CHANNEL, read_chunks
from lookalike.storage.database import Connection
from lookalike.storage.fetch import values_of
from lookalike.storage.headers import Header
from lookalike.storage.keys import Keys

_VALUES_A_READ = 1 << 21


class Spans(NamedTuple):
    """Stretches of single channels, none empty. Either all are of timestamps or none is."""

    keys: Keys
    recordings: Keys
    channels: Keys
    starts: Keys
    stops: Keys


class Cut(NamedTuple):
    """A stretch of some channels of a series."""

    header: Header
    channels: Sequence[int]
    start: int
    stop: int


def read_spans(connection: Connection, settings: CollectionSettings, spans: Spans) -> NDArray[np.float64]:
    """End to end."""
    if settings.length is None or not len(spans.keys) or spans.channels[0] == TIME_CHANNEL:
        return read_chunks(connection, *spans[1:])
    keys, row_of = np.unique(spans.keys, return_inverse=True)
    statement = "SELECT data FROM lookalike_series WHERE key = ANY(%b::bigint[]) ORDER BY key"
    data = [each for (each,) in connection.execute(statement, (keys.tolist(),), binary=True).fetchall()]
    values = values_of(data, settings.length * settings.channel_count).reshape(len(keys), settings.length, -1)
    span, place = members_of(spans.stops - spans.starts)
    return np.asarray(values[row_of[span], spans.starts[span] + place, spans.channels[span]], np.float64)


def read_cuts(connection: Connection, settings: CollectionSettings, cuts: Sequence[Cut]) -> list[NDArray[Any]]:
    """(samples, channels) for each, in its series' own precision."""
    arrays = [
        np.empty((stop - start, len(channels)), f"<f{8 if channels[0] == TIME_CHANNEL else header.item_bytes}")
        for header, channels, start, stop in cuts
    ]
    for pieces in _in_reads(cuts, settings):
        rows = [(cuts[n].header.key, cuts[n].header.recording, cuts[n].channels[c], a, b) for n, c, a, b in pieces]
        spans = Spans(*np.array(rows).T)
        values = read_spans(connection, settings, spans)
        for (number, column, start, stop), first in zip(pieces, starts_of(spans.stops - spans.starts), strict=True):
            arrays[number][start - cuts[number].start : stop - cuts[number].start, column] = values[
                first : first + stop - start
            ]
    return arrays


def read_times(
    connection: Connection, settings: CollectionSettings, places: Sequence[tuple[Header, int]]
) -> list[float | None]:
    """The time at an offset of each series."""
    cuts = [Cut(header, [TIME_CHANNEL], offset, offset + 1) for header, offset in places if header.axes.timed]
    stored = iter(read_cuts(connection, settings, cuts))
    return [
        next(stored).item() if axes.timed else (axes.start or 0) + offset / axes.rate if axes.rate else None
        for axes, offset in ((header.axes, offset) for header, offset in places)
    ]


def _in_reads(cuts: Sequence[Cut], settings: CollectionSettings) -> Iterator[list[tuple[int, int, int, int]]]:
    """Lists of (cut, column, start, stop), each small enough for one statement."""
    pieces: list[tuple[int, int, int, int]] = []
    size = 0
    for number, cut in enumerate(cuts):
        for column in range(len(cut.channels)):
            for start in range(cut.start, cut.stop, _VALUES_A_READ):
                stop = min(start + _VALUES_A_READ, cut.stop)
                pieces.append((number, column, start, stop))
                size += settings.length or stop - start
                if size >= _VALUES_A_READ:
                    yield pieces
                    pieces, size = [], 0
    if pieces:
        yield pieces
