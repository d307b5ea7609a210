"""Denil, Demiraj and de Freitas (2014): the posts that most sway a classifier of whole documents."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor, nn

from core.arrays import Floats
from core.errors import MatomeError
from core.evaluation.labelled import Labelled
from core.neural.convolution import Convolution, Document, PostEncoder, document_of
from core.neural.network import Network, Shape, in_pieces
from core.neural.training import Plan, fit, hold_out, seeded
from core.neural.vocabulary import common_words
from core.window import Window

MOST_POSTS = 8  # in a document to train on; a longer thread is cut into several
_PLAN = Plan(epochs=30, learning_rate=4e-3)
_POSTS_AT_ONCE = 1000


class ClassifierShape(Shape, frozen=True, kw_only=True):
    """The sizes of a classifier, and the titles that it tells apart."""

    titles: list[str]
    width: int = 48
    word_spans: tuple[int, ...] = (1, 3)
    post_spans: tuple[int, ...] = (1, 2)
    dropout: float = 0.2


class Example(NamedTuple):
    """A document, and the number of its thread's title."""

    document: Document
    title: int


class Classifier(Network[ClassifierShape, Example]):
    """A CNN over each post's words, then one over the posts. It never sees which posts matter."""

    method = "saliency"
    shape_type = ClassifierShape

    def __init__(self, shape: ClassifierShape) -> None:
        super().__init__(shape)
        self.posts = PostEncoder(self.vocabulary, shape.width, shape.word_spans, shape.dropout)
        self.documents = Convolution(shape.width, shape.width, shape.post_spans)
        self.dropout = nn.Dropout(shape.dropout)
        self.output = nn.Linear(shape.width, len(shape.titles))

    def forward(self, posts: Tensor, counts: Sequence[int]) -> Tensor:
        """Logits, documents by titles, from the vectors of their posts and how many each has."""
        return self.output.forward(self.dropout(self.documents(posts, counts)))

    def loss(self, batch: Sequence[Example]) -> Tensor:
        documents, titles = zip(*batch, strict=True)
        logits = self(self.posts(documents), [len(document) for document in documents])
        return nn.functional.cross_entropy(logits, self.padded([titles])[0])

    def title_of(self, document: Document) -> str:
        return self.shape.titles[self._verdict(self._vectors(document))]

    def scores(self, document: Document) -> Floats:
        """Each post's vector times the gradient there: to first order, what the verdict loses without it.

        The paper has two classes, and takes the loss against the other one. With many, it is the logit of the
        predicted one, and the sign is kept: a post that speaks against a title is a poor summary of it.
        """
        posts = self._vectors(document).requires_grad_()
        (gradient,) = torch.autograd.grad(self(posts, [len(posts)])[0, self._verdict(posts)], posts)
        return (gradient * posts.detach()).sum(1).numpy()

    @torch.no_grad()
    def _verdict(self, posts: Tensor) -> int:
        """By documents of the size that it was trained on."""
        counts = [len(piece) for piece in in_pieces(range(len(posts)), MOST_POSTS)]
        return int(self(posts, counts).sum(0).argmax())

    @torch.no_grad()
    def _vectors(self, document: Document) -> Tensor:
        return torch.cat([self.posts([piece]) for piece in in_pieces(document, _POSTS_AT_ONCE)])


def train(threads: Sequence[Labelled], epochs: int | None) -> Classifier:
    """Reads nothing but texts and titles."""
    titled = [each.thread for each in threads if each.thread.title and each.thread.posts]
    titles = sorted({thread.title for thread in titled})
    if len(titles) < 2:
        raise MatomeError(
            f"`saliency` tells threads apart by `title`, and needs two titles or more, not {len(titles)}"
        )
    examples = [
        Example(piece, titles.index(thread.title))
        for thread in titled
        for piece in in_pieces(document_of(Window.of(thread).words), MOST_POSTS)
    ]
    # A `dev` thread's title may be no other's, so documents are held out in place of threads.
    training, dev = hold_out(examples)
    shape = ClassifierShape(words=common_words([chain(*each.document) for each in training]), titles=titles)
    network = seeded(lambda: Classifier(shape))
    fit(
        network, training, dev, replace(_PLAN, epochs=epochs or _PLAN.epochs), lambda each: len(each.document)
    )
    return network
