"""Groups picks by subject, and names each subject."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from core.arrays import NONE, Floats, Ints, roots, take
from core.coverage.likeness import cosines, rarities, weighted
from core.digest import Quote
from core.task import Task
from core.text.cleaning import URL
from core.text.nouns import noun_phrases
from core.text.words import Kind, fold, split_words

_SAME_SUBJECT = 0.3  # cosine between conversations
_MOST_MERGED = 500  # conversations compared pair by pair
_KEYWORDS = 3
_NAMING_QUOTES = 8


def group_by_topic(task: Task, picks: Ints) -> list[list[int]]:
    """Sorted picks by conversation, joining conversations that use the same words. Earliest topic first."""
    window, conversations = task.window, task.reading.links.conversations
    starts, of_pick = np.unique(conversations[picks], return_inverse=True)
    topic: Ints = np.arange(len(starts))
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


def name_topics(task: Task, topics: Sequence[Sequence[Quote]]) -> list[tuple[str, ...]]:
    """A few keywords for each topic, taken from the words that it shows."""
    window = task.window
    names = {word for author in {post.author for post in window.posts} for word in fold(author).split()}
    posts = [np.searchsorted(window.positions, [quote.position for quote in quotes]) for quotes in topics]
    candidates = [_candidates(task, *topic, names) for topic in zip(topics, posts, strict=True)]
    words = split_words([phrase for phrases in candidates for phrase in phrases], window.words.cjk_language)
    numbers = {term: number for number, term in enumerate(window.words.terms)}
    in_window = np.array([numbers.get(term, NONE) for term in words.terms], dtype=np.int64)
    quality = task.model.lexicon.specificity_of(words.terms) * (words.kinds <= Kind.IDENTIFIER)
    # A word used once is more often a turn of phrase than a subject; one used all over tells nothing.
    users = np.bincount(window.words.content.indices, minlength=len(window.words.terms))
    quality = quality * take(np.minimum(users + 1, 4) * np.sqrt(rarities(window.words)), in_window)
    keywords, row = [], 0
    for its_posts, phrases in zip(posts, candidates, strict=True):
        worth = (quality * np.log1p(take(_users(task, its_posts), in_window))).tolist()
        scored = []
        for phrase, weight in phrases.items():
            terms = words.ids[words.offsets[row] : words.offsets[row + 1]].tolist()
            values = [worth[term] for term in terms]
            # Two words of a spaced script are a name only if each is a good one.
            score = 1.6 * min(values) if " " in phrase else max(values) * (1.3 if len(values) > 1 else 1)
            scored.append((score * weight**0.5, phrase, set(terms)))
            row += 1
        keywords.append(_distinct_best(scored))
    return keywords


def _candidates(task: Task, quotes: Sequence[Quote], posts: Ints, names: set[str]) -> dict[str, float]:
    """Each noun phrase as first written, weighed by the quotes that have it. The first sets the subject."""
    written, weights = dict[str, str](), dict[str, float]()
    for place, (quote, post) in enumerate(zip(quotes[:_NAMING_QUOTES], posts, strict=False)):
        for phrase in dict.fromkeys(
            noun_phrases(URL.sub(".", quote.text), task.window.words.languages[post])
        ):
            if names.isdisjoint(fold(phrase).split()):
                first = written.setdefault(phrase.lower(), phrase)
                weights[first] = weights.get(first, 0) + (1 if place else 1.5)
    return weights


def _users(task: Task, posts: Ints) -> Floats:
    """How many posts of these posts' conversations use each term."""
    conversations, content = task.reading.links.conversations, task.window.words.content
    members = np.flatnonzero(np.isin(conversations, conversations[posts]))
    return np.bincount(content[members].indices, minlength=content.shape[1]).astype(np.float64)


def _distinct_best(scored: list[tuple[float, str, set[int]]]) -> tuple[str, ...]:
    scored.sort(key=lambda entry: -entry[0])
    taken: set[int] = set()
    keywords: list[str] = []
    for score, phrase, terms in islice(scored, 20):
        if taken.isdisjoint(terms) and score > 0.45 * scored[0][0] and len(keywords) < _KEYWORDS:
            keywords.append(phrase)
            taken |= terms
    return tuple(keywords)
