"""What the linker sees of a post and one of its candidates."""

import numpy as np

from core.arrays import NONE, Floats, Ints, following, latest, previous, take
from core.conversations.candidates import candidates, lanes
from core.scoring.signals import Columns, pause
from core.window import Window

POST_SIGNALS = (
    *(
        "size",
        "subject_words",
        "has_url",
        "has_code",
        "has_identifier",
        "symbol_share",
        "signed",
        "addresses",
    ),
    *("ends_with_question", "capitalised", "fresh_share", "since_own_post", "until_own_post", "own_pause"),
    *("pause_before", "usual_pause", "crowd", "continues", "is_continued", "taken_up"),
    *("cue_question", "cue_wh_question", "cue_asks_anyone", "cue_problem", "cue_advice", "cue_thanks"),
    *(
        "cue_agreement",
        "cue_denial",
        "cue_greeting",
        "cue_laughter",
        "cue_leaning",
        "cue_aside",
        "cue_leisure",
    ),
    *("cue_announcement", "cue_first_person", "cue_second_person", "cue_request"),
    *("word_opens", "word_question", "word_answer"),
)
_SKETCH_WORDS = 8  # of 64 bits


class Pairs:
    """Measures of each post against its candidates, made a slice at a time to bound memory."""

    def __init__(self, window: Window, columns: Columns) -> None:
        self.lane = lanes(window)
        self.candidates = candidates(window, self.lane)
        self.posts: Floats = np.stack([columns[name] for name in POST_SIGNALS], axis=1)
        self._window = window
        speakers, addressees = window.speakers, window.addressees
        self._own_last, self._own_next = previous(speakers), following(speakers)
        naming = latest(np.where(addressees == NONE, NONE, speakers), speakers)
        self._last_named = take(addressees, naming, NONE)
        self._last_named_by = take(speakers, latest(addressees, speakers), NONE)
        self._next_named = take(addressees, self._own_next, NONE)
        self._sketches = _sketches(window)
        self._sketch_sizes = np.bitwise_count(self._sketches).sum(axis=0, dtype=np.float32)
        self._author_sketches = self._sketches.copy()
        earlier = self._own_last
        for _ in range(2):
            self._author_sketches |= take(self._sketches.T, earlier).T
            earlier = take(self._own_last, earlier, NONE)

    def measures(self, post: Ints, other: Ints) -> Floats:
        """Pairs by measures, for each post and the other at the same place."""
        window = self._window
        speaker, other_speaker = window.speakers[post], window.speakers[other]
        named, other_named = window.addressees[post], window.addressees[other]
        own_last, other_next = self._own_last[post], self._own_next[other]
        distinct = post != other
        shared = _overlap(self._sketches, post, other) * distinct
        is_latest = (other_next == NONE) | (other_next >= post)
        measures = [
            ~distinct,
            post - other == 1,
            np.log1p(post - other) / 2,
            pause(window.seconds[post] - window.seconds[other]),
            (speaker == other_speaker) & distinct,
            other == own_last,
            other > own_last,
            is_latest,
            ~is_latest & (self._own_next[other_next] < post) & (self._own_next[other_next] != NONE),
            named == other_speaker,
            other_named == speaker,
            (named == other_named) & (named != NONE) & distinct,
            (other_named != NONE) & (other_named != speaker) & (other_named != named),
            self._last_named[post] == other_speaker,
            self._last_named[other] == speaker,
            self._last_named_by[post] == other_speaker,
            self._last_named_by[other] == speaker,
            (self._last_named[other] == named) & (named != NONE),
            self._next_named[post] == other_speaker,
            self._next_named[other] == speaker,
            window.speakers[np.minimum(post + 1, len(window) - 1)] == other_speaker,
            (window.speakers[np.maximum(other - 1, 0)] == speaker) & distinct,
            np.log1p(np.where(other_next > post, other_next - post, 100).clip(0, 100)) / 3,
            np.log1p(shared),
            shared / np.sqrt((self._sketch_sizes[post] + 1) * (self._sketch_sizes[other] + 1)) * 3,
            np.log1p(_overlap(self._author_sketches, post, other)) * (speaker != other_speaker),
        ]
        return np.array(measures, dtype=np.float32).T


def _sketches(window: Window) -> Ints:
    """A set of bits for each post's subject words, so that an overlap is one AND and a count."""
    content = window.words.content
    recurs = np.bincount(content.indices, minlength=content.shape[1]) > 1
    kept = recurs[content.indices]
    post = np.repeat(np.arange(len(window)), window.words.subject_counts)[kept]
    word, bit = np.divmod(np.cumsum(recurs)[content.indices[kept]] % (64 * _SKETCH_WORDS), 64)
    sketches = np.zeros((_SKETCH_WORDS, len(window)), dtype=np.uint64)
    np.bitwise_or.at(sketches, (word, post), np.uint64(1) << bit.astype(np.uint64))
    return sketches


def _overlap(sketches: Ints, post: Ints, other: Ints) -> Floats:
    shared = np.zeros(len(post), dtype=np.float32)
    for word in sketches:
        shared += np.bitwise_count(word[post] & word[other])
    return shared
