import pytest

from core.classical import vectors
from core.methods import load_method
from tests.core.chats import example
from tests.core.classical.tiny import tiny_model
from tests.core.methods.names import CLASSICAL, WITH_VECTORS


async def talk(chat, language="en"):
    for number, post in enumerate(example(language)[:12], start=1):
        await chat.say(number, post.text)


@pytest.fixture
def cached_model(tmp_path, monkeypatch):
    """A tiny model stands where the default one would be in the hub's cache."""
    folder = tiny_model(tmp_path / "cached")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda _, file: str(folder / file))
    yield folder
    vectors.load_vectors.cache_clear()
    load_method.cache_clear()


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
async def test_using_each_method(chat, cached_model, language):
    await talk(chat, language)
    shown = set()
    for method in CLASSICAL:
        answer = await chat.ask(f"using {method}")
        assert f"method: {method}" in answer
        assert answer.lines
        shown.add(tuple(line.link for line in answer.lines))
    assert len(shown) > len(CLASSICAL) / 2


@pytest.mark.parametrize("method", CLASSICAL)
async def test_the_setting_chooses_the_method(restart, cached_model, method):
    chat = await restart(method=method, model=cached_model if method in WITH_VECTORS else None)
    await talk(chat)
    by_setting = (await chat.ask()).lines
    assert by_setting
    assert by_setting == (await chat.ask(f"using {method}")).lines


async def test_one_methods_model_is_not_handed_to_another(restart, tmp_path):
    chat = await restart(method="embdist", model=tiny_model(tmp_path / "vectors"))
    await talk(chat)
    assert (await chat.ask("using paper")).lines


async def test_vectors_that_are_not_downloaded_are_refused_and_the_log_has_the_command(
    chat, cached_model, monkeypatch, caplog
):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    await talk(chat)
    assert "is not set up here" in await chat.ask("using docemb")
    assert "hf download sentence-transformers/" in caplog.text
