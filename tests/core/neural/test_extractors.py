"""`neural-extractor` and `saliency`."""

import pytest

pytest.importorskip("torch")

import torch

from core.evaluation.labelled import read_labelled
from core.neural import extractor, saliency
from core.neural.convolution import document_of
from core.neural.training import seeded
from core.window import Window
from tests.core.neural.samples import THINGS, WORDS, jsonl, ticket, tickets

SHORT = [["my", "kettle"], [], ["broken"]]
LONG = [WORDS * 3, ["is"], ["the", "."], ["fixed"] * 7, ["my"]]


def new_extractor():
    return seeded(lambda: extractor.Extractor(extractor.ExtractorShape(words=WORDS))).eval()


def new_classifier():
    return seeded(lambda: saliency.Classifier(saliency.ClassifierShape(words=WORDS, titles=THINGS))).eval()


def documents(threads):
    return [document_of(Window.of(each.thread).words) for each in threads]


def test_padding_changes_nothing_for_the_extractor():
    network = new_extractor()
    torch.testing.assert_close(network([SHORT, LONG])[0, :3], network([SHORT])[0])
    short, long = extractor.Example(SHORT, [1, 0, 0.5]), extractor.Example(LONG, [0, 0, 1, 0, 1])
    torch.testing.assert_close(
        network.loss([short, long]), (network.loss([short]) + network.loss([long])) / 2
    )


def test_neighbours_in_a_batch_change_nothing_for_the_classifier():
    network = new_classifier()
    among_others = network(network.posts([LONG, SHORT, LONG]), [5, 3, 5])[1]
    torch.testing.assert_close(among_others, network(network.posts([SHORT]), [3])[0])


def test_the_extractor_is_fed_its_previous_probability():
    network = new_extractor()
    own = network([LONG])
    torch.testing.assert_close(network([LONG], own.sigmoid(), trust=1), own)
    taught = network([LONG], torch.ones(1, 5), trust=1)
    assert taught[0, 0] == own[0, 0]
    assert (taught[0, 1:] != own[0, 1:]).all()


def test_the_extractor_overfits_a_tiny_set(tmp_path):
    threads = read_labelled([jsonl(tmp_path / "tickets.jsonl", tickets())])
    network = extractor.train(threads, epochs=60)
    for each, document in zip(threads, documents(threads), strict=True):
        assert ((network.scores(document) > 0) == each.picks).all()


def test_saliency_overfits_titles_and_so_finds_the_posts_that_tell_them_apart(tmp_path):
    # The telling post has one place in all, or the order of the others would give the title away too.
    threads = read_labelled([jsonl(tmp_path / "tickets.jsonl", [ticket(thing, 2) for thing in THINGS])])
    network = saliency.train(threads, epochs=50)
    for each, document in zip(threads, documents(threads), strict=True):
        assert network.title_of(document) == each.thread.title
        assert each.picks[network.scores(document).argmax()]


def test_saliency_reads_no_label(tmp_path):
    def weights(threads):
        saliency.train(read_labelled([jsonl(tmp_path / "data.jsonl", threads)]), epochs=1).save(tmp_path)
        return (tmp_path / "saliency.safetensors").read_bytes()

    bare = [ticket(thing, references=[]) for thing in THINGS]
    for thread in bare:
        thread["posts"] = [{"id": post["id"], "text": post["text"]} for post in thread["posts"]]
    assert weights(bare) == weights([ticket(thing) for thing in THINGS])


@pytest.mark.parametrize("build", [new_extractor, new_classifier])
@pytest.mark.parametrize("document", [[[]], [["unheard"]], LONG * 47], ids=["empty", "unknown", "long"])
def test_every_post_gets_a_score(build, document):
    scores = torch.tensor(build().scores(document))
    assert scores.shape == (len(document),)
    assert scores.isfinite().all()
