"""Jobs, their queue, and stored profiles."""

from alembic import op
from procrastinate.schema import SchemaManager

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # The pin on Procrastinate's minor version fixes this text, and a test holds its checksum. The queue can be
    # rebuilt from lookalike_jobs, so a revision that moves the pin may drop it and make it again.
    op.get_bind().exec_driver_sql(SchemaManager.get_schema(), execution_options={"no_parameters": True})
    op.execute("""
        CREATE TABLE lookalike_jobs (
            id text COLLATE "C" PRIMARY KEY,
            number bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
            collection integer NOT NULL REFERENCES lookalike_collections ON DELETE CASCADE,
            kind text NOT NULL,
            request text NOT NULL,
            options text NOT NULL,
            state text NOT NULL,
            progress double precision NOT NULL DEFAULT 0,
            ticket bigint,
            crashes smallint NOT NULL DEFAULT 0,
            wanted boolean NOT NULL DEFAULT false,
            created timestamptz NOT NULL DEFAULT clock_timestamp(),
            started timestamptz,
            seen timestamptz NOT NULL DEFAULT clock_timestamp(),
            finished timestamptz,
            error_code text,
            error text,
            result bytea
        );
        ALTER TABLE lookalike_jobs ALTER result SET STORAGE EXTERNAL;
        CREATE INDEX lookalike_jobs_by_collection ON lookalike_jobs (collection, number);
        CREATE INDEX lookalike_jobs_by_end ON lookalike_jobs (finished);

        CREATE TABLE lookalike_job_attachments (
            job text COLLATE "C" REFERENCES lookalike_jobs ON DELETE CASCADE,
            name text,
            data bytea NOT NULL,
            PRIMARY KEY (job, name)
        );
        ALTER TABLE lookalike_job_attachments ALTER data SET STORAGE EXTERNAL;

        CREATE TABLE lookalike_profiles (
            name text COLLATE "C" PRIMARY KEY,
            collection integer NOT NULL REFERENCES lookalike_collections ON DELETE CASCADE,
            series text COLLATE "C" NOT NULL,
            recording bigint NOT NULL,
            used timestamptz NOT NULL DEFAULT clock_timestamp(),
            data bytea NOT NULL
        );
        ALTER TABLE lookalike_profiles ALTER data SET STORAGE EXTERNAL;
    """)
