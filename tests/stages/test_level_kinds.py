"""Each kind of level works in a spec, the fit, the search, explain and the script. A new kind needs a row below."""

import random
from itertools import batched
from typing import NamedTuple

import duckdb
import jinja2
import pandas as pd
import pytest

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

    @property
    def name(self):
        return self.level.split()[0]

    @property
    def field(self):
        return f"x_{self.name}"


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
    Example("sql length(l.x_sql) = length(r.x_sql)", "text", "smith", "jones", "li"),
]
JOINED = [example for example in EXAMPLES if parse_level(example.level).kind.join is not Join.NONE]
UNJOINED = [example for example in EXAMPLES if example not in JOINED]
IN_SPARK = [example for example in EXAMPLES if parse_level(example.level).kind.in_plain_spark]


def in_groups(*lists):
    """One run takes several examples, each as a field of its own."""
    groups = [*batched(examples, 7, strict=False) for examples in lists]
    return pytest.mark.parametrize("examples", groups, ids=lambda group: "-".join(each.name for each in group))


def tables(examples):
    """Each example has one left record and two right ones, which lack the fields of the other examples."""
    left = [{"id": each.name, each.field: each.value, "other": "left other"} for each in examples]
    right = [
        {"id": f"{each.name} {outcome}", each.field: value, "other": other}
        for each in examples
        for outcome, value, other in (("passes", each.passes, "one"), ("fails", each.fails, "two"))
    ]
    return pd.DataFrame(left), pd.DataFrame(right)


def link(examples):
    """Under a model in which only a pair that passes a level weighs over 0."""
    contexts = (Context((0.2, 0.79, 0.01), (0.001, 0.999)),)
    fields = (Field(*[each.field] * 3, each.field_kind, contexts=contexts, alike=(each.level,)) for each in examples)
    other = Field("other", "other", "other", "text", contexts=(Context((0.001, 0.999), (1.0,)),), fixed_u=0.001)
    return linkdb.link(*tables(examples), id="id", model=Model((*fields, other), 0.5), threshold=0.1)


def linked(relation):
    return sorted(relation.select("left_id, right_id").fetchall())


def test_every_kind_has_an_example():
    assert {example.name for example in EXAMPLES} == set(LEVEL_KINDS)


def join_on_each_level(trees, floor, _budget):
    """A plan that a table this small would never get."""
    keys = []
    for i in range(len(trees.space.model.fields) - 1):
        _, up_to_the_level = trees.space.joins(i)
        keys.append(trees.child(trees.root(floor), i, up_to_the_level))
    return Plan(keys, floor, exact=False)


@in_groups(
    [example for example in JOINED if example in IN_SPARK],
    [example for example in UNJOINED if example in IN_SPARK],
    *([example] for example in EXAMPLES if example not in IN_SPARK),
)
def test_the_search_and_the_script_find_the_pair_that_passes_and_explain_names_its_level(examples, monkeypatch):
    if examples[0] in JOINED:
        monkeypatch.setattr("linkdb.stages.search.search.covering_plan", join_on_each_level)
    run, passing = link(examples), sorted((each.name, f"{each.name} passes") for each in examples)
    assert linked(run.sql("from candidates")) == passing
    for i, each in enumerate(examples):
        assert run.explain(each.name, f"{each.name} passes").fields[i].level.startswith(parse_level(each.level).wording)
        assert run.explain(each.name, f"{each.name} fails").fields[i].level == "differs"

    with duckdb.connect() as connection:
        for name, table in zip("ab", tables(examples), strict=True):
            connection.from_df(table).create(name)
        connection.execute(linkdb.sql(run, left="a", right="b"))
        assert linked(connection.table("links")) == passing
    if examples[0] in IN_SPARK:
        assert "duckdb_" not in linkdb.sql(run, left="a", right="b", dialect="spark")
    else:
        with pytest.raises(linkdb.InputError, match="cannot compute its level"):
            linkdb.sql(run, left="a", right="b", dialect="spark")


@in_groups(EXAMPLES)
def test_a_fit_learns_the_m_of_a_level_that_a_spec_lists(examples):
    """Of 200 matches, known by two other fields, 150 pass each level."""
    rng = random.Random(0)
    keys = {name: [f"{rng.getrandbits(40):x}" for _ in range(200)] for name in ("key1", "key2")}
    others = [f"other {word}" for word in ("a", "b") * 100]
    left = pd.DataFrame({each.field: each.value for each in examples} | {"other": "left other", **keys})
    right = {each.field: rng.sample([each.passes] * 150 + [each.fails] * 50, 200) for each in examples}
    fields = {each.field: {"kind": each.field_kind, "levels": [each.level], "role": "none"} for each in examples}
    spec = {"fields": fields | {"other": {"kind": "text"}} | {name: {"kind": "category"} for name in keys}}
    run = linkdb.link(left, pd.DataFrame(right | {"other": others, **keys}), spec=spec)
    learned = {field.name: field.contexts[-1].m[1] for field in run.model.fields if field.name in fields}
    assert learned == pytest.approx(dict.fromkeys(fields, 0.75), abs=0.05)


def test_a_kind_without_a_macro_is_an_error(monkeypatch):
    monkeypatch.setitem(LEVEL_KINDS, "rhymes", LevelKind("rhymes", "rhymes", cost=1))
    with pytest.raises(jinja2.UndefinedError, match="rhymes"):
        link([Example("rhymes", "text", "ann", "dan", "bob")])
