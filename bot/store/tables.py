"""The tables. Messages' text is in `bodies`, and nowhere else."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    and_,
    text,
)

from bot.events import Place

EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)


class Instant(TypeDecorator[datetime]):
    """Microseconds since 1970, because SQLite's own times drop their zone."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else EPOCH + value * _MICROSECOND


def _key(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in names]


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def within(table: Table, place: Place) -> ColumnElement[bool]:
    """The rows of a thread, of a channel with its threads, or of a whole workspace."""
    fields = {"workspace": place.workspace, "channel": place.channel, "thread": place.thread}
    return and_(*(table.c[name] == value for name, value in fields.items() if value))


metadata = MetaData()

bodies = Table(
    "bodies",
    metadata,
    # Only INTEGER makes this SQLite's own row id, which keeps the rows in the order of their arrival.
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False),
    *_required(LargeBinary, "body"),
)

messages = Table(
    "messages",
    metadata,
    *_key("workspace", "id", "channel"),  # in this order, one query finds a batch that spans many channels
    *_required(Text, "thread", "kind", "author_id", "author", "reply_to"),
    *_required(Boolean, "forwarded", "private"),
    *_required(Instant, "time", "version"),
    *_required(Instant, "stored_at"),  # when it first arrived
    *_required(Instant, "seen_at"),  # when it was last known to exist
    *_required(Instant, "counted_at"),  # when history gave `reactions`; later changes are in their own table
    *_required(JSON, "reactions", "mentions"),
    Column("text_id", BigInteger),
    Column("forwarded_from", Text),
    *_required(Integer, "comment_chars"),  # how much of a forward's text is the forwarder's own
    Index("messages_by_time", "workspace", "channel", "time"),
    Index("messages_by_thread", "workspace", "channel", "thread", "time"),
    Index("messages_by_author", "workspace", "author_id"),
    Index(
        "forwards_by_author",
        "workspace",
        "forwarded_from",
        sqlite_where=text("forwarded_from IS NOT NULL"),
        postgresql_where=text("forwarded_from IS NOT NULL"),
    ),
)

# Each change is kept, so that the count does not depend on the order in which they arrived.
reactions = Table(
    "reactions",
    metadata,
    *_key("workspace", "channel", "id", "person", "emoji"),
    Column("at", Instant, primary_key=True),
    Column("added", Boolean, primary_key=True),
)

threads = Table(
    "threads",
    metadata,
    *_key("workspace", "thread", "channel"),
    Column("text_id", BigInteger),  # its title
    Column("titled_by", Text, nullable=False, server_default=""),  # whoever opened it
    Column("titled_at", Instant, nullable=False, server_default="0"),
    Column("read_at", Instant, nullable=False, server_default="0"),  # when its last whole reading began
)

# What was erased, so that a late event cannot bring it back. Empty keys widen it to a thread, a channel or a
# workspace. It refuses whatever was learned before `at`, and everything if it is final.
tombstones = Table(
    "tombstones",
    metadata,
    *_key("workspace", "id", "thread", "channel"),
    *_required(Instant, "at"),
    *_required(Boolean, "final"),
)

installations = Table("installations", metadata, *_key("workspace"), *_required(Text, "id"))

# The channels that are mirrored.
channels = Table(
    "channels",
    metadata,
    *_key("workspace", "channel"),
    *_required(Instant, "round"),  # when the latest reading of its history was called for
    Column("wanted_at", Instant),  # when somebody last asked for a part not yet read
    Column("wanted_since", Instant),
    *_required(Instant, "paused_until"),  # by a rate limit
)

# History still to be read: a channel's messages, its list of threads, or one thread's messages.
listings = Table(
    "listings",
    metadata,
    *_key("workspace", "channel", "thread", "kind"),
    Column("round", Instant, primary_key=True),
    Column("cursor", Text),
    Column("began", Instant),
    *_required(Instant, "position"),  # how far back it has come
    *_required(Instant, "horizon"),  # what it has yet to find is no newer than this
    Column("earlier_round", Instant),  # one that was interrupted, and has read what is older than its start
    *_required(Boolean, "read_before"),  # it has come back to what that round read
    Column("floor", Instant),  # where that round resumed, and this one may stop
    Column("retry_at", Instant, nullable=False, server_default="0"),
    Column("failures", Integer, nullable=False, server_default="0"),
    Index("listings_by_horizon", "workspace", "horizon"),
    Index("listings_by_channel", "workspace", "channel", "horizon"),
)
Index("listings_in_turn", listings.c.workspace, listings.c.read_before, listings.c.position.desc())

# Who and what is left out or let in. `channel` is empty for the whole workspace, `person` for everybody.
rules = Table(
    "rules",
    metadata,
    *_key("workspace", "channel", "person", "kind"),
    *_required(Text, "name"),
)

people = Table("people", metadata, *_key("workspace", "id"), Column("zone", Text), Column("language", Text))

calls = Table("calls", metadata, *_key("workspace", "channel", "id"), *_required(Instant, "at"))

buttons = Table(
    "buttons",
    metadata,
    *_key("id"),
    *_required(Text, "workspace", "asker", "kind", "payload"),
    *_required(Instant, "at"),
)

# Digests that others can see, with what is needed to make each again.
posted = Table(
    "posted",
    metadata,
    *_key("key"),
    *_required(Text, "workspace", "channel", "thread", "kind", "recipe"),
    *_required(JSON, "parts"),  # the ids of its messages
    Column("pending", Text),  # the key of one more, which was being sent and may have arrived
    Column("pending_since", Instant, nullable=False, server_default="0"),
    Column("changes", Integer, nullable=False, server_default="0"),  # to its quotes, not yet applied
    Column("retry_at", Instant, nullable=False, server_default="0"),
    Column("failures", Integer, nullable=False, server_default="0"),
    Index("posted_by_changes", "changes"),
)

quotes = Table(
    "quotes",
    metadata,
    *_key("workspace", "channel", "id", "posted"),
    *_required(Text, "thread", "author_id"),
    Column("forwarded_from", Text),
    Index("quotes_by_digest", "posted"),
)
