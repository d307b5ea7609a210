"""Cuts a message down to its telling part, with `…` at each cut."""

import re
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.digest import Role
from core.text.cleaning import CODE_BLOCK, QUOTED_LINE, URL, parts, visible, width
from core.text.phrases import count_cues
from core.text.secrets import CUT
from core.text.sentences import split_sentences
from core.text.words import Kind, split_words

PICK_WIDTH, CONTEXT_WIDTH = 240, 140  # columns
_URL_WIDTH = 64
_SAYS_SOMETHING, _CONSIDERED = 1.0, 12  # a score; a count of sentences
_STRETCH = 1.4  # a sentence may run this far over, since a cut inside it could change its meaning

_ERROR_LINE = re.compile(
    r"(?:Error|Exception)\b|\b(?:ERROR|FATAL|FAIL|FAILED|CRITICAL|panic|E\d{2,4})\b"
    r"|(?i:\b(?:error|fatal|failed|denied|refused|timed out|not found|segmentation fault)\b)|エラー|错误|錯誤"
)
_LOG_LINE = re.compile(
    r"\s*(?:at \S+[ (]|File \"|Traceback|\[?\d{2,4}[-/:]\d\d[-/:]\d\d"
    r"|\[?(?:INFO|DEBUG|WARN|TRACE|ERROR)|[$#>] )"
)
_QUALIFIES = re.compile(
    r"\W*(?:(?:but|however|except|unless|actually|not|no|just kidding|jk|scratch that|edit)\b"
    r"|ただし|ただ、|でも|しかし|が、|と思|但|不过|不過|可是|除非)",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"\s*[•◦・*-]\s")
_CUES = {
    **dict.fromkeys(("decision", "cause", "reversal", "shipped", "summary"), 1.0),
    **dict.fromkeys(("problem", "commitment", "deadline", "date", "request", "advice", "announcement"), 0.4),
    **dict.fromkeys(("greeting", "thanks", "apology", "laughter", "leisure", "praise", "leaning"), -0.8),
}
_CUES_OF_ROLE: dict[Role, dict[str, float]] = {
    "decision": {"decision": 1.5, "reversal": 1.5},
    "action": {"commitment": 1.5, "request": 1.5},
    "answer": {"cause": 1, "advice": 1},
    "open": {"question": 2, "problem": 0.5, "shipped": -1},
    "question": {"question": 1.2, "problem": 1, "shipped": -1},
}


class _Piece(NamedTuple):
    """A sentence, or a line of code."""

    text: str
    is_code: bool
    follows_cut: bool

    @property
    def is_log(self) -> bool:
        return self.is_code or bool(_LOG_LINE.match(self.text))


def excerpt(text: str, role: Role = "plain", limit: int = PICK_WIDTH) -> str:
    """One line of the text, without secrets, spoilers, struck text or others' words among the author's."""
    pieces, ends_in_cut = _pieces(visible(text))
    chosen = set(range(len(pieces)))
    if sum(width(piece.text) for piece in pieces) > limit:
        chosen = _choose(pieces, role, limit)
    line = ""
    for number, piece in enumerate(pieces):
        line += CUT + " " if piece.follows_cut or number not in chosen else ""
        line += _shortened(piece.text, int(limit * _STRETCH)) if number in chosen else ""
    return re.sub(rf"{CUT}(?:\s*{CUT})+", CUT, " ".join((line + CUT * ends_in_cut).split()))


def _pieces(text: str) -> tuple[list[_Piece], bool]:
    wants_quoted = parts(text).is_quotation
    pieces: list[_Piece] = []
    cut = False
    for number, block in enumerate(CODE_BLOCK.split(text)):
        is_code = number % 2 == 1
        for line in filter(str.strip, block.split("\n")):
            quoted = None if is_code else QUOTED_LINE.match(line)
            if bool(quoted) != wants_quoted:
                cut = True
                continue
            # The marks of a fence or of a quotation's later lines are text that was left out.
            cut |= bool(pieces) and (bool(quoted) or pieces[-1].is_code != is_code)
            line = URL.sub(_short_url, quoted[1] if quoted else line) + " "
            for sentence in [line] if is_code or _LOG_LINE.match(line) else split_sentences(line):
                pieces.append(_Piece(sentence, is_code, cut))
                cut = False
    return pieces, cut


def _choose(pieces: list[_Piece], role: Role, limit: int) -> set[int]:
    """The best sentence and the one that names the subject; then their neighbours, while they fit."""
    scores, widths = _scores(pieces, role), [width(piece.text) for piece in pieces]
    ranked = np.argsort(-scores, kind="stable").tolist()
    lead = int(np.argmax(scores >= min(_SAYS_SOMETHING, scores.max())))

    def with_qualifier(number: int) -> set[int]:
        if number + 1 == len(pieces):
            return {number}
        leads_in = pieces[number].text.rstrip().endswith((":", "：")) and not pieces[number + 1].is_log
        return {number, number + 1} if leads_in or _QUALIFIES.match(pieces[number + 1].text) else {number}

    chosen = with_qualifier(ranked[0])
    if sum(widths[each] for each in chosen | with_qualifier(lead)) <= limit * _STRETCH:
        chosen |= with_qualifier(lead)
    for number in ranked[:_CONSIDERED] * 2:  # twice, since a choice makes new neighbours
        wider = chosen | with_qualifier(number)
        is_neighbour = not chosen.isdisjoint((number - 1, number + 1))
        if is_neighbour and scores[number] >= 0 and sum(widths[each] for each in wider) <= limit:
            chosen = wider
    return chosen


def _scores(pieces: list[_Piece], role: Role) -> Floats:
    words = split_words([parts(piece.text).prose for piece in pieces])
    cues = count_cues(words)
    subject_words = np.bincount(words.rows, words.kinds[words.ids] <= Kind.IDENTIFIER, len(pieces))
    scores = np.minimum(subject_words, 6) / 4 + 1 / (1 + np.arange(len(pieces))) - 1.0 * (subject_words < 2)
    for name, weight in (*_CUES.items(), *_CUES_OF_ROLE.get(role, {}).items()):
        scores += weight * (cues[name] > 0)
    is_log = np.array([piece.is_log for piece in pieces])
    errors = [number for number, piece in enumerate(pieces) if _ERROR_LINE.search(piece.text)]
    # A block that is the whole post and holds no error is shown from its top.
    is_bulk = is_log.sum() > 2 and (errors or not is_log.all())
    scores[is_log] = -1 - np.arange(is_log.sum()) / len(pieces) if is_bulk else 0.5
    if errors and is_log.any():
        # A trace ends in its cause; the lines above only name it in passing.
        telling = [
            number for number in errors if re.search(r"(?i:error|exception|fatal)\W*:", pieces[number].text)
        ]
        scores[telling[-1] if telling else errors[0]] = 2.5
    scores[[bool(URL.search(piece.text)) for piece in pieces] & ~is_log] += 0.5
    # An item says little without the line that leads into its list.
    scores[[bool(_LIST_ITEM.match(piece.text)) for piece in pieces]] -= 0.5
    return np.asarray(scores)


def _shortened(sentence: str, limit: int) -> str:
    """Keep the end too: Japanese negates there, and English often qualifies there."""
    if width(sentence) <= limit:
        return sentence
    room = limit * len(sentence) // width(sentence)
    head, tail = sentence[: room // 2], sentence[-(room // 4) :]
    # Whole words and clauses, where there is a break nearby.
    head = re.sub(r"(?<=[\s、，])[^\s、，]{0,20}\Z", "", head)
    tail = re.sub(r"\A[^\s、，]{0,20}(?:[、，]|(?=\s+\S))", "", tail)
    return head + CUT + tail


def _short_url(match: re.Match[str]) -> str:
    url = match[0]
    if len(url) <= _URL_WIDTH:
        return url
    steps = re.split(r"[?#]", url[:_URL_WIDTH], maxsplit=1)[0].split("/")
    while len(steps) > 3 and len("/".join(steps)) > _URL_WIDTH - 8:
        steps.pop()
    short = "/".join(steps)[:_URL_WIDTH]
    return url[: len(short) + 1] + CUT
