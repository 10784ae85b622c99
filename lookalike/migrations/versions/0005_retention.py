"""Where the kept part of each series starts."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("ALTER TABLE lookalike_series ADD kept_from bigint NOT NULL DEFAULT 0")
