import numpy as np
import pytest

from core.evaluation.scores import Score, bootstrap


def test_precision_recall_and_f():
    assert Score.of(hits=2, found=4, wanted=8) == pytest.approx((1 / 2, 1 / 4, 1 / 3))
    assert Score.of(hits=0, found=0, wanted=0) == (0, 0, 0)


def test_the_interval_of_a_mean_is_near_two_standard_errors_and_repeats():
    samples = np.random.default_rng(1).normal(5, 2, (400, 1))
    [(mean, interval)] = bootstrap(samples)
    reach = 1.96 * samples.std() / 20
    assert mean == pytest.approx(samples.mean())
    assert interval == pytest.approx((mean - reach, mean + reach), abs=0.02)
    assert bootstrap(samples) == [(mean, interval)]


def test_a_pooled_score_is_not_the_mean_of_the_threads():
    precision, _, _ = bootstrap([(1, 1, 1), (0, 9, 1)], lambda means: Score.of(*means))
    assert precision == (pytest.approx(0.1), (0, 1))


def test_one_sample_has_no_interval():
    assert bootstrap([[0.5]]) == [(0.5, None)]
