"""The OpenAPI document, made from the table of operations."""

from importlib.metadata import version
from typing import Any

from pydantic.json_schema import models_json_schema

from lookalike.model.operations import FOLLOW_EVENTS, OPERATIONS, Operation

_DESCRIBED = (*OPERATIONS, FOLLOW_EVENTS)
_SCHEMAS = "#/components/schemas/"
_PROBLEM = {
    "description": "An RFC 9457 problem document. A request that fails on its input changes nothing.",
    "content": {
        "application/problem+json": {
            "schema": {
                "type": "object",
                "properties": {
                    "type": {"type": "string", "examples": ["urn:lookalike:error:not-found"]},
                    "title": {"type": "string"},
                    "status": {"type": "integer"},
                    "detail": {"type": "string"},
                },
                "required": ["type", "title", "status", "detail"],
            }
        }
    },
}
_EXAMPLES: dict[str, Any] = {
    "CreateCollection": {"name": "shapes", "length": 4},
    "Upsert": {
        "series": [
            {"id": "peak", "values": [0, 1, 3, 0], "metadata": {"label": "V"}},
            {"id": "dip", "values": [0, -1, -3, 0], "metadata": {"label": "N"}},
        ]
    },
    "Load": {"batch": {"ids": ["up", "down"], "values": [[0, 1, 2, 3], [3, 2, 1, 0]]}, "last": True},
    "ListSeries": {"limit": 10},
    "CountSeries": {"filter": {"label": "V"}},
    "DeleteSeries": {"ids": ["down"]},
    "UpdateMetadata": {"ids": ["peak"], "metadata": {"checked": True}},
    "Append": {"id": "lead", "values": [0, 1, 3, 0, 0, 1, 2, 3], "rate": 360, "offset": 0},
    "AppendParts": {"id": "lead", "values": [3, 2, 1, 0] * 7, "offset": 8, "last": True},
    "AppendMany": {"appends": [{"id": "lead", "values": [0, 1, 3, 0], "offset": 0}, {"id": "spare", "values": [2, 1]}]},
    "SetRetention": {"keep_seconds": 86400},
    "Annotate": {"id": "peak", "annotations": [{"offset": 2, "label": "V"}]},
    "Reindex": {"representation": "haar"},
    "CheckIndex": {"full": True},
    "Advise": {"dimensions": [2, 4]},
    "Represent": {"values": [9, 7, 3, 5], "representation": "haar", "normalize": False},
    "FindWords": {"values": [0, 1, 3, 0, 0, 1, 2, 3], "window": 4, "dimensions": 2, "alphabet": 3},
    "FindSegments": {"values": [0, 1, 2, 3, 9, 7, 5, 3], "max_error": 0.5},
    "FindPassing": {"low": [2], "high": [4], "since": 1, "until": 3},
    "Match": {"query": [0, 1, 2], "k": 3},
    "Classify": {"query": [0, 1, 2, 0], "k": 3},
    "Search": {"query": [0, 1, 2, 0], "k": 3},
    "CreateKey": {"name": "ward-3", "permission": "read", "collections": ["shapes"]},
    "CancelJob": {},
    "Assign": {"series": [{"values": [0, 2, 3, 0]}]},
    "FindProfile": {"id": "lead", "window": 3},
    "FindMotifs": {"id": "lead", "window": 3, "k": 3},
    "FindDiscords": {"id": "lead", "window": 3, "k": 3},
    "Compare": {"id": "lead", "other": "lead", "window": 3, "reverse": True},
    "FindRegimes": {"id": "lead", "window": 3, "k": 2},
    "FindChains": {"id": "lead", "window": 3},
    "FindSnippets": {"id": "lead", "window": 3, "k": 2},
    "FindDensity": {"id": "lead", "window": 3},
    "FindRules": {"id": "lead", "window": 3, "max_lag": 6},
    "FindShapelets": {"field": "label", "window": 3},
    "FindConsensus": {"window": 3},
    "FindClusters": {"k": 2, "method": "spiral", "seed": 0},
    "FindDistances": {"ids": ["peak", "up"], "metric": "dtw"},
    "Diagnose": {},
    "RunBacktest": {"id": "lead", "watch": {"query": [0, 1, 2]}, "events": 1},
    "CreateWatch": {"id": "lead", "query": [0, 1, 2], "max_distance": 0.5},
    "CreateLiveProfile": {"id": "lead", "window": 3, "threshold": 2},
    "CreateSketch": {"id": "lead", "last": 1000, "window": 3},
    "CreateWebhook": {"url": "https://alerts.example/lookalike"},
    "SearchMany": {"queries": [[0, 1, 2, 0], [1, 2, 3, 5]], "k": 3},
}


def openapi_document() -> dict[str, Any]:
    models = {model for operation in _DESCRIBED for model in (operation.request, operation.result)}
    ordered = sorted(models, key=lambda model: model.__name__)
    _, definitions = models_json_schema([(model, "validation") for model in ordered], ref_template=_SCHEMAS + "{model}")
    schemas = definitions["$defs"]
    paths: dict[str, dict[str, Any]] = {}
    for operation in _DESCRIBED:
        paths.setdefault(operation.path, {})[operation.method.lower()] = _describe(operation, schemas)
    for request in {operation.request.__name__ for operation in _DESCRIBED} - {"Empty"}:
        del schemas[request]
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Lookalike",
            "summary": "Exact time-series similarity search",
            "version": version("lookalike"),
        },
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
        "security": [{"key": []}],
    }


def _describe(operation: Operation[Any, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    request = schemas[operation.request.__name__]
    fields, required = dict(request["properties"]), request.get("required", [])
    places = {name: "path" if f"{{{name}}}" in operation.path else "query" for name in fields}
    result = {
        "text/event-stream" if operation is FOLLOW_EVENTS else "application/json": {
            "schema": {"$ref": _SCHEMAS + operation.result.__name__}
        }
    }
    description: dict[str, Any] = {
        "operationId": operation.name,
        "summary": operation.summary,
        "parameters": [
            {"name": name, "in": place, "required": name in required, "schema": fields.pop(name)}
            for name, place in places.items()
            if place == "path" or not operation.has_body
        ],
        "responses": {"200": {"description": "Done.", "content": result}, "default": _PROBLEM},
    }
    if operation.has_body:
        schema = request | {"properties": fields, "required": [name for name in required if name in fields]}
        media_type = "application/x-ndjson" if operation.streamed else "application/json"
        content = {media_type: {"schema": schema, "example": _EXAMPLES[operation.name]}}
        description["requestBody"] = {"required": True, "content": content}
    return description
