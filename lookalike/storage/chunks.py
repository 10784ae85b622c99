"""Recordings' values: each channel by itself, in chunks that a window or an append touches few of."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.ragged import members_of, starts_of
from lookalike.storage.bigints import Bigints
from lookalike.storage.copying import Column, Copier
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import USUAL_STEP_SAMPLES, Header
from lookalike.storage.keys import Keys

# One chunk of float64 fills a page, and two of float32 do.
CHUNK_SAMPLES = 1000
TIME_CHANNEL = -1

_WORTH_A_COPY_BYTES = 1 << 20


class Stretch(NamedTuple):
    recording: int
    first_channel: int
    offset: int
    values: NDArray[Any]  # (samples, channels)

    def split(self, offset: int) -> tuple["Stretch", "Stretch"]:
        before, after = np.split(self.values, [offset - self.offset])
        return self._replace(values=before), self._replace(offset=offset, values=after)


class Growth(NamedTuple):
    header: Header
    values: NDArray[Any]  # (samples, channels)
    timestamps: NDArray[Any] | None


def _pieces(stretches: Iterable[Stretch]) -> list[tuple[int, int, int, int, bytes]]:
    """For each chunk that they touch: its recording, channel and number, its precision, and their part of it."""
    return [
        (
            recording,
            first + channel,
            (offset + at) // CHUNK_SAMPLES,
            values.itemsize,
            samples[max(at, 0) : at + CHUNK_SAMPLES].tobytes(),
        )
        for recording, first, offset, values in stretches
        for channel, samples in enumerate(np.ascontiguousarray(values.T))
        for at in range(-(offset % CHUNK_SAMPLES), len(values), CHUNK_SAMPLES)
    ]


def copy_chunks(copier: Copier, stretches: Iterable[Stretch]) -> None:
    """Each stretch starts a new chunk."""
    recordings, channels, numbers, item_bytes, data = zip(*_pieces(stretches), strict=True)
    columns: dict[str, Column] = {
        "recording": np.array(recordings, np.int64),
        "channel": np.array(channels, np.int32),
        "number": np.array(numbers, np.int32),
        "item_bytes": np.array(item_bytes, np.int16),
        "data": data,
    }
    copier.copy("lookalike_chunks", columns)


def extend_recordings(
    connection: Connection, growths: Sequence[Growth], max_gap: float, copier: Copier | None = None
) -> list[Header]:
    """Add samples to distinct recordings; return the headers that the caller must then store.

    A float32 recording becomes float64 only when a value needs it. Its full chunks stay as they are.
    New chunks go through `copier`, if there is one, and the caller finishes it.
    """
    if copier is None and sum(growth.values.nbytes for growth in growths) > _WORTH_A_COPY_BYTES:
        with Copier(connection) as own:
            extended = extend_recordings(connection, growths, max_gap, own)
            own.finish()
            return extended
    if copier and any(growth.header.length % CHUNK_SAMPLES for growth in growths):
        copier.finish()
    early = [header for header, _, times in growths if times is not None and header.length < USUAL_STEP_SAMPLES]
    early_times = _last_chunks(connection, [(header, TIME_CHANNEL) for header in early])
    headers, stretches, ends = [], [], {}
    for header, values, timestamps in growths:
        offset, length, axes = header.length, header.length + len(values), header.axes
        ends[header.recording] = offset + -offset % CHUNK_SAMPLES
        if timestamps is not None:
            stretches.append(Stretch(header.recording, TIME_CHANNEL, offset, timestamps[:, None]))
            if offset < USUAL_STEP_SAMPLES:
                axes = axes.with_timestamps(np.append(next(early_times), timestamps), max_gap)
        if values.itemsize != header.item_bytes:
            values = _in_precision_of(header, values)
        if values.itemsize > header.item_bytes:
            held = _last_chunks(connection, [(header, channel) for channel in range(header.channels)])
            values, offset = np.concatenate([np.transpose(list(held)), values]), offset - offset % CHUNK_SAMPLES
        stretches.append(Stretch(header.recording, 0, offset, values))
        headers.append(header._replace(length=length, item_bytes=values.itemsize, axes=axes))
    if copier is None:
        _append_chunks(connection, stretches)
        return headers
    heads, rests = zip(*(stretch.split(ends[stretch.recording]) for stretch in stretches), strict=True)
    _append_chunks(connection, [head for head in heads if len(head.values)])
    if new := [rest for rest in rests if len(rest.values)]:
        copy_chunks(copier, new)
    return headers


def _in_precision_of(header: Header, values: NDArray[Any]) -> NDArray[Any]:
    """Unless that would change them."""
    with np.errstate(over="ignore"):
        converted = values.astype(f"<f{header.item_bytes}")
    return converted if np.array_equal(converted, values, equal_nan=True) else values


def _last_chunks(connection: Connection, channels: Sequence[tuple[Header, int]]) -> Iterator[NDArray[np.float64]]:
    """What the unfilled chunk of each holds, if it has one."""
    rows = np.array([(header.recording, channel, header.length) for header, channel in channels], np.int64)
    recordings, numbers, stops = rows.reshape(-1, 3).T
    sizes = stops % CHUNK_SAMPLES
    spans = (column[sizes > 0] for column in (recordings, numbers, stops - sizes, stops))
    yield from np.split(read_chunks(connection, *spans) if sizes.any() else np.zeros(0), sizes.cumsum()[:-1])


def _append_chunks(connection: Connection, stretches: Sequence[Stretch]) -> None:
    """A piece is added to its chunk, unless it is of a higher precision: then it holds the whole chunk."""
    if rows := _pieces(stretches):
        *columns, data = zip(*rows, strict=True)
        sizes = np.array(list(map(len, data)))
        statement = """
            INSERT INTO lookalike_chunks AS chunk (recording, channel, number, item_bytes, data)
            SELECT recording, channel, number, item_bytes, substring(%b::bytea FROM skip::int + 1 FOR size::int)
            FROM unnest(%b, %b, %b, %b, %b, %b) AS piece (recording, channel, number, item_bytes, skip, size)
            ON CONFLICT (recording, channel, number) DO UPDATE SET item_bytes = excluded.item_bytes, data =
                CASE WHEN chunk.item_bytes = excluded.item_bytes THEN chunk.data || excluded.data ELSE excluded.data END
        """
        numbers = np.array([*columns, starts_of(sizes), sizes])
        prepared(connection, statement, (b"".join(data), *map(Bigints, numbers)))


def read_chunks(
    connection: Connection, recordings: Keys, channels: Keys, starts: Keys, stops: Keys
) -> NDArray[np.float64]:
    """The values of stretches that are not empty, end to end."""
    span, place = members_of((stops - 1) // CHUNK_SAMPLES - starts // CHUNK_SAMPLES + 1)
    numbers = starts[span] // CHUNK_SAMPLES + place
    skips = np.maximum(starts[span] - numbers * CHUNK_SAMPLES, 0)
    counts = np.minimum(stops[span] - numbers * CHUNK_SAMPLES, CHUNK_SAMPLES) - skips
    statement = """
        SELECT (SELECT substring(data FROM skip::int * item_bytes + 1 FOR count::int * item_bytes)
                FROM lookalike_chunks
                WHERE (recording, channel, number) = (piece.recording, piece.channel, piece.number))
        FROM unnest(%b, %b, %b, %b, %b) WITH ORDINALITY AS piece (recording, channel, number, skip, count, place)
        ORDER BY place
    """
    parameters = list(map(Bigints, (recordings[span], channels[span], numbers, skips, counts)))
    pieces = [data for (data,) in prepared(connection, statement, parameters)]
    joined = b"".join(pieces)
    for item_bytes in (4, 8):
        if len(joined) == item_bytes * counts.sum():
            return np.frombuffer(joined, f"<f{item_bytes}").astype(np.float64)
    return np.concatenate(
        [np.frombuffer(data, f"<f{len(data) // count}") for data, count in zip(pieces, counts, strict=True)]
    )
