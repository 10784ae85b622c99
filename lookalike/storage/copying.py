"""Binary COPY, with the encoding of one block of rows overlapping the sending of the last."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from typing import Any, NamedTuple, Self

from psycopg.copy import Copy, FileWriter

from lookalike.storage.database import Connection


class Target(NamedTuple):
    table: str
    columns: dict[str, str]  # names, and the types that their values are sent as


class Copier:
    """Nothing else may use the connection between `copy` and `wait`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sender = ThreadPoolExecutor(1, "copy")
        self._sending: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._sender.shutdown()

    def copy(self, target: Target, rows: Iterable[Sequence[Any]]) -> None:
        encoded = BytesIO()
        with Copy(self._connection.cursor(), binary=True, writer=FileWriter(encoded)) as encoder:
            encoder.set_types(list(target.columns.values()))
            write = encoder.write_row
            for row in rows:
                write(row)
        self.wait()
        self._sending = self._sender.submit(self._send, target, encoded.getbuffer())

    def wait(self) -> None:
        if self._sending:
            self._sending.result()

    def _send(self, target: Target, encoded: memoryview) -> None:
        statement = f"COPY {target.table} ({', '.join(target.columns)}) FROM STDIN (FORMAT binary)"
        with self._connection.cursor().copy(statement) as stream:
            stream.write(encoded)
