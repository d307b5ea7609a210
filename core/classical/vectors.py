"""Static word vectors: the mean of a model's input embeddings for a word's pieces. The model never runs."""

import shlex
import sys
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from scipy.sparse import csr_array

from core.arrays import Floats
from core.classical.greedy import GreedyMethod
from core.errors import MatomeError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILES = ("tokenizer.json", "model.safetensors")
_LIBRARIES = ("huggingface_hub", "safetensors", "tokenizers")
# How the table of input embeddings is named in BERT and its kin, GPT-2, T5, Llama and static models.
_TABLES = ("word_embeddings.weight", "wte.weight", "shared.weight", "embed_tokens.weight", "embeddings")
_T = TypeVar("_T", str, int)


class Embedded(NamedTuple):
    """A window's words that have vectors."""

    counts: csr_array  # posts by words
    vectors: Floats  # words by dimensions

    @property
    def sums(self) -> Floats:
        """Posts by dimensions."""
        return np.asarray(self.counts @ self.vectors, dtype=np.float64)


class WordVectors:
    """Reads only the rows that a window needs."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        from safetensors import safe_open
        from tokenizers import Tokenizer

        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            file = cast(Any, safe_open(weights, "np"))  # it has no annotations
            names = [name for name in file.keys() if name.endswith(_TABLES)]  # noqa: SIM118
            if not names:
                raise ValueError("it has no table of input embeddings")
            self._table = file.get_slice(names[0])
            last = self._tokenizer.get_vocab_size() - 1
            _, self._size = self._table[last : last + 1].shape
        except Exception as error:  # the tokenizers library raises nothing narrower
            raise MatomeError(f"{weights.parent} cannot be used for word vectors: {error}") from error
        self._tokenizer.no_padding()
        # The unknown piece, and the bare mark of a word's start, would make unrelated words alike.
        added = self._tokenizer.get_added_tokens_decoder()
        special = {piece for piece, token in added.items() if token.special}
        self._meaningless = {*special, self._tokenizer.token_to_id("▁")}

    def embed(self, posts: list[list[str]]) -> Embedded:
        counts, words = _counted(posts)
        encoded = self._tokenizer.encode_batch_fast(words, add_special_tokens=False)
        uses, pieces = _counted([[i for i in each.ids if i not in self._meaningless] for each in encoded])
        rows = np.empty((len(pieces), self._size), dtype=np.float32)
        for row, piece in enumerate(pieces):
            rows[row] = self._table[piece : piece + 1]
        sizes = uses.sum(axis=1)
        known = np.flatnonzero(sizes)
        return Embedded(counts[:, known], uses[known] @ rows / sizes[known, None])


class EmbeddingMethod(GreedyMethod):
    """A method whose `--model` is a folder or the name of a model on the Hugging Face Hub."""

    max_posts = 25_000

    def __init__(self, folder: Path | None = None) -> None:
        self.vectors = load_vectors(folder)


def directions(vectors: Floats) -> Floats:
    """Each row at length 1, or 0."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


@cache
def load_vectors(model: Path | None = None) -> WordVectors:
    """Only a model that was named is downloaded, so that nobody in a chat can start a download."""
    if not all(map(find_spec, _LIBRARIES)):
        raise MatomeError("this method needs an extra: in Matome's folder, pip install '.[embeddings]'")
    if model is None:
        return WordVectors(*_from_hub(DEFAULT_MODEL, download=False))
    if not model.exists() and len(model.parts) == 2 and not model.parent.exists():
        return WordVectors(*_from_hub(model.as_posix(), download=True))
    if missing := [name for name in _FILES if not (model / name).is_file()]:
        raise MatomeError(
            f"{model} is not a folder with {' and '.join(missing)}, nor a name such as {DEFAULT_MODEL}. "
            f"To put that model there: {_download_command(DEFAULT_MODEL, '--local-dir', str(model))}"
        )
    return WordVectors(*(model / name for name in _FILES))


def _from_hub(name: str, *, download: bool) -> list[Path]:
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in _FILES]
        if all(isinstance(path, str) for path in cached):
            return [Path(str(path)) for path in cached]
        if download:
            from huggingface_hub import hf_hub_download

            return [Path(hf_hub_download(name, file)) for file in _FILES]
    except Exception as error:  # of the hub's client, and of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0]
        raise MatomeError(
            f"{name} is no folder, and cannot be downloaded ({cause}). "
            f"Check the name and the connection, then run: {_download_command(name)}"
        ) from error
    raise MatomeError(f"the word vectors (480 MB) are not downloaded yet. Run: {_download_command(name)}")


def _download_command(name: str, *options: str) -> str:
    # `hf` comes with the extra, into an environment that need not be on the PATH.
    return shlex.join([str(Path(sys.executable).with_name("hf")), "download", name, *_FILES, *options])


def _counted(texts: list[list[_T]]) -> tuple[csr_array, list[_T]]:
    """Texts by their distinct items, and those items."""
    numbers: dict[_T, int] = {}
    columns = [numbers.setdefault(item, len(numbers)) for item in chain.from_iterable(texts)]
    offsets = np.cumsum([0, *map(len, texts)])
    ones = np.ones(len(columns), dtype=np.float32)
    counts = csr_array((ones, np.array(columns, dtype=np.int64), offsets), shape=(len(texts), len(numbers)))
    counts.sum_duplicates()
    return counts, list(numbers)
