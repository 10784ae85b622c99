"""Numbers in requests and results: plain lists for people, packed bytes in bulk."""

import math
from typing import Annotated, Any

import numpy as np
import pybase64
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

DTYPES: dict[str, np.dtype[Any]] = {"float32": np.dtype("<f4"), "float64": np.dtype("<f8")}

_NUMBER_KINDS = "biuf"
_JSON_TYPES = {float, int, bool, str, list, dict, type(None)}
_SCHEMA = {
    "description": "Numbers, nested by axis, with `null` for a gap; or little-endian values in row order, packed.",
    "anyOf": [
        {"type": "array", "items": {"type": ["number", "null", "array"]}},
        {
            "type": "object",
            "properties": {
                "dtype": {"enum": list(DTYPES)},
                "shape": {"type": "array", "items": {"type": "integer", "minimum": 0}},
                "data": {"type": "string", "contentEncoding": "base64"},
            },
            "required": ["dtype", "data"],
            "additionalProperties": False,
        },
    ],
    "examples": [[0.0, 1.5, 0.5, -1.0]],
}


def as_array(given: Any) -> NDArray[Any]:
    """float32 stays float32; other numbers become float64."""
    if isinstance(given, dict):
        return _unpack(given)
    if hasattr(given, "iloc"):
        given = without_pandas(given)
    try:
        # Beside one long string, numpy would make every number as long.
        array = np.asanyarray(given, object if _holds_text(given) else None)
    except ValueError:
        raise ValueError(_why_ragged(given)) from None
    if array.ndim == 0:
        raise ValueError(f"expected an array of numbers, not {type(given).__name__}")
    if array.ndim > 3:
        raise ValueError(f"has {array.ndim} axes; the most is (series, length, channels)")
    if array.dtype.kind not in _NUMBER_KINDS:
        for position, value in np.ndenumerate(np.asarray(given, object)):
            if value is not None and not isinstance(value, int | float | np.integer | np.floating):
                raise ValueError(f"{str(value)[:40]!r} at position {format_position(position)} is not a number")
    dtype = DTYPES["float32" if array.dtype.name == "float32" else "float64"]
    try:
        array = array.astype(dtype, copy=False)
    except OverflowError:
        raise ValueError("a value is too large for float64") from None
    return array if type(array) is np.ndarray else np.asarray(np.ma.filled(array, np.nan))


def _holds_text(rows: Any, axes: int = 64) -> bool:
    """Of lists as JSON gives them, as deep as numpy would look."""
    if type(rows) is not list or not rows or not axes or type(rows[0]) not in _JSON_TYPES:
        return False
    try:
        sum(rows)  # Far quicker than a look at each.
    except (TypeError, ValueError, OverflowError):
        return any(type(row) is str or _holds_text(row, axes - 1) for row in rows)
    return False


def without_pandas(given: Any) -> NDArray[Any]:
    """With NaN for pandas' own missing value."""
    array: NDArray[Any] = given.to_numpy()
    return np.where(given.isna(), None, array) if array.dtype == object else array  # type: ignore[call-overload]


def pack(array: NDArray[Any]) -> dict[str, Any]:
    return {
        "dtype": "float32" if array.itemsize == 4 else "float64",
        "shape": array.shape,
        "data": array.tobytes(),
    }


def format_position(position: tuple[int, ...]) -> str:
    return ", ".join(map(str, position))


def _unpack(packed: dict[Any, Any]) -> NDArray[Any]:
    dtype, data, shape = packed.get("dtype"), packed.get("data"), packed.get("shape")
    if packed.keys() - {"dtype", "shape", "data"} or not isinstance(data, str | bytes):
        raise ValueError("a packed array has the fields dtype, shape and data (base64)")
    if not isinstance(dtype, str) or dtype not in DTYPES:
        raise ValueError(f"dtype is {dtype!r}; it must be float32 or float64")
    if isinstance(data, str):
        data = pybase64.b64decode(data, validate=True)
    if len(data) % DTYPES[dtype].itemsize:
        raise ValueError(f"{len(data)} bytes are not a whole number of {dtype} values")
    values = np.frombuffer(data, DTYPES[dtype])
    if not shape:
        return values
    if not isinstance(shape, list | tuple) or any(type(size) is not int or size < 0 for size in shape):
        raise ValueError("shape must be a list of sizes")
    if math.prod(shape) != len(values):
        raise ValueError(f"shape {tuple(shape)} needs {math.prod(shape)} values, but there are {len(values)}")
    return values.reshape(shape)


def _why_ragged(rows: Any) -> str:
    sizes = [len(row) if hasattr(row, "__len__") else None for row in rows]
    for position, size in enumerate(sizes):
        if size != sizes[0]:
            this, first = ("is a number" if each is None else f"has {each} values" for each in (size, sizes[0]))
            return f"rows are ragged: row {position} {this}, and row 0 {first}"
    return "rows are ragged: they differ in their number of channels"


Array = Annotated[
    NDArray[Any],
    PlainValidator(as_array),
    PlainSerializer(lambda array: array.tolist(), when_used="json"),
    WithJsonSchema(_SCHEMA),
]
