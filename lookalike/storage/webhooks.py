"""Webhooks' rows. Each is a reader of the event log whose cursor the database keeps."""

from typing import NamedTuple

from lookalike.model.errors import NotFoundError
from lookalike.model.events import Webhook
from lookalike.storage.database import Connection, prepared


class Delivery(NamedTuple):
    id: str
    url: str
    secret: str
    collection: int | None
    monitor: str | None
    cursor: int
    failures: int


def add_webhook(connection: Connection, hook: Delivery) -> None:
    statement = f"INSERT INTO lookalike_webhooks ({', '.join(Delivery._fields)}) VALUES (%s{', %s' * (len(hook) - 1)})"
    connection.execute(statement, hook)


def list_webhooks(connection: Connection) -> list[Webhook]:
    statement = """
        SELECT id, url, (SELECT name FROM lookalike_collections WHERE id = hook.collection),
               monitor, cursor, failures, error
        FROM lookalike_webhooks hook ORDER BY created
    """
    return [Webhook(**dict(zip(Webhook.model_fields, row, strict=False))) for row in connection.execute(statement)]


def delete_webhook(connection: Connection, webhook: str) -> None:
    if not connection.execute("DELETE FROM lookalike_webhooks WHERE id = %s", (webhook,)).rowcount:
        raise NotFoundError(f'there is no webhook "{webhook}"')


def due_webhooks(connection: Connection) -> list[tuple[str, str]]:
    """The id and URL of each that may have events to deliver."""
    statement = """
        SELECT id, url FROM lookalike_webhooks
        WHERE due <= clock_timestamp() AND cursor < (SELECT latest FROM lookalike_event_log WHERE id = 1)
    """
    return prepared(connection, statement)


def lease(connection: Connection, webhook: str, seconds: float) -> Delivery | None:
    """Unless another server has just taken it."""
    statement = f"""
        UPDATE lookalike_webhooks SET due = clock_timestamp() + make_interval(secs => %s)
        WHERE id = %s AND due <= clock_timestamp() RETURNING {", ".join(Delivery._fields)}
    """
    return next(map(Delivery._make, prepared(connection, statement, (seconds, webhook))), None)


def record(connection: Connection, hook: Delivery, cursor: int, error: str | None, seconds: float) -> bool:
    """Leave it alone for so long. False if it was deleted, or another server has moved it on."""
    statement = """
        UPDATE lookalike_webhooks SET cursor = %s, error = %s, failures = %s,
            due = clock_timestamp() + make_interval(secs => %s)
        WHERE id = %s AND cursor = %s RETURNING id
    """
    failures = 0 if error is None else hook.failures + 1
    return bool(prepared(connection, statement, (cursor, error, failures, seconds, hook.id, hook.cursor)))
