"""Events as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import StreamingResponse

from lookalike.model.errors import LookalikeError
from lookalike.model.events import EventPage
from lookalike.model.json_bodies import to_json
from lookalike.server.calls import Call
from lookalike.server.dispatch import Dispatcher
from lookalike.server.live.readers import Reader

_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


async def stream_events(dispatcher: Dispatcher, call: Call, request: Request) -> StreamingResponse:
    """Raises LookalikeError before the stream begins. A later one ends it, and the reader meets it on return."""
    fields = dict(request.query_params)
    if resumed := request.headers.get("last-event-id"):
        fields["cursor"] = resumed
    reader = Reader(dispatcher, call, fields)

    async def next_page() -> EventPage:
        return await asyncio.get_running_loop().run_in_executor(dispatcher.lanes["follow"], reader.next_page)

    async def messages(page: EventPage) -> AsyncIterator[bytes]:
        with suppress(LookalikeError):
            while True:
                events = b"".join(b"id: %d\ndata: %b\n\n" % (each.cursor, to_json(each, False)) for each in page.events)
                # An id with no data moves a reader's cursor on without an event, and keeps the connection alive.
                yield events or b"id: %d\n\n" % page.cursor
                page = await next_page()

    return StreamingResponse(messages(await next_page()), headers=_HEADERS, media_type="text/event-stream")
