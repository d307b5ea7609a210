import itertools

import pytest

pytest.importorskip("torch")

import torch

from core.neural.beam import UNKNOWN_MARK, search
from core.neural.pointer_generator import Example, coverage_loss, final_distribution
from core.neural.training import Plan, fit
from core.neural.vocabulary import PAD, START, STOP, UNKNOWN
from tests.core.neural.samples import THINGS, WORDS, writer

VARIANTS = {
    "plain": {"attention": False, "copying": False, "coverage": False},
    "attention": {"copying": False, "coverage": False},
    "copying": {"coverage": False},
    "coverage": {},
}
SHORT = Example(["my", "kettle", "is", "broken"], [["the", "kettle", "is", "broken"]])
LONG = Example(
    ["the", "router", ",", "my", "router", ",", "is", "fixed", "at", "last", "."],
    [["fixed"], ["the", "router", "is", "fixed", ".", "the", "end"]],
)


@pytest.fixture(params=VARIANTS)
def network(request):
    network = writer(**VARIANTS[request.param])
    network.covered.data.normal_()
    return network


def distribution(network, sources, previous):
    """Sources by steps by words."""
    memory, state = network.encode(network.padded([network.vocabulary_for(s).numbers(s) for s in sources]))
    return final_distribution(network.decode(torch.tensor([previous] * len(sources)), memory, state), memory)


def trained(examples, epochs, **shape):
    network = writer(**shape)
    fit(network, examples, examples, Plan(epochs, learning_rate=0.03), len)
    return network


def test_the_final_distribution_sums_to_one(network):
    chances = distribution(network, [SHORT.source, LONG.source], [START, 4, 5])
    assert chances.min() >= 0
    torch.testing.assert_close(chances.sum(2), torch.ones(2, 3))


def test_padding_changes_nothing(network):
    alone = distribution(network, [SHORT.source], [START, 4, 5])[0]
    padded = distribution(network, [SHORT.source, LONG.source], [START, 4, 5])[0]
    torch.testing.assert_close(padded[:, : alone.shape[1]], alone)
    torch.testing.assert_close(
        network.loss([SHORT, LONG]), (network.loss([SHORT]) + network.loss([LONG])) / 2
    )


def test_decoding_word_by_word_agrees_with_decoding_at_once(network):
    memory, state = network.encode(network.padded([network.vocabulary_for(LONG.source).numbers(LONG.source)]))
    for word, expected in zip(
        [START, 4, 5], distribution(network, [LONG.source], [START, 4, 5])[0], strict=True
    ):
        steps = network.decode(torch.tensor([[word]]), memory, state)
        torch.testing.assert_close(final_distribution(steps, memory)[0, 0], expected)
        state = steps.state


def test_the_coverage_loss_of_a_worked_example():
    attention = torch.tensor([[[0.7, 0.2, 0.1], [0.5, 0.1, 0.4], [0.1, 0.6, 0.3]]])
    # Before each step the coverage is (0, 0, 0), then (0.7, 0.2, 0.1), then (1.2, 0.3, 0.5).
    expected = [[0, 0.5 + 0.1 + 0.1, 0.1 + 0.3 + 0.3]]
    torch.testing.assert_close(coverage_loss(attention), torch.tensor(expected))


def test_coverage_adds_its_loss_at_each_step():
    # With one word to attend to, each of three steps but the first repeats itself in full.
    batch = [Example(["broken"], [["is", "broken"]])]
    assert (writer().loss(batch) - writer(coverage=False).loss(batch)).item() == pytest.approx(2 / 3)


def test_attention_heeds_the_coverage_vector():
    network = writer()
    before = distribution(network, [LONG.source], [START, 4])[0]
    network.covered.data.fill_(3)
    after = distribution(network, [LONG.source], [START, 4])[0]
    assert torch.equal(before[0], after[0])
    assert not torch.allclose(before[1], after[1])


@pytest.mark.parametrize(("variant", "written"), [("coverage", "zeppelin"), ("attention", UNKNOWN_MARK)])
def test_a_word_outside_the_vocabulary_is_copied_or_else_marked(variant, written):
    examples = [Example(["my", thing, "is", "broken"], [["the", thing, "is", "broken"]]) for thing in THINGS]
    network = trained(examples, 30, **VARIANTS[variant])
    assert search(network, ["my", "zeppelin", "is", "broken"]).words == ["the", written, "is", "broken"]


def test_it_overfits_a_tiny_set():
    examples = [SHORT, Example(LONG.source, [["fixed", "my", "router", "."]]), Example(["."], [["is", "my"]])]
    network = trained(examples, 40)
    assert [search(network, source).words for source, _ in examples] == [each[0] for _, each in examples]


def test_a_wide_beam_finds_the_best_summary_and_a_beam_of_one_is_greedy():
    def shaped(width):
        network = writer(["a", "b"], beam_width=width, shortest=3, longest=3, copying=False)
        network.embedding.weight.data *= 12  # so that each word depends on the one before
        return network

    network, source, choices = shaped(1), ["a", "b"], {UNKNOWN: UNKNOWN_MARK, 4: "a", 5: "b"}

    def score(words):
        chances = distribution(network, [source], [START, *words])[0]
        return chances[range(4), [*words, STOP]].log().mean().item()

    greedy = []
    for _ in range(3):
        chances = distribution(network, [source], [START, *greedy])[0, -1]
        greedy.append(max(choices, key=chances.__getitem__))
    best = max(itertools.product(choices, repeat=3), key=score)
    assert list(best) != greedy
    assert search(network, source).words == [choices[word] for word in greedy]
    assert search(shaped(27), source).words == [choices[word] for word in best]
    assert search(shaped(27), source).score == pytest.approx(score(best), abs=1e-5)


@pytest.mark.parametrize(("stopping", "length"), [(20, 2), (-20, 5)])
def test_a_summary_keeps_to_its_lengths_and_to_real_words(stopping, length):
    network = writer(shortest=2, longest=5, copying=False)
    network.output_bias.data[[PAD, START, STOP]] = torch.tensor([20.0, 20, stopping])
    words = search(network, SHORT.source).words
    assert len(words) == length
    assert set(words) <= {*WORDS, UNKNOWN_MARK}
