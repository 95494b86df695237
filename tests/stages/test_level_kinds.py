"""Each kind of level works in a spec, the fit, the search, explain and the script. A new kind needs a row below."""

import random
from typing import NamedTuple

import duckdb
import jinja2
import pandas as pd
import pytest
from msgspec.structs import replace

import linkdb
from linkdb.model.levels import LEVEL_KINDS, Join, LevelKind, parse_level
from linkdb.model.model import Context, Field, Model
from linkdb.stages.search.plan import Plan


class Example(NamedTuple):
    level: str
    field_kind: str
    value: str
    passes: str
    fails: str


EXAMPLES = [
    Example("typo", "text", "smith", "smiht", "smyht"),
    Example("edits 2", "text", "smith", "smyte", "snyte"),
    Example("jaro_winkler 0.9", "text", "martha", "marhta", "bertha"),
    Example("letters", "text", "o'néil", "oneil", "oneill"),
    Example("initial", "text", "john", "j", "jo"),
    Example("stem 1", "code", "n16ab", "n16ad", "n16bb"),
    Example("prefix 3", "code", "c181", "c1877", "c191"),
    Example("contains", "text", "joanne", "ann", "anna"),
    Example("tokens 1", "text", "ann lee", "lee ann", "ann li"),
    Example("words 0.3", "text", "oak tree farm", "farm oak trees", "7 8"),
    Example("more_words 0.3", "text", "oak tree farm", "oak tree farm shop", "7 8"),
    Example("other_words 0.3", "text", "oak tree farm 1", "oak tree inn 1", "oak tree farm 2"),
    Example("contrasting_words 0.3", "text", "flat 7a oak tree road", "flat 7c oak tree road", "elm lodge"),
    Example("junior", "text", "john smith", "john smith jr", "john smyth jr"),
    Example("number_typo", "text", "12 high street", "13 high street", "34 high street"),
    Example("numbers", "text", "12 high street", "345a high street", "12 high road"),
    Example("spelling", "text", "st john's (east)", "st john east", "7 8"),
    Example("nickname", "text", "william lee", "bill lee", "bill li"),
    Example("sound", "text", "catherine", "kathryn", "carolyn"),
    Example("subset", "text", "ann lee", "ann marie lee", "ann marie li"),
    Example("ends", "text", "ann b lee", "ann marie lee", "ann b li"),
    Example("mailbox", "email", "ann@a.example", "ann@b.example", "anna@a.example"),
    Example("swapped other", "text", "smith", "left other", "jones"),
    Example("day_month", "date", "1980-03-04", "1980-04-03", "1981-04-03"),
    Example("month", "date", "1980-03-04", "1980-03-29", "1981-03-04"),
    Example("year", "date", "1980-03-04", "1980-11-29", "1981-03-04"),
    Example("years 1", "date", "1980-03-04", "1981-03-04", "1981-03-09"),
    Example("gap 12", "number", "1980", "1992", "1993"),
    Example("relative 0.25", "number", "100", "75", "74"),
    Example("less 0.25", "number", "100", "75", "101"),
    Example("more 0.25", "number", "75", "100", "74"),
    Example("km 1", "point", "51.5, -0.004", "51.5, 0.01", "51.5, 0.011"),
    Example("sql length(l.x) = length(r.x)", "text", "smith", "jones", "li"),
]
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.level.split()[0])


def tables(example):
    left = pd.DataFrame({"id": ["value"], "x": [example.value], "other": ["left other"]})
    right = pd.DataFrame({"id": ["passes", "fails"], "x": [example.passes, example.fails], "other": ["one", "two"]})
    return left, right


def link(example):
    """Under a model in which only a pair that passes the level weighs over 0."""
    x = Field("x", "x", "x", example.field_kind, contexts=(Context((0.2, 0.79, 0.01), (0.001, 0.999)),))
    other = Field("other", "other", "other", "text", contexts=(Context((0.001, 0.999), (1.0,)),), fixed_u=0.001)
    model = Model((replace(x, alike=(example.level,)), other), 0.5)
    return linkdb.link(*tables(example), id="id", model=model, threshold=0.1)


def linked(relation):
    return relation.select("left_id, right_id").fetchall()


def test_every_kind_has_an_example():
    assert {example.level.split()[0] for example in EXAMPLES} == set(LEVEL_KINDS)


def join_on_the_level(trees, floor, _budget):
    """A plan that a table this small would never get."""
    _, up_to_the_level = trees.space.joins(0)
    return Plan([trees.child(trees.root(floor), 0, up_to_the_level)], floor, exact=False)


@each_example
def test_the_search_and_the_script_find_the_pair_that_passes_and_explain_names_its_level(example, monkeypatch):
    level = parse_level(example.level)
    if level.kind.join is not Join.NONE:
        monkeypatch.setattr("linkdb.stages.search.search.covering_plan", join_on_the_level)
    run = link(example)
    assert linked(run.sql("from candidates")) == [("value", "passes")]
    assert run.explain("value", "passes").fields[0].level.startswith(level.wording)
    assert run.explain("value", "fails").fields[0].level == "differs"

    with duckdb.connect() as connection:
        for name, table in zip("ab", tables(example), strict=True):
            connection.from_df(table).create(name)
        connection.execute(linkdb.sql(run, left="a", right="b"))
        assert linked(connection.table("links")) == [("value", "passes")]
    if level.kind.in_plain_spark:
        assert "duckdb_" not in linkdb.sql(run, left="a", right="b", dialect="spark")
    else:
        with pytest.raises(linkdb.InputError, match="cannot compute its level"):
            linkdb.sql(run, left="a", right="b", dialect="spark")


@each_example
def test_a_fit_learns_the_m_of_a_level_that_a_spec_lists(example):
    """Of 60 matches, known by two other fields, 45 pass the level."""
    rng = random.Random(0)
    keys = {name: [f"{rng.getrandbits(40):x}" for _ in range(60)] for name in ("key1", "key2")}
    others = [f"other {word}" for word in ("a", "b") * 30]
    left = pd.DataFrame({"x": example.value, "other": "left other", **keys})
    right = pd.DataFrame({"x": [example.passes] * 45 + [example.fails] * 15, "other": others, **keys})
    fields = {"x": {"kind": example.field_kind, "levels": [example.level], "role": "none"}, "other": {"kind": "text"}}
    run = linkdb.link(left, right, spec={"fields": fields | {name: {"kind": "category"} for name in keys}})
    assert run.model.fields[0].contexts[-1].m[1] == pytest.approx(0.75, abs=0.05)


def test_a_kind_without_a_macro_is_an_error(monkeypatch):
    monkeypatch.setitem(LEVEL_KINDS, "rhymes", LevelKind("rhymes", "rhymes", cost=1))
    with pytest.raises(jinja2.UndefinedError, match="rhymes"):
        link(Example("rhymes", "text", "ann", "dan", "bob"))
