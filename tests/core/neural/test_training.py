import pytest

pytest.importorskip("torch")

import torch

from core.errors import MatomeError
from core.evaluation.labelled import read_labelled
from core.neural.pointer_generator import Example, PointerGenerator
from core.neural.training import Plan, fit, train_and_dev
from tests.core.neural.samples import jsonl, ticket, writer

BROKEN, FIXED = Example(["my"], [["broken"] * 3]), Example(["my"], [["fixed"] * 3])


def test_training_stops_early_and_keeps_the_best_epoch():
    network = writer()
    losses = fit(network, [BROKEN], [FIXED], Plan(epochs=50, learning_rate=0.05, patience=2, grace=0), len)
    assert len(losses) == losses.index(min(losses)) + 3 < 50
    assert network.loss([FIXED]).item() == pytest.approx(min(losses))


def test_training_repeats_exactly():
    def losses():
        network = writer(dropout=0.5)
        torch.seed()
        return fit(network, [BROKEN, FIXED] * 3, [FIXED], Plan(epochs=2, batch_size=2), len)

    assert losses() == losses()


def test_a_loss_that_is_no_number_is_an_error():
    network = writer()
    network.output_bias.data.fill_(torch.nan)
    with pytest.raises(MatomeError, match="not a number"):
        fit(network, [BROKEN], [FIXED], Plan(epochs=1), len)


@pytest.mark.parametrize(
    ("splits", "train", "dev"),
    [
        (["train", "dev", "test", None], [0, 3], [1]),
        (["test", *["train"] * 11], [*range(1, 10), 11], [10]),
        (["dev", "test"], [0], [0]),
    ],
)
def test_the_dev_split_is_used_or_else_made_and_the_test_split_never(tmp_path, splits, train, dev):
    data = jsonl(tmp_path / "data.jsonl", [ticket(str(n), split=split) for n, split in enumerate(splits)])
    found = [[int(each.thread.id) for each in part] for part in train_and_dev(read_labelled([data]))]
    assert found == [train, dev]


def test_a_saved_network_comes_back_the_same(tmp_path):
    network = writer(["鍵", "broken"], copying=False, beam_width=2, dropout=0.5)
    network.output_bias.data.normal_()
    network.save(tmp_path / "new")
    loaded = PointerGenerator.load(tmp_path / "new")
    assert loaded.shape == network.shape
    assert loaded.loss([BROKEN]) == network.loss([BROKEN])


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda saved: saved[:-9],
        lambda saved: saved.replace(b'shape":"', b'other":"'),
        lambda saved: saved.replace(b'"width\\":16', b'"width\\":32'),
        lambda saved: saved.replace(b'"beam_width\\":4', b'"beam_width\\":0'),
    ],
)
def test_a_damaged_file_is_named(tmp_path, damage):
    writer().save(tmp_path)
    path = tmp_path / "pointer-generator.safetensors"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(MatomeError, match=r"pointer-generator\.safetensors does not hold weights"):
        PointerGenerator.load(tmp_path)
