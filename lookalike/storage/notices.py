"""Waking the threads that wait for something in the database, whichever process does it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

import psycopg

from lookalike.storage.database import Database

# A notice's payload is its subject.
CHANNEL = "lookalike"

_RECONNECT_SECONDS = 1
_STOP_SECONDS = 0.25


class Notices:
    """A notice is lost while the connection is down, so a waiter also looks for itself now and then."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._subjects: dict[threading.Event, str] = {}
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="notices", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
        self._thread.join()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        self._closed.set()
        for event in self._subjects.copy():
            event.set()

    @contextmanager
    def about(self, subject: str) -> Iterator[threading.Event]:
        """Set by each notice with this payload."""
        self._subjects[event := threading.Event()] = subject
        try:
            yield event
        finally:
            del self._subjects[event]

    def _listen(self) -> None:
        while not self.closed:
            with suppress(psycopg.Error), self._database.connect() as connection:
                connection.execute(f"LISTEN {CHANNEL}")
                while not self.closed:
                    for notice in connection.notifies(timeout=_STOP_SECONDS):
                        for event, subject in self._subjects.copy().items():
                            if subject == notice.payload:
                                event.set()
            self._closed.wait(_RECONNECT_SECONDS)
