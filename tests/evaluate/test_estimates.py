"""SimRate, the review band, Belin-Rubin and the check, against exact sums and known truths."""

import itertools
import json
import math
import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from oracle import fixed_model
from scipy import special, stats

import linkdb
from linkdb.evaluate.estimators import WeightDistribution, check_model, estimate_errors
from linkdb.evaluate.estimators.belin_rubin import fit_normals

FIELDS = {"a": (0.9, 1 / 200), "b": (0.85, 1 / 60), "c": (0.8, 1 / 30), "d": (0.95, 1 / 7), "e": (0.97, 1 / 2)}
PEOPLE, SIDE = 1400, 1000
"""The two tables are the first and the last SIDE of the people."""


def tables(household=1):
    """Records that follow FIELDS. Each run of `household` people shares a, b and c."""
    draw, left, right = np.random.default_rng(0), {}, {}
    for name, (m, u) in FIELDS.items():
        size, values = household if name in "abc" else 1, round(1 / u)
        left[name] = draw.integers(values, size=PEOPLE // size).repeat(size)
        right[name] = (left[name] + (draw.random(PEOPLE) > m) * draw.integers(1, values, PEOPLE)) % values
    ids = draw.permutation(PEOPLE)
    left, right = (pd.DataFrame(side).astype(str).assign(id=ids).sort_values("id") for side in (left, right))
    return left[:SIDE], right[-SIDE:]


def link(left, right, **options):
    return linkdb.link(left, right, id="id", model=fixed_model(2 - PEOPLE / SIDE, **FIELDS), **options)


def false_links(run):
    return run.sql("select count(*) from links where left_id <> right_id").fetchall()[0][0]


def convolved():
    """Each pattern's weight, and its share of matches and of non-matches, from the lightest."""
    patterns = itertools.product(*(((m, u), (1 - m, 1 - u)) for m, u in FIELDS.values()))
    return sorted((math.log2(m / u), m, u) for m, u in (np.prod(pattern, axis=0) for pattern in patterns))


def exact(cutoff):
    rows = convolved()
    return sum(u for w, _, u in rows if w > cutoff - 1e-4), sum(m for w, m, _ in rows if w < cutoff - 1e-4)


def estimates(run, **options):
    return estimate_errors(run, None, **{"mu": None, "lambda_": None, "labels": None, "seed": 0} | options)


@pytest.fixture(scope="module")
def run():
    return link(*tables())


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    a, b, truth = linkdb.synth("cohort", tmp_path_factory.mktemp("cohort"), scale=0.5)[:3]
    ids = pd.read_csv(a, usecols=["id"], dtype=str).rename(columns={"id": "a_id"})
    return linkdb.link(a, b), ids.merge(pd.read_csv(truth, dtype=str), how="left")


def test_mu_and_lambda_are_those_of_exact_convolution(run):
    law = WeightDistribution.of(run, seed=0)
    for cutoff in (-5, 0, 4, 8, 12, 16, 20, 99):
        assert law.at(cutoff) == pytest.approx(exact(cutoff), rel=0.05)


def test_simrate_cuts_at_the_threshold_or_at_even_odds(run):
    matches = 2 * SIDE - PEOPLE
    for each, cutoff in ((run, math.log2((SIDE - matches + 1) ** 2 / matches)), (link(*tables(), threshold=12), 12)):
        found, (mu, lambda_) = estimates(each), exact(cutoff)
        false = mu * (SIDE**2 - matches)
        assert found.cutoff == pytest.approx(cutoff) and found.rows[2].estimator == "SimRate"
        assert found.rows[2].fdr == pytest.approx(false / (false + (1 - lambda_) * matches), rel=0.05)
        assert found.rows[2].fnr == pytest.approx(lambda_, rel=0.05)


@pytest.mark.parametrize(("mu", "lambda_"), [(1e-5, 0.01), (2e-3, 0.001), (1e-12, 0.5)])
def test_the_band_is_the_narrowest_that_meets_both_targets(run, mu, lambda_):
    band, weights = estimates(run, mu=mu, lambda_=lambda_).band, [w for w, *_ in convolved()]
    assert band.upper == pytest.approx(min((w for w in weights if exact(w)[0] <= mu), default=weights[-1]), abs=1e-4)
    assert band.lower == pytest.approx(max(w for w in weights if exact(w)[1] <= lambda_), abs=1e-4)


def test_review_shows_the_records_in_the_band(run, tmp_path, monkeypatch, cli, refused):
    monkeypatch.chdir(tmp_path)
    run.save("run.duckdb")
    assert json.loads(cli("review", "run.duckdb", "--band", "--json").out)["band"]["lambda_"] == 0.005
    cli("simulate", "run.duckdb", "--simulations", "20", "--mu", "1e-5", "--lambda", "0.05")
    shown = json.loads(cli("review", "run.duckdb", "--band", "--json").out)
    band = shown["band"]
    best = run.sql("select coalesce(max(weight) filter (linked), max(weight)) from candidates group by left_id")
    assert (band["mu"], band["lambda_"]) == (1e-5, 0.05)
    assert shown["doubtful"] == sum(band["lower"] <= weight < band["upper"] for (weight,) in best.fetchall()) > 0
    with duckdb.connect("run.duckdb", read_only=True) as stored:
        rows = stored.sql("select estimator, fdr, refused from error_estimates").fetchall()
    assert [row[0] for row in rows] == ["Model", "Check", "SimRate", "Belin-Rubin", "MaCSim"]
    assert rows[0][1] == run.summary.fdr and rows[3][1] is None and "--labels" in rows[3][2]
    assert "only one" in refused("review", "run.duckdb", "--band", "--between", "1", "2")
    for option, value in (("--mu", "0"), ("--lambda", "1"), ("--mu", "nan")):
        assert f"{option} cannot be" in refused("simulate", "run.duckdb", option, value)


def test_the_mixture_recovers_the_rates_of_two_transformed_normals():
    draw = np.random.default_rng(0)
    true, false = special.inv_boxcox(draw.normal(400, 95, 14_000), 2), np.exp(draw.normal(2.3, 0.35, 6_000))
    weights, kinds = np.concatenate([true, false]), np.repeat([0, 1], [len(true), len(false)])
    weights, kinds = weights[weights > 0], kinds[weights > 0]
    labelled = np.stack([kinds == 0, kinds == 1]) * (draw.random(len(kinds)) < 0.2)
    normals = fit_normals(weights, np.ones(len(weights)), labelled.astype(float))
    for power, chosen in zip(normals.powers.ravel(), labelled, strict=True):
        assert power == pytest.approx(stats.boxcox(weights[chosen] - normals.origin)[1], abs=1e-3)
    for cutoff in (15, 20):
        rates = kinds[weights > cutoff].mean(), (weights[kinds == 0] < cutoff).mean()
        assert normals.rates(cutoff) == pytest.approx(rates, rel=0.25, abs=0.001)


def test_belin_rubin_is_given_on_smooth_weights_and_drawn(cohort):
    run, labels = cohort
    found = linkdb.simulate(run, simulations=20, labels=labels).estimates
    truth = dict(labels.to_numpy())
    wrong = [truth[left] != right for left, right, *_ in run.links.fetchall()]
    assert found.rows[3].fdr == pytest.approx(np.mean(wrong), abs=0.005)
    assert sum(bit.pairs for bit in found.mixture.bits) == run.sweep().size
    assert "Fitted, false" in run.report()


def test_belin_rubin_is_refused_on_lumpy_weights_and_on_few_labels(run):
    ids = np.arange(SIDE)
    labels = pd.DataFrame({"a": ids, "b": pd.Series(ids, dtype="Int64").where(ids >= PEOPLE - SIDE)})
    for given, reason in ((labels, "do not fit"), (labels[-20:], "Too few")):
        row = linkdb.simulate(run, simulations=20, labels=given).estimates.rows[3]
        assert reason in row.refused and row.fdr is row.fnr is None


def test_the_check_counts_the_non_matches_and_agrees_with_a_true_model(run):
    left, right = tables()
    weights = sum(
        np.where(
            np.equal.outer(*(side[name].to_numpy(int) for side in (left, right))), *np.log2([m / u, (1 - m) / (1 - u)])
        )
        for name, (m, u) in FIELDS.items()
    )
    check, heavy = check_model(run, seed=0), math.ceil(estimates(run).cutoff)
    believed = run.sql(f"select sum(probability) from candidates where weight >= {heavy}").fetchall()[0][0]
    assert check.seen == pytest.approx((weights >= heavy).sum() - believed, rel=0.1)
    assert check.expected == pytest.approx(exact(heavy)[0] * SIDE**2, rel=0.05)
    assert not check.disagrees and check.false == pytest.approx(false_links(run), rel=0.35)
    assert "disagrees" not in run.report()


@pytest.mark.parametrize("options", [{}, {"threshold": 12}, {"relation": "many-to-one"}])
def test_the_check_sees_households_that_the_model_does_not(options):
    run = link(*tables(household=4), **options)
    check, true = check_model(run, seed=0), false_links(run)
    assert check.disagrees and abs(check.false - true) < abs(run.summary.expected_false - true)
    verdict = re.search('<section id="verdict">.*?</section>', run.report(), re.DOTALL)[0]
    assert f"{5 * round(check.false / 5)} false links, which is more" in verdict and "too high" in verdict


def test_repeated_records_do_not_alarm_the_check():
    left, right = tables()
    twice, some_twice = (
        pd.concat([side, more.assign(id=more["id"] + PEOPLE)]) for side, more in ((left, left), (right, right[::4]))
    )
    assert not check_model(link(twice, right, relation="many-to-one"), seed=0).disagrees
    assert not check_model(link(left, some_twice), seed=0).disagrees


@pytest.mark.parametrize(
    ("spec", "refused"),
    [
        ({"threshold": 900}, ["Check"]),
        ({"method": "deterministic", "rules": [{"agree": ["code"]}]}, ["Check", "SimRate"]),
        ({"passes": [{"block": "l.sex = 'F'"}, {}], "rules": [{"agree": ["code"], "where": "l.dob < '1960'"}]}, []),
        ({"method": "blake"}, []),
    ],
)
def test_every_kind_of_run_gives_rates_or_a_reason(files, spec, refused):
    run = linkdb.link(*files, spec=spec)
    rows = estimates(run).rows
    assert [row.estimator for row in rows if row.refused] == [*refused, "Belin-Rubin", "MaCSim"]
    assert all(0 <= row.fdr <= 1 and 0 <= row.fnr <= 1 for row in rows if not row.refused)
    run.save("report.html")
    assert not re.search(r"\bnan\b", Path("report.html").read_text("utf-8"), re.IGNORECASE)
