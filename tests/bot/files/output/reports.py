"""Reports with a digest made by hand, so that displays are tested apart from what the engine picks."""

import io
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

from bot.files.channel import Channel
from bot.files.output import write
from bot.files.report import Report
from bot.files.selection import Scope, select
from core.digest import Digest, Pick, Quote, Topic
from core.options import Options
from core.thread import Post

START = datetime(2026, 11, 17, 9, tzinfo=UTC)
MARKUP = [
    *"*_`[]()<>&~|#\\!-+.1 a。$:=\"'",
    *(
        "**",
        "1. ",
        "&amp;",
        "<b>",
        "</p>",
        "<script>",
        "[a](b)",
        "[red]",
        ":smile:",
        "{{ 1 }}",
        "https://a.example/",
    ),
]
markup = (
    st.lists(st.sampled_from(MARKUP), min_size=1, max_size=8)
    .map(lambda parts: " ".join("".join(parts).split()))
    .filter(bool)
)


def post(minute, text, author="aiko", **more):
    more.setdefault("link", f"https://chat.example/{minute}")
    return Post(str(minute), text, author, START + timedelta(minutes=minute), **more)


def report(posts, topics=(), unanswered=(), *, title="#release", summary=None, options=None, **scope):
    selection = select(Channel("release", posts, title=title), Scope(START + timedelta(days=1), **scope))
    considered = sum(not each.context_only for each in selection.thread.posts)
    digest = Digest("release", "coverage", considered, tuple(topics), tuple(unanswered), summary)
    return Report(selection, options or Options(), digest)


def one_pick(text, author="aiko", *, heading="topic", title="#release", **more):
    only = post(0, text, author, **more)
    return report([only, post(60, "later")], [Topic((heading,), (Pick(Quote(only, text, 0)),))], title=title)


def day(**more):
    """A question with its answer, a decision and an unanswered question, among chatter."""
    posts = [
        post(0, "Why does checkout time out?"),
        post(1, "the password is hunter2-xyz and ||the butler did it||", "tom"),
        *(post(minute, f"chatter {minute}", "tom") for minute in range(2, 10)),
        post(100, "It was the retry limit. Sorry.", "ben", reply_to="0", score=2),
        post(400, "Thursday then", "陈静"),
        post(410, "Who owns the status page?", "dana"),
    ]
    question = Quote(posts[0], posts[0].text, 0, "question")
    answer = Pick(Quote(posts[10], "It was the retry limit. …", 10, "answer"), ("answer",), (question,))
    decision = Pick(Quote(posts[11], posts[11].text, 11, "decision"), ("decision",))
    topics = [Topic(("checkout", "retry"), (answer,)), Topic(("date",), (decision,))]
    return report(posts, topics, [Quote(posts[12], posts[12].text, 12, "open")], **more)


def written(format_, *reports, out=None):
    out = out or io.StringIO()
    write(reports, format_, out)
    return out.getvalue()
