"""Regressions equal statsmodels run directly, and a fault leaves the run as it was."""

import json
import shutil
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import linprog
from statsmodels.duration.hazard_regression import PHReg

import linkdb
from linkdb.evaluate.analyse.cox import Cox
from linkdb.evaluate.analyse.design import plan_design
from linkdb.evaluate.analyse.formula import parse_formula
from linkdb.evaluate.analyse.matrix import regressors
from linkdb.evaluate.analyse.records import Records
from linkdb.evaluate.analyse.regression import fit_design

pytestmark = pytest.mark.filterwarnings("error")
N = 400
ODD = '=<b>"it\'s"</b> ~ x'


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Left record i is right record 1000 + i. Covariates are on the left and outcomes on the right."""
    draw, folder = np.random.default_rng(1), tmp_path_factory.mktemp("study")
    keys = {key: [f"K{k}" for k in draw.permutation(N)] for key in ("k1", "k2", "k3")}
    age, stage = draw.integers(40, 90, N), draw.choice([1, 2, 10], N)
    left = pd.DataFrame({"id": range(N), **keys, "age": age, "stage": stage, "sex": draw.choice(["F", "M"], N)})
    left["weight"] = left["class"] = left[ODD] = draw.normal(70, 9, N).round(1)
    left["bmi"] = np.where(draw.random(N) < 0.1, np.nan, draw.normal(25, 3, N).round(1))
    left["months"], left["constant"], left["empty"] = 12 * age, 1, None
    left["typo"] = ["unknown", *map(str, age[1:])]
    left["start"] = pd.Timestamp("2015-01-01") + pd.to_timedelta(draw.integers(0, 900, N), "D")
    risk = np.exp((age - 65) / 30 + (stage == 10))
    died, days = (draw.random(N) < risk / (1 + risk)).astype(int), draw.exponential(30 / risk).round()
    right = pd.DataFrame({"id": range(1000, 1000 + N), **keys, "died": died, "days": days})
    right["k3"] = np.where(np.arange(N) < 60, None, right.k3)
    right["answer"], right["flag"], right["status"] = np.where(died, "Yes", "no"), died == 1, died + 1
    right["end"] = left.start + pd.to_timedelta(days, "D")
    right["marker"] = np.where(died, 1, -1) * draw.uniform(0.1, 2, N)
    right["ward"] = np.where(died & (np.arange(N) < 30), "icu", "general")
    right["early"] = -days
    left.to_csv(folder / "a.csv", index=False, na_rep="NA")
    right.to_csv(folder / "b.csv", index=False)
    spec = {"threshold": 12, "fields": {key: {"m": 0.99, "u": 0.99 / 2**8} for key in keys}}
    linkdb.link(folder / "a.csv", folder / "b.csv", spec=spec).save(folder / "run.duckdb")
    linkdb.link(folder / "a.csv", folder / "b.csv", spec=spec | {"threshold": 20}).save(folder / "strict.duckdb")
    both = pd.concat([left, right.drop(columns=["id", *keys])], axis=1)
    return SimpleNamespace(folder=folder, left=left, right=right, both=both, spec=spec)


@pytest.fixture(scope="module")
def run(study):
    """Made from typed tables, and not stored."""
    return linkdb.link(study.left, study.right, spec=study.spec)


@pytest.fixture
def stored(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(study.folder / "run.duckdb", tmp_path)).name


def numbers(fit):
    return np.array([[e.estimate, e.low, e.high] for e in fit.estimates])


def direct(model, formula, data):
    """statsmodels' estimates and intervals, in the formula's order."""
    if model == "cox":
        fit = smf.phreg(formula, data, status=data.died.to_numpy()).fit()
        return np.exp(np.column_stack([fit.params, fit.conf_int()]))
    fit = smf.ols(formula, data).fit() if model == "linear" else smf.logit(formula, data).fit(disp=0)
    table = np.column_stack([fit.params, fit.conf_int()])[1:]
    return table if model == "linear" else np.exp(table)


def pairs_of(ids):
    return pd.DataFrame({"left_id": ids, "right_id": np.asarray(ids) + 1000})


@pytest.mark.parametrize("covariates", ["C(stage) + sex + age", "sex * np.log(age)", "C(stage) * sex", "sex / age"])
@pytest.mark.parametrize(
    ("model", "outcome", "theirs"),
    [("logistic", "died", "died"), ("cox", "Surv(days, died)", "days"), ("linear", "days", "days")],
)
def test_regressions_equal_statsmodels(study, run, model, outcome, theirs, covariates):
    result = linkdb.analyse(run, f"{outcome} ~ {covariates}")
    assert result.analysis.model == model
    assert numbers(result.fits[0]) == pytest.approx(direct(model, f"{theirs} ~ {covariates}", study.both), rel=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_the_partial_likelihood_is_that_of_phreg(seed):
    draw = np.random.default_rng(seed)
    time, event = draw.integers(0, 3 + seed**3, 50).astype(float), draw.integers(0, 2, 50).astype(float)
    x, params = draw.normal(size=(50, 3)), draw.normal(size=3)
    for method in ("loglike", "score", "hessian"):
        expected = getattr(PHReg(time, x, status=event), method)(params)
        assert getattr(Cox(time, event, x), method)(params) == pytest.approx(expected)


@pytest.mark.parametrize("outcome", ["y", "Surv(t, y)"])
def test_a_model_is_refused_just_when_no_maximum_exists(outcome):
    """None does if some direction makes no observation less likely, which a linear program finds."""
    draw, formula, seen = np.random.default_rng(0), parse_formula(f"{outcome} ~ a * b + x"), set()
    for _ in range(30):
        (a, b, y), x, t = draw.integers(0, 2, (3, 18)).astype(float), draw.normal(size=18), draw.integers(1, 6, 18)
        matrix = np.column_stack([a, b, a * b, x])
        if formula.time:
            gains = np.vstack([matrix[i] - matrix[t >= t[i]] for i in np.flatnonzero(y)])
        else:
            gains = np.column_stack([np.ones(18), matrix]) * (2 * y - 1)[:, None]
        best = -linprog(-gains.sum(axis=0), -gains, np.zeros(len(gains)), bounds=(-1, 1)).fun
        exists = bool(best < 1e-7 and np.linalg.matrix_rank(gains) == gains.shape[1])
        columns = {"a": a, "b": b, "x": x, "y": y, "t": t}
        records = Records("test", {f"c{i}": columns[name] for i, name in enumerate(formula.columns)}, 0)
        with nullcontext() if exists else pytest.raises(linkdb.InputError, match=r"separation|singular"):
            assert np.isfinite(numbers(fit_design(plan_design(formula, [records], None, False), records))).all()
        seen.add(exists)
    assert seen == {True, False}


def test_a_rare_strong_covariate_converges(study):
    right = study.right.assign(rare=0)
    right.loc[:3, ["days", "died", "rare"]] = [[0, 1, 1], [0, 1, 1], [0, 1, 1], [1, 1, 1]]
    result = linkdb.analyse(linkdb.link(study.left, right, spec=study.spec), "Surv(days, died) ~ rare")
    theirs = PHReg(right.days, right[["rare"]], status=right.died).fit(start_params=[3.0])
    assert numbers(result.fits[0])[0, 0] == pytest.approx(np.exp(theirs.params[0]))


def test_each_linkage_is_fitted_on_its_own_pairs(study, stored):
    shuffled = pairs_of(range(N)).assign(right_id=1000 + np.random.default_rng(0).permutation(N))
    shuffled.to_csv("pairs.csv", index=False)
    compare = ["pairs.csv", f"strict={study.folder / 'strict.duckdb'}"]
    fits = linkdb.analyse(stored, "died ~ age", compare=compare, thresholds="20").fits
    assert [fit.linkage for fit in fits] == ["this run", "pairs.csv", "strict", "threshold 20"]
    mixed = study.left.assign(died=study.right.died.to_numpy()[shuffled.right_id - 1000])
    for fit, data in zip(fits, [study.both, mixed, study.both[60:], study.both[60:]], strict=True):
        assert (fit.records, fit.events) == (len(data), data.died.sum())
        assert numbers(fit) == pytest.approx(direct("logistic", "died ~ age", data))


def test_a_threshold_below_the_runs_own_adds_links(study, stored):
    fits = linkdb.analyse(shutil.copy(study.folder / "strict.duckdb", "."), "days ~ age", thresholds=[12]).fits
    assert [fit.records for fit in fits] == [N - 60, N]


def test_every_linkage_has_the_same_reference(study, run):
    later = pairs_of(study.left.id[study.left.stage > 1])
    result = linkdb.analyse(run, "days ~ C(stage)", compare={"later": later})
    terms = [[e.term for e in fit.estimates] for fit in result.fits]
    assert terms == [["stage: 1 vs 2", "stage: 10 vs 2"], ["stage: 10 vs 2"]]
    assert "no records" in repr(result)
    with pytest.raises(linkdb.InputError, match="no category 1 that every linkage holds"):
        linkdb.analyse(run, "days ~ C(stage, ref=1)", compare={"later": later})


@pytest.mark.parametrize(
    ("covariates", "terms"),
    [
        ("age + C(stage)", ["age", "stage: 2 vs 1", "stage: 10 vs 1"]),
        ("C(stage, Treatment(10)) + C(sex, ref='M')", ["stage: 1 vs 10", "stage: 2 vs 10", "sex: F vs M"]),
        ("sex * I(age/10)", ["sex: M vs F", "age / 10", "sex: M vs F × age / 10"]),
        ("I(age >= 70)", ["age >= 70: true vs false"]),
    ],
)
def test_terms_are_readable(run, covariates, terms):
    assert [e.term for e in linkdb.analyse(run, f"died ~ {covariates}").fits[0].estimates] == terms


@pytest.mark.parametrize(
    "formula",
    [
        *("answer ~ weight", "flag ~ class", "status == 2 ~ WEIGHT_left"),
        *(f"died ~ `{ODD}`", "answer == 'Yes' ~ Q('weight')"),
    ],
)
def test_any_name_and_any_binary_outcome_works_typed_or_as_text(study, run, stored, formula):
    for source in (run, stored):
        fit = linkdb.analyse(source, formula).fits[0]
        assert numbers(fit) == pytest.approx(direct("logistic", "died ~ weight", study.both))


def test_dates_count_in_days(study, stored):
    fit = linkdb.analyse(stored, "Surv(end - start, answer) ~ age").fits[0]
    assert numbers(fit) == pytest.approx(direct("cox", "days ~ age", study.both))


def test_crude_estimates_use_the_same_complete_records(study, run):
    result, complete = linkdb.analyse(run, "died ~ bmi + C(stage)", crude=True), study.both.dropna(subset="bmi")
    expected = np.vstack([direct("logistic", f"died ~ {term}", complete) for term in ("bmi", "C(stage)")])
    assert numbers(result.fits[0]) == pytest.approx(expected)
    assert (result.fits[0].records, result.fits[0].dropped) == (len(complete), N - len(complete))
    assert "crude" in result.analysis.formula


def test_the_smallest_cell_counts_the_reference_too(study, run):
    cells = pd.crosstab(study.both.stage, study.both.died)
    expected = [min(study.both.died.value_counts()), *(cells.loc[[10, k]].min(axis=None) for k in (1, 2))]
    estimates = linkdb.analyse(run, "died ~ age + C(stage, ref=10)").fits[0].estimates
    assert [e.smallest_cell for e in estimates] == expected


def test_the_command_prints_writes_and_keeps_the_estimates(stored, cli):
    formula = f"days ~ `{ODD}` + bmi"
    printed = cli("analyse", stored, "--formula", formula)
    assert printed.status == 0 and ODD in printed.out and "Dropped for missing values" in printed.out
    cli("analyse", stored, "--formula", "died ~ age")
    done = cli("analyse", stored, "--formula", formula, "--thresholds", "20", "-o", "table.csv", "--json")
    estimates = [e["estimate"] for fit in json.loads(done.out)["fits"] for e in fit["estimates"]]
    table, reopened = pd.read_csv("table.csv"), linkdb.open_run(stored)
    assert list(table.term) == [f"'{ODD}", "bmi"] * 2 and list(table.estimate) == pytest.approx(estimates)
    assert [(a.formula, len(a.fits)) for a in reopened.findings.analyses] == [(formula, 2), ("died ~ age", 1)]
    assert reopened.sql("select count(*) from estimates").fetchall() == [(5,)]


def test_the_report_shows_the_analysis(stored, cli):
    assert cli("analyse", stored, "--formula", "died ~ age + sex", "-o", "report.html").status == 0
    assert "sex: M vs F" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("died age", "", "needs an outcome"),
        ("died ~ age +", "", "cannot be read"),
        ("died ~ age sex", "", "an operator is missing"),
        ("died ~ (age $", "", "cannot be read"),
        ("died ~ 1", "", "no covariate"),
        ("died ~ age - 1", "", "intercept"),
        ("died ~ print(age)", "", "print(age) is not arithmetic"),
        ("died ~ agee", "", "column agee"),
        ("died ~ log(sex)", "", "log(sex) cannot be computed"),
        ("died ~ log(days)", "", "log(days) is infinite"),
        ("died ~ typo", "", "'unknown'"),
        ("died ~ empty", "", "Leave out empty"),
        ("died ~ constant", "", "constant has the same value"),
        ("constant ~ age", "", "same in every record"),
        ("died ~ k1", "", "400 categories"),
        ("died ~ C(age) * C(days)", "", "terms"),
        ("status ~ age", "", "status == 2"),
        ("sex ~ age", "", "is not 0/1"),
        ("days ~ age", "--model logistic", "is not 0/1"),
        ("days ~ age", "--model cox", "Surv(time, event)"),
        ("Surv(marker, died) ~ age", "", "negative"),
        ("died ~ age + months", "", "singular: months"),
        ("died ~ ward", "", "ward is icu had the event"),
        ("died ~ age + marker", "", "not converge, probably because marker"),
        ("Surv(days, died) ~ age + early", "", "not converge, probably because early"),
        ("died ~ I(age / 1e9)", "", "Rescale"),
        ("died ~ age * sex", "--crude", "interaction"),
        ("died ~ age", "--thresholds 99", "no links under threshold 99"),
        ("died ~ age", "--thresholds 20,nan", "thresholds cannot be"),
        ("died ~ age", "--compare pairs.csv", "5000"),
        ("died ~ age", "--compare a=pairs.csv --compare a=pairs.csv", "Two linkages"),
        ("died ~ age", "--compare a=pairs.csv -o pairs.csv", "is an input"),
        ("died ~ age", "-o table.txt", "must end in"),
    ],
)
def test_a_fault_is_named_and_changes_nothing(stored, refused, formula, options, cause):
    pairs_of([1, 5000]).to_csv("pairs.csv", index=False)
    assert cause in refused("analyse", stored, "--formula", formula, *options.split())


def with_slopes(study, *columns):
    """Least squares on columns that are built by hand."""
    fit = sm.OLS(study.both.days, sm.add_constant(np.column_stack(columns).astype(float))).fit()
    return np.column_stack([fit.params, fit.conf_int()])[1:]


@pytest.mark.parametrize(
    ("expression", "by_hand"),
    [
        ("(age > 60) + (sex == 'M')", lambda old, male, flag: old + male),
        ("(age > 60) - (sex == 'M')", lambda old, male, flag: old - male),
        ("-(age > 60)", lambda old, male, flag: -old),
        ("(age > 60) * (sex == 'M')", lambda old, male, flag: old * male),
        ("exp(age > 60) + log1p(sex == 'M')", lambda old, male, flag: np.exp(old) + np.log1p(male)),
        ("(age > 60) + (sex == 'M') + flag >= 2", lambda old, male, flag: old + male + flag >= 2),
        ("((age > 60) | flag) + (flag == 1)", lambda old, male, flag: np.maximum(old, flag) + flag),
        ("(age > 60) & ~(sex == 'M')", lambda old, male, flag: old * (1 - male)),
    ],
)
def test_true_counts_as_one_in_arithmetic(study, run, expression, by_hand):
    both = study.both
    column = by_hand(*(truths.astype(int) for truths in (both.age > 60, both.sex == "M", both.flag)))
    assert numbers(linkdb.analyse(run, f"days ~ I({expression})").fits[0]) == pytest.approx(with_slopes(study, column))


@pytest.mark.parametrize(
    ("expression", "remedy"),
    [
        ("age > 1 & (sex == 'M')", "in brackets"),
        ("(age > 60) ^ (sex == 'M')", "for a power"),
        ("sex + ward", "only on numbers"),
        ("(age > 60) + (stage == '2')", "text only with text"),
    ],
)
def test_what_r_would_read_otherwise_is_refused(run, expression, remedy):
    with pytest.raises(linkdb.InputError, match=remedy):
        linkdb.analyse(run, f"days ~ I({expression})")


def test_two_factors_alone_compare_each_cell_with_the_reference_cell(study, run):
    both, cells = study.both, [("F", 1), ("F", 10), ("M", 2), ("M", 1), ("M", 10)]
    columns = [(both.sex == sex) & (both.stage == stage) for sex, stage in cells]
    fit = linkdb.analyse(run, "days ~ sex:C(stage, ref=2)").fits[0]
    assert numbers(fit) == pytest.approx(with_slopes(study, *columns))
    assert [e.term for e in fit.estimates] == [f"sex: {a} × stage: {b} vs sex: F × stage: 2" for a, b in cells]
    reference = ((both.sex == "F") & (both.stage == 2)).sum()
    assert [e.smallest_cell for e in fit.estimates] == [min(column.sum(), reference) for column in columns]


@pytest.mark.parametrize(
    "covariates",
    [
        *("a:b", "a:b + a", "a:b + c", "a:b + a:c", "a:b + b:c + a:c", "a:b:c", "a + a:b:c", "a + b + a:b:c"),
        *("a:b + c:d", "x:a + x:b", "x + x:a:b", "x:a:b", "x:a + a:b", "a * b * c"),
    ],
)
def test_any_interaction_spans_what_patsys_columns_span(covariates):
    draw, formula = np.random.default_rng(0), parse_formula(f"y ~ {covariates}")
    data = {name: draw.choice(list("pqr"), 600).astype(object) for name in "abcd"}
    data |= {name: draw.normal(size=600) for name in "xy"}
    records = Records("test", {f"c{i}": data[name] for i, name in enumerate(formula.columns)}, 0)
    columns = regressors(plan_design(formula, [records], None, False), formula.terms, records)
    ours = sm.OLS(data["y"], np.column_stack([np.ones(600), *(column.values for column in columns)])).fit()
    theirs = smf.ols(f"y ~ {covariates}", pd.DataFrame(data)).fit()
    assert len(columns) == ours.df_model == theirs.df_model
    assert ours.fittedvalues == pytest.approx(theirs.fittedvalues.to_numpy())


def test_an_empty_cell_has_no_estimate_and_cannot_be_the_reference(study, run):
    both = study.both  # nobody in intensive care survived
    columns = (both.ward == "general") & both.flag, both.ward == "icu"
    assert numbers(linkdb.analyse(run, "days ~ ward:flag").fits[0]) == pytest.approx(with_slopes(study, *columns))
    with pytest.raises(linkdb.InputError, match="no record is in the reference cell, ward: icu"):
        linkdb.analyse(run, "days ~ C(ward, ref='icu'):flag")
