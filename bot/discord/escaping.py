"""Users' text, made safe to show as one line of Discord's markup.

The SDK's `escape_markdown` lets through a second masked link, lists, channel links and timestamps.
"""

import re

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARK = r"[\\*_~|`<>\[\]@]|:(?=//)|^[#+-]|(?<=\d)\.(?=\s|$)"
# A backslash inside a URL would break it, so a whole one is wrapped instead. One that was cut stays text.
_URL = r"""https?://[^\s<>|*`\\\[\]…、。（）「」，]*[^\s<>|*`\\\[\]…、。（）「」，.,:;!?"')]"""
_MARKS = re.compile(_MARK)
_URLS_AND_MARKS = re.compile(rf"""(?P<url>{_URL})(?=[.,:;!?"')]*(?:[\s<>、。（）「」，]|$))|{_MARK}""")


def escape(text: str, *, links: bool = False) -> str:
    """Make every character show as itself. With `links`, bare URLs stay clickable and never unfurl."""
    line = " ".join(_INVISIBLE.sub(" ", text).split())
    pattern = _URLS_AND_MARKS if links else _MARKS
    return pattern.sub(lambda found: f"<{found[0]}>" if found.lastgroup else f"\\{found[0]}", line)


def size(text: str) -> int:
    """The length in UTF-16 units, which is never less than what Discord counts."""
    return len(text.encode("utf-16-le")) // 2
