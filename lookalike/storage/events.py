"""The log of events."""

from collections.abc import Sequence
from typing import NamedTuple

import orjson

from lookalike.model.events import Event, EventPage
from lookalike.storage.database import Connection, prepared
from lookalike.storage.notices import CHANNEL

# The subject of the notice that each commit of events sends.
NEW_EVENTS = "events"
KEPT_AGE = "30 days"

_KEPT_EVENTS = 10_000_000
_TRIMMED_AT_ONCE = 100_000


class Log(NamedTuple):
    latest: int
    trimmed: int


def add_events(connection: Connection, events: Sequence[tuple[str, bytes]]) -> None:
    """Each is a monitor's id and JSON. Do this last in a transaction, since it holds up all others that do."""
    statement = f"""
        WITH log AS (
            UPDATE lookalike_event_log SET latest = latest + %(count)s WHERE id = 1
            RETURNING latest, pg_notify('{CHANNEL}', '{NEW_EVENTS}')::text
        )
        INSERT INTO lookalike_events (cursor, monitor, collection, details)
        SELECT latest - %(count)s + place, monitor,
               (SELECT collection FROM lookalike_monitors WHERE id = monitor), details
        FROM log, unnest(%(monitors)b::text[], %(details)b::text[]) WITH ORDINALITY AS event (monitor, details, place)
    """
    monitors, details = zip(*events, strict=True)
    prepared(
        connection,
        statement,
        {"count": len(events), "monitors": list(monitors), "details": [each.decode() for each in details]},
    )


def read_log(connection: Connection) -> Log:
    return Log(*prepared(connection, "SELECT latest, trimmed FROM lookalike_event_log WHERE id = 1")[0])


def events_after(
    connection: Connection,
    cursor: int,
    latest: int,
    collection: int | None,
    monitor: str | None,
    limit: int,
    scope: Sequence[str] = (),
) -> EventPage:
    """Up to `latest`, which was read before. Every event up to there had committed by then."""
    chosen = {name: value for name, value in (("collection", collection), ("monitor", monitor)) if value is not None}
    statement = f"""
        SELECT cursor, monitor, extract(epoch FROM raised)::float8, details FROM lookalike_events
        WHERE cursor > %s AND cursor <= %s {"".join(f" AND {name} = %s" for name in chosen)}
        {"AND collection = ANY(ARRAY(SELECT id FROM lookalike_collections WHERE name = ANY(%s::text[])))" * bool(scope)}
        ORDER BY cursor LIMIT %s
    """
    rows = prepared(connection, statement, (cursor, latest, *chosen.values(), *[list(scope)] * bool(scope), limit + 1))
    events = [
        Event(cursor=number, monitor=owner, raised=raised, **orjson.loads(details))
        for number, owner, raised, details in rows[:limit]
    ]
    more = len(rows) > limit
    return EventPage(events=events, cursor=events[-1].cursor if more else latest, more=more)


def trim_events(connection: Connection) -> None:
    """In a transaction. Deleted monitors go once they have no events left."""
    log = read_log(connection)
    statement = f"""
        WITH expired AS (
            DELETE FROM lookalike_events WHERE cursor > %(trimmed)s AND cursor <= greatest(%(oldest)s, (
                SELECT max(cursor) FROM (SELECT cursor, raised FROM lookalike_events WHERE cursor > %(trimmed)s
                                         ORDER BY cursor LIMIT {_TRIMMED_AT_ONCE}) AS first
                WHERE raised < now() - interval '{KEPT_AGE}'
            )) RETURNING cursor
        )
        UPDATE lookalike_event_log SET trimmed = greatest(trimmed, (SELECT max(cursor) FROM expired))
        WHERE id = 1 AND EXISTS (SELECT FROM expired)
    """
    connection.execute(statement, {"trimmed": log.trimmed, "oldest": log.latest - _KEPT_EVENTS})
    connection.execute(
        """
        DELETE FROM lookalike_monitors monitor
        WHERE deleted AND NOT EXISTS (SELECT FROM lookalike_events WHERE monitor = monitor.id)
        """
    )
