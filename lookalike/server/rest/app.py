"""Routes, made from the table of operations."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from lookalike.model.documents import quoted
from lookalike.model.errors import (
    AuthenticationError,
    LookalikeError,
    OverloadedError,
    UnavailableError,
)
from lookalike.model.json_bodies import PROBLEM_TYPE_PREFIX, to_json
from lookalike.model.operations import FOLLOW_EVENTS, OPERATIONS, Operation
from lookalike.server.access import require_collection
from lookalike.server.calls import Call
from lookalike.server.dispatch import Dispatcher
from lookalike.server.rest.bodies import Intake, blocking, document_of, messages_of
from lookalike.server.rest.event_stream import stream_events
from lookalike.server.rest.openapi import openapi_document
from lookalike.server.rest.uploads import UPLOAD, Uploads, with_uploads

Handler = Callable[[Call, Request], Awaitable[Response]]

_QUICK_SECONDS = 0.05
_HEADERS = {AuthenticationError: {"WWW-Authenticate": "Bearer"}, OverloadedError: {"Retry-After": "1"}}


def create_app(dispatcher: Dispatcher) -> FastAPI:
    app = FastAPIOffline(
        title="Lookalike",
        redoc_url=None,
        # Swagger UI would otherwise send the document's address to a validator on the internet.
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={HTTPException: _routing_problem},
    )
    app.openapi = cache(lambda: with_uploads(openapi_document()))  # type: ignore[method-assign]

    async def admit(by_method: Mapping[str, Operation[Any, Any]], handle: Handler, request: Request) -> Response:
        headers, operation = request.headers, by_method["GET" if request.method == "HEAD" else request.method]
        call = Call(operation, "rest", headers.get("authorization"), headers.get("x-request-id"))
        try:
            with dispatcher.admitting(call):
                response = await handle(call, request)
        except LookalikeError as error:
            response = _problem_of(error)
        except asyncio.CancelledError:
            response = _problem_of(UnavailableError("the server stopped before it could answer"))
        response.raw_headers.append((b"x-request-id", call.id.encode()))
        return response

    def add_route(operations: Sequence[Operation[Any, Any]], handle: Handler) -> None:
        by_method = {operation.method: operation for operation in operations}
        app.add_route(operations[0].path, partial(admit, by_method, handle), list(by_method))

    # Routes are tried in turn, and the table ends with the searches.
    answer = partial(_answer, dispatcher, Intake())
    for path in dict.fromkeys(operation.path for operation in reversed(OPERATIONS)):
        add_route([operation for operation in OPERATIONS if operation.path == path], answer)
    add_route([FOLLOW_EVENTS], partial(stream_events, dispatcher))
    add_route([UPLOAD], Uploads(dispatcher).take)
    app.router.routes.sort(key=lambda route: not getattr(route, "path", "").startswith("/v1"))

    def readiness(request: Request) -> Response:
        if dispatcher.is_ready():
            return JSONResponse({"status": "ready"})
        return _problem_of(UnavailableError("the server is starting, or cannot reach its database"))

    async def health(request: Request) -> Response:
        return JSONResponse({"status": "alive"})

    def metrics(request: Request) -> Response:
        try:
            require_collection(dispatcher.authenticate(request.headers.get("authorization")), None, "/metrics")
        except LookalikeError as error:
            return _problem_of(error)
        return Response(dispatcher.metrics.render(), media_type=CONTENT_TYPE_LATEST)

    app.add_route("/metrics", metrics)
    app.add_route("/readyz", readiness)
    app.add_route("/healthz", health)
    return app


async def _answer(dispatcher: Dispatcher, intake: Intake, call: Call, request: Request) -> Response:
    operation, loop = call.operation, asyncio.get_running_loop()

    def run(bodies: Iterator[bytes]) -> "asyncio.Future[bytes]":
        documents = map(partial(document_of, operation, request), bodies)
        return loop.run_in_executor(dispatcher.lanes[operation.lane], dispatcher.run, call, documents, to_json)

    if operation.streamed:
        return Response(await run(blocking(messages_of(request, by_line=True), loop)), media_type="application/json")
    with intake.counting() as count:
        bodies = [body async for body in messages_of(request, by_line=False, count=count)]
        with _noticing_departure(call, request):
            return Response(await run(iter(bodies or [b"{}"])), media_type="application/json")


@contextmanager
def _noticing_departure(call: Call, request: Request) -> Iterator[None]:
    """Once the body is read, the next message is that the client has left. A quick call is over before anyone looks."""
    watchers: list[asyncio.Future[Any]] = []

    def watch() -> None:
        watchers.append(asyncio.ensure_future(request.receive()))
        call.is_wanted = lambda: not watchers[0].done()

    timer = asyncio.get_running_loop().call_later(_QUICK_SECONDS, watch)
    try:
        yield
    finally:
        timer.cancel()
        for watcher in watchers:
            watcher.cancel()


def _problem_of(error: LookalikeError) -> Response:
    return _problem(error.http_status, PROBLEM_TYPE_PREFIX + error.code, str(error), _HEADERS.get(type(error)))


def _problem(status: int, kind: str, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    problem = {"type": kind, "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JSONResponse(problem, status, headers, "application/problem+json")


async def _routing_problem(request: Request, error: HTTPException) -> Response:
    detail = f"there is no route {request.method} {quoted(request.url.path)}; /docs lists them"
    return _problem(error.status_code, "about:blank", detail, error.headers)
