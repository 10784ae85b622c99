"""What a message takes once it is parsed, which for a crowd of tiny objects is a hundred times its size."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np
import orjson

from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_LIST_MEMBERS, MAX_OBJECT_FIELDS

# An object may become a model that holds an array.
OBJECT_BYTES, MEMBER_BYTES = 1000, 40
_BYTES_A_MARK = {"{": OBJECT_BYTES, "[": 80, ":": 200, ",": MEMBER_BYTES}
_TOO_SHORT_TO_MATTER = 1 << 14

# Told of memory before it is taken. The server's may refuse; a client has none.
reserve: ContextVar[Callable[[int], None] | None] = ContextVar("reserve", default=None)
_may_hold_long_lists = ContextVar("may_hold_long_lists", default=False)


def parse_json(text: bytes | str) -> Any:
    if len(text) <= _TOO_SHORT_TO_MATTER or not (take := reserve.get()):
        return orjson.loads(text)
    marks = np.frombuffer(text.encode() if isinstance(text, str) else text, np.uint8)
    counts = {mark: int(np.count_nonzero(marks == ord(mark))) for mark in _BYTES_A_MARK}
    take(sum(count * _BYTES_A_MARK[mark] for mark, count in counts.items()))
    document = orjson.loads(text)
    if counts[":"] > MAX_OBJECT_FIELDS:  # Each unknown field would become an error.
        _refuse_longer(document, dict, MAX_OBJECT_FIELDS)
    if counts[","] >= MAX_LIST_MEMBERS:
        _may_hold_long_lists.set(True)
    return document


def refuse_long_lists(value: Any) -> None:
    """Before metadata or a filter is written out: orjson asks for 256 bytes a member, and crashes if refused them."""
    if _may_hold_long_lists.get():
        _refuse_longer(value, list, MAX_LIST_MEMBERS)


def _refuse_longer(value: Any, kind: type, most: int) -> None:
    waiting = [value]
    while waiting:
        if isinstance(member := waiting.pop(), dict | list):
            if type(member) is kind and len(member) > most:
                name = "a list" if kind is list else "an object"
                raise LimitExceededError(f"{name} has {len(member):,} members; the limit is {most:,}")
            waiting += member.values() if isinstance(member, dict) else member
