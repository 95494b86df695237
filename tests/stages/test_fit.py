"""The fit recovers what made the data, and copes with data that hold next to nothing."""

import math

import numpy as np
import oracle
import pandas as pd
import pytest

import linkdb
from linkdb.model.model import parse_model

M = {"a": 0.95, "b": 0.9, "c": 0.8, "d": 0.7, "e": 0.98}


def people(size, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"id": range(size)} | {name: rng.integers(60, size=size) for name in M})


def noisy(table, seed=1):
    rng, size = np.random.default_rng(seed), len(table)
    wrong = {name: (table[name] + rng.integers(1, 60, size)) % 60 for name in M}
    return table.assign(**{name: table[name].where(rng.random(size) < m, wrong[name]) for name, m in M.items()})


def rows(run):
    return sorted(run.links.fetchall())


def field(run, name):
    return run.model.fields[run.model.index(name)]


@pytest.fixture(scope="module")
def tables():
    """1,200 of the 2,000 left records have a partner."""
    everyone = people(3800)
    return noisy(everyone[:2000]), everyone[800:]


@pytest.fixture(scope="module")
def run(tables):
    return linkdb.link(*tables, id="id")


def test_m_and_the_match_rate_are_recovered(run):
    assert {each.name: each.contexts[-1].m[0] for each in run.model.fields} == pytest.approx(M, abs=0.03)
    assert run.model.match_rate == pytest.approx(0.6, abs=0.02)


def test_independent_numeric_codes_get_no_parents_companions_or_bands(run):
    assert {(f.kind, f.parents, f.bands, len(f.contexts)) for f in run.model.fields} == {("category", (), (), 1)}


def test_row_order_and_threads_change_nothing(tables, run):
    again = linkdb.link(*(each.sample(frac=1, random_state=0) for each in tables), id="id", threads=1)
    assert again.model == run.model
    assert rows(again) == rows(run)
    assert again.summary == run.summary


def test_a_saved_model_gives_the_links_and_probabilities_of_the_fit(tables, run, tmp_path):
    run.save(tmp_path / "model.json")
    assert rows(linkdb.link(*tables, id="id", model=tmp_path / "model.json")) == rows(run)


def test_a_column_that_recodes_another_adds_no_weight(tables, run):
    again = linkdb.link(*(each.assign(group=each.a // 10, copy=100 - each.b) for each in tables), id="id")
    before, after = oracle.candidates(run), oracle.candidates(again)
    gains = [(after[pair] - before[pair]) / oracle.BIT for pair in oracle.links(run)]
    assert np.mean(np.abs(gains)) < 0.1
    assert len(oracle.links(again) ^ oracle.links(run)) <= 10


def test_nested_fields_get_their_parents_and_a_lag_gets_bands_on_one_side(tables):
    area = np.random.default_rng(2).integers(200, size=3800)
    day = np.random.default_rng(3).integers(1500, size=3800)
    left, right = (
        each.assign(
            area=area[each.id],
            town=area[each.id] // 5,
            region=area[each.id] // 40,
            day=(np.datetime64("2020-01-01") + day[each.id] + lag * (each.id.to_numpy() % 6)).astype(str),
        )
        for lag, each in enumerate(tables)
    )
    run = linkdb.link(left, right, id="id")
    assert [field(run, name).parents for name in ("region", "town", "area")] == [(), ("region",), ("town",)]
    assert field(run, "day").bands == ((0, 5),)


def test_errors_that_come_together_get_a_companion():
    right = people(1500).assign(f=people(1500, 5).a, g=people(1500, 6).a)
    left, other = noisy(right), people(1500, 7)
    left.loc[:299, ["f", "g"]] = other.loc[:299, ["a", "b"]].to_numpy()
    run = linkdb.link(left, right, id="id")
    assert [{f.name, c.given} for f in run.model.fields for c in f.contexts if c.given] == [{"f", "g"}]


def test_a_level_that_no_pair_shows_has_a_finite_weight():
    table = people(300)
    run = linkdb.link(table, table, id="id", spec={"fields": {"a": {"within": [1, 500]}, "b": {}, "c": {}, "d": {}}})
    assert np.isfinite(run.sql("select m, u, weight from weights").fetchall()).all()
    assert oracle.links(run) == {(k, k) for k in range(300)}


@pytest.mark.parametrize("seed", [1, 3, 5])
def test_files_with_nobody_in_common_get_no_links_and_a_message(seed):
    run = linkdb.link(people(1000, seed), people(1500, seed + 1), id="id")
    assert run.summary.links == 0
    assert "nobody in common" in str(run.summary)


def test_three_people_in_common_are_still_found():
    everyone = people(2497)
    run = linkdb.link(everyone[:1000], everyone[997:], id="id")
    assert oracle.links(run) == {(k, k) for k in (997, 998, 999)}
    assert "poorly determined" in str(run.summary)


def test_many_to_one_is_fitted_when_the_left_repeats_people():
    right = people(300)
    left = noisy(pd.concat([right] * 4, ignore_index=True)).assign(id=range(1200))
    run = linkdb.link(left, right, id="id", relation="many-to-one")
    assert run.model.match_rate > 0.97
    assert len(oracle.links(run) ^ {(k, k % 300) for k in range(1200)}) < 40


FEW = people(30)
DEGENERATE = {
    "one record each": (FEW[:1], FEW[1:2]),
    "one record on the left": (FEW[:1], FEW),
    "two records each": (FEW[:2], FEW[:2]),
    "one field": (FEW[["id", "a"]], FEW[["id", "a"]]),
    "each side's records identical": (FEW.assign(**dict.fromkeys(M, 1)), FEW.assign(**dict.fromkeys(M, 1) | {"a": 2})),
    "all identical but one": (FEW[["id"]].assign(a=[1] * 29 + [2]),) * 2,
    "a far larger left": (people(3000), people(3000)[:3]),
    "a field nearly all missing": (FEW.assign(a=[7] + [None] * 29), FEW.assign(a=[None] * 29 + [8])),
    "records with no values": (FEW.assign(**{name: FEW[name].where(FEW.id > 20) for name in M}),) * 2,
    "no value in common": (FEW, FEW + 1000),
    "huge numbers": (FEW.assign(a=FEW.a * 10**13), FEW.assign(a=-FEW.a * 10**13)),
}


def assert_sound(run):
    summary = run.summary
    assert parse_model(run.model.to_json(), "the model") == run.model
    assert math.isfinite(summary.floor)
    assert 0 <= summary.expected_false <= summary.links
    assert 0 <= summary.expected_missed <= summary.left.records
    assert 0 <= summary.fnr <= 1
    assert np.isfinite(run.sql("select m, u, weight from weights").fetchall()).all()
    assert all(0 <= p <= 1 for (p,) in run.sql("select probability from candidates").fetchall())
    assert len(run.sql("select * from unlinked").fetchall()) == summary.left.records - summary.links


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_tables_give_sound_figures(name):
    assert_sound(linkdb.link(*DEGENERATE[name], id="id"))


def test_a_threshold_that_no_pair_reaches_gives_no_links():
    run = linkdb.link(FEW, FEW, id="id", spec={"threshold": 500})
    assert_sound(run)
    assert run.summary.links == 0


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("left", "right"), [(None, 1), (1, None), (None, None), (1, 1)])
def test_a_model_copes_with_a_field_that_is_all_missing_or_constant(tables, run, left, right):
    applied = linkdb.link(tables[1].assign(a=left), tables[1].assign(a=right), id="id", model=run.model)
    assert_sound(applied)
    assert applied.summary.links > 2900


def test_the_order_of_the_columns_does_not_change_the_weights(tmp_path):
    left, right = (pd.read_csv(path, dtype=str) for path in linkdb.synth("cohort", tmp_path, scale=0.05)[:2])
    assert linkdb.link(left[left.columns[::-1]], right).links.fetchall() == linkdb.link(left, right).links.fetchall()
