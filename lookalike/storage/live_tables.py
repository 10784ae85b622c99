"""The part of the schema that holds monitors, events and webhooks."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Index, Integer, LargeBinary, Table, Text, func

from lookalike.storage.tables import collections, schema

monitors = Table(
    "lookalike_monitors",
    schema,
    Column("id", Text(collation="C"), primary_key=True),
    Column("collection", Integer, ForeignKey(collections.c.id, ondelete="CASCADE"), nullable=False),
    Column("series", Text(collation="C"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("request", Text, nullable=False),  # JSON
    Column("created", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("deleted", Boolean, nullable=False, server_default="false"),  # the row stays as long as its events
    Column("recording", BigInteger, nullable=False),  # that the offsets below are in
    Column("events_from", BigInteger, nullable=False),
    Column("delivered", BigInteger, nullable=False, server_default="0"),  # the position that raised its last event
    Column("events", BigInteger, nullable=False, server_default="0"),
    Column("position", BigInteger, nullable=False),  # of the checkpoint, or where to start without one
    Column("needs_from", BigInteger, nullable=False),  # samples from here on must outlast any retention
    Column("error", Text),
    Column("checkpoint", LargeBinary),  # .npz
    Index("lookalike_monitors_by_series", "collection", "series"),
)

events = Table(
    "lookalike_events",
    schema,
    Column("cursor", BigInteger, primary_key=True, autoincrement=False),
    Column("monitor", Text(collation="C"), ForeignKey(monitors.c.id, ondelete="CASCADE"), nullable=False),
    Column("collection", Integer, nullable=False),  # no foreign key: checking it would wait for writers
    Column("raised", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("details", Text, nullable=False),  # JSON
    Index("lookalike_events_by_monitor", "monitor", "cursor"),
    Index("lookalike_events_by_collection", "collection", "cursor"),
)

# One row. Its lock puts cursors in the order of commits, which a sequence would not.
event_log = Table(
    "lookalike_event_log",
    schema,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("latest", BigInteger, nullable=False),
    Column("trimmed", BigInteger, nullable=False),  # events up to here have expired
)

webhooks = Table(
    "lookalike_webhooks",
    schema,
    Column("id", Text(collation="C"), primary_key=True),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("collection", Integer, ForeignKey(collections.c.id, ondelete="CASCADE")),
    Column("monitor", Text(collation="C"), ForeignKey(monitors.c.id, ondelete="CASCADE")),
    Column("created", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Column("cursor", BigInteger, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Column("due", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),  # also a lease
)
