"""Refusing messages that there would be no room to parse."""

import gc
import threading
from collections.abc import Callable
from typing import TypeVar

from lookalike.model.errors import LimitExceededError, LookalikeError, OverloadedError
from lookalike.model.limits import MAX_PARSED_BYTES
from lookalike.model.parsing import reserve

Result = TypeVar("Result")

# A request of this size is never refused for the sake of others.
_SMALL_BYTES = 16 << 20


class ParseRoom:
    """A thread holds one message at a time."""

    def __init__(self) -> None:
        self._held: dict[int, int] = {}
        self._parsing: dict[int, int] = {}

    def serve(self, work: Callable[[], Result]) -> Result:
        """In a context of the request's own."""
        reserve.set(self._take)
        try:
            try:
                return work()
            except LookalikeError as error:
                if self._held.get(threading.get_ident(), 0) <= _SMALL_BYTES:
                    raise
                kind, message = type(error), str(error)
            # The error's traceback holds the parsed message, in a cycle that would long outlast its room.
            gc.collect()
            raise kind(message)
        finally:
            self.parsed()
            self._held.pop(threading.get_ident(), None)

    def parsed(self) -> None:
        """What is reserved from now on is for a stream's next message, which takes this one's place."""
        self._parsing.pop(threading.get_ident(), None)

    def _take(self, size: int) -> None:
        own = threading.get_ident()
        size = self._parsing[own] = self._parsing.get(own, 0) + size
        if size > MAX_PARSED_BYTES:
            raise LimitExceededError(
                f"the message would take about {size:,} bytes once parsed; the limit is {MAX_PARSED_BYTES:,}. "
                "Pack its numbers, or send it in parts"
            )
        self._held[own] = size
        if size > _SMALL_BYTES and sum(self._held.copy().values()) > MAX_PARSED_BYTES:
            del self._held[own]
            raise OverloadedError("the server is holding too many large requests; try again shortly")
