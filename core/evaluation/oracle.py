"""Kobayashi et al.'s ApxOpt: how well picking posts can do, given the references."""

import copy
from collections import Counter
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.classical.greedy import GreedyMethod, Objective
from core.classical.written import written_words
from core.evaluation.labelled import Labelled
from core.evaluation.rouge import language_of
from core.task import Task


class Oracle(GreedyMethod):
    """The modified greedy on ROUGE-1 recall. It reads the labels, so it is a ceiling and not a method."""

    name = "oracle"
    r = 0.7
    _labelled: Labelled

    def knowing(self, labelled: Labelled) -> Self:
        informed = copy.copy(self)
        informed._labelled = labelled
        return informed

    def objective(self, task: Task, words: list[list[str]]) -> Objective:
        language = language_of(self._labelled)
        return MatchedWords(
            [written_words(post.text, language) for post in task.window.posts],
            [written_words(reference, language) for reference in self._labelled.references],
        )


class MatchedWords(Objective):
    """How many words of the references the summary matches."""

    def __init__(self, posts: list[list[str]], references: list[list[str]]) -> None:
        self._posts = [Counter(words) for words in posts]
        self._unmatched = [Counter(words) for words in references]

    def gains(self, posts: Ints) -> Floats:
        matched = [sum((self._posts[post] & each).total() for each in self._unmatched) for post in posts]
        return np.array(matched, dtype=np.float64)

    def add(self, post: int) -> None:
        self._unmatched = [each - self._posts[post] for each in self._unmatched]
