"""Telling a request to Matome from a sentence about it."""

import re

from bot.requests import NotUnderstoodError
from bot.requests.grammar import understood

_GREETING = re.compile(
    r"^\s*(?:(?:hey|hi|hello|ok|okay)(?: there)?\b|ねえ|こんにちは|你好)[\s,!、，！]*", re.IGNORECASE
)


def around_mention(before: str, after: str) -> str | None:
    """The request in the words on either side of a mention; None if they only talk about Matome.

    A request is never quoted, so a message with words before the mention is one only if it reads as one.
    """
    before, after = _GREETING.sub("", before).strip(), after.lstrip(" :,：、，").strip()
    if not before:
        return after
    request = f"{before} {after.rstrip('?!.？！。')}".strip()
    return None if isinstance(understood(request), NotUnderstoodError) else request
