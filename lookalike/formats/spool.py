"""Where a file's values wait between being read and being stored: the first in memory, the rest on disk.

A file is read to its end before any of it is sent, because its last row can change what the first ones mean.
"""

import math
import os
import tempfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.model.errors import LimitExceededError, UnavailableError

MEMORY_BYTES = 64 << 20
_WRITES_UNDER_WAY = 4


class OnDisk:
    """An array that is sliced along its first axis without being read. `np.asarray` reads it."""

    __slots__ = ("_file", "_offset", "dtype", "shape")

    def __init__(self, file: Callable[[], int], offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        """`file` gives its descriptor, once the array is there."""
        self._file, self._offset, self.shape, self.dtype = file, offset, shape, dtype

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> "OnDisk":
        start, stop, _ = rows.indices(len(self))
        offset = self._offset + start * math.prod(self.shape[1:]) * self.dtype.itemsize
        return OnDisk(self._file, offset, (stop - start, *self.shape[1:]), self.dtype)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        # A memory map would count towards the process's memory.
        array = np.empty(self.shape, self.dtype)
        os.preadv(self._file(), [array.reshape(-1).view(np.uint8).data], self._offset)
        return array


Kept = NDArray[Any] | OnDisk


class Spool:
    def __init__(self, limit: int | None = None) -> None:
        """`limit` is the most bytes that a file may unpack to, and that may be kept."""
        self._limit, self._size = limit, 0
        self._file: IO[bytes] | None = None
        self._end = 0
        # The next rows are parsed while these are written.
        self._writer = ThreadPoolExecutor(1, "spool")
        self._writing: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()
        self._writer.shutdown()

    def clear(self) -> None:
        wait(self._writing)
        self._writing.clear()
        if self._file:
            self._file.close()
        self._file, self._size, self._end = None, 0, 0

    def check(self, size: int) -> None:
        if self._limit is not None and size > self._limit:
            raise LimitExceededError(f"it unpacks to more than {self._limit} bytes, which is the limit for an upload")

    def keep(self, array: NDArray[Any]) -> Kept:
        self._size += array.nbytes
        self.check(self._size)
        if self._size <= MEMORY_BYTES:
            return array
        kept = OnDisk(self._written, self._end, array.shape, array.dtype)
        self._end += array.nbytes
        self._writing.append(self._writer.submit(self._write, array))
        if len(self._writing) > _WRITES_UNDER_WAY:
            self._writing.popleft().result()
        return kept

    def _write(self, array: NDArray[Any]) -> None:
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.write(np.ascontiguousarray(array).data)
            self._file.flush()
        except OSError as error:
            raise UnavailableError(
                f"cannot write a temporary file in {tempfile.gettempdir()} ({error.strerror}); set TMPDIR"
            ) from None

    def _written(self) -> int:
        while self._writing:
            self._writing.popleft().result()
        assert self._file
        return self._file.fileno()
