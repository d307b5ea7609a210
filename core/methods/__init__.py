"""The methods, one file each. Only the one in use is imported."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.errors import MatomeError

if TYPE_CHECKING:
    from core.methods.base import Method

DEFAULT_METHOD = "coverage"


class Entry(NamedTuple):
    """Where a method's class is, as `module:Class`, and what it does."""

    location: str
    description: str


METHODS = {
    "coverage": Entry(
        "core.methods.coverage:Coverage", "Learned post value and word coverage in one ILP (the default)"
    ),
    "paper": Entry("core.methods.paper:Paper", "Tanaka et al.'s maximum coverage ILP, as published"),
    "fixed-rate": Entry("core.methods.fixed_rate:FixedRate", "Their ILP with equal costs, keeping a tenth"),
    "logistic": Entry("core.methods.logistic:Logistic", "Their logistic regression on words, alone"),
    "logistic-resampled": Entry(
        "core.methods.logistic:LogisticResampled", "The same, fitted with picks resampled to 3 in 10"
    ),
    "embdist": Entry("core.methods.embdist:EmbDist", "Kobayashi et al.'s distributions of word vectors"),
    "embdist-ln": Entry("core.methods.embdist:EmbDistLn", "The same, with the logarithm of each distance"),
    "embdist-exp": Entry(
        "core.methods.embdist:EmbDistExp", "The same, with the exponential of each distance"
    ),
    "docemb": Entry("core.methods.docemb:DocEmb", "Their cosine of summed word vectors"),
    "sentemb": Entry("core.methods.sentemb:SentEmb", "Kågebäck et al.'s sum of sentence-vector similarities"),
    "tfidf": Entry("core.methods.tfidf:TfIdf", "Lin and Bilmes's TF-IDF coverage with a diversity reward"),
    "ensemble": Entry("core.methods.ensemble:Ensemble", "Zhu and Peng's weighted vote of the next four"),
    "textrank": Entry("core.methods.textrank:TextRank", "PageRank over posts that share words"),
    "lda": Entry("core.methods.lda:Lda", "The posts whose mix of topics is closest to the whole's"),
    "mmr": Entry("core.methods.mmr:Mmr", "Maximal marginal relevance: central posts that repeat no pick"),
    "lead": Entry("core.methods.lead:Lead", "The first posts"),
    "saliency": Entry("core.methods.saliency:Saliency", "Denil et al.'s gradient saliency; train it first"),
    "neural-extractor": Entry(
        "core.methods.neural_extractor:NeuralExtractor", "Cheng and Lapata's CNN and LSTMs; train it first"
    ),
    "pointer-generator": Entry(
        "core.methods.pointer_generator:Writer", "See et al.'s writer of summaries; train it first"
    ),
    "longest": Entry("core.methods.baselines:Longest", "The longest posts"),
    "random": Entry("core.methods.baselines:Random", "Any posts, the same for the same input"),
}


def method_class(name: str) -> type["Method"]:
    if name not in METHODS:
        raise MatomeError(f"there is no method {name!r}; the methods are {', '.join(METHODS)}")
    module, class_name = METHODS[name].location.split(":")
    found: type[Method] = getattr(import_module(module), class_name)
    return found


@cache
def load_method(name: str = DEFAULT_METHOD, model: Path | None = None) -> "Method":
    """The method of this name, with the weights in `model` or else the shipped ones."""
    method = method_class(name)(model)
    method.name = name
    return method
