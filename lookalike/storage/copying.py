"""Binary COPY, sent from a thread of its own so that PostgreSQL works while the next rows are made ready."""

import os
import socket
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from psycopg import Copy

from lookalike.storage.database import Connection

# Integers of the column's own width, or each row's value in PostgreSQL's binary form.
Column = NDArray[np.integer[Any]] | Sequence[bytes]

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_TRAILER = b"\xff\xff"
_SOCKET_BUFFER_BYTES = 4 << 20


class Copier:
    """Blocks for one table share one COPY. Nothing else may use the connection between `copy` and `finish`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sender = ThreadPoolExecutor(1, "copy")
        self._sending: list[Future[None]] = []
        self._statement: str | None = None
        self._open: tuple[AbstractContextManager[Copy], Copy] | None = None

    def __enter__(self) -> Self:
        # PostgreSQL empties a local socket's default buffer in a millisecond, and would then sit idle.
        with socket.socket(fileno=os.dup(self._connection.fileno())) as link:
            if link.family == socket.AF_UNIX:
                link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER_BYTES)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: Any) -> None:
        self._sender.shutdown(cancel_futures=True)
        if self._open:
            self._open[0].__exit__(kind, error, traceback)

    def copy(self, table: str, columns: Mapping[str, Column]) -> None:
        rows = encode_rows(list(columns.values()))
        statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)"
        if statement != self._statement:
            self.finish()
            self._statement = statement
            opening = self._connection.cursor().copy(statement)
            self._open = opening, opening.__enter__()
            rows = _HEADER + rows
        assert self._open
        self._send(self._open[1].write, rows)

    def finish(self) -> None:
        while self._sending:
            self._sending.pop(0).result()
        if self._open:
            (opening, stream), self._open, self._statement = self._open, None, None
            stream.write(_TRAILER)
            opening.__exit__(None, None, None)

    def _send(self, write: Callable[[memoryview], None], rows: bytes) -> None:
        self._sending.append(self._sender.submit(write, memoryview(rows)))
        if len(self._sending) > 2:
            self._sending.pop(0).result()


def as_rows_of_bytes(array: NDArray[Any]) -> list[bytes]:
    """The bytes of each element along the first axis."""
    rows: list[bytes] = np.ascontiguousarray(array).reshape(-1).view(f"V{array[:1].nbytes}").tolist()
    return rows


def encode_rows(columns: Sequence[Column]) -> bytes:
    """A row is its number of fields, then each field behind its size. The last column must be of bytes.

    It works column by column, which is several times quicker than psycopg's row-by-row encoder.
    """
    count = len(columns[0])
    pieces: list[Sequence[bytes]] = []
    numbers: list[NDArray[Any]] = [np.full(count, len(columns), np.int16)]
    for column in columns:
        if isinstance(column, np.ndarray):
            numbers += [np.full(count, column.itemsize, np.int32), column]
            continue
        numbers.append(np.fromiter(map(len, column), np.int32, count))
        big_endian = [each.astype(each.dtype.newbyteorder(">")).view(np.uint8).reshape(count, -1) for each in numbers]
        pieces += [as_rows_of_bytes(np.hstack(big_endian)), column]
        numbers = []
    assert not numbers
    interleaved = [b""] * (count * len(pieces))
    for place, piece in enumerate(pieces):
        interleaved[place :: len(pieces)] = piece
    return b"".join(interleaved)
