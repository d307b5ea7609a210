"""Rebuilds the shipped weights: `python -m training.rebuild DATA`, where DATA holds the public sets."""

import sys
from pathlib import Path

from core.methods import method_class
from core.weights import SHIPPED
from training.sets import shipped_sets

SHIPPED_METHODS = ("coverage", "paper")

if __name__ == "__main__":
    threads = shipped_sets(Path(sys.argv[1]))
    for name in sys.argv[2:] or SHIPPED_METHODS:
        method_class(name).train(threads, SHIPPED)
