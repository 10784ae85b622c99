"""Named keys, and the key that submitted each job."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE lookalike_keys (
            name text COLLATE "C" PRIMARY KEY,
            digest bytea NOT NULL UNIQUE,
            permission text NOT NULL,
            collections text[] NOT NULL,
            created timestamptz NOT NULL DEFAULT clock_timestamp(),
            revoked timestamptz
        );
        ALTER TABLE lookalike_jobs ADD owner text;
    """)
