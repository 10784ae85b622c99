"""What metadata says about a segment's series: which pass a filter, and their values of a field.

PostgreSQL works each answer out once. A key's metadata never changes, so the answer then lasts as long as its
segment does, whatever else is written.
"""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.index.segment import Mask, Segment
from lookalike.index.view import View
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection
from lookalike.storage.keys import NO_KEYS, batches_of
from lookalike.storage.reads import keys_by_value, keys_in_batches

Fact = TypeVar("Fact")
Column = NDArray[np.int32]

# A filter costs a bit for each series, and a field four bytes.
_FILTERS_KEPT, _FIELDS_KEPT = 64, 4


class _Facts(Generic[Fact]):
    def __init__(self, collection: str) -> None:
        self._collection = collection
        self._known: WeakKeyDictionary[Segment, tuple[int, Fact]] = WeakKeyDictionary()
        self._learning = threading.Lock()

    def of(self, connection: Connection, view: View, learn: Callable[[list[Segment]], list[Fact]]) -> list[Fact]:
        """One fact for each part of the view."""
        segments = [part.segment for part in view.parts]
        facts = self._usable(segments, view)
        if len(facts) < len(segments):
            with self._learning:
                facts = self._usable(segments, view)
                if unknown := [segment for segment in segments if segment not in facts]:
                    facts.update(zip(unknown, learn(unknown), strict=True))
                    version = find_collection(connection, self._collection).version
                    self._known.update({segment: (version, facts[segment]) for segment in unknown})
        return [facts[segment] for segment in segments]

    def _usable(self, segments: list[Segment], view: View) -> dict[Segment, Fact]:
        # A fact that was learned at a later version lacks the series that have died since this one.
        known = ((segment, self._known.get(segment)) for segment in segments)
        return {segment: fact[1] for segment, fact in known if fact and fact[0] <= view.version}


class Field:
    """A metadata field's values as numbers. 0 is for series that lack it, or have null."""

    def __init__(self, collection: str, name: str) -> None:
        self._name = name
        self._numbers: dict[bytes, int] = {b"null": 0}
        self._columns: _Facts[Column] = _Facts(collection)

    @property
    def distinct(self) -> int:
        return len(self._numbers)

    def columns(self, connection: Connection, view: View) -> list[Column]:
        return self._columns.of(connection, view, lambda segments: self._learn(connection, segments))

    def _learn(self, connection: Connection, segments: list[Segment]) -> list[Column]:
        values = keys_by_value(connection, _batches(segments), self._name)
        numbers = [self._numbers.setdefault(_canonical(value), len(self._numbers)) for value, _ in values]
        keys = np.concatenate([NO_KEYS, *(keys for _, keys in values)])
        order = keys.argsort()
        number_of = np.repeat(np.array(numbers, np.int32), [len(keys) for _, keys in values])[order]
        columns = [np.zeros(len(segment), np.int32) for segment in segments]
        keys = keys[order]
        for segment, column in zip(segments, columns, strict=True):
            slots, here = segment.slots_of(keys)
            column[slots] = number_of[here]
        return columns


class Attributes:
    def __init__(self, collection: str) -> None:
        self._masks: Callable[[bytes], _Facts[Mask]] = lru_cache(_FILTERS_KEPT)(lambda _: _Facts(collection))
        self._fields = lru_cache(_FIELDS_KEPT)(lambda name: Field(collection, name))

    def masks(self, connection: Connection, view: View, filter: dict[str, Any]) -> list[Mask]:
        def learn(segments: list[Segment]) -> list[Mask]:
            keys = keys_in_batches(connection, _batches(segments), filter)
            return [segment.mask_of(keys) for segment in segments]

        return self._masks(orjson.dumps(filter, option=orjson.OPT_SORT_KEYS)).of(connection, view, learn)

    def field(self, name: str, view: View) -> Field:
        # Values that no series has any more would otherwise pile up.
        if self._fields(name).distinct > 1024 + 2 * sum(part.live for part in view.parts):
            self._fields.cache_clear()
        return self._fields(name)


def _batches(segments: list[Segment]) -> list[int]:
    return batches_of(np.concatenate([segment.keys for segment in segments]))


def _canonical(value: Any) -> bytes:
    """The same bytes for values that jsonb holds equal, as it does 1 and 1.0."""

    def whole(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: whole(member) for name, member in value.items()}
        if isinstance(value, list):
            return [whole(member) for member in value]
        return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value

    return orjson.dumps(whole(value))
