"""Beam search over the pointer-generator's words. A beam of one is greedy search."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from core.neural.pointer_generator import PointerGenerator, State, final_distribution
from core.neural.vocabulary import PAD, START, STOP, UNKNOWN

UNKNOWN_MARK = "[?]"  # written where the network wants a word that it does not have
POST_END = "\n"  # follows each post of a source, and is never written


class Draft(NamedTuple):
    """A summary as folded words."""

    words: list[str]
    score: float  # mean log probability of its words
    attention: list[float]  # that each source word had in all


@torch.inference_mode()
def search(network: PointerGenerator, source: Sequence[str]) -> Draft:
    shape, vocabulary = network.shape, network.vocabulary_for(source)
    spellings = [UNKNOWN_MARK if number == UNKNOWN else word for number, word in enumerate(vocabulary.words)]
    barred = [PAD, START, *(number for number, word in enumerate(spellings) if word == POST_END)]
    memory, state = network.encode(network.padded([vocabulary.numbers(source)]))
    beam, totals = network.padded([[START]]), torch.zeros(1)
    finished: list[Draft] = []
    for length in range(shape.longest + 1):
        steps = network.decode(beam[:, -1:], memory, state)
        scores = totals[:, None] + final_distribution(steps, memory)[:, 0].clamp(min=1e-30).log()
        scores[:, barred if length >= shape.shortest else [*barred, STOP]] = -torch.inf
        if length == shape.longest:
            scores[:, torch.arange(scores.shape[1]) != STOP] = -torch.inf
        # A finished summary keeps its place in the beam, so the search ends when all have finished.
        totals, best = scores.flatten().topk(min(shape.beam_width - len(finished), scores.shape[1]))
        rows, words = best // scores.shape[1], best % scores.shape[1]
        for row, total in zip(rows[words == STOP].tolist(), totals[words == STOP].tolist(), strict=True):
            spelt = [spellings[number] for number in beam[row, 1:].tolist()]
            finished.append(Draft(spelt, total / (length + 1), state.coverage[row].tolist()))
        going = (words != STOP) & totals.isfinite()
        if not going.any():
            break
        rows, totals = rows[going], totals[going]
        beam, state = torch.cat([beam[rows], words[going, None]], 1), State(*(s[rows] for s in steps.state))
    return max(finished, key=lambda draft: draft.score)
