"""Monitors' rows: what each follows, its checkpoint, and how far its events have been stored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import psycopg

from lookalike.model.errors import NotFoundError
from lookalike.storage.archives import Arrays, unpack_arrays
from lookalike.storage.catalog import CollectionRow, no_such_collection
from lookalike.storage.chunks import CHUNK_SAMPLES
from lookalike.storage.database import Connection, prepared
from lookalike.storage.headers import Header, parse_header
from lookalike.storage.keys import RECORDING_ID

# Without its metadata, which a monitor has no use for.
_HEADER = f"""
    LEFT JOIN LATERAL (
        SELECT key, {RECORDING_ID}, id, length, channels, item_bytes, '{{}}'::text, axes::text, kept_from
        FROM lookalike_series WHERE collection = monitor.collection AND id = monitor.series OFFSET 0
    ) AS header ON true
"""


class MonitorRow(NamedTuple):
    id: str
    recording: int
    events_from: int
    position: int
    error: str | None
    header: Header | None  # of its series, now

    @property
    def is_replaced(self) -> bool:
        return self.header is not None and self.header.recording != self.recording


class Definition(NamedTuple):
    id: str
    kind: str
    request: str
    created: float
    events: int


def no_such_monitor(monitor: str) -> NotFoundError:
    return NotFoundError(f'there is no monitor "{monitor}"')


def add_monitor(connection: Connection, collection: CollectionRow, **columns: Any) -> None:
    statement = f"INSERT INTO lookalike_monitors (collection, {', '.join(columns)}) VALUES (%s{', %s' * len(columns)})"
    try:
        connection.execute(statement, (collection.id, *columns.values()))
    except psycopg.errors.ForeignKeyViolation:
        raise no_such_collection(collection.settings.name) from None


def delete_monitor(connection: Connection, monitor: str) -> None:
    statement = "UPDATE lookalike_monitors SET deleted = true, checkpoint = NULL WHERE id = %s AND NOT deleted"
    if not connection.execute(statement, (monitor,)).rowcount:
        raise no_such_monitor(monitor)


def stamp(connection: Connection) -> tuple[Any, ...]:
    """It changes whenever a monitor is made or deleted, or a collection that has one is written to."""
    statement = """
        SELECT count(*), max(created), (
            SELECT sum(token::numeric) FROM lookalike_collections
            WHERE EXISTS (SELECT FROM lookalike_monitors WHERE collection = lookalike_collections.id AND NOT deleted)
        ) FROM lookalike_monitors WHERE NOT deleted
    """
    return prepared(connection, statement)[0]


def monitor_rows(connection: Connection, ids: Sequence[str] | None = None) -> list[MonitorRow]:
    statement = f"""
        SELECT monitor.id, monitor.recording, events_from, position, error, header.*
        FROM lookalike_monitors monitor {_HEADER}
        WHERE NOT deleted {"" if ids is None else "AND monitor.id = ANY(%b::text[])"}
    """
    rows = prepared(connection, statement, None if ids is None else (list(ids),))
    return [MonitorRow(*row[:5], None if row[5] is None else parse_header(row[5:])) for row in rows]  # type: ignore[call-arg]


def definitions(connection: Connection, collection: int | None = None, monitor: str | None = None) -> list[Definition]:
    statement = """
        SELECT id, kind, request, extract(epoch FROM created)::float8, events FROM lookalike_monitors
        WHERE NOT deleted AND (%(in)s::integer IS NULL OR collection = %(in)s) AND (%(id)s::text IS NULL OR id = %(id)s)
        ORDER BY created
    """
    return list(map(Definition._make, connection.execute(statement, {"in": collection, "id": monitor})))


def monitor_ids(connection: Connection, collection: int | None, scope: Sequence[str]) -> list[str]:
    statement = f"""
        SELECT id FROM lookalike_monitors WHERE NOT deleted AND collection = coalesce(%s, collection)
        {"AND collection = ANY(ARRAY(SELECT id FROM lookalike_collections WHERE name = ANY(%s::text[])))" * bool(scope)}
    """
    return [monitor for (monitor,) in connection.execute(statement, (collection, *[list(scope)] * bool(scope)))]


def owner_of(connection: Connection, monitor: str) -> str:
    """The name of its collection. A deleted monitor has one for as long as it has events."""
    statement = """
        SELECT (SELECT name FROM lookalike_collections WHERE id = monitor.collection)
        FROM lookalike_monitors monitor WHERE id = %s
    """
    for (name,) in prepared(connection, statement, (monitor,)):
        return str(name)
    raise no_such_monitor(monitor)


def read_checkpoint(connection: Connection, monitor: str) -> Arrays | None:
    ((data,),) = prepared(connection, "SELECT checkpoint FROM lookalike_monitors WHERE id = %s", (monitor,))
    return None if data is None else unpack_arrays(data)


def start_afresh(connection: Connection, row: MonitorRow, header: Header) -> None:
    """On the series that has replaced its own. All of that is new, and retention has left its chunks for this."""
    statement = f"""
        UPDATE lookalike_monitors SET recording = %(new)s, events_from = 0, delivered = 0, position = first,
            needs_from = first, error = NULL, checkpoint = NULL
        FROM (
            SELECT coalesce(min(number), 0)::bigint * {CHUNK_SAMPLES} AS first FROM lookalike_chunks
            WHERE recording = %(new)s AND channel = 0
        ) AS stored
        WHERE id = %(id)s AND recording = %(old)s
    """
    connection.execute(statement, {"new": header.recording, "id": row.id, "old": row.recording})


def lock_monitors(connection: Connection, ids: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Each one's recording, and the position that raised its last stored event."""
    statement = """
        SELECT id, recording, delivered FROM lookalike_monitors WHERE id = ANY(%b::text[]) AND NOT deleted
        ORDER BY id FOR NO KEY UPDATE
    """
    return {
        monitor: (recording, delivered)
        for monitor, recording, delivered in prepared(connection, statement, (list(ids),))
    }


def mark_delivered(connection: Connection, marks: Sequence[tuple[str, int, int]]) -> None:
    """Of each: the id, the position that raised its last event, and how many are new."""
    statement = """
        UPDATE lookalike_monitors SET delivered = mark.position, events = events + mark.count
        FROM unnest(%b::text[], %b::bigint[], %b::bigint[]) AS mark (monitor, position, count) WHERE id = mark.monitor
    """
    prepared(connection, statement, [list(column) for column in zip(*marks, strict=True)])


def save_checkpoint(connection: Connection, monitor: str, position: int, needs_from: int, data: memoryview) -> None:
    statement = """
        UPDATE lookalike_monitors SET checkpoint = %b, position = %s, needs_from = greatest(needs_from, %s)
        WHERE id = %s AND position < %s
    """
    prepared(connection, statement, (data, position, needs_from, monitor, position))


def stop_monitor(connection: Connection, monitor: str, error: str) -> None:
    connection.execute("UPDATE lookalike_monitors SET error = %s WHERE id = %s", (error, monitor))
