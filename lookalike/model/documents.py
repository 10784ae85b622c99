"""Ids and JSON, checked for what PostgreSQL can store."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import numpy as np
import orjson
from pydantic import AfterValidator, BeforeValidator, Field

from lookalike.model.errors import InvalidInputError, LimitExceededError
from lookalike.model.limits import MAX_CHANNELS, MAX_ID_BYTES, MAX_JSON_DEPTH
from lookalike.model.parsing import refuse_long_lists

Value = TypeVar("Value")


def dump_json(value: Any) -> bytes:
    """NaN becomes null."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def quoted(text: str) -> str:
    """A user's text inside a message: quoted, escaped and short."""
    return json.dumps(text if len(text) <= 80 else text[:77] + "...", ensure_ascii=False)


def check_text(text: str) -> str:
    if "\0" in text:
        raise ValueError(f"{quoted(text)} holds NUL, which text in PostgreSQL cannot")
    return text


def check_id(series_id: str) -> str:
    size = len(series_id.encode())
    if size == 0:
        raise ValueError("an id cannot be empty")
    if size > MAX_ID_BYTES:
        raise LimitExceededError(f"id {quoted(series_id)} has {size} bytes; the limit is {MAX_ID_BYTES}")
    return check_text(series_id)


def repeated_id(ids: Iterable[str]) -> InvalidInputError:
    return InvalidInputError(f"id {quoted(Counter(ids).most_common(1)[0][0])} is given more than once")


def _check_ids(ids: list[str]) -> list[str]:
    # A look at all of them at once settles the usual case.
    if not all(ids) or b"\0" in "".join(ids).encode() or max(map(len, ids), default=0) > MAX_ID_BYTES // 4:
        for series_id in ids:
            check_id(series_id)
    return ids


def check_json(value: Value) -> Value:
    refuse_long_lists(value)
    try:
        text = dump_json(value)
    except TypeError as error:
        raise ValueError(f"cannot be stored as JSON: {error}") from None
    # Infinity is written as null, and nesting shows as brackets beyond those of a list of flat objects.
    flat_brackets = 1 + len(value) if isinstance(value, list) else 1
    if b"null" in text or b"\\u0000" in text or text.count(b"{") + text.count(b"[") > flat_brackets + MAX_JSON_DEPTH:
        _check_members(value, MAX_JSON_DEPTH + isinstance(value, list))
    return value


def _check_members(value: Any, depth_left: int) -> None:
    if isinstance(value, str):
        check_text(value)
    elif isinstance(value, float | np.floating) and math.isinf(value):
        raise ValueError("holds infinity, which JSON cannot")
    elif isinstance(value, dict | list | tuple | np.ndarray):
        if not depth_left:
            raise LimitExceededError(f"is nested more than {MAX_JSON_DEPTH} deep")
        for member in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_members(member, depth_left - 1)


def as_id(given: Any) -> Any:
    return str(given) if isinstance(given, int | np.integer) and not isinstance(given, bool) else given


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise ValueError("two channels have the same name")
    return names


Id = Annotated[str, BeforeValidator(as_id), AfterValidator(check_id)]
Ids = Annotated[list[str], AfterValidator(_check_ids)]
Name = Annotated[str, Field(min_length=1, max_length=1024), AfterValidator(check_text)]
ChannelNames = Annotated[
    list[Name],
    Field(max_length=MAX_CHANNELS),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(_distinct),
]
Metadata = Annotated[dict[str, Any], AfterValidator(check_json)]
MetadataRows = Annotated[list[dict[str, Any]], AfterValidator(check_json)]
