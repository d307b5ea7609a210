"""The three methods, through the command line."""

import json

import pytest

pytest.importorskip("torch")

from bot.cli import main
from core.neural.pointer_generator import PointerGenerator
from core.neural.saliency import Classifier
from tests.core.chats import EXAMPLES
from tests.core.neural.samples import MARKUP, jsonl, repeater, ticket, tickets

NEURAL = ["saliency", "neural-extractor", "pointer-generator"]


@pytest.fixture
def matome(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    jsonl(tmp_path / "data.jsonl", [*tickets(), ticket("zeppelin", split="test")])

    def run(command, status=0):
        with pytest.raises(SystemExit) as exit_:
            main(command.split())
        output, errors = capsys.readouterr()
        assert exit_.value.code == status, errors
        return errors if status else output

    return run


@pytest.mark.parametrize("method", NEURAL)
def test_train_then_digest_and_eval(matome, tmp_path, method):
    model = tmp_path / "model"
    matome(f"train {method} data.jsonl --out model --epochs 1")
    assert [path.name for path in model.iterdir()] == [f"{method}.safetensors"]
    (tmp_path / "ja.jsonl").write_bytes((EXAMPLES / "ja.jsonl").read_bytes())
    command = f"digest ja.jsonl --method {method} --model model --posts 3 --format json"
    digest = json.loads(matome(command))
    assert 1 <= sum(len(topic["posts"]) for topic in digest["topics"]) <= 3
    assert ("summary" in digest) == (method == "pointer-generator")
    assert json.loads(matome(command)) == digest
    assert "ROUGE-1" in matome(f"eval data.jsonl --method {method} --model model")


@pytest.mark.parametrize("method", NEURAL)
@pytest.mark.parametrize("model", ["", "--model nowhere"])
def test_without_weights_the_error_gives_the_command(matome, method, model):
    assert f"matome train {method} DATA --out DIR" in matome(
        f"digest data.jsonl --method {method} {model}", 1
    )


@pytest.mark.parametrize(("method", "label"), [*zip(NEURAL, ["title", "gold", "references"], strict=True)])
def test_data_without_the_label_is_refused(matome, tmp_path, method, label):
    jsonl(tmp_path / "bare.jsonl", [{"id": "1", "posts": [{"id": "1", "text": "hello"}]}])
    assert f"`{label}`" in matome(f"train {method} bare.jsonl --out model", 1)
    assert not (tmp_path / "model").exists()


def test_only_saliency_reads_the_texts_of_the_test_split(matome, tmp_path):
    matome("train saliency data.jsonl --out . --epochs 1")
    matome("train pointer-generator data.jsonl --out . --epochs 1")
    assert "zeppelin" in Classifier.load(tmp_path).shape.titles
    assert "zeppelin" not in PointerGenerator.load(tmp_path).shape.words


@pytest.mark.parametrize(
    ("without", "expected"),
    [
        ("", (True, True, True, 4)),
        ("--without attention", (False, False, False, 4)),
        ("--without copying", (True, False, True, 4)),
        ("--without coverage --without beam-search", (True, True, False, 1)),
    ],
)
def test_each_part_can_be_switched_off(matome, tmp_path, without, expected):
    matome(f"train pointer-generator data.jsonl --out . --epochs 1 {without}")
    shape = PointerGenerator.load(tmp_path).shape
    assert (shape.attention, shape.copying, shape.coverage, shape.beam_width) == expected


def test_a_part_that_is_not_there_is_refused(matome):
    assert "the parts are attention" in matome("train pointer-generator data.jsonl --out . --without x", 1)
    assert "no parts" in matome("train saliency data.jsonl --out . --without coverage", 1)


@pytest.mark.parametrize(
    ("format_", "mark", "escaped"),
    [
        ("text", "Generated summary", MARKUP),
        ("markdown", "Generated summary", r"\<b\>@everyone\</b\> \[here\](x) \_\_now\_\_"),
        ("html", "Generated summary", "&lt;b&gt;@everyone&lt;/b&gt;"),
        ("json", '"summary"', MARKUP),
    ],
)
def test_a_summary_is_marked_escaped_and_above_its_quotes(matome, tmp_path, format_, mark, escaped):
    repeater(f"{MARKUP} ||rosebud||\x1b[2J").save(tmp_path)
    jsonl(tmp_path / "one.jsonl", [ticket("kettle")])
    shown = matome(f"digest one.jsonl --method pointer-generator --model {tmp_path} --format {format_}")
    assert shown.index(mark) < shown.index(escaped) < shown.index("my kettle is broken")
    assert "rosebud" not in shown
    assert "\x1b" not in shown
