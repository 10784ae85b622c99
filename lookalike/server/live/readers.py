"""A reader of the event stream, for either transport."""

from typing import Any

from lookalike.model import operations
from lookalike.model.events import EventPage
from lookalike.server.calls import Call
from lookalike.server.dispatch import Dispatcher

# How soon a reader that has left is noticed.
_WAIT_SECONDS = 5


class Reader:
    """It holds only its cursor, and no connection, so a slow one holds up nobody."""

    def __init__(self, dispatcher: Dispatcher, call: Call, fields: dict[str, Any]) -> None:
        self._dispatcher, self._call = dispatcher, call
        self._fields = vars(operations.FOLLOW_EVENTS.request.parse(fields)) | {"wait": 1e-9}

    def next_page(self) -> EventPage:
        """The first comes at once. Later ones may be empty, after a wait."""
        page: EventPage = self._dispatcher.step(self._call.for_step(operations.LIST_EVENTS), iter([self._fields]))
        self._fields |= {"cursor": page.cursor, "wait": _WAIT_SECONDS}
        return page
