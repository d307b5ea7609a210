"""Small models and labelled files, made on the spot."""

import json

import numpy as np
import pytest

from tests.core.chats import example


def tiny_model(folder, rows=None, table="embeddings.word_embeddings.weight"):
    """A model whose pieces are the keys of `rows`; by default, each character of the examples, at random."""
    tokenizers, safetensors = pytest.importorskip("tokenizers"), pytest.importorskip("safetensors.numpy")
    if rows is None:
        letters = sorted(
            {c for lang in ("en", "ja", "zh") for post in example(lang) for c in post.text.lower()}
        )
        rows = dict(zip(letters, np.random.default_rng(0).normal(size=(len(letters), 16)), strict=True))
    size = len(next(iter(rows.values())))
    rows = {"<unk>": [9] * size, "▁": [7] * size} | rows
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(piece, -1.0) for piece in rows], unk_id=0))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(["<unk>"])
    tokenizer.enable_padding(pad_id=2)  # as the real model's file does
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    safetensors.save_file({table: np.array(list(rows.values()), np.float32)}, folder / "model.safetensors")
    return folder


def labelled_file(path, *threads):
    """Each thread is a dict, whose posts may be bare texts."""
    lines = [
        {"id": number}
        | thread
        | {
            "posts": [
                {"id": str(index)} | (post if isinstance(post, dict) else {"text": post})
                for index, post in enumerate(thread["posts"])
            ]
        }
        for number, thread in enumerate(threads)
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def gold(*posts):
    """A text that starts with `*` is picked."""
    return [{"text": text.removeprefix("*"), "gold": float(text.startswith("*"))} for text in posts]
