"""The few earlier posts that each post might answer. A fixed number, so linking takes linear time."""

import numpy as np

from core.arrays import NONE, Ints, latest, previous, take
from core.window import Window

RECENT = 9  # posts just before
BUSY_THREAD = 4  # direct replies that make a post the start of a thread


def lanes(window: Window) -> Ints:
    """Where each post was typed: in a platform thread, named by its first post, or else in a channel.

    Slack's replies all point at the thread's first post. Discord's point at the very message answered, and
    stand in the channel among the others.
    """
    replied, size = window.replied, len(window)
    is_reply = replied != NONE
    nested = take(is_reply, replied)
    flat_channel = np.bincount(window.channels, nested)[window.channels] == 0
    busy = np.bincount(replied + 1, minlength=size + 1)[replied + 1] >= BUSY_THREAD
    named = take(np.array([bool(post.title) for post in window.posts]), replied)
    return np.where(is_reply & (flat_channel | busy | named), replied, size + window.channels)


def candidates(window: Window, lane: Ints) -> Ints:
    """Posts by candidates, padded with NONE. The first is the post itself: it may start a conversation."""
    size, speakers, addressees = len(window), window.speakers, window.addressees
    index, crowd = np.arange(size), int(speakers.max()) + 1
    by_speaker = lane * crowd + speakers
    to_speaker = np.where(addressees == NONE, NONE, lane * crowd + addressees)
    own_last = previous(by_speaker)
    in_lane = previous(lane)
    replied = window.replied
    columns = [
        np.where(replied == NONE, index, replied),
        *_chain(in_lane, in_lane, RECENT),
        *_chain(own_last, own_last, 3),
        *_chain(latest(by_speaker, to_speaker), own_last, 4),
        *_chain(latest(to_speaker, by_speaker), previous(to_speaker), 2),
        latest(by_speaker, take(to_speaker, own_last, NONE)),  # whoever the author last spoke to
        *_chain(latest(np.where(window.cues["question"] > 0, lane, NONE), lane), in_lane, 1),
        _sharing_rare_word(window, lane),
    ]
    table = np.stack(columns, axis=1)
    table[(replied != NONE) & (lane != replied), 1:] = NONE  # a direct reply leaves no doubt
    set_apart = np.array(
        [bool(post.title) or post.reply_to is not None or post.context_only for post in window.posts]
    )
    table[set_apart & (replied == NONE), 1:] = NONE  # nor does the first post of a thread
    others = -np.sort(-table[:, 1:], axis=1)
    others[:, 1:][others[:, 1:] == others[:, :-1]] = NONE
    others[others == table[:, :1]] = NONE
    table[:, 1:] = others
    return table


def _chain(first: Ints, step: Ints, length: int) -> list[Ints]:
    links = [first]
    while len(links) < length:
        links.append(take(step, links[-1], NONE))
    return links


def _sharing_rare_word(window: Window, lane: Ints) -> Ints:
    """The post, not too far back, that shares this one's rarest word."""
    content = window.words.content
    post = np.repeat(np.arange(len(window)), window.words.subject_counts)
    key = content.indices + lane[post] * content.shape[1]
    last_use = previous(key)
    earlier = take(post, last_use, NONE)
    reach = post - earlier
    # A word is rare here if the use before the last one is long ago.
    rest = np.where(earlier == NONE, 0, take(np.where(earlier == NONE, 200, reach.clip(0, 200)), last_use))
    usable = (earlier != NONE) & (reach > RECENT) & (reach <= 100)
    score = np.zeros(len(window), dtype=np.int64)
    np.maximum.at(score, post[usable], ((rest - reach + 100) * 128 + reach)[usable])
    return np.where(score > 0, np.arange(len(window)) - score % 128, NONE)
