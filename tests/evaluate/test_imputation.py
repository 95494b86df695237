"""Drawn matchings follow their exact law, pooling follows Rubin, and imputation mends an attenuated slope."""

import itertools
import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linkdb
from linkdb.evaluate.analyse.matchings import Matchings
from linkdb.evaluate.analyse.pooling import pool
from linkdb.evaluate.analyse.regression import Coefficients

STUDY = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "imputation.py"))


@pytest.mark.parametrize(("seed", "strength"), [(0, 0), (1, 1), (2, 15)])
def test_matchings_follow_the_enumerated_law(seed, strength):
    random, copies = np.random.default_rng(seed), 6000
    pairs = np.array([(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (2, 2), (0, 3), (3, 4)])
    log_odds = random.normal(strength, 1, len(pairs))
    exact = {}
    for chosen in itertools.product([False, True], repeat=len(pairs)):
        if all(len(set(side)) == len(side) for side in pairs[list(chosen)].T):
            exact[chosen] = np.exp(log_odds @ chosen)
    left, right = (np.add.outer(5 * np.arange(copies), side).ravel() for side in pairs.T)
    drawn = Matchings(left, right, np.zeros(len(left), bool), random).draw(np.tile(log_odds, copies), 80)
    seen = Counter(map(tuple, drawn.reshape(copies, -1).tolist()))
    assert set(seen) <= set(exact)
    chances = np.array(list(exact.values())) / sum(exact.values())
    assert (np.abs([seen[key] for key in exact] - copies * chances) < 4 * np.sqrt(copies * chances) + 2).all()


@pytest.mark.parametrize("complete", [30, np.inf])
def test_rubins_rules(complete):
    draws = [Coefficients(["x"], np.array([q]), np.array([[u]]), complete, [9]) for q, u in [(1, 1), (2, 2), (3, 3)]]
    (pooled,) = pool(draws)
    large = 2 * (1 + 2 / (4 / 3)) ** 2
    observed = 31 / 33 * 30 * 0.6
    freedom = large * observed / (large + observed) if complete == 30 else large
    assert (pooled.values[0], pooled.covariance[0, 0], pooled.freedom) == pytest.approx((2, 10 / 3, freedom))


def test_imputation_removes_most_of_the_bias():
    bias = STUDY["study"]("given", 3, ["linear"], 4).bias["linear"]
    assert bias["this run"] < -0.05 and abs(bias["imputed"]) < -bias["this run"] / 2


@pytest.fixture(scope="module")
def registry():
    """Only those who died are in the right table, and three keys find them surely."""
    random = np.random.default_rng(0)
    keys = {key: [f"K{k}" for k in random.permutation(300)] for key in ("a", "b", "c")}
    left = pd.DataFrame({"id": range(300), **keys, "x": random.normal(size=300)})
    died = (left.x + random.logistic(size=300) > 0).astype(int)
    right = left[died == 1].drop(columns="x").assign(died=lambda t: (t.id % 9 > 0).astype(int), days=lambda t: t.id)
    return left, right, {"fields": {key: {"m": 0.999, "u": 0.0001} for key in keys}}


@pytest.fixture(scope="module")
def registry_run(registry):
    left, right, spec = registry
    return cache(lambda threshold: linkdb.link(left, right, id="id", spec=spec, threshold=threshold))


@pytest.mark.parametrize("relation", ["one-to-one", "many-to-one"])
def test_no_event_keeps_the_unlinked(registry, relation):
    left, right, spec = registry
    run = linkdb.link(left, right, id="id", spec=spec, relation=relation)
    first, again = (linkdb.analyse(run, "died ~ x", imputations=3, unlinked="no-event").fits[1] for _ in range(2))
    direct = smf.logit("died ~ x", left.assign(died=right.died).fillna({"died": 0})).fit(disp=False)
    assert first == again and (first.records, first.events) == (300, right.died.sum())
    assert [first.estimates[0].low, first.estimates[0].high] == pytest.approx(np.exp(direct.conf_int().loc["x"]), 1e-3)


def test_crude_fits_take_one_covariate_at_a_time(registry):
    left, right, spec = registry
    left = left.assign(w=left.x + left.id / 100)
    run = linkdb.link(left, right, id="id", spec=spec)
    fit = linkdb.analyse(run, "days ~ x + w", crude=True, imputations=3, unlinked="missing").fits[1]
    direct = [smf.ols(f"days ~ {term}", left.assign(days=right.days)).fit().params[term] for term in "xw"]
    assert [each.estimate for each in fit.estimates] == pytest.approx(direct)


@pytest.mark.parametrize("by", ["decisions", "rules"])
def test_fixed_links_stay_whatever_the_fields_say(registry, by):
    left, right, spec = registry
    wrong = pd.DataFrame({"left_id": right.id.to_numpy()[:60], "right_id": np.roll(right.id[:60], 1)})
    partners = left.id.map(dict(wrong.to_numpy())).fillna(left.id).astype(int)
    if by == "decisions":
        run = linkdb.link(left, right, id="id", spec=spec, decisions=wrong.assign(decision="match"))
    else:
        tagged = left.assign(tag=partners.where(partners != left.id, -1)), right.assign(tag=right.id)
        run = linkdb.link(*tagged, id="id", spec=spec | {"rules": [{"agree": ["tag"]}]})
    assert run.sql("select count(*) from links where pass = 0").fetchall() == [(60,)]
    fit = linkdb.analyse(run, "days ~ x", imputations=3, unlinked="missing").fits[1]
    direct = smf.ols("days ~ x", left.assign(days=partners.map(right.days))).fit()
    assert (fit.records, fit.estimates[0].estimate) == pytest.approx((len(right), direct.params["x"]))


@pytest.mark.parametrize(
    ("threshold", "formula", "unlinked", "message"),
    [
        (None, "died ~ x", None, "what no link means"),
        (None, "days ~ x", "no-event", "has no event"),
        (None, "Surv(days, died) ~ x", "no-event", "follow-up"),
        (None, "died ~ x + days", "no-event", "every covariate"),
        (10, "died ~ x", "missing", "threshold"),
    ],
)
def test_refusals(registry_run, threshold, formula, unlinked, message):
    run = registry_run(threshold)
    with pytest.raises(linkdb.InputError, match=message):
        linkdb.analyse(run, formula, imputations=2, unlinked=unlinked)
    assert not run.findings.analyses
