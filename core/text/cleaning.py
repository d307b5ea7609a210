"""What of a message may be shown, and which part of that is its author's own prose."""

import re
from typing import NamedTuple

from core.text.secrets import CUT, redact

URL = re.compile(r"<?https?://[!#-;=?-_a-~]*[\w/=#%&+-]>?", re.ASCII)
CODE_BLOCK = re.compile(r"```(?:[\w+-]{1,12}\n)?(.*?)(?:```|\Z)", re.DOTALL)
# `>>12` is a bulletin board's reply anchor, and `>_<` is a face.
QUOTED_LINE = re.compile(r"^(?:>(?![>_<=]|\.<)|＞|>>+ ) ?(.*)", re.MULTILINE)

# Private-use characters that stand in the prose for what was taken out of it.
URL_MARK, CODE_MARK, QUOTE_MARK = "\ue000", "\ue001", "\ue002"

_HIDDEN = re.compile(
    r"""(?P<code> ```.*?``` | `[^`\n]+` | https?://(?:[!-{}]|~(?!~))++ )   # marks mean nothing here
    | \|\|.+?\|\|
    | ~~ [^~] .*? ~~
    # Slack's; not "~5 to ~10" or 月曜~水曜
    | (?<![^\W_]) (?<![~/]) ~ (?![\s/~]) [^~\n]+ (?<![\s(]) ~ (?![^\W_]|[~/])
    """,
    re.VERBOSE | re.DOTALL,
)
# Terminal escapes, other controls, and the marks that reverse the direction of text.
_CONTROLS = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f"
    r"\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_BLANK = re.compile(rf"(?:{_CONTROLS.pattern}|[\s{CUT}])*+")
_WORD = re.compile(r"\w+")
_OWN_WIDTH = 8


class Parts(NamedTuple):
    """A message's own prose, and the size in characters of what else it holds."""

    prose: str
    code_size: int
    quoted_size: int
    is_quotation: bool  # the author adds next to nothing, so `prose` is the quoted words


def visible(text: str) -> str:
    """The whole text without secrets, spoilers, struck-out text or control characters."""
    return redact(_without_hidden(_CONTROLS.sub("", text)))


def parts(text: str) -> Parts:
    """Put a mark in place of each code block, quoted line and URL."""
    text = _without_hidden(text)
    whole = len(text)
    if "```" in text:
        text = CODE_BLOCK.sub(CODE_MARK, text)
    without_code = len(text)
    is_quotation = False
    if (">" in text or "＞" in text) and QUOTED_LINE.search(text):
        own = QUOTED_LINE.sub(QUOTE_MARK, text)
        is_quotation = width("".join(_WORD.findall(URL.sub("", own)))) < _OWN_WIDTH
        text = QUOTED_LINE.sub(QUOTE_MARK + r"\1", text) if is_quotation else own
    without_quotes = len(text)
    if "://" in text:
        text = URL.sub(URL_MARK, text)
    return Parts(text, whole - without_code, without_code - without_quotes, is_quotation)


def is_blank(prose: str) -> bool:
    """Whether nothing is left to show."""
    return bool(_BLANK.fullmatch(prose))


def width(text: str) -> int:
    """Roughly the columns that text takes: Japanese and Chinese characters count double."""
    return (len(text.encode(errors="replace")) + len(text)) // 2


def _without_hidden(text: str) -> str:
    if "~" in text or "||" in text:
        return _HIDDEN.sub(lambda match: match["code"] or CUT, text)
    return text
