"""Everything that the default method has learned."""

from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from core.coverage.curves import Curves
from core.options import Act
from core.scoring.lexicon import Lexicon, Vocabulary
from core.scoring.network import Network
from core.weights import Arrays, load_arrays, save_arrays

HEADS = ("pick", "decision", "action", "open", "answer", "question")
ACTS: tuple[Act, ...] = ("decision", "open", "answer", "action")
_NAME = "coverage"


@dataclass(frozen=True)
class Model:
    """Words give traits, the linker gives conversations, and the scorer reads both to give each of HEADS."""

    lexicon: Lexicon
    linker: Network
    scorer: Network
    matcher: Network  # of answers with questions
    reversal: Network
    measures: list[str]  # the scorer's inputs, in order
    thresholds: dict[str, float]  # the chance from which a post counts as having each of HEADS
    curves: Curves

    def save(self, folder: Path) -> None:
        networks = {
            "linker": self.linker,
            "scorer": self.scorer,
            "matcher": self.matcher,
            "reversal": self.reversal,
        }
        save_arrays(
            folder,
            _NAME,
            {
                "terms": self.lexicon.vocabulary.terms,
                "pairs": self.lexicon.vocabulary.pairs.astype(np.int64),
                "traits": self.lexicon.weights.astype(np.float16),
                "letters": self.lexicon.letter_weights.astype(np.float16),
                "specificity": self.lexicon.specificity.astype(np.float16),
                "measures": self.measures,
                "thresholds": np.array([self.thresholds[head] for head in HEADS]),
                **{name: np.array(value) for name, value in asdict(self.curves).items()},
                **{
                    f"{name}{i}": layer
                    for name, net in networks.items()
                    for i, layer in enumerate(net.layers)
                },
            },
        )


@cache
def load_model(folder: Path | None = None) -> Model:
    """The model in a folder, or else the shipped one."""
    arrays = load_arrays(folder, _NAME)
    vocabulary = Vocabulary(arrays.strings("terms"), arrays["pairs"])
    return Model(
        Lexicon(
            vocabulary, *(arrays[name].astype(np.float32) for name in ("traits", "letters", "specificity"))
        ),
        _network(arrays, "linker"),
        _network(arrays, "scorer"),
        _network(arrays, "matcher"),
        _network(arrays, "reversal"),
        arrays.strings("measures"),
        dict(zip(HEADS, arrays["thresholds"].tolist(), strict=True)),
        Curves(**{field.name: float(arrays[field.name]) for field in fields(Curves)}),
    )


def _network(arrays: Arrays, name: str) -> Network:
    depth = sum(key.startswith(name) for key in arrays)
    return Network([arrays[f"{name}{layer}"] for layer in range(max(depth, 1))])
