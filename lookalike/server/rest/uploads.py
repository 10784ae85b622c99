"""A file as a request's body, read as `lookalike ingest` would read it."""

import asyncio
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from starlette.requests import ClientDisconnect

from lookalike.model.errors import InvalidInputError, LimitExceededError, OverloadedError, UnavailableError
from lookalike.model.ingesting import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOADS, ReadOptions, Summary
from lookalike.model.json_bodies import to_json
from lookalike.model.limits import MAX_IDLE_SECONDS
from lookalike.model.operations import Answered, Asked, Operation
from lookalike.server.access import require_collection
from lookalike.server.calls import Call
from lookalike.server.dispatch import Dispatcher

UPLOAD = Operation(
    "Upload",
    ReadOptions,
    Summary,
    "POST /collections/{collection}/files",
    "write",
    "Store the series in a file, or in a zip of files, making the collection if need be",
)
_SCHEMAS = "#/components/schemas/"
_LONGEST_NAME_BYTES = 255


class Uploads:
    """Two are read at once, on threads of their own: their writes go through the dispatcher like any others."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher, self._readers = dispatcher, ThreadPoolExecutor(2, "upload")
        self._count = 0

    async def take(self, call: Call, request: Request) -> Response:
        assert call.key
        require_collection(call.key, request.path_params["collection"], UPLOAD.name)
        if self._count >= MAX_UPLOADS:
            raise OverloadedError(f"the server has {MAX_UPLOADS} uploads under way; try again shortly")
        self._count += 1
        try:
            return Response(to_json(await self._ingest(call, request), packed=False), media_type="application/json")
        finally:
            self._count -= 1

    async def _ingest(self, call: Call, request: Request) -> Summary:
        from lookalike.formats.ingesting import Ingestion

        given = {name: request.query_params.getlist(name) for name in request.query_params}
        name = _file_name(given.pop("name", ["upload"])[-1])
        options = ReadOptions.parse({field: own if len(own) > 1 else own[0] for field, own in given.items()})
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise InvalidInputError("send the file itself as the body, not in a form: curl --data-binary @FILE")
        _check_size(int(request.headers.get("content-length", 0)))
        calls = _OwnCalls(self._dispatcher, call)
        ingestion = Ingestion(calls, request.path_params["collection"], options, limit=MAX_UNPACKED_BYTES)

        def read(path: Path) -> Summary:
            with ingestion:
                summary = ingestion.run([path])
                if not summary.files:
                    ingestion.raise_failures()
                return summary

        try:
            await _receive(request, path := ingestion.finder.temporary_folder("") / name)
        except BaseException:
            ingestion.close()
            raise
        return await asyncio.get_running_loop().run_in_executor(self._readers, read, path)


def with_uploads(document: dict[str, Any]) -> dict[str, Any]:
    """The OpenAPI document, with this route."""
    _, definitions = models_json_schema([(Summary, "validation")], ref_template=_SCHEMAS + "{model}")
    document["components"]["schemas"] |= definitions["$defs"]
    like = document["paths"]["/v1/collections/{collection}/series"]["post"]
    name = {"type": "string", "default": "upload", "description": "The file's name, which ids are made from."}
    fields = {"name": name} | ReadOptions.model_json_schema()["properties"]
    result = {"application/json": {"schema": {"$ref": _SCHEMAS + "Summary"}}}
    body = {"schema": {"type": "string", "format": "binary"}, "example": "id,0,1,2,3\nrise,0,1,2,4\nfall,4,2,1,0\n"}
    route = {
        "operationId": UPLOAD.name,
        "summary": UPLOAD.summary,
        "parameters": [
            *like["parameters"],
            *({"name": field, "in": "query", "required": False, "schema": own} for field, own in fields.items()),
        ],
        "requestBody": {"required": True, "content": {"application/octet-stream": body}},
        "responses": like["responses"] | {"200": {"description": "What was understood.", "content": result}},
    }
    document["paths"][UPLOAD.path] = {"post": route}
    return document


def _file_name(given: str) -> str:
    """It names a file in a new folder, and nothing else."""
    name = re.split(r"[/\\]", given)[-1]
    if name in ("", ".", "..") or not name.isprintable() or len(name.encode()) > _LONGEST_NAME_BYTES:
        raise InvalidInputError(f"name must be that of a file, in at most {_LONGEST_NAME_BYTES} bytes")
    return name


def _check_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise LimitExceededError(f"the file is larger than {MAX_UPLOAD_BYTES} bytes; use `lookalike ingest`")


async def _receive(request: Request, path: Path) -> None:
    chunks = request.stream()
    try:
        with path.open("wb") as file:
            while chunk := await asyncio.wait_for(anext(chunks, b""), MAX_IDLE_SECONDS):
                _check_size(file.tell() + len(chunk))
                await asyncio.to_thread(file.write, chunk)
    except ClientDisconnect:
        raise InvalidInputError("the client left before the end of its file") from None
    except TimeoutError:
        raise UnavailableError(f"no part of the file came for {MAX_IDLE_SECONDS} s, so nothing was stored") from None
    except OSError as error:
        raise UnavailableError(f"the server cannot keep the file: {error.strerror}") from None


class _OwnCalls:
    """Each is checked against the uploader's key."""

    def __init__(self, dispatcher: Dispatcher, call: Call) -> None:
        self._dispatcher, self._call = dispatcher, call

    def call(self, operation: Operation[Asked, Answered], request: Asked) -> Answered:
        return self.stream(operation, request, ())

    def stream(self, operation: Operation[Asked, Answered], first: Asked, rest: Iterable[Asked]) -> Answered:
        documents, lane = map(_fields_of, chain([first], rest)), self._dispatcher.lanes[operation.lane]
        answer = lane.submit(self._dispatcher.step, self._call.for_step(operation), documents)
        return operation.result.model_validate(answer.result())


def _fields_of(request: BaseModel) -> dict[str, Any]:
    return {name: value for name, value in vars(request).items() if value is not None}
