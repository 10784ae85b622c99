"""What pandas objects say besides their values. Nothing here imports pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from lookalike.clients.base import Json


def is_pandas(given: Any) -> bool:
    return hasattr(given, "iloc")


def for_append(arguments: Json) -> Json:
    """A frame's columns name its channels, and an index of dates or durations gives its timestamps."""
    if not is_pandas(values := arguments["values"]):
        return arguments
    own = {"channels": _channels(values), "timestamps": None if arguments["rate"] else _times(values)}
    return arguments | {name: value for name, value in own.items() if arguments[name] is None}


def for_upsert(values: Any, columns: Json) -> Json:
    """In one frame, each row is a series, named by the index. In a list, each object is one, as for `append`."""
    own: Json = {}
    if is_pandas(metadata := columns["metadata"]) and metadata.ndim == 2:
        columns = columns | {"metadata": orjson.loads(metadata.to_json(orient="records", date_format="iso"))}
        for name in metadata.select_dtypes("float"):  # `to_json` would round them.
            for row, value in zip(columns["metadata"], metadata[name].to_numpy(float, na_value=np.nan), strict=True):
                row[str(name)] = float(value)
    if is_pandas(values):
        own = {"ids": None if type(values.index).__name__ == "RangeIndex" else list(map(str, values.index))}
    elif isinstance(values, Sequence) and len(values) and all(map(is_pandas, values)):
        names, times = list(map(_channels, values)), list(map(_times, values))
        is_timed = columns["rate"] is None and any(each is not None for each in times)
        own = {
            "channels": [each or [] for each in names] if any(names) else None,
            "timestamps": times if is_timed else None,
        }
    return columns | {name: value for name, value in own.items() if columns[name] is None}


def _channels(values: Any) -> list[str] | None:
    return list(values.columns) if values.ndim == 2 and all(isinstance(each, str) for each in values.columns) else None


def _times(values: Any) -> Any:
    kind = values.index.dtype.kind
    return values.index if kind == "M" else np.asarray(values.index.total_seconds()) if kind == "m" else None
