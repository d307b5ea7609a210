"""Lays out the picks of any method for a reader."""

import numpy as np

from core.arrays import Ints, Mask, best
from core.coverage.formulation import ALIKE
from core.coverage.likeness import cosines, weighted
from core.digest import Pick, Quote, Role, Topic
from core.layout.context import answers_question, context_of
from core.layout.topics import group_by_topic, name_topics
from core.options import Act
from core.scoring.model import ACTS
from core.task import Task
from core.text.excerpts import CONTEXT_WIDTH, PICK_WIDTH, excerpt

MOST_UNANSWERED = 3
_FOLLOW_UP_WORDS = 3  # subject words; a shorter question in mid-conversation means nothing alone
_SURE_LABEL = 0.45  # a wrong label misleads, and a missing one does not


def arrange(task: Task, picks: Ints) -> tuple[tuple[Topic, ...], tuple[Quote, ...]]:
    """The topics, and the questions that are still unanswered."""
    if not len(picks):
        return (), ()
    picks = np.sort(picks)
    shown = set(picks.tolist())
    contexts: dict[int, dict[int, Role]] = {}
    for pick in picks.tolist():
        contexts[pick] = context_of(task, pick, shown)
        shown |= contexts[pick].keys()
    exchanges = _exchanges(task, picks)
    groups = [
        [pick for first in firsts for pick in exchanges[first]]
        for firsts in group_by_topic(task, np.array(list(exchanges)))
    ]
    is_question = task.reading.has("question") & _asks(task)
    grouped = [
        tuple(_pick(task, pick, contexts[pick], is_question[pick]) for pick in group) for group in groups
    ]
    keywords = name_topics(
        task, [[line for pick in its_picks for line in pick.lines] for its_picks in grouped]
    )
    posts, conversations = task.window.posts, task.reading.links.conversations
    topics = tuple(
        Topic(
            its_keywords,
            its_picks,
            excerpt(posts[conversations[group[0]]].title, limit=CONTEXT_WIDTH),
            posts[group[0]].channel,
        )
        for group, its_picks, its_keywords in zip(groups, grouped, keywords, strict=True)
    )
    questions = [] if task.options.only else _unanswered(task, shown)
    return topics, tuple(_quote(task, post, "open", CONTEXT_WIDTH) for post in questions)


def _exchanges(task: Task, picks: Ints) -> dict[int, list[int]]:
    """The picks under the first of each exchange, so that an answer stands right below its question."""
    exchange_of: dict[int, list[int]] = {}
    for pick in picks.tolist():
        question = int(task.reading.answers.questions[pick])
        follows = question in exchange_of and answers_question(task, pick)
        exchange_of[pick] = exchange_of[question] if follows else []
        exchange_of[pick].append(pick)
    return {pick: exchange for pick, exchange in exchange_of.items() if exchange[0] == pick}


def _pick(task: Task, post: int, context: dict[int, Role], is_question: bool) -> Pick:
    acts = _acts(task, post)
    role: Role = acts[0] if acts else "question" if is_question else "plain"
    beside = tuple(_quote(task, other, why, CONTEXT_WIDTH) for other, why in sorted(context.items()))
    return Pick(_quote(task, post, role, PICK_WIDTH), acts, beside)


def _acts(task: Task, post: int) -> tuple[Act, ...]:
    """The one that was asked for first, then the clearest."""
    reading, cues = task.reading, task.window.cues
    chances = {act: float(reading.chances[act][post]) for act in ACTS}
    chances["answer"] = max(float(reading.answers.chances[post]), float(task.outcomes.confirmed[post]))
    chances["open"] = float(reading.still_open[post])
    if reading.has("action")[post] and cues["commitment"][post] > cues["decision"][post]:
        chances["action"] += 1  # "I'll do it" settles something too, but is a task first
    held = [act for act in ACTS if chances[act] >= _SURE_LABEL or act == task.options.only]
    chances["decision"] += cues["declares"][post]
    return tuple(sorted(held, key=lambda act: (act != task.options.only, -chances[act])))


def _quote(task: Task, post: int, role: Role, limit: int) -> Quote:
    window = task.window
    text = excerpt(window.posts[post].text, role, limit)
    return Quote(window.posts[post], text, int(window.positions[post]), role, window.parts[post].is_quotation)


def _asks(task: Task) -> Mask:
    """The posts that a reader would take for a question at sight."""
    cues = task.window.cues
    needs_help = cues["problem"] + cues["request"] + cues["first_person"]
    return cues["question"] + cues["asks_anyone"] * needs_help > 0


def _unanswered(task: Task, shown: set[int]) -> list[int]:
    """The weightiest open questions that make sense alone, and repeat nothing shown."""
    reading, words = task.reading, task.window.words
    chances = reading.still_open
    is_follow_up = reading.links.parents != np.arange(len(words))
    stands_alone = words.subject_counts >= np.where(is_follow_up, _FOLLOW_UP_WORDS, 1)
    waiting = (chances >= _SURE_LABEL) & task.eligible & stands_alone
    waiting &= _asks(task) & (task.window.cues["leisure"] + task.window.cues["leaning"] == 0)
    if task.copies is not None:
        waiting &= task.copies == 1
    waiting[list(shown)] = False
    candidates = best(chances * np.sqrt(reading.chances["pick"]), waiting, 4 * MOST_UNANSWERED)
    posts = np.concatenate([sorted(shown)[:500], candidates])
    likest = np.tril(cosines(weighted(words, posts))).max(axis=1)
    repeats = likest[len(posts) - len(candidates) :] >= ALIKE
    return sorted(candidates[~repeats][:MOST_UNANSWERED].tolist())
