"""Reading events."""

from collections.abc import Iterator
from typing import Any

from lookalike.clients.transport import Transport
from lookalike.model import operations
from lookalike.model.events import Event

_WAIT_SECONDS = 5


def read_events(
    transport: Transport, cursor: int | None, follow: bool, only_new: bool, **choice: Any
) -> Iterator[Event]:
    """The first page is read at once, so that `only_new` means from this call on, and a mistake shows here."""
    fields = choice | {"wait": 1e-9 if follow else 0}
    first = transport.ask(operations.LIST_EVENTS, fields | {"cursor": cursor, "only_new": only_new})

    def onward() -> Iterator[Event]:
        page = first
        yield from page.events
        while page.more or follow:
            wait = transport.longest_wait(_WAIT_SECONDS) if follow else 1e-9
            page = transport.ask_patiently(operations.LIST_EVENTS, choice | {"cursor": page.cursor, "wait": wait})
            yield from page.events

    return onward()
