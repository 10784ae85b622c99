"""Recordings' values: each channel by itself, in chunks that a window or an append touches few of."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.storage.copying import Target
from lookalike.storage.database import Connection

# One chunk of float64 fills a page, and two of float32 do.
CHUNK_SAMPLES = 1000

CHUNKS = Target(
    "lookalike_chunks", {"recording": "int8", "channel": "int4", "number": "int4", "data": "bytea"}
)


def chunk_rows(recording: int, start: int, values: NDArray[Any]) -> Iterator[tuple[int, int, int, bytes]]:
    """Rows of CHUNKS for values (samples, channels) that begin at `start`, the start of a chunk."""
    for channel in range(values.shape[1]):
        for offset in range(0, len(values), CHUNK_SAMPLES):
            data = values[offset : offset + CHUNK_SAMPLES, channel].tobytes()
            yield recording, channel, (start + offset) // CHUNK_SAMPLES, data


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
