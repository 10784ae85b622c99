"""Reading events, and managing webhooks."""

import time

from lookalike.model.base import Empty, new_handle
from lookalike.model.documents import quoted
from lookalike.model.errors import ConflictError, InvalidInputError, LimitExceededError, UnavailableError
from lookalike.model.events import CreateWebhook, EventChoice, EventPage, ListEvents, NamedWebhook, Webhook, WebhookList
from lookalike.model.limits import MAX_WEBHOOKS
from lookalike.server.context import Context
from lookalike.server.live.webhooks import new_secret
from lookalike.storage import events, monitors, webhooks
from lookalike.storage.catalog import find_collection
from lookalike.storage.database import Connection

_CATCH_UP_SECONDS = 10
_RECHECK_SECONDS = 1
# Each commit of events wakes every reader that waits. One whose events they were not rests before it looks again.
_REST_SECONDS = 0.02


def list_events(context: Context, request: ListEvents) -> EventPage:
    database, deadline = context.database, time.monotonic() + request.wait
    collection = database.read(lambda connection: _chosen_collection(connection, request))
    scope = context.caller.collections

    def read(connection: Connection, cursor: int | None) -> EventPage:
        log = events.read_log(connection)
        cursor = _checked(cursor, log, log.latest if request.only_new else log.trimmed)
        return events.events_after(connection, cursor, log.latest, collection, request.monitor, request.limit, scope)

    def followed(connection: Connection) -> list[monitors.MonitorRow]:
        ids = [request.monitor] if request.monitor else monitors.monitor_ids(connection, collection, scope)
        return monitors.monitor_rows(connection, ids)

    if not request.wait:
        context.followers.settle(database.read(followed), _CATCH_UP_SECONDS)
    cursor = request.cursor
    with context.notices.about(events.NEW_EVENTS) as notice:
        while True:
            notice.clear()
            page = database.read_snapshot(lambda connection: read(connection, cursor))  # noqa: B023
            if page.events or (left := deadline - time.monotonic()) <= 0:
                return page
            if context.notices.closed:
                raise UnavailableError("the server is stopping; go on from your cursor when one runs again")
            if cursor is not None and cursor != page.cursor:
                time.sleep(_REST_SECONDS)
            cursor = page.cursor
            notice.wait(min(left, _RECHECK_SECONDS))


def create_webhook(context: Context, request: CreateWebhook) -> Webhook:
    if request.url not in context.webhooks.allowed:
        raise InvalidInputError(
            "this address is not allowed; the admin allows one with `lookalike serve --allow-webhook URL`"
        )
    with context.database.transaction() as connection:
        if len(webhooks.list_webhooks(connection)) >= MAX_WEBHOOKS:
            raise LimitExceededError(f"there are {MAX_WEBHOOKS} webhooks already, which is the limit")
        log, collection = events.read_log(connection), _chosen_collection(connection, request)
        cursor = _checked(request.cursor, log, log.latest)
        hook = webhooks.Delivery(new_handle(), request.url, new_secret(), collection, request.monitor, cursor, 0)
        webhooks.add_webhook(connection, hook)
    return Webhook(**hook._asdict() | {"collection": request.collection})


def list_webhooks(context: Context, request: Empty) -> WebhookList:
    found = context.database.read(webhooks.list_webhooks)
    for hook in found:
        if hook.url not in context.webhooks.allowed:
            hook.error = "this server does not allow its address"
    return WebhookList(webhooks=found)


def delete_webhook(context: Context, request: NamedWebhook) -> Empty:
    with context.database.transaction() as connection:
        webhooks.delete_webhook(connection, request.webhook)
    return Empty()


def _chosen_collection(connection: Connection, request: EventChoice) -> int | None:
    if request.monitor and request.collection not in (None, owner := monitors.owner_of(connection, request.monitor)):
        raise InvalidInputError(f"monitor {request.monitor} is in the collection {quoted(owner)}")
    return find_collection(connection, request.collection).id if request.collection else None


def _checked(cursor: int | None, log: events.Log, default: int) -> int:
    """A reader is told of events that it can no longer get, and never passes over them in silence."""
    if cursor is None:
        return default
    if cursor > log.latest:
        raise ConflictError(f"cursor {cursor} is past the latest event, {log.latest}; was the database restored?")
    if cursor < log.trimmed:
        raise ConflictError(f"events up to {log.trimmed} have expired, after {events.KEPT_AGE}; go on from that cursor")
    return cursor
