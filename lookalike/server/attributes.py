"""What metadata says about a roster's series: which pass a filter, and their values of a field.

PostgreSQL works each answer out once. A key's metadata never changes, so the answer then lasts as long as its
roster does, whatever else is written.
"""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import orjson
from numpy.typing import NDArray

from lookalike.index.segment import Mask, Roster
from lookalike.model.filters import canonical
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection
from lookalike.storage.keys import NO_KEYS, Keys, Ranges, ranges_around
from lookalike.storage.reads import keys_by_value, keys_in_ranges

Fact = TypeVar("Fact")
Column = NDArray[np.int32]
# Ranges that hold some keys, and few others.
Around = Callable[[Keys], Ranges]

# A filter costs a bit for each series, and a field four bytes.
_FILTERS_KEPT, _FIELDS_KEPT = 64, 4
# The keys of a statement come back as one value, which PostgreSQL limits to 1 GB.
_RANGES_A_READ = 16_384


class View(Protocol):
    """Either index, as of a version."""

    @property
    def version(self) -> int: ...

    @property
    def rosters(self) -> list[Roster]: ...

    @property
    def live(self) -> int: ...


class _Facts(Generic[Fact]):
    def __init__(self, collection: str) -> None:
        self._collection = collection
        self._known: WeakKeyDictionary[Roster, tuple[int, Fact]] = WeakKeyDictionary()
        self._learning = threading.Lock()

    def of(self, connection: Connection, view: View, learn: Callable[[list[Roster]], list[Fact]]) -> list[Fact]:
        """One fact for each roster."""
        rosters = view.rosters
        facts = self._usable(rosters, view)
        if len(facts) < len(rosters):
            with self._learning:
                facts = self._usable(rosters, view)
                if unknown := [roster for roster in rosters if roster not in facts]:
                    facts.update(zip(unknown, learn(unknown), strict=True))
                    version = find_collection(connection, self._collection).version
                    self._known.update({roster: (version, facts[roster]) for roster in unknown})
        return [facts[roster] for roster in rosters]

    def _usable(self, rosters: list[Roster], view: View) -> dict[Roster, Fact]:
        # A fact that was learned at a later version lacks the series that have died since this one.
        known = ((roster, self._known.get(roster)) for roster in rosters)
        return {roster: fact[1] for roster, fact in known if fact and fact[0] <= view.version}


class Field:
    """A metadata field's values as numbers. 0 is for series that lack it, or have null."""

    def __init__(self, collection: str, name: str, around: Around) -> None:
        self._name, self._around = name, around
        self.values = [b"null"]
        """As canonical JSON, by number."""
        self._numbers: dict[bytes, int] = {b"null": 0}
        self._columns: _Facts[Column] = _Facts(collection)

    @property
    def distinct(self) -> int:
        return len(self._numbers)

    def columns(self, connection: Connection, view: View) -> list[Column]:
        return self._columns.of(connection, view, lambda rosters: self._learn(connection, rosters))

    def numbers_of(self, connection: Connection, keys: Keys) -> dict[int, int]:
        """For keys that are in no roster. A value that no roster has is -1."""
        values = keys_by_value(connection, (keys.tolist(), keys.tolist()), self._name)
        return {key: self._numbers.get(canonical(value), -1) for value, some in values for key in some.tolist()}

    def _number(self, value: bytes) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self.values)
            self.values.append(value)
        return self._numbers[value]

    def _learn(self, connection: Connection, rosters: list[Roster]) -> list[Column]:
        pieces = _ranges(rosters, self._around)
        values = [value for ranges in pieces for value in keys_by_value(connection, ranges, self._name)]
        numbers = [self._number(canonical(value)) for value, _ in values]
        keys = np.concatenate([NO_KEYS, *(keys for _, keys in values)])
        order = keys.argsort()
        number_of = np.repeat(np.array(numbers, np.int32), [len(keys) for _, keys in values])[order]
        columns = [np.zeros(len(roster), np.int32) for roster in rosters]
        keys = keys[order]
        for roster, column in zip(rosters, columns, strict=True):
            slots, here = roster.slots_of(keys)
            column[slots] = number_of[here]
        return columns


class Attributes:
    def __init__(self, collection: str, around: Around = ranges_around) -> None:
        self._around = around
        self._masks: Callable[[bytes], _Facts[Mask]] = lru_cache(_FILTERS_KEPT)(lambda _: _Facts(collection))
        self._fields = lru_cache(_FIELDS_KEPT)(lambda name: Field(collection, name, around))

    def masks(self, connection: Connection, view: View, filter: dict[str, Any]) -> list[Mask]:
        def learn(rosters: list[Roster]) -> list[Mask]:
            pieces = _ranges(rosters, self._around)
            keys = np.concatenate([keys_in_ranges(connection, ranges, filter) for ranges in pieces])
            return [roster.mask_of(keys) for roster in rosters]

        return self._masks(orjson.dumps(filter, option=orjson.OPT_SORT_KEYS)).of(connection, view, learn)

    def columns(self, connection: Connection, view: View, name: str) -> tuple[list[Column], int]:
        """A field's values as numbers, and a bound on those numbers."""
        field = self.field(view, name)
        return field.columns(connection, view), field.distinct

    def field(self, view: View, name: str) -> Field:
        # Values that no series has any more would otherwise pile up.
        if self._fields(name).distinct > 1024 + 2 * view.live:
            self._fields.cache_clear()
        return self._fields(name)


def _ranges(rosters: list[Roster], around: Around) -> Iterator[Ranges]:
    lows, highs = around(np.concatenate([roster.keys for roster in rosters]))
    for start in range(0, max(1, len(lows)), _RANGES_A_READ):
        yield lows[start : start + _RANGES_A_READ], highs[start : start + _RANGES_A_READ]
