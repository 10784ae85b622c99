"""Recordings' values: each channel by itself, in chunks that a window or an append touches few of."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.ragged import members_of
from lookalike.storage.copying import Column, Copier
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import USUAL_STEP_SAMPLES, Header
from lookalike.storage.keys import Keys

# One chunk of float64 fills a page, and two of float32 do.
CHUNK_SAMPLES = 1000
TIME_CHANNEL = -1


class Stretch(NamedTuple):
    recording: int
    first_channel: int
    offset: int  # where a chunk starts
    values: NDArray[Any]  # (samples, channels)


def copy_chunks(copier: Copier, stretches: Iterable[Stretch]) -> None:
    rows = [
        (
            recording,
            first + channel,
            (offset + at) // CHUNK_SAMPLES,
            values.itemsize,
            samples[at : at + CHUNK_SAMPLES].tobytes(),
        )
        for recording, first, offset, values in stretches
        for channel, samples in enumerate(np.ascontiguousarray(values.T))
        for at in range(0, len(values), CHUNK_SAMPLES)
    ]
    recordings, channels, numbers, item_bytes, data = zip(*rows, strict=True)
    columns: dict[str, Column] = {
        "recording": np.array(recordings, np.int64),
        "channel": np.array(channels, np.int32),
        "number": np.array(numbers, np.int32),
        "item_bytes": np.array(item_bytes, np.int16),
        "data": data,
    }
    copier.copy("lookalike_chunks", columns)


def extend_recording(
    connection: Connection,
    copier: Copier,
    header: Header,
    values: NDArray[Any],
    timestamps: NDArray[Any] | None,
    max_gap: float,
) -> Header:
    """Write the last, unfilled chunks again with more samples; return the header that the caller must then store.

    A float32 recording becomes float64 only when a value needs it. Its earlier chunks stay as they are. The caller
    finishes the copier.
    """
    with np.errstate(over="ignore"):
        narrow = header.item_bytes == 4 and (
            values.itemsize == 4 or np.array_equal(values.astype(np.float32), values, equal_nan=True)
        )
    number, held = divmod(header.length, CHUNK_SAMPLES)
    statement = """
        DELETE FROM lookalike_chunks WHERE recording = %s AND channel = ANY(%s::integer[]) AND number = %s
        RETURNING channel, item_bytes, data
    """
    channels = list(range(TIME_CHANNEL, header.channels))
    if held:
        copier.finish()
    rows = sorted(prepared(connection, statement, (header.recording, channels, number))) if held else []
    last = [np.frombuffer(data, f"<f{item_bytes}") for _, item_bytes, data in rows]
    stretches, axes = [], header.axes
    if timestamps is not None:
        times = np.concatenate([last.pop(0), timestamps]) if held else timestamps
        stretches.append(Stretch(header.recording, TIME_CHANNEL, number * CHUNK_SAMPLES, times[:, None]))
        axes = axes.with_timestamps(times, max_gap) if header.length < USUAL_STEP_SAMPLES else axes
    values = np.concatenate([np.transpose(last), values]) if held else values
    values = values.astype("<f4" if narrow else "<f8", copy=False)
    copy_chunks(copier, [*stretches, Stretch(header.recording, 0, number * CHUNK_SAMPLES, values)])
    return header._replace(length=number * CHUNK_SAMPLES + len(values), item_bytes=values.itemsize, axes=axes)


def read_chunks(
    connection: Connection, recordings: Keys, channels: Keys, starts: Keys, stops: Keys
) -> NDArray[np.float64]:
    """The values of stretches that are not empty, end to end."""
    span, place = members_of((stops - 1) // CHUNK_SAMPLES - starts // CHUNK_SAMPLES + 1)
    numbers = starts[span] // CHUNK_SAMPLES + place
    skips = np.maximum(starts[span] - numbers * CHUNK_SAMPLES, 0)
    counts = np.minimum(stops[span] - numbers * CHUNK_SAMPLES, CHUNK_SAMPLES) - skips
    statement = """
        SELECT (SELECT substring(data FROM skip * item_bytes + 1 FOR count * item_bytes) FROM lookalike_chunks
                WHERE (recording, channel, number) = (piece.recording, piece.channel, piece.number))
        FROM unnest(%b::bigint[], %b::integer[], %b::integer[], %b::integer[], %b::integer[])
             WITH ORDINALITY AS piece (recording, channel, number, skip, count, place)
        ORDER BY place
    """
    parameters = [column.tolist() for column in (recordings[span], channels[span], numbers, skips, counts)]
    pieces = [data for (data,) in prepared(connection, statement, parameters)]
    joined = b"".join(pieces)
    for item_bytes in (4, 8):
        if len(joined) == item_bytes * counts.sum():
            return np.frombuffer(joined, f"<f{item_bytes}").astype(np.float64)
    return np.concatenate(
        [np.frombuffer(data, f"<f{len(data) // count}") for data, count in zip(pieces, counts, strict=True)]
    )
