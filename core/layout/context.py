"""What to show beside a pick so that it can be read alone."""

from collections.abc import Iterator

from core.arrays import NONE, best
from core.digest import Role
from core.task import Task
from core.text.words import Kind

MOST_CONTEXT = 2
_ONE_THOUGHT_SECONDS = 180
_SURE_LINK, _LIKELY_ANSWER = 0.6, 0.3
_STANDS_ALONE = 6  # subject words


def context_of(task: Task, pick: int, shown: set[int]) -> dict[int, Role]:
    """Posts that are not shown elsewhere, each with the reason to show it."""
    outcomes, context = task.outcomes, dict[int, Role]()
    for post, role in _wanted(task, pick):
        unfit = outcomes.reversed_by[post] != NONE or outcomes.refuted[post] or outcomes.bare_verdict[post]
        if post not in shown and not unfit and len(context) < MOST_CONTEXT and _has_words(task, post):
            context.setdefault(post, role)
    return context


def _wanted(task: Task, pick: int) -> Iterator[tuple[int, Role]]:
    """Most needed first."""
    reading, window = task.reading, task.window
    question, parent = int(reading.answers.questions[pick]), int(reading.links.parents[pick])
    root = int(reading.links.conversations[pick])
    leans = _leans(task, pick)
    if answers_question(task, pick):
        question = question if _subject_words(task, question) else root  # "any luck?" explains nothing
        yield question, "question" if reading.has("question")[question] else "parent"
    if window.posts[root].context_only:
        yield root, "parent"
    if reading.has("question")[pick] and not reading.has("open")[pick] and not task.options.author:
        yield from ((answer, "answer") for answer in _best_answer(task, pick))
    yield from ((line, "adjacent") for line in _same_thought(task, pick, leans))
    is_sure = parent != pick and reading.links.chances[pick].max() >= _SURE_LINK
    is_reply = window.replied[pick] != NONE
    if is_reply and (leans or window.replied[pick] == root) and not answers_question(task, pick):
        yield int(window.replied[pick]), "parent"
    elif leans and is_sure and _subject_words(task, parent) >= 2 and not answers_question(task, pick):
        yield parent, "parent"


def answers_question(task: Task, post: int) -> bool:
    """A post that cannot stand alone gets the benefit of the doubt."""
    least = _LIKELY_ANSWER * (0.5 if _leans(task, post) else 1)
    return bool(task.reading.answers.chances[post] >= least or task.outcomes.confirmed[post])


def _leans(task: Task, post: int) -> bool:
    return _subject_words(task, post) < _STANDS_ALONE or bool(task.window.cues["leaning"][post])


def _best_answer(task: Task, question: int) -> list[int]:
    questions, chances = task.reading.answers
    chances = chances + task.outcomes.confirmed
    answers = (questions == question) & ~task.outcomes.refuted & (chances >= _LIKELY_ANSWER)
    return list(best(chances, answers, 1).tolist())


def _same_thought(task: Task, pick: int, leans: bool) -> Iterator[int]:
    """The author's lines just before and after: a link and what it is, or a sentence sent in pieces."""
    window, conversations = task.window, task.reading.links.conversations
    for line in (pick - 1, pick + 1):
        if not 0 <= line < len(window) or window.speakers[line] != window.speakers[pick]:
            continue
        same_place = window.channels[line] == window.channels[pick] and (
            window.replied[line] == window.replied[pick] or conversations[line] == conversations[pick]
        )
        if not same_place or abs(window.seconds[line] - window.seconds[pick]) > _ONE_THOUGHT_SECONDS:
            continue
        is_bare_link = any(_has_link(task, post) and _subject_words(task, post) < 2 for post in (line, pick))
        adds = _subject_words(task, line) >= 2 and task.reading.chances["pick"][line] > (
            0.05 if leans else 0.3
        )
        if is_bare_link or (adds and conversations[line] == conversations[pick]):
            yield line


def _subject_words(task: Task, post: int) -> int:
    return int(task.window.words.subject_counts[post])


def _kinds(task: Task, post: int) -> set[int]:
    words = task.window.words
    return set(words.kinds[words.ids[words.offsets[post] : words.offsets[post + 1]]].tolist())


def _has_link(task: Task, post: int) -> bool:
    return Kind.URL in _kinds(task, post)


def _has_words(task: Task, post: int) -> bool:
    return any(kind <= Kind.NUMBER or kind in (Kind.URL, Kind.CODE) for kind in _kinds(task, post))
