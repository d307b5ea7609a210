"""Groups picks by subject, and names each subject."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats, Ints, roots
from core.coverage.likeness import cosines, rarities, weighted
from core.task import Task
from core.text.cleaning import parts, visible
from core.text.nouns import noun_phrases
from core.text.words import Kind, fold, split_words

_SAME_SUBJECT = 0.3  # cosine between conversations
_MOST_MERGED = 500  # conversations compared pair by pair
_KEYWORDS = 3
_NAMING_POSTS, _NAMING_CHARACTERS = 6, 400


def group_by_topic(task: Task, picks: Ints) -> list[list[int]]:
    """Sorted picks by conversation, joining conversations that use the same words. Earliest topic first."""
    window, conversations = task.window, task.reading.links.conversations
    starts, of_pick = np.unique(conversations[picks], return_inverse=True)
    topic = np.arange(len(starts))
    if 1 < len(starts) <= _MOST_MERGED:
        posts = np.flatnonzero(np.isin(conversations, starts))
        emphasis = np.where(np.isin(posts, picks), 1.0, 0.4)
        membership = csr_array(
            (emphasis, (np.searchsorted(starts, conversations[posts]), np.arange(len(posts))))
        )
        likeness = np.tril(cosines(membership @ weighted(window.words, posts)))
        untitled = np.array([not window.posts[start].title for start in starts])
        likeness *= (window.channels[starts] == window.channels[starts, None]) & untitled & untitled[:, None]
        topic = roots(np.where(likeness.max(axis=1) >= _SAME_SUBJECT, likeness.argmax(axis=1), topic))
    groups: dict[int, list[int]] = {}
    for pick, its_topic in zip(picks.tolist(), topic[of_pick].tolist(), strict=True):
        groups.setdefault(its_topic, []).append(pick)
    return list(groups.values())


def name_topics(task: Task, topics: Sequence[Sequence[int]]) -> list[tuple[str, ...]]:
    """A few keywords for each topic, taken from the posts that it shows."""
    window = task.window
    names = {word for author in {post.author for post in window.posts} for word in fold(author).split()}
    candidates = [_candidates(task, posts, names) for posts in topics]
    words = split_words([phrase for phrases in candidates for phrase in phrases], _language(task, topics))
    numbers = {term: number for number, term in enumerate(window.words.terms)}
    in_window = np.array([numbers.get(term, 0) for term in words.terms], dtype=np.int64)
    quality = task.model.lexicon.specificity_of(words.terms) ** 2 * (words.kinds <= Kind.IDENTIFIER)
    quality = quality * np.sqrt(rarities(window.words)[in_window]) if numbers else quality
    keywords, row = [], 0
    for posts, phrases in zip(topics, candidates, strict=True):
        worth = quality * np.log1p(_users(task, posts)[in_window]) if numbers else quality
        scored = []
        for phrase, uses in phrases.items():
            terms = words.ids[words.offsets[row] : words.offsets[row + 1]].tolist()
            values = [worth[term] for term in terms]
            # Two words of a spaced script are a name only if each is a good one.
            score = 1.5 * min(values) if " " in phrase else max(values) * (1.3 if len(values) > 1 else 1)
            scored.append((score * uses**0.5, phrase, set(terms)))
            row += 1
        keywords.append(_distinct_best(scored))
    return keywords


def _candidates(task: Task, posts: Sequence[int], names: set[str]) -> dict[str, int]:
    """Each noun phrase as first written, and how many of the posts have it."""
    window, written, uses = task.window, dict[str, str](), dict[str, int]()
    for post in posts[:_NAMING_POSTS]:
        prose = parts(visible(window.posts[post].text)).prose
        for phrase in dict.fromkeys(noun_phrases(prose[:_NAMING_CHARACTERS], window.words.languages[post])):
            if names.isdisjoint(fold(phrase).split()):
                first = written.setdefault(phrase.lower(), phrase)
                uses[first] = uses.get(first, 0) + 1
    return uses


def _users(task: Task, posts: Sequence[int]) -> Floats:
    """How many posts of these posts' conversations use each term."""
    conversations, content = task.reading.links.conversations, task.window.words.content
    members = np.flatnonzero(np.isin(conversations, conversations[list(posts)]))
    return np.bincount(content[members].indices, minlength=content.shape[1]).astype(np.float64)


def _language(task: Task, topics: Sequence[Sequence[int]]) -> str:
    languages = [task.window.words.languages[post] for posts in topics for post in posts]
    return "ja" if languages.count("ja") > languages.count("zh") else "zh"


def _distinct_best(scored: list[tuple[float, str, set[int]]]) -> tuple[str, ...]:
    scored.sort(key=lambda entry: -entry[0])
    taken: set[int] = set()
    keywords = []
    for score, phrase, terms in islice(scored, 20):
        if taken.isdisjoint(terms) and score > 0.45 * scored[0][0] and len(keywords) < _KEYWORDS:
            keywords.append(phrase)
            taken |= terms
    return tuple(keywords)
