"""Collections, their series, chunks, annotations, and the change log."""

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("""
        CREATE TABLE lookalike_collections (
            id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            uuid uuid NOT NULL,
            name text COLLATE "C" NOT NULL UNIQUE,
            settings jsonb NOT NULL,
            version bigint NOT NULL,
            token bigint NOT NULL,
            count bigint NOT NULL
        );

        CREATE SEQUENCE lookalike_batches;

        CREATE TABLE lookalike_series (
            key bigint PRIMARY KEY,
            length bigint NOT NULL,
            collection integer NOT NULL,
            channels smallint NOT NULL,
            item_bytes smallint NOT NULL,
            id text COLLATE "C" NOT NULL,
            metadata jsonb NOT NULL,
            axes jsonb NOT NULL DEFAULT '{}',
            data bytea,
            recording bigint
        ) WITH (toast_tuple_target = 8160);
        ALTER TABLE lookalike_series ALTER data SET STORAGE EXTERNAL;
        CREATE INDEX lookalike_series_by_id ON lookalike_series (collection, id) WITH (deduplicate_items = off);

        CREATE TABLE lookalike_chunks (
            recording bigint,
            channel integer,
            number integer,
            item_bytes smallint NOT NULL,
            data bytea NOT NULL,
            PRIMARY KEY (recording, channel, number)
        );
        ALTER TABLE lookalike_chunks ALTER data SET STORAGE PLAIN;

        CREATE TABLE lookalike_annotations (
            recording bigint,
            start bigint,
            length bigint,
            label text COLLATE "C",
            metadata jsonb NOT NULL,
            PRIMARY KEY (recording, start, length, label)
        );
        CREATE INDEX lookalike_annotations_spans ON lookalike_annotations (recording, length(to_hex(length)), start)
            WHERE length > 0;

        CREATE TABLE lookalike_changes (
            collection integer REFERENCES lookalike_collections ON DELETE CASCADE,
            version bigint,
            token bigint NOT NULL,
            batch bigint,
            died bytea NOT NULL,
            at timestamptz NOT NULL DEFAULT now(),
            PRIMARY KEY (collection, version)
        );
    """)
