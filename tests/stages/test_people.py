"""People who repeat in the tables of a `link`, and what users know of duplicates."""

import numpy as np
import pandas as pd
import pytest
from patients import records, repeated

import linkdb

ONCE, OFTEN = list(range(150)), repeated(range(50, 200))


def true_pairs(left, right):
    return {(str(i), str(j)) for i, a in enumerate(left, 1) for j, b in enumerate(right, 1) if a == b}


@pytest.mark.parametrize(("left", "right", "sides"), [(ONCE, OFTEN, ("right",)), (OFTEN, OFTEN, ("left", "right"))])
def test_it_finds_who_repeats_and_links_all_their_records(left, right, sides, pairs, tmp_path):
    ours = records(left, slips=0.2).assign(died=[number % 2 for number in left], age=[number % 7 for number in left])
    run = linkdb.link(ours, records(right, slips=0.2, seed=1))
    people = len(set(left) & set(right))
    assert run.model.repeats == sides and set(pairs(run)) == true_pairs(left, right)
    assert (run.summary.people.links, run.summary.links) == (people, len(pairs(run)))

    run.save(tmp_path / "run.duckdb")
    stored, truth = linkdb.open_run(tmp_path / "run.duckdb"), pd.DataFrame(true_pairs(left, right))
    linkdb.validate(stored, reference=truth.set_axis(["left_id", "right_id"], axis=1))
    assert stored.sql("select same, different, missed from validations").fetchall() == [(people, 0, 0)]
    linkdb.analyse(stored, "died ~ age")
    assert stored.sql("select distinct records from estimates").fetchall() == [(people,)]
    assert stored.explain(*pairs(run)[-1]).linked


def test_one_to_one_keeps_each_record_a_person(pairs):
    run = linkdb.link(records(ONCE), records(OFTEN), relation="one-to-one")
    assert not run.summary.people and len({left for left, _ in pairs(run)}) == len(pairs(run))


def test_an_entity_brings_the_records_that_nothing_else_would(pairs):
    right = records([*ONCE, 999]).assign(patient=[*ONCE, 0])
    assert ("1", "151") in pairs(linkdb.link(records(ONCE), right, spec={"entity": "patient"}))


def test_strangers_who_are_equal_by_chance_stay_apart():
    draw = np.random.default_rng(0)
    table = pd.DataFrame({name: draw.integers(size, size=1500) for name, size in zip("abc", (12, 20, 25), strict=True)})
    assert table.duplicated().mean() > 0.1 and not linkdb.link(table, table.head(1000)).model.repeats


@pytest.fixture(scope="module")
def plain():
    table = records(OFTEN, slips=0.3).assign(mobile=None, number=[f"N{7919 * n:07}" for n in OFTEN])
    return table, linkdb.dedupe(table).model


def people_of(run, *ids):
    label = dict(run.clusters.fetchall())
    return len({label[str(id)] for id in ids})


def test_a_rule_joins_records_unless_many_share_the_value(plain):
    table, model = plain[0].copy(), plain[1]
    table.loc[[0, 3], "mobile"], table.loc[100:199, "mobile"] = "0770 1", "switchboard"
    run = linkdb.dedupe(table, model=model, spec={"rules": [{"agree": ["mobile"]}]})
    assert people_of(run, 1, 4) == 1 and run.summary.clusters == 149 and run.summary.rules[0].links == 1


def test_two_values_of_an_exclusive_field_are_two_people_even_through_a_third_record(plain):
    table, model = plain[0].copy(), plain[1]
    table.loc[[1, 2], "number"] = None, "Z5550123"
    assert people_of(linkdb.dedupe(table, model=model), 1, 3) == 1
    assert people_of(linkdb.dedupe(table, model=model, spec={"add": {"number": {"exclusive": True}}}), 1, 3) == 2


def test_max_fdr_bounds_the_expected_share_of_false_pairs():
    table = records(OFTEN, slips=0.5)[["id", "forename", "sex"]].assign(forename=lambda rows: rows.forename.str[:6])
    loose = linkdb.dedupe(table.assign(year=[number % 9 for number in OFTEN]), max_fdr=0.3)
    tight = linkdb.dedupe(
        loose.sql("select * exclude (linkdb_row) from left_rows").df(), model=loose.model, max_fdr=0.001
    )
    assert loose.summary.fdr <= 0.3 and tight.summary.fdr <= 0.001 and tight.summary.links < loose.summary.links
