"""Blake's estimators, weights and threshold, and the profile."""

import csv
import json
import math
from collections import Counter, defaultdict
from datetime import date
from importlib.resources import files as package_files

import numpy as np
import pytest
from scipy import optimize, stats

import linkdb
from linkdb.model.spec import Disclosure
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.release.levels import levels
from linkdb.stages.blake.threshold import valley

SEVEN = ["lsoa", "trust", "surgery_date", "surgeon", "age", "sex", "procedure"]
TABLE_1 = {
    "lsoa": (0.953, 1 / 27_582, 14.68, -4.40),
    "trust": (0.99935, 1 / 145, 7.18, -10.57),
    "date": (0.858, 1 / 1_503, 10.33, -2.81),
    "surgeon": (0.672, 1 / 3_149, 11.05, -1.61),
    "age": (0.973, 1 / 88, 6.42, -5.17),
    "sex": (0.9974, 0.502, 0.99, -7.58),
    "procedure": (0.893, 0.225, 1.99, -2.86),
    "site": (0.939, 0.607, 0.63, -2.69),
    "approach": (0.858, 0.501, 0.78, -1.82),
    "emergency": (0.741, 0.491, 0.59, -0.97),
    "metastases": (0.628, 0.479, 0.39, -0.48),
}


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return linkdb.synth("cohort", tmp_path_factory.mktemp("cohort"), scale=0.2)[:3]


@pytest.fixture(scope="module")
def run(cohort):
    return linkdb.link(*cohort[:2], method="blake", fields=SEVEN)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def agreeing_on_the_others(cohort, field):
    """The values of a field, in each pair that agrees on the other six."""
    others, index = [name for name in SEVEN if name != field], defaultdict(list)
    for b in rows(cohort[1]):
        if all(b[name] for name in SEVEN):
            index[tuple(b[name] for name in others)].append(b[field])
    return [(a[field], b) for a in rows(cohort[0]) if a[field] for b in index[tuple(a[name] for name in others)]]


def f1(run, truth):
    true, found = {tuple(row.values()) for row in rows(truth)}, set(run.links.select("left_id, right_id").fetchall())
    return 2 * len(true & found) / (len(true) + len(found))


def test_the_weights_of_table_1_follow_from_its_m_and_u(write_csv):
    both = write_csv("a.csv", [{"id": n, **dict.fromkeys(TABLE_1, value)} for n, value in enumerate("xy")])
    spec = {"method": "blake", "fields": {name: {"m": m, "u": u} for name, (m, u, *_) in TABLE_1.items()}}
    run = linkdb.link(both, both, spec=spec)
    for pair, column in (((0, 0), 2), ((0, 1), 3)):
        found = {each.field: each.weight for each in run.explain(*pair).fields}
        assert found == pytest.approx({name: row[column] for name, row in TABLE_1.items()}, abs=0.03)


def test_the_profile_estimates_m_and_u_as_the_paper_does(cohort):
    left, right = rows(cohort[0]), rows(cohort[1])
    for row in linkdb.profile(*cohort[:2], fields=SEVEN).rows:
        pairs = agreeing_on_the_others(cohort, row.field)
        a, b = (Counter(record[row.field] for record in side if record[row.field]) for side in (left, right))
        chance = sum(a[k] * b[k] for k in a) / a.total() / b.total()
        assert row.distinct == len(a | b)
        assert row.m == pytest.approx((sum(x == y for x, y in pairs) + 0.5) / (len(pairs) + 1))
        assert row.u == pytest.approx(chance if row.distinct <= 10 else 1 / row.distinct)
        assert row.left_missing == pytest.approx(1 - a.total() / len(left))
        assert row.difference == pytest.approx(math.log2(row.m / row.u * (1 - row.u) / (1 - row.m)))


def test_each_category_has_its_own_weights(cohort, run):
    pairs, right = agreeing_on_the_others(cohort, "procedure"), Counter(b["procedure"] for b in rows(cohort[1]))
    weights = dict(run.sql("select (value, level), weight from weights where field = 'procedure'").fetchall())
    for value, total in Counter(x for x, _ in pairs).most_common(3):
        m, u = (pairs.count((value, value)) + 0.5) / (total + 1), right[value] / right.total()
        assert weights[value.lower(), "agrees"] == pytest.approx(math.log2(m / u), abs=1e-3)
        assert weights[value.lower(), "differs"] == pytest.approx(math.log2((1 - m) / (1 - u)), abs=1e-3)
        query = f"select left_id from linked where procedure = '{value}' and procedure_right = procedure limit 1"
        by_field = {each.field: each.weight for each in run.explain(run.sql(query).fetchall()[0][0]).fields}
        assert by_field["procedure"] == pytest.approx(math.log2(m / u), abs=1e-3)


def test_dates_have_three_levels_of_disagreement(cohort, run):
    days = [
        abs((date.fromisoformat(x) - date.fromisoformat(y)).days)
        for x, y in agreeing_on_the_others(cohort, "surgery_date")
    ]
    left, right = (np.array([date.fromisoformat(r["surgery_date"]).toordinal() for r in rows(p)]) for p in cohort[:2])
    ends = [0, 1, 4, 15, 10_000]
    m, u = (np.histogram(gaps, ends)[0] / np.size(gaps) for gaps in (days, abs(left[:, None] - right[::10])))
    found = run.sql("select m, u from weights where field = 'surgery_date'").fetchnumpy()
    assert found["m"] == pytest.approx(m, abs=0.002)
    assert found["u"] == pytest.approx(u, rel=0.15)


def test_the_valley_is_where_two_humps_cross():
    weights = np.arange(0, 70, 0.1)

    def density(at, spread):
        return 2_000 * stats.norm.pdf(at, 12, spread(4)) + 8_000 * stats.norm.pdf(at, 45, spread(7))

    expected = optimize.minimize_scalar(lambda at: density(at, lambda s: math.hypot(s, 2)), bounds=(12, 45)).x
    assert valley(weights, density(weights, float), 10, 40) == pytest.approx(expected, abs=0.5)


def test_the_method_selects_fields_and_finds_a_threshold(cohort):
    run = linkdb.link(*cohort[:2], method="blake")
    assert set(run.summary.fields) == {*SEVEN, "alliance"}
    assert "missing" in run.summary.left_out["metastases"] and "bits" in run.summary.left_out["site"]
    assert run.sql("select min(weight) from links").fetchall()[0][0] >= run.summary.threshold
    assert run.summary.search_exact and f1(run, cohort[2]) > 0.95


def test_a_saved_model_keeps_its_threshold_unless_another_is_given(cohort, run, tmp_path):
    run.save(model := tmp_path / "model.json")
    assert linkdb.link(*cohort[:2], model=model).links.fetchall() == run.links.fetchall()
    higher = linkdb.link(*cohort[:2], model=model, threshold=40).links.select("left_id, right_id")
    assert higher.fetchall() == run.links.filter("weight >= 40").select("left_id, right_id").fetchall()


def test_the_sweep_holds_the_links_of_lower_thresholds(cohort, run):
    lower = linkdb.link(*cohort[:2], model=run.model, threshold=9)
    swept = set(run.sql(f"select left_id, right_id from {run.sweep()} where weight >= 9").fetchall())
    assert len(swept) > run.summary.links
    assert swept == set(lower.links.select("left_id, right_id").fetchall())


def test_the_example_spec_runs_three_passes(cohort):
    run = linkdb.link(*cohort[:2], spec=package_files("linkdb.datasets.demo") / "blake.toml")
    assert len(run.summary.passes) == 3 and f1(run, cohort[2]) > 0.95


def test_too_few_pairs_for_m_is_a_clear_error(files, refused):
    assert "cannot estimate m for dob" in refused("link", *files, "--method", "blake", "--fields", "dob")


def test_the_profiles_spec_links_as_no_spec_does(people, write_csv, cli):
    odd = {"dob": 'born "on" ]', "area": "région #1"}
    left, right = ([{odd.get(k, k): v for k, v in row.items()} for row in side] for side in (people.left, people.right))
    inputs = write_csv("a.csv", left), write_csv("b.csv", right)
    result = cli("profile", *inputs, "-o", "spec.toml", "--json")
    assert {row["field"] for row in json.loads(result.out)} == {*odd.values(), "code", "sex"}
    assert linkdb.link(*inputs, spec="spec.toml").links.fetchall() == linkdb.link(*inputs).links.fetchall()


def test_the_profile_names_the_dependence(cohort, cli):
    assert "surgeon on trust" in " ".join(cli("profile", *map(str, cohort[:2])).out.split())


@pytest.mark.parametrize("note", [lambda row: f"n{row['id']}", lambda row: row["id"] if row["id"] in "12" else ""])
def test_a_column_that_leaves_no_pairs_for_m_is_named_and_nothing_is_selected(people, write_csv, note):
    a = write_csv("a.csv", [row | {"note": note(row)} for row in people.left])
    b = write_csv("b.csv", [row | {"note": f"n{n % 2}"} for n, row in enumerate(people.right)])
    with pytest.raises(linkdb.InputError, match="--fields without note,"):
        linkdb.link(a, b, method="blake")
    survey = linkdb.profile(a, b)
    assert not any(row.selected for row in survey.rows)
    assert {(row.m, row.agree) for row in survey.rows if row.field != "note"} == {(None, None)}
    assert "too few pairs" in repr(survey)


def test_the_reports_u_of_agreeing_and_of_differing_sum_to_one(run):
    shown = levels(run, Screen(Disclosure(hide_under=0, round_to=1)), run.engine.public("candidates"))
    for field in ("sex", "procedure"):
        overall = [level.u.value for level in shown if level.field == field and not level.among]
        assert sum(overall) == pytest.approx(1, abs=0.002)
