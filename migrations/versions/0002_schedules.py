"""Schedules, their runs and outbox, and catch-up markers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "schedules",
        *_required(sa.Text, "id", "workspace", "owner", "plan", "language", "label", "state", "reason"),
        *_required(sa.Integer, "number", "waited", "attempt"),
        *_required(sa.BigInteger, "covered", "next_due"),
        sa.Column("read_at", sa.BigInteger),
        sa.Column("retry_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("schedules_by_number", "schedules", ["workspace", "number"], unique=True)
    op.create_table(
        "runs",
        *_required(sa.Text, "schedule", "workspace"),
        *_required(sa.BigInteger, "due", "first_due"),
        sa.Column("outcome", sa.Text),
        sa.PrimaryKeyConstraint("schedule", "due"),
    )
    op.create_table(
        "outbox",
        *_required(sa.Text, "schedule", "workspace", "channel", "thread", "key", "fingerprint"),
        *_required(sa.Integer, "number"),
        *_required(sa.BigInteger, "tried_at"),
        sa.Column("message", sa.Text),
        sa.PrimaryKeyConstraint("schedule", "number"),
    )
    op.create_table(
        "markers",
        *_required(sa.Text, "workspace", "person", "channel"),
        *_required(sa.BigInteger, "at"),
        sa.Column("read_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("workspace", "person", "channel"),
    )
