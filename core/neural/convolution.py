"""The CNN that makes one vector of a sequence: of a post from its words, or of a document from its posts."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor, nn

from core.neural.vocabulary import UNKNOWN, Vocabulary
from core.text.words import Words

MOST_WORDS = 100  # that are read of a post

Document = Sequence[Sequence[str]]  # the words of each post


def document_of(words: Words) -> Document:
    return [words.of(post) for post in range(len(words))]


class Convolution(nn.Module):
    """Filters of several spans, each pooled by its maximum over the sequence, and then summed."""

    def __init__(self, inputs: int, outputs: int, spans: Sequence[int]) -> None:
        super().__init__()
        self.gap = max(spans) - 1
        self.filters = nn.ModuleList(nn.Conv1d(inputs, outputs, span) for span in spans)

    def forward(self, items: Tensor, lengths: Sequence[int]) -> Tensor:
        """`items` holds the sequences end to end. They are set apart by zeros, so none needs padding."""
        owners = torch.repeat_interleave(torch.tensor(lengths, device=items.device))
        places = torch.arange(len(items), device=items.device) + self.gap * owners
        line = items.new_zeros(len(items) + self.gap * len(lengths) + 1, items.shape[1])
        line = line.index_copy(0, places, items)
        found = torch.stack([each(line.T).T[places] for each in self.filters], 1)
        # The zeros that the maximum starts from are the ReLU, and the vector of an empty sequence.
        pooled = found.new_zeros(len(lengths), *found.shape[1:])
        return pooled.scatter_reduce(0, owners[:, None, None].expand_as(found), found, "amax").sum(1)


class PostEncoder(nn.Module):
    """Word vectors, and a convolution over them."""

    def __init__(self, vocabulary: Vocabulary, width: int, spans: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.vocabulary, self.dropout = vocabulary, dropout
        self.embedding = nn.Embedding(len(vocabulary), width)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.convolution = Convolution(width, width, spans)

    def forward(self, documents: Sequence[Document]) -> Tensor:
        """A row for each post of each document."""
        posts = [post[:MOST_WORDS] for post in chain(*documents)]
        numbers = self.vocabulary.numbers(chain(*posts))
        words = torch.tensor(numbers, dtype=torch.long, device=self.embedding.weight.device)
        if self.training:  # whole words are dropped, so that no rare one is leant on
            words = words.masked_fill(torch.rand(len(words), device=words.device) < self.dropout, UNKNOWN)
        return self.convolution.forward(self.embedding(words), [len(post) for post in posts])
