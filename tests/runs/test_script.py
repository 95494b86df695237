"""An exported script gives the links of `link --model`, also on tables that the model was not fitted to."""

import datetime
import random
import string
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from msgspec.structs import replace
from spark_setup import QUICK, named_people

import linkdb
from linkdb.model.model import Lookalike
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


def tables(seed, size=120, missing=0.0, doctors=3):
    """The right table writes the day first. Areas and doctors lie within regions."""
    draw = random.Random(seed)
    names = ["".join(draw.choices(string.ascii_lowercase + "é", k=6)) for _ in range(size // 2)]

    def person():
        region, first, last = draw.randrange(4), *draw.sample(names, 2)
        return {
            "first": first,
            "last": last,
            "whole": f"{first} {draw.choice(names)} {last}",
            "born": datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(900)),
            "height": f"{draw.gauss(170, 10):.1f}",
            "email": f"{first}.{last}@{draw.choice('ab')}.org",
            "drugs": ";".join(draw.sample(names[:12], 2)),
            "place": f"{draw.uniform(51, 52):.3f}, {draw.uniform(-1, 0):.3f}",
            "region": f"R{region}",
            "area": f"A{region}{draw.randrange(4)}",
            "doctor": f"D{region}{draw.randrange(doctors)}",
            "sex": draw.choice("12"),
        }

    def record(number, true, form):
        row = {
            key: draw.choice([person()[key], value]) if draw.random() < 0.08 else value for key, value in true.items()
        }
        row["born"] = (row["born"] + datetime.timedelta(draw.choice([0] * 9 + [1, -2]))).strftime(form)
        row["first"] = row["first"][: draw.choice([6] * 9 + [5, 1])]
        row["whole"] = f"{row['first']} {true['whole'].split()[1]} {row['last']}"
        blanks = {key: draw.choice([None, "NA"]) for key in row if key != "whole" and draw.random() < missing}
        return {"id": number} | row | blanks

    people = [person() for _ in range(size * 5 // 4)]
    left = [record(n, each, "%Y-%m-%d") for n, each in enumerate(people[:size], 1)]
    right = [record(n, each, "%d/%m/%Y") for n, each in enumerate(people[-size:], 1001)]
    return pd.DataFrame(left), pd.DataFrame(right)


def warehouse(left, right):
    """The tables have names that the script's own work could collide with."""
    con = duckdb.connect()
    con.from_df(left).create("pairs")
    con.execute("create schema raw")
    con.from_df(right).create('raw."the texts"')
    return con


def export(run, **options):
    return linkdb.sql(run, left="pairs", right='raw."the texts"', **options)


def assert_same_links(script, run, left, right):
    con = warehouse(left, right)
    con.execute(script)
    expected = linkdb.link(left, right, model=run.model, spec=run.spec).links
    assert con.table("links").columns == expected.columns and con.table("links").types == expected.types
    assert con.table("links").fetchall() == expected.fetchall() and len(expected) > len(left) / 4
    assert set(con.sql("select table_name from information_schema.tables").fetchall()) == {
        ("pairs",),
        ("the texts",),
        ("links",),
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


def test_the_spark_script_gives_pythons_links_on_other_tables(tmp_path, monkeypatch):
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    fields = {"born": {"within": [2]}, "first": {"kind": "text", "levels": ["typo"]}, "area": {"kind": "category"}}
    run = linkdb.link(*tables(1), spec={"fields": fields, "max_fdr": 0.2})
    twins = Lookalike("twins", 0.05, {"born": 1.0, "area": 0.9}, {"first": (0.001, 0.5, 1.0)})
    run = linkdb.link(*tables(1), model=replace(run.model, lookalikes=(twins,)), spec=run.spec)
    assert all(field.own_u for field in run.model.fields if field.name != "area")
    # Records that are all alike outlast the rounds of greedy linking.
    alike = pd.DataFrame({"id": range(500, 508), "born": "1951-01-01", "first": "zzzzzz", "area": "A99"})
    left, right = (pd.concat([table, alike]) for table in tables(2, size=170, missing=0.08))
    statements = linkdb.sql(run, left="a", right="b", dialect="spark").split(";\n")[:-1]
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    with builder.config(map=QUICK | {"spark.sql.warehouse.dir": str(tmp_path / "warehouse")}).getOrCreate() as spark:

        def run_on(**inputs):
            for name, table in inputs.items():
                table.to_parquet(path := tmp_path / f"{name}.parquet")
                spark.read.parquet(str(path)).createOrReplaceTempView(name)
            for statement in statements:
                spark.sql(statement)

        with pytest.raises(Exception, match=r"left table, field born.*order the run never saw"):
            run_on(a=right, b=right)
        run_on(a=left)
        expected = linkdb.link(left, right, model=run.model, spec=run.spec).links.fetchall()
        assert (507, 507) in [link[:2] for link in expected]
        assert sorted(map(tuple, spark.table("links").collect())) == expected and len(expected) > 50
        assert {row.tableName for row in spark.sql("show tables").collect()} == {"a", "b", "links"}

        spark.sql("alter table links add column checked boolean")
        spark.sql(f"create table {statements[-1].split()[-1]} using parquet as select * except (checked) from links")
        with pytest.raises(Exception, match="NUM_COLUMNS_MISMATCH"):
            spark.sql(statements[-3])
