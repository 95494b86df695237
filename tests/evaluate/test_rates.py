"""Rates and intervals, against statsmodels and scipy."""

import random

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from linkdb.evaluate.rates import FLAG, outcome_estimate, ppv, rate, sensitivity, specificity, standardised_difference
from linkdb.model.findings import Agreement, Outcome


def test_rates_have_wilsons_interval():
    draw = random.Random(0)
    for total in (draw.randint(1, 10 ** draw.randint(0, 6)) for _ in range(100)):
        for count in (0, draw.randint(0, total), total):
            found = rate(count, total)
            assert (found.low, found.high) == pytest.approx(proportion_confint(count, total, method="wilson"))
            assert 0 <= found.low <= found.value == count / total <= found.high <= 1
    assert rate(0, 0) is None


def test_a_different_partner_is_both_a_miss_and_a_false_link():
    counts = Agreement(same=60, different=10, missed=30, extra=5, neither=15)
    assert [each(counts).value for each in (sensitivity, specificity, ppv)] == [0.6, 0.75, 0.8]


def test_a_mean_has_students_interval():
    values = [3.0, 8.0, 4.5, 20.0, 1.0]
    found = outcome_estimate(Outcome("stay", "run", 5, mean=np.mean(values), deviation=np.std(values, ddof=1)))
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))
    assert outcome_estimate(Outcome("stay", "run", 1, mean=3.0)) is None


def test_standardised_differences():
    first, second = np.arange(50) < 15, np.arange(200) < 90
    expected = (first.mean() - second.mean()) / np.sqrt((first.var() + second.var()) / 2)
    assert standardised_difference(15, 50, 90, 200) == pytest.approx(expected)
    assert standardised_difference(5, 5, 9, 9) == 0
    assert FLAG < standardised_difference(5, 5, 0, 9) < 100
    assert standardised_difference(5, 5, 0, 0) is None
