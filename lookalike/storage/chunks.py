"""Recordings' values: each channel by itself, in chunks that a window or an append touches few of."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.storage.copying import Column, Copier
from lookalike.storage.database import Connection

# One chunk of float64 fills a page, and two of float32 do.
CHUNK_SAMPLES = 1000


def copy_chunks(copier: Copier, stretches: Iterable[tuple[int, int, NDArray[Any]]]) -> None:
    """Each stretch is a recording, an offset at which a chunk starts, and values (samples, channels)."""
    rows = [
        (
            recording,
            channel,
            (start + offset) // CHUNK_SAMPLES,
            values[offset : offset + CHUNK_SAMPLES, channel].tobytes(),
        )
        for recording, start, values in stretches
        for channel in range(values.shape[1])
        for offset in range(0, len(values), CHUNK_SAMPLES)
    ]
    recordings, channels, numbers, data = zip(*rows, strict=True)
    columns: dict[str, Column] = {
        "recording": np.array(recordings, np.int64),
        "channel": np.array(channels, np.int32),
        "number": np.array(numbers, np.int32),
    }
    copier.copy("lookalike_chunks", {**columns, "data": data})


def take_last_chunks(connection: Connection, recording: int, length: int, like: NDArray[Any]) -> NDArray[Any]:
    """Remove a recording's unfilled chunks and return their samples, to be written again with more."""
    rows = connection.execute(
        """
        DELETE FROM lookalike_chunks WHERE recording = %s AND channel = ANY(%s::integer[]) AND number = %s
        RETURNING channel, data
        """,
        (recording, list(range(like.shape[1])), length // CHUNK_SAMPLES),
        binary=True,
    )
    return np.frombuffer(b"".join(data for _, data in sorted(rows)), like.dtype).reshape(like.shape[1], -1).T


def read_recording(connection: Connection, recording: int, out: NDArray[Any]) -> None:
    """Fill `out` (samples, channels)."""
    statement = "SELECT channel, number, data FROM lookalike_chunks WHERE recording = %s"
    for channel, number, data in connection.cursor(binary=True).stream(statement, (recording,)):
        out[number * CHUNK_SAMPLES : (number + 1) * CHUNK_SAMPLES, channel] = np.frombuffer(data, out.dtype)
