"""What the client needs from REST or gRPC."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from lookalike.model.errors import ERRORS, LimitExceededError, LookalikeError, UnavailableError
from lookalike.model.limits import MAX_MESSAGE_BYTES
from lookalike.model.operations import APPEND_MANY, Answered, Asked, Operation
from lookalike.model.recordings import AppendedMany, AppendMany

_RESTART_SECONDS, _RETRY_SECONDS = 120, 0.5


class MessageTooLargeError(LimitExceededError):
    """Found before anything is sent."""


class Trust(NamedTuple):
    """Whom a server's certificate must come from, or which it must be."""

    authorities: str | None = None  # PEM
    fingerprint: str | None = None


class Transport(ABC):
    """Safe to share between threads."""

    def __init__(self, url: str, timeout: float | None) -> None:
        self.url, self.timeout = url, timeout
        self.closed = False

    def ask(self, operation: Operation[Asked, Answered], arguments: Mapping[str, Any]) -> Answered:
        return self.call(operation, request_of(operation, arguments))

    def ask_patiently(
        self, operation: Operation[Asked, Answered], arguments: Mapping[str, Any], deadline: float = math.inf
    ) -> Answered:
        """For a call that is safe to repeat: wait through a restart of the server."""
        last_try = min(deadline, time.monotonic() + _RESTART_SECONDS)
        while True:
            try:
                return self.ask(operation, arguments)
            except UnavailableError:
                if self.closed or time.monotonic() >= last_try:
                    raise
            time.sleep(_RETRY_SECONDS)

    def longest_wait(self, seconds: float) -> float:
        """That a call may ask of the server, and still end within the timeout."""
        return min(seconds, (self.timeout or math.inf) / 2)

    @contextmanager
    def appending(self) -> Iterator[Callable[[AppendMany], AppendedMany]]:
        """The quickest way that it has to send one batch after another, from one thread."""
        yield partial(self.call, APPEND_MANY)

    @abstractmethod
    def call(self, operation: Operation[Asked, Answered], request: Asked) -> Answered: ...

    @abstractmethod
    def stream(self, operation: Operation[Asked, Answered], first: Asked, rest: Iterable[Asked]) -> Answered:
        """If `rest` raises, the call is abandoned and that exception comes out."""

    @abstractmethod
    def close(self) -> None: ...

    def _too_slow(self) -> UnavailableError:
        return UnavailableError(f"no answer from {self.url} within the timeout of {self.timeout} s")

    def _unreachable(self, cause: object) -> UnavailableError:
        return UnavailableError(f"no answer from {self.url}; is `lookalike serve` running there? ({cause})")


def request_of(operation: Operation[Asked, Any], arguments: Mapping[str, Any]) -> Asked:
    """From a method's own arguments. Those that are None are left to the request's defaults."""
    return operation.request.parse(
        {name: value for name, value in arguments.items() if value is not None and name != "self"}
    )


def error_of(code: str, message: str) -> LookalikeError:
    return next((kind for kind in ERRORS if kind.code == code), LookalikeError)(message)


def within_limit(message: bytes) -> bytes:
    if len(message) > MAX_MESSAGE_BYTES:
        raise MessageTooLargeError(f"the request has {len(message)} bytes; the limit is {MAX_MESSAGE_BYTES}")
    return message


class Relay:
    """Messages for a library to send, keeping what went wrong in making them: the library would hide it."""

    def __init__(self, messages: Iterable[bytes]) -> None:
        self._messages = messages
        self._failure: Exception | None = None

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._messages
        except Exception as failure:
            # The stream now ends without its last part, so the server stores nothing.
            self._failure = failure

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure
