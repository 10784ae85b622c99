"""Long lists of offsets and counts in results."""

from typing import Annotated, Any

import numpy as np
import pybase64
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

_SCHEMA = {
    "description": "Whole numbers; or, packed, as little-endian int32.",
    "anyOf": [
        {"type": "array", "items": {"type": "integer"}},
        {
            "type": "object",
            "properties": {"dtype": {"const": "int32"}, "data": {"type": "string", "contentEncoding": "base64"}},
        },
    ],
}


def pack_integers(integers: NDArray[Any]) -> dict[str, Any]:
    return {"dtype": "int32", "data": integers.astype("<i4").tobytes()}


def _as_integers(given: Any) -> NDArray[np.int64]:
    if isinstance(given, dict):
        data = given["data"]
        given = np.frombuffer(pybase64.b64decode(data) if isinstance(data, str) else data, "<i4")
    return np.asarray(given, np.int64)


Integers = Annotated[
    NDArray[np.int64],
    PlainValidator(_as_integers),
    PlainSerializer(lambda array: array.tolist(), when_used="json"),
    WithJsonSchema(_SCHEMA),
]
