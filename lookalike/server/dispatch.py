"""The one way in, for both transports: check the key, validate the request, run its service, and keep count."""

import hmac
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, Self, TypeVar

from lookalike.kernels.threads import interruption
from lookalike.model.base import Request
from lookalike.model.errors import AuthenticationError, LookalikeError, OverloadedError, UnavailableError
from lookalike.model.keys import KeyInfo
from lookalike.model.limits import MAX_STOP_SECONDS, MAX_WAITING_REQUESTS
from lookalike.model.tracing import request_id
from lookalike.server.access import ADMIN, authorize, require
from lookalike.server.calls import Call
from lookalike.server.context import Context
from lookalike.server.keyring import KEY_PREFIX
from lookalike.server.lanes import Lane, is_overflow
from lookalike.server.metrics import Metrics
from lookalike.server.parse_room import ParseRoom
from lookalike.server.services.table import SERVICES
from lookalike.storage.database import WRITERS

Encoded = TypeVar("Encoded")
# Turns a result into a transport's bytes, with arrays packed or plain.
Encode = Callable[[Any, bool], Encoded]

_START_SECONDS = 120
_SLOW_SECONDS = 1
# gRPC escapes a status message to up to three times its size, and refuses 8 kB.
_LONGEST_ERROR_BYTES = 2000
_LANE_THREADS = {
    "read": 32,
    "write": WRITERS // 2,
    "stream": WRITERS // 2,
    "job": 4,
    "wait": 256,
}
# A reader of events and a stream of appends each keep their thread, so none can usefully wait for one.
_KEPT_THREADS = {"follow": 1024, "feed": 1024}

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, key: str) -> None:
        self._key = key.encode()
        self._context: Context | None = None
        self._opened, self._closed_at = threading.Event(), math.inf
        self._parse_room = ParseRoom()
        self.lanes = {lane: Lane(lane, threads, MAX_WAITING_REQUESTS) for lane, threads in _LANE_THREADS.items()}
        self.lanes |= {lane: Lane(lane, threads, 0) for lane, threads in _KEPT_THREADS.items()}
        self.metrics = Metrics(self.lanes, lambda: self._context)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Calls that are still queued have lost their callers, and must not run now."""
        for lane in self.lanes.values():
            lane.shutdown(cancel_futures=True)

    def open(self, context: Context) -> None:
        """Begin to answer. Until then, requests wait."""
        self._context = context
        self._opened.set()

    def close(self) -> None:
        """Refuse the calls that arrive from now on, and the next step of each that has steps."""
        self._closed_at = time.perf_counter()
        self._opened.set()

    def seconds_left(self) -> float:
        """For the calls that were under way at closing."""
        return MAX_STOP_SECONDS - max(0, time.perf_counter() - self._closed_at)

    def is_busy(self) -> bool:
        """Streams that never end by themselves do not count."""
        return any(self.lanes[name].load for name in _LANE_THREADS)

    def is_ready(self) -> bool:
        if self._context is None or self._closed_at < math.inf:
            return False
        try:
            self._context.database.read(lambda connection: connection.execute("SELECT"))
        except UnavailableError:
            return False
        return True

    def authenticate(self, authorization: str | None) -> KeyInfo:
        """It never waits."""
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer" or not (key := key.strip()):
            raise AuthenticationError('a key is needed: send "Authorization: Bearer KEY", or set LOOKALIKE_API_KEY')
        if hmac.compare_digest(key.encode(errors="replace"), self._key):
            return ADMIN
        if (context := self._context) is None and key.startswith(KEY_PREFIX):
            raise _not_open()
        if (named := context.keyring.find(key) if context else None) is None:
            raise AuthenticationError("the key is wrong")
        if named.revoked:
            raise AuthenticationError(f'the key "{named.name}" has been revoked')
        return named

    @contextmanager
    def admitting(self, call: Call) -> Iterator[None]:
        """Around all that a transport does for a call, so that nothing is read for a caller without the right."""
        code = "ok"
        try:
            call.key = self.authenticate(call.authorization)
            require(call.key, call.operation.permission, call.operation.name)
            yield
        except LookalikeError as error:
            code = error.code
            raise
        finally:
            self._record(call, code)

    def run(self, call: Call, documents: Iterator[dict[str, Any]], encode: Encode[Encoded]) -> Encoded:
        """Inside `admitting`, on a thread of the operation's lane. Raises only LookalikeError."""
        if is_overflow():
            raise OverloadedError("the server has too many requests of this kind waiting; try again shortly")
        if self._context is None:
            self._opened.wait(_START_SECONDS)
        if (context := self._context) is None or call.began > self._closed_at:
            raise _not_open()
        return copy_context().run(self._parse_room.serve, lambda: self._serve(context, call, documents, encode))

    def step(self, call: Call, documents: Iterator[dict[str, Any]]) -> Any:
        """Admit and run a call on this thread, and give its result as it is."""
        with self.admitting(call):
            return self.run(call, documents, lambda result, _: result)

    def _serve(
        self, context: Context, call: Call, documents: Iterator[dict[str, Any]], encode: Encode[Encoded]
    ) -> Encoded:
        operation, key = call.operation, call.key
        assert key is not None
        request_id.set(call.id)
        writes = operation.permission != "read"

        def checked(document: dict[str, Any]) -> Request:
            self._parse_room.parsed()
            request: Request = operation.request.parse(document)
            authorize(context.database, key, operation, request)
            if writes:
                context.index_room.take(request)
            return request

        try:
            call.check_wanted()
            context = context if key is ADMIN else context._replace(caller=key)
            if not writes:
                interruption.set(call.check_wanted)
                request = checked(next(documents))
                packed = vars(request).get("packed") or vars(request).get("with_result", False)
                result = SERVICES[operation.name](context, request)
                if operation.lane == "wait":
                    # The key may have been revoked during the wait.
                    self.authenticate(call.authorization)
                return encode(result, packed)
            with context.index_room.taking():
                requests = map(checked, documents)
                return encode(
                    SERVICES[operation.name](context, requests if operation.streamed else next(requests)), False
                )
        except LookalikeError as error:
            if len(message := str(error).encode(errors="replace")) > _LONGEST_ERROR_BYTES:
                raise type(error)(message[:_LONGEST_ERROR_BYTES].decode(errors="ignore") + "...") from None
            raise
        except MemoryError:
            logger.exception("%s ran out of memory", operation.name)
            raise OverloadedError("the server is out of memory; try again shortly, or ask for less") from None
        except Exception:
            logger.exception("%s failed", operation.name)
            raise LookalikeError(f"the server failed unexpectedly; its log has the details, under {call.id}") from None

    def _record(self, call: Call, code: str) -> None:
        operation, seconds = call.operation, time.perf_counter() - call.began
        self.metrics.record(operation.name, call.transport, code, seconds)
        notable = code != "ok" or operation.permission == "admin" or (seconds > _SLOW_SECONDS and not operation.slow)
        if logger.isEnabledFor(level := logging.INFO if notable else logging.DEBUG):
            fields = {"request_id": call.id, "transport": call.transport, "key": call.key and call.key.name}
            logger.log(level, operation.name, extra={"fields": fields | {"code": code, "ms": round(1000 * seconds, 2)}})


def _not_open() -> UnavailableError:
    return UnavailableError("the server is starting or stopping; try again when /readyz answers")
