"""See, Liu and Manning (2017): an attention decoder that can copy, and that remembers where it has looked."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import torch
from msgspec import Meta
from torch import Tensor, nn

from core.neural.network import Network, Shape, in_pieces
from core.neural.vocabulary import PAD, START, STOP, UNKNOWN, Vocabulary

_COVERAGE_WEIGHT = 1.0  # the paper's lambda
_TINY = 1e-12
_SUMMARIES_AT_ONCE = 9


class WriterShape(Shape, frozen=True, kw_only=True):
    """Copying and coverage work through attention, and need it."""

    attention: bool = True
    copying: bool = True
    coverage: bool = True
    beam_width: Annotated[int, Meta(ge=1)] = 4
    shortest: int = 1  # words of a summary
    longest: int = 100
    width: int = 96
    attention_width: int = 32
    dropout: float = 0.25


class Example(NamedTuple):
    """Folded words. All the summaries of a source are learnt together, so that it is encoded once."""

    source: Sequence[str]
    summaries: Sequence[Sequence[str]]


class Memory(NamedTuple):
    """Encoded sources. Each tensor is sources by words, and then by features."""

    words: Tensor  # numbered by each source's own extended vocabulary
    states: Tensor
    keys: Tensor


class State(NamedTuple):
    """Where the decoder stands. Each tensor has a row for each summary being written."""

    hidden: Tensor
    cell: Tensor
    coverage: Tensor  # the attention that each source word has had so far


class Steps(NamedTuple):
    """What the decoder makes of some words: summaries by steps, and then by words."""

    generated: Tensor  # P_vocab, times p_gen
    copied: Tensor  # attention, times 1 - p_gen
    attention: Tensor
    state: State


class PointerGenerator(Network[WriterShape, Example]):
    """A BiLSTM encoder and an LSTM decoder. One table embeds the words of both and scores the output."""

    method = "pointer-generator"
    shape_type = WriterShape

    def __init__(self, shape: WriterShape) -> None:
        super().__init__(shape)
        width = shape.width
        self.embedding = nn.Embedding(len(self.vocabulary), width)
        nn.init.normal_(self.embedding.weight, std=0.2)
        self.dropout = nn.Dropout(shape.dropout)
        # Two plain LSTMs train several times as fast on a CPU as one over packed sequences.
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)
        self.bridge = nn.Linear(width, 2 * width)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.key = nn.Linear(width, shape.attention_width, bias=False)
        self.query = nn.Linear(width, shape.attention_width)
        # Zero, so that switching coverage on starts from the network as it was.
        self.covered = nn.Parameter(torch.zeros(shape.attention_width))
        self.energy = nn.Linear(shape.attention_width, 1, bias=False)
        self.output = nn.Linear(2 * width, width)
        self.output_bias = nn.Parameter(torch.zeros(len(self.vocabulary)))
        self.switch = nn.Linear(3 * width, 1)

    def vocabulary_for(self, source: Sequence[str]) -> Vocabulary:
        """The words that can be written about a source."""
        return self.vocabulary.extended(source) if self.shape.copying else self.vocabulary

    def encode(self, words: Tensor) -> tuple[Memory, State]:
        embedded = self._embed(words)
        lengths = (words != PAD).sum(1, keepdim=True)
        rows = torch.arange(len(words), device=words.device)[:, None]
        mirrored = (lengths - 1 - torch.arange(words.shape[1], device=words.device)) % words.shape[1]
        rightward, leftward = self.rightward(embedded)[0], self.leftward(embedded[rows, mirrored])[0]
        ends = torch.cat([rightward[rows, lengths - 1], leftward[rows, lengths - 1]], -1).squeeze(1)
        hidden, cell = self.bridge(ends).tanh().chunk(2, -1)
        states = torch.cat([rightward, leftward[rows, mirrored]], -1)
        return Memory(words, states, self.key(states)), State(hidden, cell, states.new_zeros(words.shape))

    def decode(self, previous: Tensor, memory: Memory, state: State) -> Steps:
        """Take a step for each column of `previous`, the words before those to be predicted."""
        embedded = self._embed(previous)
        start = (state.hidden[None].contiguous(), state.cell[None].contiguous())
        outputs, (hidden, cell) = self.decoder(embedded, start)
        attention = self._attend(outputs, memory, state.coverage)
        seen = torch.cat([outputs, attention @ memory.states], -1)
        features = self.dropout(self.output(self.dropout(seen)))
        generated = nn.functional.linear(features, self.embedding.weight, self.output_bias).softmax(-1)
        p_gen = self.switch(torch.cat([seen, embedded], -1)).sigmoid() if self.shape.copying else 1
        state = State(hidden[0], cell[0], state.coverage + attention.sum(1))
        return Steps(p_gen * generated, (1 - p_gen) * attention, attention, state)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        sources, targets = [], []
        for owner, (source, summaries) in enumerate(batch):
            vocabulary = self.vocabulary_for(source)
            sources.append(vocabulary.numbers(source))
            targets += [([START, *vocabulary.numbers(summary), STOP], owner) for summary in summaries]
        memory, state = self.encode(self.padded(sources))
        losses = []
        # Summaries of like length are decoded together, which saves most of the padding.
        for group in in_pieces(sorted(targets, key=lambda target: len(target[0])), _SUMMARIES_AT_ONCE):
            words, owners = self.padded([words for words, _ in group]), [owner for _, owner in group]
            its_memory, its_state = Memory(*(m[owners] for m in memory)), State(*(s[owners] for s in state))
            means = self._mean_losses(words, its_memory, its_state)
            losses.append(means / means.new_tensor([len(batch[owner].summaries) for owner in owners]))
        return torch.cat(losses).sum() / len(batch)

    def _mean_losses(self, words: Tensor, memory: Memory, state: State) -> Tensor:
        """Of each summary, over its words."""
        steps, wanted = self.decode(words[:, :-1], memory, state), words[:, 1:]
        losses = -(final_distribution(steps, memory).gather(2, wanted[..., None]).squeeze(2) + _TINY).log()
        if self.shape.coverage:
            losses = losses + _COVERAGE_WEIGHT * coverage_loss(steps.attention)
        return (losses * (wanted != PAD)).sum(1) / (wanted != PAD).sum(1)

    def _embed(self, words: Tensor) -> Tensor:
        known = words.masked_fill(words >= len(self.vocabulary), UNKNOWN)
        return self.dropout.forward(self.embedding(known))

    def _attend(self, outputs: Tensor, memory: Memory, coverage: Tensor) -> Tensor:
        if not self.shape.attention:
            return outputs.new_zeros(*outputs.shape[:2], memory.words.shape[1])
        steps, padding = [], memory.words == PAD
        for query in self.query(outputs).unbind(1):
            features = memory.keys + query[:, None]
            if self.shape.coverage:
                features = features.addcmul(coverage[..., None], self.covered)
            # The paper's v·tanh(f) in other units: tanh(f) = 2 sigmoid(2f) - 1, which is quicker on a CPU.
            energies = 4 * self.energy(features.sigmoid_()).squeeze(2)
            steps.append(energies.masked_fill(padding, -torch.inf).softmax(1))
            coverage = coverage + steps[-1]
        return torch.stack(steps, 1)


def final_distribution(steps: Steps, memory: Memory) -> Tensor:
    """P(w) over the extended vocabulary: the chance of generating w, plus that of copying it."""
    new_words = max(0, int(memory.words.max()) + 1 - steps.generated.shape[2])
    generated = nn.functional.pad(steps.generated, (0, new_words))
    return generated.scatter_add(2, memory.words[:, None].expand_as(steps.copied), steps.copied)


def coverage_loss(attention: Tensor) -> Tensor:
    """For each step, the sum over source words of min(its attention, the attention of all earlier steps)."""
    return torch.minimum(attention, attention.cumsum(1) - attention).sum(2)
