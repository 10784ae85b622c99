"""Monitors, their events, and webhooks."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE lookalike_monitors (
            id text COLLATE "C" PRIMARY KEY,
            collection integer NOT NULL REFERENCES lookalike_collections ON DELETE CASCADE,
            series text COLLATE "C" NOT NULL,
            kind text NOT NULL,
            request text NOT NULL,
            created timestamptz NOT NULL DEFAULT clock_timestamp(),
            deleted boolean NOT NULL DEFAULT false,
            recording bigint NOT NULL,
            events_from bigint NOT NULL,
            delivered bigint NOT NULL DEFAULT 0,
            events bigint NOT NULL DEFAULT 0,
            position bigint NOT NULL,
            needs_from bigint NOT NULL,
            error text,
            checkpoint bytea
        );
        ALTER TABLE lookalike_monitors ALTER checkpoint SET STORAGE EXTERNAL;
        CREATE INDEX lookalike_monitors_by_series ON lookalike_monitors (collection, series);

        CREATE TABLE lookalike_events (
            cursor bigint PRIMARY KEY,
            monitor text COLLATE "C" NOT NULL REFERENCES lookalike_monitors ON DELETE CASCADE,
            collection integer NOT NULL,
            raised timestamptz NOT NULL DEFAULT clock_timestamp(),
            details text NOT NULL
        );
        CREATE INDEX lookalike_events_by_monitor ON lookalike_events (monitor, cursor);
        CREATE INDEX lookalike_events_by_collection ON lookalike_events (collection, cursor);

        CREATE TABLE lookalike_event_log (id integer PRIMARY KEY, latest bigint NOT NULL, trimmed bigint NOT NULL);
        INSERT INTO lookalike_event_log VALUES (1, 0, 0);

        CREATE TABLE lookalike_webhooks (
            id text COLLATE "C" PRIMARY KEY,
            url text NOT NULL,
            secret text NOT NULL,
            collection integer REFERENCES lookalike_collections ON DELETE CASCADE,
            monitor text COLLATE "C" REFERENCES lookalike_monitors ON DELETE CASCADE,
            created timestamptz NOT NULL DEFAULT clock_timestamp(),
            cursor bigint NOT NULL,
            failures integer NOT NULL DEFAULT 0,
            error text,
            due timestamptz NOT NULL DEFAULT clock_timestamp()
        );
    """)
