"""From a request's body or query to documents, within the limits."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import orjson
from starlette.requests import ClientDisconnect, Request

from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError, LimitExceededError, OverloadedError, UnavailableError
from lookalike.model.limits import MAX_ARRIVING_BYTES, MAX_IDLE_SECONDS, MAX_MESSAGE_BYTES
from lookalike.model.operations import Operation
from lookalike.model.parsing import parse_json

# A search of this size is never refused for the sake of loads.
_SMALL_BYTES = 1 << 18


class Intake:
    """The bytes of the bodies that are under way. Only the event loop uses it."""

    def __init__(self) -> None:
        self._held = 0

    @contextmanager
    def counting(self) -> Iterator[Callable[[int], None]]:
        own = 0

        def count(size: int) -> None:
            nonlocal own
            own, self._held = own + size, self._held + size
            if self._held > MAX_ARRIVING_BYTES and self._held > own > _SMALL_BYTES:
                raise OverloadedError("the server is holding too many large requests; try again shortly")

        try:
            yield count
        finally:
            self._held -= own


async def messages_of(
    request: Request, by_line: bool, count: Callable[[int], None] = lambda _: None
) -> AsyncIterator[bytes]:
    """The body, or each of its lines, refused as soon as it is known to be too large."""
    pieces: list[bytes] = []
    size = 0
    _check_size(0 if by_line else int(request.headers.get("content-length", 0)))
    try:
        async for chunk in request.stream():
            count(len(chunk))
            *ends, rest = chunk.split(b"\n") if by_line and b"\n" in chunk else [chunk]
            for end in ends:
                _check_size(size + len(end))
                if (line := b"".join([*pieces, end])) and not line.isspace():
                    yield line
                pieces, size = [], 0
            pieces.append(rest)
            size += len(rest)
            _check_size(size)
    except ClientDisconnect:
        raise InvalidInputError("the client left before the end of its request") from None
    if size and not (body := b"".join(pieces)).isspace():
        yield body


def _check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise LimitExceededError(
            f"the message is larger than {MAX_MESSAGE_BYTES} bytes; send series in parts, to series/load"
        )


def blocking(messages: AsyncIterator[bytes], loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
    """For a worker thread. The next message arrives while it works on this one."""

    async def receive() -> bytes | None:
        return await anext(messages, None)

    arriving = asyncio.run_coroutine_threadsafe(receive(), loop)
    try:
        while (message := arriving.result(MAX_IDLE_SECONDS)) is not None:
            arriving = asyncio.run_coroutine_threadsafe(receive(), loop)
            yield message
    except (TimeoutError, CancelledError):
        raise UnavailableError(f"no part of the load came for {MAX_IDLE_SECONDS} s, so nothing was stored") from None
    finally:
        arriving.cancel()


def document_of(operation: Operation[Any, Any], request: Request, body: bytes) -> dict[str, Any]:
    if not operation.has_body:
        document: dict[str, Any] = dict(request.query_params)
        if "channels" in document:
            document["channels"] = request.query_params.getlist("channels")
    elif request.scope["query_string"]:
        raise InvalidInputError("this route takes its fields in a JSON body, not in the query string")
    else:
        try:
            document = parse_json(body.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise InvalidInputError(f"the body is not valid JSON (write null for NaN): {error}") from None
        if not isinstance(document, dict):
            raise InvalidInputError("the body must be a JSON object")
    for name, value in request.path_params.items():
        if document.setdefault(name, value) != value:
            raise InvalidInputError(f"the path names {name} {quoted(value)}, and the request another")
    return document
