"""A bidirectional gRPC stream on which each message waits for its answer."""

import threading
import time
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Any


class Exchange:
    """A stream that has ended, by a refusal or a restart of the server, is opened again for the next message."""

    def __init__(self, open_stream: Callable[[Iterator[bytes]], Any]) -> None:
        self._open_stream = open_stream
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._stream: Any = None

    def send(self, message: bytes, timeout: float | None) -> bytes:
        """gRPC's own deadline would cover the whole stream, so the timeout is a timer."""
        if self._stream is None or self._stream.done():
            self.close()
            self._outbox = SimpleQueue()
            self._stream = self._open_stream(iter(self._outbox.get, None))
        began, timer = time.monotonic(), threading.Timer(timeout or 0, self._stream.cancel)
        if timeout:
            timer.start()
        try:
            self._outbox.put(message)
            return bytes(next(self._stream))
        except BaseException as failure:
            # An answer that came late would be taken for the next message's.
            self.close()
            if timeout and isinstance(failure, Exception) and time.monotonic() - began >= timeout:
                raise TimeoutError from None
            raise
        finally:
            timer.cancel()

    def close(self) -> None:
        self._outbox.put(None)
        if self._stream is not None:
            self._stream.cancel()
            self._stream = None
