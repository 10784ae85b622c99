"""Routes, made from the table of operations."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import CancelledError
from functools import cache, partial
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from lookalike.model.documents import quoted
from lookalike.model.errors import (
    AuthenticationError,
    InvalidInputError,
    LimitExceededError,
    LookalikeError,
    UnavailableError,
)
from lookalike.model.json_bodies import PROBLEM_TYPE_PREFIX, to_json
from lookalike.model.limits import MAX_IDLE_SECONDS, MAX_MESSAGE_BYTES
from lookalike.model.operations import FOLLOW_EVENTS, OPERATIONS, Operation
from lookalike.server.dispatch import Dispatcher
from lookalike.server.rest.event_stream import stream_events
from lookalike.server.rest.openapi import openapi_document


def create_app(dispatcher: Dispatcher) -> FastAPI:
    app = FastAPIOffline(
        title="Lookalike",
        redoc_url=None,
        # Swagger UI would otherwise send the document's address to a validator on the internet.
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={HTTPException: _routing_problem},
    )
    app.openapi = cache(openapi_document)  # type: ignore[method-assign]

    async def answer(operations: Mapping[str, Operation[Any, Any]], request: Request) -> Response:
        operation = operations["GET" if request.method == "HEAD" else request.method]
        loop = asyncio.get_running_loop()
        try:
            dispatcher.authenticate(request.headers.get("authorization"))
            if operation.streamed:
                bodies = _blocking(_messages(request, by_line=True), loop)
            else:
                bodies = iter([body async for body in _messages(request, by_line=False)] or [b"{}"])
            documents = map(partial(_document, operation, request), bodies)
            content = await loop.run_in_executor(
                dispatcher.lanes[operation.lane], dispatcher.call, operation, documents, to_json
            )
        except LookalikeError as error:
            return _problem_of(error)
        except asyncio.CancelledError:
            return _problem_of(UnavailableError("the server stopped before it could answer"))
        return Response(content, media_type="application/json")

    async def follow_events(request: Request) -> Response:
        try:
            return await stream_events(dispatcher, request)
        except LookalikeError as error:
            return _problem_of(error)

    # Routes are tried in turn, and the table ends with the searches.
    for path in dict.fromkeys(operation.path for operation in reversed(OPERATIONS)):
        by_method = {operation.method: operation for operation in OPERATIONS if operation.path == path}
        app.add_route(path, partial(answer, by_method), list(by_method))
    app.add_route(FOLLOW_EVENTS.path, follow_events)
    app.router.routes.sort(key=lambda route: not getattr(route, "path", "").startswith("/v1"))

    def readiness(request: Request) -> Response:
        if dispatcher.is_ready():
            return JSONResponse({"status": "ready"})
        return _problem_of(UnavailableError("the server is starting, or cannot reach its database"))

    async def health(request: Request) -> Response:
        return JSONResponse({"status": "alive"})

    app.add_route("/readyz", readiness)
    app.add_route("/healthz", health)
    app.add_route("/", lambda request: RedirectResponse("docs"))
    return app


async def _messages(request: Request, by_line: bool) -> AsyncIterator[bytes]:
    """The body, or each of its lines, refused as soon as it is known to be too large."""
    pieces: list[bytes] = []
    size = 0
    _check_size(0 if by_line else int(request.headers.get("content-length", 0)))
    try:
        async for chunk in request.stream():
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


def _blocking(messages: AsyncIterator[bytes], loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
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


def _document(operation: Operation[Any, Any], request: Request, body: bytes) -> dict[str, Any]:
    if not operation.has_body:
        document: dict[str, Any] = dict(request.query_params)
        if "channels" in document:
            document["channels"] = request.query_params.getlist("channels")
    elif request.scope["query_string"]:
        raise InvalidInputError("this route takes its fields in a JSON body, not in the query string")
    else:
        try:
            document = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
        except orjson.JSONDecodeError as error:
            raise InvalidInputError(f"the body is not valid JSON (write null for NaN): {error}") from None
        if not isinstance(document, dict):
            raise InvalidInputError("the body must be a JSON object")
    for name, value in request.path_params.items():
        if document.setdefault(name, value) != value:
            raise InvalidInputError(f"the path names {name} {quoted(value)}, and the request another")
    return document


def _problem_of(error: LookalikeError) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, AuthenticationError) else None
    return _problem(error.http_status, PROBLEM_TYPE_PREFIX + error.code, str(error), headers)


def _problem(status: int, kind: str, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    problem = {"type": kind, "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JSONResponse(problem, status, headers, "application/problem+json")


async def _routing_problem(request: Request, error: HTTPException) -> Response:
    detail = f"there is no route {request.method} {quoted(request.url.path)}; /docs lists them"
    return _problem(error.status_code, "about:blank", detail, error.headers)
