"""An index of one collection on this server, kept in step with PostgreSQL."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import Generic, Protocol, TypeVar

from lookalike.model.collections import CollectionSettings, IndexInfo
from lookalike.model.documents import quoted
from lookalike.model.errors import InvalidInputError
from lookalike.server.attributes import Attributes
from lookalike.storage.catalog import CollectionRow, find_collection
from lookalike.storage.changes import Changes, changes_since
from lookalike.storage.database import Connection, Database, snapshot


class Versioned(Protocol):
    @property
    def version(self) -> int: ...

    @property
    def token(self) -> int: ...


State = TypeVar("State", bound=Versioned)
Result = TypeVar("Result")


class ReplacedError(Exception):
    """The collection's name now stands for another collection, or its shards have been cut anew."""


class Replica(ABC, Generic[State]):
    """The state is immutable, and is replaced whole."""

    _is_shard = False

    def __init__(self, database: Database, collection: CollectionRow) -> None:
        self.id, self.uuid, self.settings = collection.id, collection.uuid, collection.settings
        self.attributes = Attributes(self.settings.name)
        self.state: State | None = None
        self._database = database
        self._advancing = threading.Lock()

    def is_of(self, collection: CollectionRow) -> bool:
        return (collection.uuid, collection.id, collection.settings.shards) == (
            self.uuid,
            self.id,
            self.settings.shards,
        )

    def is_at(self, collection: CollectionRow) -> bool:
        return self.state is not None and self.state.token == collection.token

    def catch_up(self) -> None:
        self.in_snapshot(lambda connection, state: None)

    def in_snapshot(self, work: Callable[[Connection, State], Result]) -> Result:
        """Run `work` inside one snapshot of the database, with a state that is as of that snapshot."""

        def attempt() -> Result:
            # The lock comes first, so that the snapshot is no older than the state, and so that those who
            # wait for a long catch-up hold no connection.
            with ExitStack() as locked:
                locked.enter_context(self._advancing)
                with self._database.reader() as connection, snapshot(connection):
                    state = self.state = self._current(connection)
                    locked.close()
                    return work(connection, state)

        return self._database.retrying(attempt)

    def _current(self, connection: Connection) -> State:
        collection = find_collection(connection, self.settings.name)
        if not self.is_of(collection):
            raise ReplacedError
        if self.settings.shards and not self._is_shard:
            raise InvalidInputError(
                f"collection {quoted(self.settings.name)} is sharded, and this needs its whole index in one server. "
                "It can answer search, search_many, and classify by search"
            )
        self._adopt(collection.settings)
        state = self.state or self._saved_state()
        if state and state.token == collection.token:
            return state
        if state and (changes := changes_since(connection, collection, state.version, state.token)):
            return self._advanced(connection, collection, state, changes)
        return self._built(connection, collection)

    def _adopt(self, settings: CollectionSettings) -> None:
        """Only the settings of the tree ever change."""
        self.settings = settings

    def _saved_state(self) -> State | None:
        return None

    @abstractmethod
    def describe(self) -> IndexInfo | None: ...

    @abstractmethod
    def _advanced(self, connection: Connection, collection: CollectionRow, state: State, changes: Changes) -> State: ...

    @abstractmethod
    def _built(self, connection: Connection, collection: CollectionRow) -> State: ...
