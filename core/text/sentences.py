"""Splits prose into sentences."""

import re

_END = re.compile(
    r"""[。！？]+[」』）)”]*+(?![とっ])\s*                      # not 「いつ？」と
    | (?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bapprox)(?<!^\d)(?<![.!?])
      [.!?]++["')”]*+\s+
    | \n\s*""",
    re.VERBOSE | re.MULTILINE,
)


def split_sentences(text: str) -> list[str]:
    """Pieces that join to give the text again, whatever it is."""
    ends = [match.end() for match in _END.finditer(text)]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if end > start]
