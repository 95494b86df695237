"""An exported script gives the links of `link --model`, also on tables that the model was not fitted to."""

from pathlib import Path

import duckdb
import pandas as pd
import pytest
from patients import records, repeated
from spark_setup import named_people, tables

import linkdb
from linkdb.stages.search import tree

KINDS = {
    "first": {"kind": "text", "levels": ["typo", "swapped last", "jaro_winkler 0.9", "initial", "letters", "contains"]},
    "last": {"kind": "text", "levels": ["prefix 4", "edits 2"]},
    "born": {"kind": "date", "levels": ["typo", "day_month", "month", "year", "years 1"]},
    "cm": {"kind": "number", "left": "round(height)", "right": "round(height)", "levels": ["gap 2"]},
    "height": {"kind": "number", "levels": ["relative 0.01", "sql abs(l.height - r.height) < 5"]},
    "email": {"kind": "email", "levels": ["mailbox"]},
    "drugs": {"kind": "list", "levels": ["tokens 0.5"]},
    "place": {"kind": "point", "levels": ["km 5"]},
    "area": {"kind": "code", "levels": ["stem 1"]},
    "sex": {},
}
PLAIN = ["region", "area", "doctor", "born", "sex"]


def warehouse(left, right):
    """The tables have names that the script's own work could collide with."""
    con = duckdb.connect()
    con.from_df(left).create("pairs")
    con.execute("create schema raw")
    con.from_df(right).create('raw."the texts"')
    return con


def export(run, **options):
    """Without the checks, since the tables here differ from the run's on purpose."""
    return linkdb.sql(run, left="pairs", right='raw."the texts"', checks=False, **options)


def assert_same_links(script, run, left, right):
    con = warehouse(left, right)
    con.execute(script)
    again = linkdb.link(left, right, model=run.model, spec=run.spec)
    expected, (summary,) = again.links, con.table("linkdb_summary").fetchall()
    assert summary[:3] == (len(left), len(right), len(expected))
    if not run.spec.rules:
        assert con.table("unlinked").fetchall() == again.sql("from unlinked").fetchall()
        assert summary[3] == pytest.approx(sum(1 - link[3] for link in expected.fetchall()), abs=0.001)
    assert con.table("links").columns == expected.columns and con.table("links").types == expected.types
    assert con.table("links").fetchall() == expected.fetchall() and len(expected) > len(left) / 4
    assert set(con.sql("select table_name from information_schema.tables").fetchall()) == {
        ("pairs",),
        ("the texts",),
        ("links",),
        ("unlinked",),
        ("linkdb_summary",),
    }


@pytest.fixture
def deep_trees(monkeypatch):
    """Divide even small tables into many regions."""
    monkeypatch.setattr(tree, "JOIN_COST", 400)


@pytest.mark.parametrize(
    "spec",
    [
        {"fields": PLAIN},
        {"fields": KINDS},
        {"fields": ["first", "last", "whole", "born"], "max_fdr": 0.02},
        {"fields": PLAIN, "method": "blake", "threshold": 3},
        {
            "fields": {
                "born": {"within": [2]},
                "tall": {"left": "round(height / 2)", "right": "round(height / 2)"},
                "initial": {"left": "left(last, 2)", "right": "left(last, 2)", "m": 0.9, "u": 0.02},
                "area": {"recode": {"A00": "A01"}, "missing": ["A33"]},
            },
            "relation": "many-to-one",
            "rules": [{"agree": ["email", "sex"], "where": "abs(l.born - r.born) < 2"}],
            "passes": [{"block": "l.region = r.region"}, {"block": "year(l.born) = year(r.born)"}],
        },
        {"fields": ["born", "area"], "method": "deterministic", "rules": [{"agree": ["email"]}, {"agree": ["place"]}]},
    ],
    ids=["parents", "every level", "parts", "blake", "expressions and passes", "rules"],
)
def test_the_script_gives_pythons_links_on_other_tables(spec, deep_trees):
    run = linkdb.link(*tables(1), spec=spec)
    assert run.summary.search_exact
    assert_same_links(export(run), run, *tables(2, size=170, missing=0.08, doctors=6))


def test_the_script_discounts_lookalikes_and_passes_over_placeholders(deep_trees):
    fitted, others = (list(map(pd.DataFrame, named_people(2, seed))) for seed in (2, 3))
    run = linkdb.link(*fitted)
    assert run.model.lookalikes and any(field.own_u for field in run.model.fields)
    assert run.model.fields[run.model.index("surname")].placeholders
    for left, right in (fitted, others):
        assert_same_links(export(run), run, left, right)


def test_a_search_that_was_not_exact_keeps_its_keys_and_says_so(deep_trees):
    run = linkdb.link(*tables(1), spec={"fields": PLAIN, "max_pairs": 300})
    script = export(run)
    assert not run.summary.search_exact and "The search is not exact" in script
    assert_same_links(script, run, *tables(1))


@pytest.fixture(scope="module")
def exported():
    run = linkdb.link(*tables(1), spec={"fields": {"born": {}, "height": {}, "area": {}, "sex": {}}})
    return run, export(run)


def test_columns_may_have_types_and_categories_may_be_new(exported):
    left, right = tables(3)
    left = left.assign(born=pd.to_datetime(left.born), height=left.height.astype(float), id="0" + left.id.astype(str))
    left, right = (table.assign(sex=table.sex.replace("2", "unknown")) for table in (left, right))
    assert_same_links(exported[1], exported[0], left, right)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            "update raw.\"the texts\" set born = strftime(strptime(born, '%d/%m/%Y'), '%m/%d/%Y')",
            "right.*another order",
        ),
        ("update pairs set born = strftime(born::date, '%d/%m/%Y')", "left.*born.*order the run never saw"),
        ("update pairs set born = born::date - date '1900-01-01'", "not a date"),
        ("update pairs set height = replace(height, '.', ',')", "height.*another decimal mark"),
        ("update pairs set id = 1 where id = 2", "id is empty or repeated"),
        ("delete from pairs", "no records"),
        ("create table links as select 1 as left_id, 'mine' as notes", "would be lost"),
        ("create table unlinked as select 1 as left_id", "would be lost"),
    ],
)
def test_the_script_stops_where_a_table_plainly_differs(exported, change, message):
    con = warehouse(*tables(2))
    con.execute(change)
    before = con.execute("show all tables").fetchall()
    with pytest.raises(duckdb.Error, match=message):
        con.execute(exported[1])
    con.rollback()
    assert con.execute("show all tables").fetchall() == before


def test_the_script_obeys_a_table_of_decisions(exported):
    run, (left, right) = exported[0], tables(1)
    (first, partner, *_), (second, *_) = run.links.fetchall()[:2]
    decided = pd.DataFrame(
        {"left_id": [first, second], "right_id": [partner, 1120], "decision": ["non-match", "Match"]}
    )
    con, script = warehouse(left, right), export(run, decisions="reviewed")
    con.from_df(decided).create("reviewed")
    expected = linkdb.link(left, right, model=run.model, decisions=decided).links.fetchall()
    assert con.execute(script).table("links").fetchall() == expected != run.links.fetchall()
    for row, message in [((first, 1120, "match"), "contradict"), ((999, 1120, "match"), "names no record")]:
        with pytest.raises(duckdb.Error, match=message):
            con.execute("insert into reviewed values (?, ?, ?)", row).execute(script)
        con.rollback()


def test_the_script_links_people_who_are_known_by_an_entity():
    def two(people, seed):
        numbers = repeated(people)
        return records(people[20:], slips=0.2, seed=seed), records(numbers, 1000, 0.4, seed).assign(number=numbers)

    run = linkdb.link(*two(range(80), 1), spec={"entity": "number"})
    assert run.summary.people.links < run.summary.links
    assert_same_links(linkdb.sql(run, left="pairs", right='raw."the texts"'), run, *two(range(100, 180), 2))


def test_the_script_gives_pythons_clusters_on_another_table():
    fitted, other = (pd.DataFrame([row for rows in named_people(3, seed) for row in rows]) for seed in (2, 3))
    run, con = linkdb.dedupe(fitted), duckdb.connect()
    expected = linkdb.dedupe(other, model=run.model)
    con.from_df(other).create("patients")
    con.execute(script := linkdb.sql(run, table="patients"))
    for table in ("clusters", "unlinked"):
        assert con.table(table).fetchall() == expected.sql(f"from {table}").fetchall()
    figures = expected.summary.clusters, expected.summary.links
    assert con.sql("select clusters, links from linkdb_summary").fetchall() == [figures] and figures[0] < len(other) / 2
    with pytest.raises(duckdb.Error, match="records in the table"):
        con.execute("delete from patients where rowid % 2 = 0").execute(script)


def test_row_numbers_serve_as_ids_and_whole_numbers_stay_whole():
    left, right = (table.assign(cm=table.height.str[:3])[["born", "cm", "area"]] for table in tables(1))
    run = linkdb.link(left, right, spec={"fields": {"born": {}, "cm": {"within": [1]}, "area": {}}})
    script = export(run)
    assert_same_links(script, run, left[::-1], right)
    with pytest.raises(duckdb.Error, match=r"field cm.*fractions"):
        warehouse(left.assign(cm=left.cm + ".5"), right).execute(script)
    with pytest.raises(linkdb.InputError, match="row numbers"):
        linkdb.sql(run, left="a", right="b", dialect="spark")


def test_the_command(files, people, cli, refused, write_csv):
    hostile = "x'\"; drop table a; --"
    for name, rows in zip(files, (people.left, people.right), strict=True):
        write_csv(name, [{hostile: row["code"], "dob": row["dob"], "id": row["id"]} for row in rows])
    linkdb.link(*files).save("run.duckdb")
    call = ("sql", "run.duckdb", "--left", "a", "--right")
    assert cli(*call, "b", "-o", "link.sql").status == 0
    con = duckdb.connect()
    for name in "ab":
        con.from_df(pd.read_csv(f"{name}.csv")).create(name)
    con.execute(Path("link.sql").read_text() * 2)
    assert con.sql("select left_id::text, right_id::text from links").fetchall() == people.truth

    Path("mine.sql").write_text("select 1")
    assert "did not make" in refused(*call, "b", "-o", "mine.sql")
    for table in ("b; drop table a", "(select 1)", "read_csv('b.csv')", "b c", ""):
        assert "must name a table" in refused(*call, table)
    assert "cannot be links" in refused(*call, "links")
    linkdb.dedupe(*files).save("run.duckdb")
    assert "dedupe" in refused(*call, "b")
    write_csv("decided.csv", [{"left_id": 1, "right_id": 101, "decision": "match"}])
    linkdb.link(*files, decisions="decided.csv").save("run.duckdb")
    assert "decisions" in refused(*call, "b")


@pytest.mark.parametrize(
    "field",
    [{"levels": ["jaro_winkler 0.9"]}]
    + [
        {"left": sql, "right": sql, "levels": []}
        for sql in ("strip_accents(last)", "height::int", "date '2000-01-01' - born")
    ],
)
def test_spark_refuses_a_field_by_name(field):
    run = linkdb.link(*tables(1), spec={"fields": {"born": {}, "last": field}})
    with pytest.raises(linkdb.InputError, match="field last: plain Spark SQL"):
        linkdb.sql(run, left="a", right="b", dialect="spark")
