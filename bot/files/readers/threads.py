"""Matome's own format: JSON Lines with one thread a line. Labels are never read."""

from collections.abc import Iterator

from msgspec import Struct

from bot.files.channel import Channel, Reading, tidy
from bot.files.limits import MAX_FILE_MESSAGES, TOO_MANY
from bot.files.readers.documents import Document
from bot.files.times import TimeError, read_times
from core.thread import Post


class _Post(Struct, gc=False):
    id: str | int
    text: str | None
    author: str | int | None = None
    time: str | float | None = None
    reply_to: str | int | None = None
    score: int | None = None
    link: str | None = None


class _Thread(Struct):
    posts: list[_Post]
    id: str | int
    title: str | None = None
    lang: str | None = None


def read_threads(document: Document, reading: Reading) -> Iterator[Channel]:
    for thread in document.decode(list[_Thread]) if document.is_list else [document.decode(_Thread)]:
        if len(thread.posts) > MAX_FILE_MESSAGES:
            raise document.error(TOO_MANY)
        try:
            times = read_times([_time(post.time) for post in thread.posts], reading.zone, reading.date_order)
        except TimeError as error:
            raise document.error(f"post {thread.posts[error.index].id}: {error}") from None
        posts = (
            Post(
                id=str(post.id),
                text=post.text or "",
                author=_text(post.author),
                time=time,
                reply_to=_text(post.reply_to) or None,
                score=post.score or 0,
                link=post.link or "",
            )
            for post, time in zip(thread.posts, times, strict=True)
        )
        language = thread.lang and thread.lang.lower().replace("_", "-").partition("-")[0]
        yield Channel(
            str(thread.id), tidy(posts, document.where), title=thread.title or "", language=language
        )


def _text(value: str | int | None) -> str:
    return "" if value is None else str(value)


def _time(value: str | float | None) -> str:
    return f"{value:f}" if isinstance(value, float) else value or ""
