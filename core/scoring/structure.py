"""What a post's place among the others says of it: what it answers, how it was answered, what came of it."""

import numpy as np
from scipy.sparse import csr_array

from core.arrays import (
    NONE,
    Floats,
    following,
    group_max,
    group_total,
    latest,
    local_mean,
    previous,
    running_total,
    sigmoid,
    take,
)
from core.conversations.linker import Links
from core.scoring.signals import Columns, pause, standing
from core.window import Window

_OF_PARENT = (
    *("size", "word_pick", "word_question", "word_decision", "word_opens", "cue_question", "cue_problem"),
    *("cue_request", "cue_proposal", "cue_not_solved", "reactions", "has_url"),
)
_OF_REPLIES = (
    *("size", "word_answer", "word_pick", "cue_thanks", "cue_solved", "cue_not_solved", "cue_agreement"),
    *(
        "cue_denial",
        "cue_laughter",
        "cue_praise",
        "cue_question",
        "cue_commitment",
        "cue_hedge",
        "cue_advice",
    ),
)
_OF_NEIGHBOURS = ("size", "word_pick", "word_question", "word_answer", "has_url", "cue_thanks", "reactions")
_OF_CONVERSATION = (
    "word_pick",
    "cue_leisure",
    "cue_laughter",
    "cue_problem",
    "cue_stakes",
    "size",
    "reactions",
)
_LATER = ("cue_solved", "cue_change", "cue_decision", "cue_thanks", "cue_cause")


def structure(window: Window, columns: Columns, links: Links) -> Columns:
    """Named measures of each post, given its signals and word traits."""
    return (
        _exchanges(window, columns, links)
        | _conversation(window, columns, links)
        | _neighbours(window, columns)
        | _same_subject(window, columns)
    )


def _exchanges(window: Window, columns: Columns, links: Links) -> Columns:
    """Expectations over the links' chances, so that a doubtful link counts for less."""
    size, speakers = len(window), window.speakers
    post, slot = np.nonzero(links.chances > 0.02)
    other, chance = links.candidates[post, slot], links.chances[post, slot]
    by_other = speakers[post] != speakers[other]
    answers = csr_array((chance * by_other, (post, other)), shape=(size, size))
    continues = csr_array((chance * (~by_other & (post != other)), (post, other)), shape=(size, size))
    # The later lines of one thought share its question and its answers.
    of_parent = answers @ _table(columns, _OF_PARENT)
    of_parent += 0.7 * (continues @ of_parent)
    replies = answers.T @ np.column_stack([np.ones(size, dtype=np.float32), _table(columns, _OF_REPLIES)])
    through_own = continues.T @ replies
    own = _table(columns, ("size", "word_pick", "word_question", "has_url", "cue_solved"))
    return {
        "opens": np.bincount(post, chance * (post == other), size),
        "answers_other": answers.sum(axis=1),
        "continues_own": continues.sum(axis=1),
        "own_replies": continues.sum(axis=0),
        "link_certainty": links.chances.max(axis=1),
        "replies_at_two_steps": np.log1p(answers.T @ replies[:, 0]),
        "parent_replies": np.log1p(answers @ replies[:, 0]),
        "parent_pause": pause(window.seconds - window.seconds[links.parents]),
        **_named("parent", _OF_PARENT, of_parent),
        **_named("replies", ("count", *_OF_REPLIES), np.arcsinh(replies)),
        **_named("later_replies", ("count", "size", "word_answer"), np.arcsinh(through_own[:, :3])),
        **_named("before_own", ("size", "pick", "question", "url", "solved"), continues @ own),
        **_named("after_own", ("size", "pick", "question", "url", "solved"), np.arcsinh(continues.T @ own)),
    }


def _conversation(window: Window, columns: Columns, links: Links) -> Columns:
    root, speakers, ones = links.conversations, window.speakers, np.ones(len(window))
    count, place = group_total(root, ones), running_total(root, ones)
    member = np.unique(root * len(window) + speakers, return_inverse=True)[1]
    is_starter = speakers == speakers[root]
    newcomer = 1.0 * (previous(member) == NONE)

    def later(values: Floats) -> Floats:
        return group_total(root, values) - running_total(root, values) - values

    starter_next = latest(np.where(is_starter, root, NONE)[::-1], root[::-1])[::-1]
    starter_next = np.where(starter_next == NONE, NONE, len(window) - 1 - starter_next)
    measures = {
        "conversation_size": np.log(count),
        "conversation_place": np.log1p(place),
        "conversation_share": place / count,
        "conversation_left": np.log(count - place),
        "conversation_people": np.log(group_total(root, newcomer)),
        "is_starter": 1.0 * is_starter,
        "first_in_conversation": newcomer,
        "last_in_conversation": 1.0 * (following(member) == NONE),
        "own_share": group_total(member, ones) / count,
        "later_by_others": np.log1p(count - place - group_total(member, ones) + running_total(member, ones)),
    }
    for name in _OF_CONVERSATION:
        measures[f"conversation_{name}"] = group_total(root, columns[name]) / (count + 1)
    for name in (
        "size",
        "word_pick",
        "word_question",
        "word_opens",
        "cue_problem",
        "cue_leisure",
        "reactions",
    ):
        measures[f"root_{name}"] = columns[name][root]
    for name in _LATER:
        measures[f"later_{name}"] = np.log1p(later(columns[name]).clip(0))
    for name in ("cue_solved", "cue_thanks", "cue_not_solved", "cue_question"):
        measures[f"starter_next_{name}"] = take(columns[name], starter_next) * ~is_starter
    for name in ("size", "word_pick", "word_answer", "reactions"):
        measures[f"below_best_{name}"] = group_max(root, columns[name]) - columns[name]
    for name in ("word_pick", "word_decision", "word_answer", "word_question"):
        chance = sigmoid(2 * columns[name] - 2)
        measures[f"earlier_{name}"] = np.log1p(running_total(root, chance).clip(0))
        measures[f"later_{name}"] = np.log1p(later(chance).clip(0))
    return measures


def _neighbours(window: Window, columns: Columns) -> Columns:
    table, speakers = _table(columns, _OF_NEIGHBOURS), window.speakers
    own_posts = group_total(speakers, np.ones(len(window)))
    measures = {
        **_named("previous", _OF_NEIGHBOURS, take(table, previous(window.channels))),
        **_named("next", _OF_NEIGHBOURS, take(table, following(window.channels))),
        "author_word_pick": group_total(speakers, columns["word_pick"]) / (own_posts + 1),
        "author_word_question": group_total(speakers, columns["word_question"]) / (own_posts + 1),
        "author_word_answer": group_total(speakers, columns["word_answer"]) / (own_posts + 1),
    }
    for name in ("word_pick", "word_spoken_pick"):
        measures[f"{name}_standing"] = standing(columns[name])
    for name in (
        "size_standing",
        "word_pick",
        "word_spoken_pick",
        "cue_leisure",
        "cue_laughter",
        "mean_centrality",
    ):
        measures[f"around_{name}"] = local_mean(columns[name], 4)
    return measures


def _same_subject(window: Window, columns: Columns) -> Columns:
    """What is said nearby in the same words, in whichever conversation: a reversal can come hours later."""
    decided = sigmoid(2 * columns["word_decision"] - 2)
    marks = {
        "pick": sigmoid(2 * columns["word_pick"] - 2),
        "decision": decided,
        "change": columns["cue_change"],
        "changed_decision": columns["cue_change"] * np.sqrt(decided),
        "question": sigmoid(2 * columns["word_question"] - 2),
        "leisure": columns["cue_leisure"],
    }
    measures = {}
    for name, values in marks.items():
        earlier, later = window.uses.echoes(values)
        measures[f"subject_earlier_{name}"], measures[f"subject_later_{name}"] = (
            np.sqrt(earlier),
            np.sqrt(later),
        )
    return measures


def _table(columns: Columns, names: tuple[str, ...]) -> Floats:
    return np.stack([columns[name] for name in names], axis=1)


def _named(prefix: str, names: tuple[str, ...], table: Floats) -> Columns:
    return {f"{prefix}_{name}": column for name, column in zip(names, table.T, strict=True)}
