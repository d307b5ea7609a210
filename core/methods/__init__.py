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
    "lead": Entry("core.methods.baselines:Lead", "The first posts"),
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
