"""What monitors raise, and the ways to receive it."""

from typing import Annotated

from pydantic import AfterValidator, Field

from lookalike.model.base import CollectionName, Document, Handle, Request
from lookalike.model.documents import check_text
from lookalike.model.limits import MAX_EVENTS_LISTED, MAX_WAIT_SECONDS
from lookalike.model.views import Tabular

Cursor = Annotated[int, Field(ge=0, lt=1 << 63)]


class Episode(Document):
    offset: int = 0
    length: int = 0
    time: float | None = None
    """Of its first sample, if the series has a time axis."""
    score: float = 0.0
    """A distance; or for a sketch, the change score."""
    neighbour: int | None = None
    """For a live profile: the offset of the nearest earlier window."""
    channels: list[str] = []
    """For a sketch: those that moved, the most first."""


class Event(Episode):
    cursor: int = 0
    """Rises in the order of commits. Resume from the last one that you handled."""
    kind: str
    """Of its monitor: `watch`, `profile` or `sketch`."""
    monitor: str
    collection: str
    series: str
    raised: float = 0.0
    """When it was stored, in seconds since 1970."""


class EventChoice(Request):
    collection: CollectionName | None = None
    monitor: Handle | None = None


class FollowEvents(EventChoice):
    cursor: Cursor | None = None
    """Start after this one. By default, with the oldest that is kept."""
    only_new: bool = False
    """Without a cursor: start after the latest."""


class ListEvents(FollowEvents):
    limit: Annotated[int, Field(ge=1, le=MAX_EVENTS_LISTED)] = 1000
    wait: Annotated[float, Field(ge=0, le=MAX_WAIT_SECONDS)] = 0.0
    """If there is none, wait this many seconds for one."""


class EventPage(Tabular):
    rows_field = "events"

    events: list[Event] = []
    cursor: int = 0
    """To go on from."""
    more: bool = False


class CreateWebhook(EventChoice):
    url: Annotated[str, Field(max_length=2048), AfterValidator(check_text)]
    """Each event is posted here. The server must have been started with this address allowed."""
    cursor: Cursor | None = None
    """Start after this event. By default, after the latest."""


class Webhook(Document):
    id: str
    url: str
    collection: str | None = None
    monitor: str | None = None
    cursor: int = 0
    """Events up to here have been delivered."""
    failures: int = 0
    """In a row."""
    error: str | None = None
    secret: str | None = None
    """For checking signatures. It is given only once, at creation."""


class NamedWebhook(Request):
    webhook: Handle


class WebhookList(Tabular):
    rows_field = "webhooks"

    webhooks: list[Webhook] = []
