import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from core.classical.vectors import DEFAULT_MODEL, load_vectors
from core.errors import MatomeError
from tests.core.classical.tiny import tiny_model

ROWS = {"cat": [1, 0], "s": [0, 1], "猫": [4, 2]}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, and a hub that has one model. Gives the names that were asked for."""
    huggingface_hub = pytest.importorskip("huggingface_hub")
    model, asked = tiny_model(tmp_path / "served", ROWS), []

    def download(name, file):
        asked.append(name)
        if name != "someone/tiny":
            raise OSError("404 Client Error.\nRepository Not Found")
        return str(model / file)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    load_vectors.cache_clear()
    yield asked
    load_vectors.cache_clear()


@pytest.mark.parametrize("table", ["bert.embeddings.word_embeddings.weight", "wte.weight", "embeddings"])
def test_a_words_vector_is_the_mean_of_its_pieces_and_an_unknown_word_has_none(tmp_path, table):
    vectors = load_vectors(tiny_model(tmp_path, ROWS, table))
    embedded = vectors.embed([["cats", "猫", "cats"], [], ["犬", "cat"]])
    assert embedded.vectors.tolist() == [[0.5, 0.5], [4, 2], [1, 0]]
    assert embedded.sums.tolist() == [[5, 3], [0, 0], [1, 0]]


def test_a_model_that_is_named_is_downloaded(hub):
    assert load_vectors(Path("someone/tiny")).embed([["cat"]]).vectors.tolist() == [[1, 0]]


def test_the_default_model_is_never_downloaded_unasked(hub):
    with pytest.raises(MatomeError, match=f"hf download {DEFAULT_MODEL} tokenizer.json model.safetensors$"):
        load_vectors()
    assert not hub


def test_the_default_model_is_read_from_the_hubs_cache(hub, tmp_path):
    cached = tmp_path / "cache" / f"models--{DEFAULT_MODEL.replace('/', '--')}"
    shutil.copytree(tmp_path / "served", cached / "snapshots" / ("a" * 40))
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text("a" * 40)
    assert load_vectors().embed([["猫"]]).vectors.tolist() == [[4, 2]]
    assert not hub


def test_a_name_that_the_hub_lacks(hub):
    with pytest.raises(MatomeError, match=r"\(404 Client Error.\).*hf download someone/typo "):
        load_vectors(Path("someone/typo"))


@pytest.mark.parametrize("folder", ["vectors", "served/inside", "."])
def test_a_missing_folder_is_not_looked_for_on_the_hub(hub, folder):
    with pytest.raises(MatomeError, match=f"hf download .* --local-dir {folder}$"):
        load_vectors(Path(folder))
    assert not hub


@pytest.mark.parametrize("file", ["tokenizer.json", "model.safetensors"])
def test_a_damaged_model(tmp_path, file):
    (tiny_model(tmp_path, ROWS) / file).write_text("not a model")
    with pytest.raises(MatomeError, match="cannot be used for word vectors"):
        load_vectors(tmp_path)


def test_a_model_without_input_embeddings_or_with_too_few(tmp_path):
    with pytest.raises(MatomeError, match="no table of input embeddings"):
        load_vectors(tiny_model(tmp_path, ROWS, "classifier.weight"))
    shutil.copy(tiny_model(tmp_path / "small", {"a": np.ones(2)}) / "model.safetensors", tmp_path)
    with pytest.raises(MatomeError, match="cannot be used for word vectors"):
        load_vectors(tmp_path)


def test_a_missing_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(MatomeError, match=r"pip install '\.\[embeddings\]'"):
        load_vectors(tmp_path)
