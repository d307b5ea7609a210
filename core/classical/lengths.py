"""How long a digest may be, for the methods that have a budget of their own."""

from core.options import Options


def scale(options: Options) -> float:
    """By how much `short` or `long` changes a budget."""
    return {"short": 0.5, "normal": 1, "long": 2}[options.length]
