"""Cheng and Lapata (2016): a CNN reads each post, an LSTM reads the posts, and another LSTM picks them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from core.arrays import Floats
from core.errors import MatomeError
from core.evaluation.labelled import Labelled
from core.neural.convolution import Document, PostEncoder, document_of
from core.neural.network import Network, Shape, in_pieces
from core.neural.training import Plan, fit, seeded, train_and_dev
from core.neural.vocabulary import common_words
from core.window import Window

MOST_POSTS = 100  # in a document; a longer window is read in pieces
_PLAN = Plan(epochs=30, batch_size=8)
_TEACHER_BATCHES = 200  # over which the labels give way to the network's own probabilities


class ExtractorShape(Shape, frozen=True, kw_only=True):
    """The sizes of an extractor."""

    width: int = 48
    spans: tuple[int, ...] = (1, 2, 3)
    dropout: float = 0.4


class Example(NamedTuple):
    """A document, and the share of labellers who picked each post."""

    document: Document
    gold: Sequence[float]


class Extractor(Network[ExtractorShape, Example]):
    """Each post is judged knowing how likely the one before it was to be picked."""

    method = "neural-extractor"
    shape_type = ExtractorShape

    def __init__(self, shape: ExtractorShape) -> None:
        super().__init__(shape)
        width = shape.width
        self.posts = PostEncoder(self.vocabulary, width, shape.spans, shape.dropout)
        self.dropout = nn.Dropout(shape.dropout)
        self.encoder = nn.LSTM(width + 1, width, batch_first=True)
        self.extractor = nn.LSTMCell(width + 1, width)
        self.judge = nn.Sequential(nn.Linear(2 * width + 1, width), nn.Tanh(), nn.Linear(width, 1))
        self.batches_seen = 0

    def forward(self, documents: Sequence[Document], gold: Tensor | None = None, trust: float = 0) -> Tensor:
        """Logits, documents by posts. The previous probability is `gold` by the share `trust`."""
        counts = [len(document) for document in documents]
        vectors = self.dropout(self.posts(documents)).split(counts)
        # Pooling loses a post's length, which small data cannot teach again.
        lengths = [[math.log1p(len(post)) - 3 for post in document] for document in documents]
        sizes = self.padded(lengths, torch.float)[..., None]
        posts = torch.cat([nn.utils.rnn.pad_sequence(list(vectors), batch_first=True), sizes], 2)
        packed = nn.utils.rnn.pack_padded_sequence(posts, torch.tensor(counts), True, enforce_sorted=False)
        read, (hidden, cell) = self.encoder(packed)
        encoded = torch.cat([nn.utils.rnn.pad_packed_sequence(read, batch_first=True)[0], sizes], 2)
        state, previous, logits = (hidden[0], cell[0]), torch.zeros_like(posts[:, 0]), []
        for step, (post, its_state) in enumerate(zip(posts.unbind(1), encoded.unbind(1), strict=True)):
            state = self.extractor(previous, state)
            logits.append(self.judge(torch.cat([state[0], its_state], 1)))
            chance = logits[-1].sigmoid()
            previous = post * (chance if gold is None else chance.lerp(gold[:, step, None], trust))
        return torch.cat(logits, 1)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        gold = self.padded([example.gold for example in batch], torch.float)
        shares = self.padded([[1 / len(each.gold)] * len(each.gold) for each in batch], torch.float)
        self.batches_seen += self.training
        trust = max(0, 1 - self.batches_seen / _TEACHER_BATCHES) if self.training else 0
        logits = self([example.document for example in batch], gold, trust)
        return nn.functional.binary_cross_entropy_with_logits(logits, gold, shares, reduction="sum") / len(
            batch
        )

    @torch.inference_mode()
    def scores(self, document: Document) -> Floats:
        """The logit of each post."""
        rows = [
            logits[: len(piece)].numpy()
            for batch in in_pieces(in_pieces(document, MOST_POSTS), _PLAN.batch_size)
            for piece, logits in zip(batch, self(batch), strict=True)
        ]
        return np.concatenate(rows)


def train(threads: Sequence[Labelled], epochs: int | None) -> Extractor:
    splits = train_and_dev([each for each in threads if each.has_picks])
    training, dev = ([example for each in split for example in _examples(each)] for split in splits)
    if not training:
        raise MatomeError("`neural-extractor` learns from `gold`, and no post to train on has it")
    shape = ExtractorShape(words=common_words([chain(*example.document) for example in training]))
    network = seeded(lambda: Extractor(shape))
    fit(network, training, dev, replace(_PLAN, epochs=epochs or _PLAN.epochs), lambda each: len(each.gold))
    return network


def _examples(labelled: Labelled) -> list[Example]:
    document, gold = document_of(Window.of(labelled.thread).words), [p.gold or 0 for p in labelled.labels]
    return list(map(Example, in_pieces(document, MOST_POSTS), in_pieces(gold, MOST_POSTS)))
