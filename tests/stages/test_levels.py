"""Levels of near agreement, the kinds that have them, and columns built from others."""

import json
import math
import random
from datetime import date
from decimal import Decimal
from itertools import product
from pathlib import Path

import oracle
import pytest
from carry_over import World, contacts
from oracle import BIT, table

import linkdb
from linkdb.model.model import Context, Field, Model

SCRIPTS = {"Latin": "aeén", "Cyrillic": "иийвн", "Chinese": "王小明朋", "Devanagari": "शरमा्", "Arabic": "محود"}
SPELLING = ["typo", "edits 2", "jaro_winkler 0.8", "initial", "contains", "tokens 0.5", "prefix 2", "stem 1", "letters"]


def one_level(name, kind, level):
    return Field(name, name, name, kind, contexts=(Context((0.6, 0.3, 0.1), (0.001, 0.999)),), alike=(level,))


def assert_as_oracle(fields, records):
    """Every pair has the oracle's level and weight, and every field's level is both passed and failed."""
    model = Model(tuple(fields), 0.5)
    run = linkdb.link(table(records), table(records), id="id", model=model, threshold=-1000)
    for field in fields:
        rows = run.sql(f"select left_id::int, right_id::int, {field.name}_level from candidates").fetchall()
        expected = {(a["id"], b["id"]): oracle.level(field, a, b) for a, b in product(records, records)}
        assert {(a, b): field.level_names.index(name) for a, b, name in rows} == expected, field.alike
        assert set(expected.values()) == {0, 1, 2}, field.alike
    assert oracle.candidates(run) == oracle.weights(model, records, records)


@pytest.mark.parametrize("script", SCRIPTS)
def test_each_level_of_spelling_counts_characters_in_any_script(script):
    rng, letters = random.Random(1), SCRIPTS[script]
    words = [letters[0] + "".join(rng.choices(letters, k=rng.randint(0, 5))) for _ in range(40)]
    words += [letters[0], *(f"{a} {b}" for a, b in zip(words[:5], words[5:], strict=False)), words[0] + words[5]]
    fields = [one_level(f"f{i}", "text", level) for i, level in enumerate(SPELLING)]
    assert_as_oracle(fields, oracle.records(**{field.name: words for field in fields}))


@pytest.mark.parametrize(
    ("kind", "level", "values"),
    [
        ("email", "mailbox", ["ann@a.example", "ann@b.example", "anna@a.example"]),
        ("date", "day_month", [date(1980, 3, 4), date(1980, 4, 3), date(1981, 4, 3), date(1980, 4, 13)]),
        ("date", "typo", [date(1980, 3, 4), date(1908, 3, 4), date(1980, 3, 14), date(1980, 4, 3)]),
        ("number", "typo", [943476591, 943476519, 94347659, 843476592, 12, 13]),
        ("number", "relative 0.25", [Decimal(text) for text in ("100", "75", "74.99", "-100", "-80.5", "0")]),
        ("code", "prefix 3", ["c18.1", "c18.7", "c19", "c1"]),
        ("point", "km 1", ["51.5 -0.004", "51.5 0.01", "51.5 0.011", "-16.5 179.999", "-16.5 -179.999", "51.5 5e-05"]),
    ],
)
def test_the_levels_of_other_kinds(kind, level, values):
    assert_as_oracle([one_level("x", kind, level)], oracle.records(x=values))


def test_swapped_names():
    fields = [one_level("first", "text", "swapped last"), one_level("last", "text", "swapped first")]
    assert_as_oracle(fields, oracle.records(first=["ann", "lee", "lee", "bo"], last=["lee", "ann", "kim", "ray"]))


def test_a_near_match_on_a_common_value_weighs_less_whichever_side_holds_it():
    right = oracle.records(name=["smith"] * 300 + ["smyth", "quill"] + [f"{n:03}x" * 2 for n in range(698)])
    left = oracle.records(name=["smiht", "smith", "quilt"])
    run = linkdb.link(table(left), table(right), model=Model((one_level("name", "text", "typo"),), 0.5), threshold=-1)
    weights = oracle.candidates(run)
    assert weights[1, 1] / BIT == pytest.approx(math.log2(0.3 / 0.3), abs=0.01)
    assert weights[2, 301] / BIT == pytest.approx(math.log2(0.3 / 0.3), abs=0.01)
    assert weights[3, 302] / BIT > 8


@pytest.fixture(scope="module")
def named():
    world = World(2)
    tables = world.overlapping(world.people(450, sizes=[1]), 250, world.written, world.written)
    return [each[["id", "forename", "surname", "born", "postcode"]] for each in tables]


@pytest.fixture(scope="module")
def plain(named):
    return linkdb.link(*named)


def with_full_name(tables, *more):
    return [t.assign(full=t["forename"].fillna("") + " " + t["surname"].fillna("") + "".join(more)) for t in tables]


def test_a_full_name_beside_its_parts_adds_nothing(named, plain):
    run = linkdb.link(*with_full_name(named))
    assert run.summary.left_out == {"full": "built from forename and surname"}
    assert oracle.candidates(run) == oracle.candidates(plain)


def test_only_the_words_that_a_built_column_adds_are_compared_also_by_a_saved_model(named):
    # A middle name that a person's records mostly share. One drawn for each record would be left out as noise.
    tables = [
        t.assign(middle=[random.Random(str(day)).choice(["Ada", "Bo", "Cy"]) for day in t["born"]]) for t in named
    ]
    tables = [
        t.assign(full=t["surname"].fillna("") + ", " + t["forename"].fillna("") + " " + t["middle"]) for t in tables
    ]
    middles = [dict(zip(t["id"], t.pop("middle"), strict=True)) for t in tables]
    run = linkdb.link(*tables)
    rows = run.sql("select left_id, right_id, full_level = 'agrees' from candidates").fetchall()
    assert len(rows) > 200 and all(agrees == (middles[0][a] == middles[1][b]) for a, b, agrees in rows)
    assert oracle.candidates(linkdb.link(*tables, model=run.model)) == oracle.candidates(run)


def test_kinds_are_inferred_from_values():
    tables = [t.drop(columns="person") for t in contacts(World(0), 400)]
    kinds = {field.name: field.kind for field in linkdb.link(*tables).model.fields}
    assert kinds == {"forename": "text", "surname": "text", "email": "email", "interests": "list", "place": "point"}


def test_a_list_agrees_in_any_order_and_notation():
    left, right = oracle.records(x=["red; dark blue", "red"]), oracle.records(x=["['Dark Blue', 'red']", "red|green"])
    run = linkdb.link(table(left), table(right), model=Model((one_level("x", "list", "tokens 0.5"),), 1), threshold=-99)
    levels = run.sql("select x_level from candidates order by left_id, right_id").fetchall()
    assert levels == [("agrees",), *[("50% of words shared",)] * 3]


def test_the_users_own_level_holds_through_a_saved_model_and_run(named, tmp_path):
    fields = {"forename": {}, "surname": {}, "born": {"levels": ["sql year(l.born) = year(r.born)", "typo"]}}
    run = linkdb.link(*named, spec={"fields": fields}, threshold=-5)
    years = [dict(zip(t["id"], t["born"].str[:4], strict=True)) for t in named]
    rows = run.sql("select left_id, right_id, born_level from candidates where born_level not in ('agrees', 'missing')")
    passed = {(years[0][a] == years[1][b], level == "own level 1") for a, b, level in rows.fetchall()}
    assert passed == {(True, True), (False, False)}
    run.save(model := tmp_path / "model.json", stored := tmp_path / "run.duckdb")
    for saved in (model, stored):
        assert oracle.candidates(linkdb.link(*named, model=saved, threshold=-5)) == oracle.candidates(run)
    a, b, _ = next(row for row in rows.fetchall() if row[2] == "own level 1")
    assert "own level 1" in str(linkdb.explain(stored, a, b))


def test_a_batch_of_one_record_weighs_as_it_did_in_the_whole_table(named, plain):
    whole = oracle.candidates(plain)
    for row in [0, 1, named[0]["born"].isna().idxmax()]:
        batch = named[0].iloc[[row]]
        found = oracle.candidates(linkdb.link(batch, named[1], model=plain.model, threshold=-10))
        assert {pair: weight for pair, weight in whole.items() if pair[0] == row + 1}.items() <= found.items()
    left, right = min(oracle.links(plain))
    assert oracle.links(linkdb.link(named[0].iloc[[left - 1]], named[1], model=plain.model)) == {(left, right)}


@pytest.mark.parametrize(
    ("field", "levels", "said"),
    [
        ("area", ["soundex"], "and not soundex"),
        ("area", ["jaro_winkler 90"], "up to 1"),
        ("area", ["prefix 0.5"], "whole number"),
        ("area", ["typo 2"], "nothing after it"),
        ("area", ["typo", "typo"], "twice"),
        ("area", ["relative 0.1"], "needs the kind number"),
        ("area", ["km 1"], "needs the kind point"),
        ("area", ["day_month"], "needs the kind date"),
        ("dob", ["swapped area"], "needs the kind text"),
        ("name", ["swapped name"], "the field itself"),
        ("name", ["swapped dob"], "whose kind is text"),
        ("cost", ["typo"], "fractions"),
        ("area", ["sql l.nope = r.nope"], "no column nope"),
        ("area", ["sql l.area in (select 1)"], "no query"),
    ],
)
def test_a_bad_level_is_refused_in_one_line(people, write_csv, refused, field, levels, said):
    world = World(0)
    for record in people.left + people.right:
        record |= {"name": world.surname(), "cost": f"{world.rng.random():.2f}"}
    others = "".join(f"[fields.{name}]\n" for name in ("dob", "code") if name != field)
    Path("spec.toml").write_text(f"{others}[fields.{field}]\nlevels = {json.dumps(levels)}\n")
    assert said in refused(
        "link", write_csv("a.csv", people.left), write_csv("b.csv", people.right), "--spec", "spec.toml"
    )
