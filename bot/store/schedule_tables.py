"""The tables of schedules and catch-ups. None of them ever holds a message's text."""

from sqlalchemy import Column, Index, Integer, Table, Text

from bot.store.tables import Instant, metadata

schedules = Table(
    "schedules",
    metadata,
    Column("id", Text, primary_key=True),
    Column("workspace", Text, nullable=False),
    Column("number", Integer, nullable=False),  # what people call it
    Column("owner", Text, nullable=False),
    Column("plan", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("label", Text, nullable=False),  # what it sends and where, by the names of when it was made
    Column("covered", Instant, nullable=False),  # the end of the last period told
    Column("read_at", Instant),  # when that period was read
    Column("next_due", Instant, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text, nullable=False),  # for a pause
    Column("retry_at", Instant),  # set while it has a run or a notice to deliver
    Column("waited", Integer, nullable=False),  # seconds, between the attempts at that
    Column("attempt", Integer, nullable=False),  # only the latest may write
    Index("schedules_by_number", "workspace", "number", unique=True),
)

runs = Table(
    "runs",
    metadata,
    Column("schedule", Text, primary_key=True),
    Column("due", Instant, primary_key=True),
    Column("workspace", Text, nullable=False),
    Column("first_due", Instant, nullable=False),  # earlier than `due` if it stands for missed runs too
    Column("outcome", Text),
)

# The messages of a delivery under way. A row is written before its message is sent.
outbox = Table(
    "outbox",
    metadata,
    Column("schedule", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("workspace", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("thread", Text, nullable=False),
    Column("key", Text, nullable=False),  # by which the platform can find it
    Column("fingerprint", Text, nullable=False),
    Column("tried_at", Instant, nullable=False),
    Column("message", Text),  # its id, once it is known to have arrived
)

# How far a person has caught up. The row with no channel holds for each channel that has none of its own.
markers = Table(
    "markers",
    metadata,
    Column("workspace", Text, primary_key=True),
    Column("person", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("read_at", Instant),  # when the messages before `at` were read
)
