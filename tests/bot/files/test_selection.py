from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from bot.files.channel import Channel
from bot.files.selection import Scope, select
from core.errors import MatomeError
from core.limits import MAX_POSTS
from core.thread import Post

NOW = datetime(2026, 11, 20, 18, tzinfo=UTC)  # a Friday


def on(day, **more):
    return Post(str(day), "text", time=datetime(2026, 11, day, 16, tzinfo=UTC), **more)


def kept(posts, **scope):
    thread = select(Channel("ops", posts), Scope(NOW, **scope)).thread
    return " ".join(f"({post.id})" if post.context_only else post.id for post in thread.posts)


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({}, "16 17 18 19 20"),
        ({"since": "2026-11-19"}, "19 20"),
        ({"until": "2026-11-17"}, "16 17"),
        ({"since": "2026-11-17", "until": "2026-11-17"}, "17"),
        ({"since": "2026-11-18T16:00Z", "until": "2026-11-20T16:00Z"}, "18 19"),
        ({"since": "2026-11-17..2026-11-18"}, "17 18"),
        ({"since": "wednesday"}, "18 19 20"),
        ({"since": "昨日"}, "19 20"),
        ({"since": "2d"}, "19 20"),
        ({"until": "2d"}, "16 17 18"),
        ({"until": "yesterday"}, "16 17 18 19"),
        ({"until": "today"}, "16 17 18 19 20"),
        ({"until": "09:00"}, "16 17 18 19"),
        ({"since": "last 2", "until": "2026-11-18"}, "17 18"),
        ({"since": "2026-11-19", "zone": ZoneInfo("Asia/Tokyo")}, "18 19 20"),
    ],
)
def test_periods(scope, expected):
    assert kept([on(day) for day in range(16, 21)], **scope) == expected


def test_without_a_zone_days_are_the_files_own():
    early = Post("1", "text", time=datetime(2026, 11, 19, 1, tzinfo=timezone(timedelta(hours=9))))
    assert kept([early], since="2026-11-19") == "1"


def test_a_new_reply_keeps_its_old_parent_as_context():
    assert kept([on(1), on(2), on(20, reply_to="1")], since="today") == "(1) 20"


def test_a_bots_post_is_context_where_someone_replied_and_counted_as_left_out():
    posts = [on(1, context_only=True), on(2, context_only=True), on(3, reply_to="1")]
    assert kept(posts) == "(1) 3"
    assert kept(posts, bots=True) == "1 2 3"
    selection = select(Channel("ops", posts, notices=[on(1).time, on(3).time]), Scope(NOW, "2026-11-02"))
    assert (selection.bot_posts, selection.notices) == (1, 1)


@pytest.mark.parametrize(
    ("scope", "cause"),
    [
        ({"since": "whenever"}, "--since: cannot read 'whenever'"),
        ({"since": "today", "until": "monday"}, "period is empty"),
        ({"since": "0001-01-01T00:00Z"}, "between the years"),
        ({"until": "last 5"}, "not a count"),
        ({"since": "today"}, "have no times"),
    ],
)
def test_a_period_that_cannot_apply_is_refused(scope, cause):
    with pytest.raises(MatomeError, match=cause):
        kept([Post("1", "text")], **scope)


def test_too_many_posts_are_refused_with_the_way_out():
    with pytest.raises(MatomeError, match="--since"):
        kept([on(1)] * (MAX_POSTS + 1))
