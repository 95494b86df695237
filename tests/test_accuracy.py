"""Links are mostly right, and the expected errors are near the actual ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import poisson

import linkdb


def generated(kind, folder, scale):
    return [pd.read_csv(path, dtype=str) for path in linkdb.synth(kind, folder, scale=scale, seed=1)[:3]]


def errors(run, truth):
    found, true = set(run.sql("select left_id, right_id from links").fetchall()), set(map(tuple, truth.to_numpy()))
    return len(found - true), len(true - found)


def is_plausible(actual, expected):
    """Errors are rare and nearly independent, so their count should lie in the central 99% of a Poisson's."""
    return poisson.cdf(actual, expected) > 0.005 and poisson.sf(actual - 1, expected) > 0.005


def assert_honest(run, truth):
    (false, missed), summary = errors(run, truth), run.summary
    assert is_plausible(false, summary.expected_false), "false links"
    assert is_plausible(missed, summary.expected_missed), "missed links"
    assert is_plausible(false + missed, summary.expected_false + summary.expected_missed), "all errors"


@pytest.mark.parametrize(
    ("expected", "fewest", "most"), [(0, 0, 0), (0.1, 0, 1), (1, 0, 4), (10, 3, 19), (100, 75, 127)]
)
def test_only_counts_near_the_expected_one_are_plausible(expected, fewest, most):
    assert [count for count in range(300) if is_plausible(count, expected)] == list(range(fewest, most + 1))


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    return generated("census", tmp_path_factory.mktemp("census"), 0.05)


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return generated("cohort", tmp_path_factory.mktemp("cohort"), 0.25)


@pytest.fixture(scope="module")
def cohort_run(cohort):
    return linkdb.link(*cohort[:2])


def test_the_cohort(cohort, cohort_run):
    run, truth = cohort_run, cohort[2]
    assert run.summary.search_exact
    assert sum(errors(run, truth)) <= 0.02 * len(truth)
    assert_honest(run, truth)


def test_a_run_with_fifteen_more_errors_than_it_expects_is_not_honest(cohort, cohort_run):
    truth = cohort[2]
    with pytest.raises(AssertionError, match="false links"):
        assert_honest(cohort_run, truth[15:])
    unfound = pd.DataFrame({"a_id": [f"unfound {n}" for n in range(15)], "b_id": "unfound"})
    with pytest.raises(AssertionError, match="missed links"):
        assert_honest(cohort_run, pd.concat([truth, unfound]))


def test_the_census(census):
    left, right, truth = census
    run = linkdb.link(left, right)
    assert sum(errors(run, truth)) <= 0.05 * len(truth)
    assert_honest(run, truth)


def test_files_of_equal_size_that_half_overlap(cohort):
    left, right, truth = cohort
    truth = truth[: len(left) // 2]
    strangers = right[~right.id.isin(cohort[2].b_id)].sample(len(left) - len(truth), random_state=0)
    right = pd.concat([right[right.id.isin(truth.b_id)], strangers])
    run = linkdb.link(left, right)
    assert sum(errors(run, truth)) <= 0.03 * len(truth)
    assert_honest(run, truth)


def test_groups_of_fields_missing_together_cost_only_the_records_that_lack_them(cohort):
    left, right, truth = (each.copy() for each in cohort)
    rng = np.random.default_rng(0)
    left.loc[rng.random(len(left)) < 0.25, ["lsoa", "trust", "alliance", "surgery_date"]] = None
    right.loc[rng.random(len(right)) < 0.25, ["site", "approach", "emergency", "metastases"]] = None
    run = linkdb.link(left, right)
    placed = truth[truth.a_id.isin(left.id[left.surgery_date.notna()])]
    assert errors(run, placed)[1] <= 0.02 * len(placed)
    assert_honest(run, truth)


@pytest.mark.parametrize("max_pairs", [3_000, 10_000])
def test_a_search_over_its_budget_says_so_and_estimates_its_loss(cohort, cohort_run, max_pairs):
    left, right, truth = cohort
    run = linkdb.link(left, right, model=cohort_run.model, spec={"max_pairs": max_pairs})
    assert not run.summary.search_exact
    assert "max_pairs" in str(run.summary)
    assert errors(run, truth)[1] > errors(cohort_run, truth)[1] + 50
    assert_honest(run, truth)


def test_weak_fields_in_tables_of_one_size_do_not_drive_the_match_rate_to_one():
    rng = np.random.default_rng(0)
    values = rng.integers(8, size=(600, 5))
    slipped = (values + (rng.random(values.shape) > 0.85) * rng.integers(1, 8, values.shape)) % 8
    left, right = (pd.DataFrame(x, columns=list("abcde")).rename_axis("id") for x in (values, slipped))
    assert linkdb.link(left[100:], right[:500]).model.match_rate == pytest.approx(0.8, abs=0.08)
