"""Runs of two to four characters, hashed. They catch endings, slang and typos that whole words miss."""

import numpy as np
from scipy.sparse import csr_array

from core.text.words import Words

LETTER_TRAITS = ("pick", "decision", "action", "open", "reverses")
BUCKETS = 1 << 18
_OPENING = 400  # characters; a post shows what it does early, and the other signals read all of it
_LONGEST = 4
_START, _END = "\x02", "\x03"
_MIX = np.uint32(0x9E3779B1)


def encode_letters(words: Words) -> csr_array:
    """Texts by buckets, scaled down for long texts. An entry may repeat, which counts it twice."""
    texts = [_START + text[:_OPENING] + _END * (_LONGEST - 1) for text in words.spaced]
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    sizes = np.array([len(text) for text in texts])
    starts = np.flatnonzero(codes != ord(_END))  # a run from the padding would reach into the next text
    hashes, runs = codes[starts] * _MIX, []
    for shift in range(1, _LONGEST):
        hashes = (hashes + codes[starts + shift]) * _MIX
        runs.append(((hashes ^ hashes >> 15) % BUCKETS).astype(np.int32))
    offsets = len(runs) * np.searchsorted(starts, np.concatenate([[0], np.cumsum(sizes)])).astype(np.int32)
    counts = np.diff(offsets)
    scale = np.repeat(counts.astype(np.float32) ** -0.5, counts)
    return csr_array((scale, np.stack(runs, axis=1).ravel(), offsets), shape=(len(texts), BUCKETS))
