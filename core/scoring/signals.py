"""What can be said of each post before any model runs.

Everything is measured against the post's neighbourhood, never the whole window, so that models fitted on
windows of a hundred posts hold for windows of any size.
"""

import re

import numpy as np

from core.arrays import NONE, Floats, Ints, following, local_mean, previous, roots
from core.text.grammar import PartOfSpeech
from core.text.uses import NEIGHBOURHOOD
from core.text.words import Kind
from core.window import Window

Columns = dict[str, Floats]
_LINK_KINDS = {
    "change": re.compile(r"/(?:pull|commit|merge_requests|releases?)/"),
    "ticket": re.compile(r"/(?:issues?|browse)/|show_bug"),
    "source": re.compile(r"/blob/|//gist\.|paste"),
    "amusement": re.compile(r"twitter\.com|//x\.com|youtu|giphy|tenor"),
}


def signals(window: Window) -> Columns:
    """Named measures of each post, all of the order of one."""
    cues = {f"cue_{name}": np.sqrt(counts.clip(0, 4)) for name, counts in window.cues.items()}
    columns = (
        _shape(window) | _grammar(window) | cues | _reception(window) | _rhythm(window) | _vocabulary(window)
    )
    for name in ("size", "subject_words", "reactions", "taken_up"):
        columns[f"{name}_standing"] = standing(columns[name])
    columns["usual_size"] = local_mean(columns["size"], NEIGHBOURHOOD)
    return {name: column.astype(np.float32) for name, column in columns.items()}


def standing(values: Floats) -> Floats:
    """How far each value is above its neighbourhood, in that neighbourhood's standard deviations."""
    mean = local_mean(values, NEIGHBOURHOOD)
    variance = local_mean(values * values, NEIGHBOURHOOD) - mean * mean
    return np.asarray((values - mean) / np.sqrt(variance.clip(0) + 0.01))


def pause(seconds: Floats) -> Floats:
    """A gap in time on a log scale; an unknown gap counts as a short one."""
    return np.log1p(np.where(seconds == seconds, np.abs(seconds), 30) / 30) / 3


def _shape(window: Window) -> Columns:
    words, size = window.words, len(window)
    kinds = words.kinds[words.ids]
    counts = np.bincount(kinds * size + words.rows, minlength=len(Kind) * size).reshape(len(Kind), size)
    tokens = np.diff(words.offsets)
    padded = np.append(kinds, Kind.LINE)
    first, last = padded[words.offsets[:-1]], padded[words.offsets[1:] - 1]
    prose = [part.prose for part in window.parts]
    linking = np.flatnonzero(counts[Kind.URL])
    links = {f"links_{name}": np.zeros(size) for name in _LINK_KINDS}
    for column, pattern in zip(links.values(), _LINK_KINDS.values(), strict=True):
        column[linking] = [bool(pattern.search(window.posts[post].text)) for post in linking]
    return (
        links
        | {f"has_{kind.name.lower()}": np.log1p(counts[kind]) for kind in Kind}
        | {
            "size": np.log1p(tokens),
            "characters": np.log1p([len(text) for text in prose]) / 2,
            "subject_words": np.log1p(words.subject_counts),
            "subject_share": (counts[Kind.CONTENT] + counts[Kind.IDENTIFIER]) / (tokens + 1),
            "symbol_share": (counts[Kind.SYMBOL] + counts[Kind.PUNCTUATION]) / (tokens + 1),
            "code_size": np.log1p([part.code_size for part in window.parts]) / 3,
            "quoted_size": np.log1p([part.quoted_size for part in window.parts]) / 3,
            "starts_with_mention": 1.0 * (first == Kind.MENTION),
            "ends_with_url": 1.0 * (last == Kind.URL),
            "ends_with_emoji": 1.0 * (last == Kind.EMOJI),
            "ends_with_question": np.array([text.endswith(" ?") for text in words.spaced]),
            "ends_with_stop": np.array([text.endswith((".", "。")) for text in prose]),
            "exclaims": np.array(["!" in text for text in words.spaced]),
            "trails_off": np.array([". . ." in text or "・ ・" in text for text in words.spaced]),
            "capitalised": np.array([text[:1].isupper() for text in prose]),
            "japanese": np.array([language == "ja" for language in words.languages]),
            "chinese": np.array([language == "zh" for language in words.languages]),
        }
    )


def _grammar(window: Window) -> Columns:
    """How often a post uses each part of speech, and which it starts and ends with."""
    words, size, kinds = window.words, len(window), len(PartOfSpeech)
    tagged = np.flatnonzero(words.parts_of_speech)
    post, part = words.rows[tagged], words.parts_of_speech[tagged].astype(np.int64)

    def counts(uses: Ints | slice) -> Ints:
        return np.bincount(part[uses] * size + post[uses], minlength=kinds * size).reshape(kinds, size)

    tables = {
        "has": np.log1p(counts(slice(None)), dtype=np.float32),
        "starts_with": counts(np.flatnonzero(np.diff(post, prepend=NONE))),
        "ends_with": counts(np.flatnonzero(np.diff(post, append=NONE))),
    }
    return {
        f"{place}_{each.name.lower()}": table[each]
        for place, table in tables.items()
        for each in PartOfSpeech
        if each
    }


def _reception(window: Window) -> Columns:
    reactions = np.log1p([max(post.score, 0) for post in window.posts])
    is_reply = np.array([post.reply_to is not None for post in window.posts])
    return {
        "reactions": reactions,
        "usual_reactions": local_mean(reactions, NEIGHBOURHOOD),
        "is_reply": is_reply,
        "usual_replies": local_mean(1.0 * is_reply, NEIGHBOURHOOD),
        "replies": np.log1p(np.bincount(window.replied + 1, minlength=len(window) + 1)[1:]),
        "addresses": 1.0 * (window.addressees != NONE),
    }


def _rhythm(window: Window) -> Columns:
    index, speakers, seconds = np.arange(len(window)), window.speakers, window.seconds
    gaps = pause(np.diff(seconds, prepend=seconds[0], append=seconds[-1]))
    continues = np.diff(speakers, prepend=NONE) == 0
    run = roots(index - continues)
    own_last, own_next = previous(speakers), following(speakers)
    far = 2 * NEIGHBOURHOOD
    since = np.where(own_last == NONE, far, index - own_last).clip(0, far)
    until = np.where(own_next == NONE, far, own_next - index).clip(0, far)
    return {
        "timed": 1.0 * ~np.isnan(seconds),
        "signed": np.array([bool(post.speaker) for post in window.posts]),
        "pause_before": gaps[:-1],
        "pause_after": gaps[1:],
        "usual_pause": local_mean(gaps[1:], NEIGHBOURHOOD),
        "recent_pause": local_mean(gaps[1:], 4),
        "continues": 1.0 * continues,
        "is_continued": np.append(continues[1:], 0),
        "place_in_run": np.log1p(index - run),
        "run_size": np.log(np.bincount(run)[run]),
        "since_own_post": np.log(since) / 2,
        "until_own_post": np.log(until) / 2,
        "own_pause": np.where(own_last == NONE, 3, pause(seconds - seconds[own_last])),
        "crowd": local_mean(np.log(since), NEIGHBOURHOOD),
    }


def _vocabulary(window: Window) -> Columns:
    """Whether a post brings up words, and whether others take them up."""
    uses = window.uses
    post, before, after, total = uses.post, uses.before, uses.after, uses.total
    next_speaker = np.append(window.speakers[post[1:]], NONE)[: len(post)]
    by_other = (after > 0) & (next_speaker != window.speakers[post])
    count = total(np.ones(len(post))) + 1
    spread = np.log1p(before + after)
    return {
        "fresh_words": np.log1p(total(1.0 * (before == 0))),
        "fresh_share": total(1.0 * (before == 0)) / count,
        "taken_up": np.log1p(total((before == 0) * np.log1p(after))),
        "echoed": np.log1p(total(1.0 * by_other)),
        "recalled": np.log1p(total(np.log1p(before))),
        "last_word": np.log1p(total((after == 0) * np.log1p(before))),
        "centrality": np.log1p(total(spread)),
        "mean_centrality": total(spread) / count,
    }
