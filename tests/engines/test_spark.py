"""A real Spark gives DuckDB's results. All but the first test skip where pyspark is not installed."""

import csv
import random
import re
import sys

import duckdb
import pandas as pd
import pytest
import things
from msgspec.structs import replace
from spark_setup import QUICK, named_people, tables

import linkdb
from linkdb.engines import DuckDB, start_engine
from linkdb.engines.spark.dialect import parse, spark_sql
from linkdb.errors import InputError
from linkdb.model.model import Context, Field, Lookalike, Model
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.prepare.expressions import blocks_sql, field_sql
from linkdb.stages.prepare.tables import coded_records
from linkdb.stages.read import read

CONTRARY = {"spark.sql.ansi.enabled": "false", "spark.sql.session.timeZone": "Pacific/Auckland"}
"""The caller's settings, which linkdb must neither depend on nor change."""


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    builder.config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        with builder.config(map=QUICK | CONTRARY).getOrCreate() as session:
            yield session


@pytest.fixture
def session(spark, request):
    """For a script, which changes settings and leaves tables. It has an empty database of its own."""
    session = spark.newSession()
    session.sql(f"create database {request.node.name}")
    session.sql(f"use {request.node.name}")
    return session


@pytest.fixture
def engines(spark):
    return DuckDB(), start_engine(spark, [], None, None)


def test_a_missing_pyspark_names_its_install_command(files, refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "pip install 'linkdb[spark]'" in refused("link", *files, "--engine", "spark")
    with pytest.raises(InputError, match="duckdb, spark or a SparkSession"):
        linkdb.link(*files, engine="flink")


def test_the_command_gives_duckdbs_links_without_names(spark, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    linkdb.synth("cohort", ".", scale=0.01)
    spark.read.csv(str(tmp_path / "b.csv"), header=True).createTempView("episodes")
    options = "--fields", "lsoa,surgery_date,age"
    assert not cli("link", "a.csv", "b.csv", *options, "-o", "duck.csv", "-o", "model.json").status
    options = "--model", "model.json"  # the next test fits on Spark
    assert not cli("link", "a.csv", "episodes", *options, "--engine", "spark", "-o", "spark.csv").status
    spark.catalog.dropTempView("episodes")
    assert (tmp_path / "spark.csv").read_text() == (tmp_path / "duck.csv").read_text()
    assert len((tmp_path / "spark.csv").read_text().splitlines()) > 50


def test_data_frames_give_duckdbs_run_with_names_and_the_session_is_left_alone(spark, write_csv):
    import pyarrow as pa

    inputs = [pa.Table.from_pylist(rows) for rows in named_people(2)]
    frames, settings = [spark.createDataFrame(table).repartition(2) for table in inputs], spark.conf.getAll
    run, expected = linkdb.link(*frames), linkdb.link(*inputs)
    assert any(field.alike for field in run.model.fields) and run.summary.links > 50
    assert run.model.lookalikes and any(field.placeholders for field in run.model.fields)
    assert run.model == expected.model
    assert [tuple(row) for row in run.links.collect()] == expected.links.fetchall()

    assert run.links.sparkSession is spark and spark.conf.getAll == settings
    assert spark.getActiveSession()._jsparkSession.equals(spark._jsparkSession)
    assert not spark.catalog.listTables("global_temp") and not spark.catalog.functionExists("duckdb_hash")

    with pytest.raises(InputError, match=r"Save it with run\.save"):
        linkdb.explain(run, 1)
    run.save("run.duckdb")
    saved = linkdb.open_run("run.duckdb")
    for table in ("candidates", "unlinked", "weights"):
        assert (
            saved.sql(f"from {table} order by all").fetchall() == expected.sql(f"from {table} order by all").fetchall()
        )
    assert str(saved.explain(1)) == str(expected.explain(1))


def test_dedupe_gives_duckdbs_clusters(spark, write_csv):
    file = write_csv("people.csv", [row for rows in named_people(3) for row in rows])
    expected = linkdb.dedupe(file)
    run = linkdb.dedupe(file, engine="spark")
    run.save("clusters.csv")
    with open("clusters.csv") as saved:  # noqa: PTH123
        assert [*map(tuple, csv.reader(saved))][1:] == expected.clusters.fetchall()
    assert run.summary.clusters == expected.summary.clusters < 200


def test_the_sql_for_free_text_gives_duckdbs_links(session):
    import pyarrow as pa

    left, right = things.firms(1, size=80)
    left = left.assign(owner="Роберт", fee=range(100, 100 + len(left)))
    right = right.assign(owner=[("Bob", "Robard", "Wendy")[n % 3] for n in range(len(right))], fee=99)

    def field(name, kind, *levels, **options):
        m = (0.1, *[0.8 / len(levels)] * len(levels), 0.1)
        u = (*(0.001 * n for n, _ in enumerate(levels, 1)), 0.9)
        return Field(name, name, name, kind, alike=levels, contexts=(Context(m, u),), **options)

    levels = "words 0.8", "more_words 0.5", "other_words 0.3", "contrasting_words 0.3"
    fields = (
        field("name", "text", *levels, role="full_name", spellings={"ltd": "", "bros": "brothers"}),
        field("owner", "text", "nickname", "sound", latin=True, exact_numbers=True),
        field("fee", "number", "less 0.1"),
    )
    expected = linkdb.link(left, right, model=Model(fields, 0.7))
    links = expected.links.fetchall()
    assert len(links) > 15 and len(expected.sql("select distinct owner_level from candidates").fetchall()) == 3

    for name, table in zip("ab", (left, right), strict=True):
        session.createDataFrame(pa.Table.from_pandas(table)).createTempView(name)
    for statement in linkdb.sql(expected, left="a", right="b", dialect="spark").split(";\n")[:-1]:
        session.sql(statement)
    assert sorted(map(tuple, session.table("links").collect())) == sorted(links)


def test_the_script_gives_pythons_links_on_other_tables(session, tmp_path):
    fields = {"born": {"within": [2]}, "first": {"kind": "text", "levels": ["typo"]}, "area": {"kind": "category"}}
    run = linkdb.link(*tables(1), spec={"fields": fields, "max_fdr": 0.2})
    twins = Lookalike("twins", 0.05, {"born": 1.0, "area": 0.9}, {"first": (0.001, 0.5, 1.0)})
    run = linkdb.link(*tables(1), model=replace(run.model, lookalikes=(twins,)), spec=run.spec)
    assert all(field.own_u for field in run.model.fields if field.name != "area")
    # Records that are all alike outlast the rounds of greedy linking.
    alike = pd.DataFrame({"id": range(500, 508), "born": "1951-01-01", "first": "zzzzzz", "area": "A99"})
    left, right = (pd.concat([table, alike]) for table in tables(2, size=170, missing=0.08))
    statements = linkdb.sql(run, left="a", right="b", dialect="spark", checks=False).split(";\n")[:-1]

    def run_on(**inputs):
        for name, table in inputs.items():
            table.to_parquet(path := tmp_path / f"{name}.parquet")
            session.read.parquet(str(path)).createOrReplaceTempView(name)
        for statement in statements:
            session.sql(statement)

    with pytest.raises(Exception, match=r"left table, field born.*order the run never saw"):
        run_on(a=right, b=right)
    run_on(a=left)
    expected = linkdb.link(left, right, model=run.model, spec=run.spec).links.fetchall()
    assert (507, 507) in [link[:2] for link in expected]
    assert sorted(map(tuple, session.table("links").collect())) == expected and len(expected) > 50
    assert {row.tableName for row in session.sql("show tables").collect()} == {
        "a",
        "b",
        "links",
        "unlinked",
        "linkdb_summary",
    }

    session.sql("alter table links add column checked boolean")
    session.sql(f"create table {statements[-1].split()[-1]} using parquet as select * except (checked) from links")
    with pytest.raises(Exception, match="NUM_COLUMNS_MISMATCH"):
        session.sql(statements[-7])


def test_awkward_values_give_duckdbs_results(engines):
    draw = random.Random(3)
    letters = ["a", "b", "A", "ü", "e\u0301", "İ", "Σ", "😀", " ", "\u00a0", "\n", "\\", "'", "${x}", "1"]
    numbers = [1e7, 123456789.5, 1.5e-5, 0.00012, 1e16, 2e20, -0.5, 0.995, 2.5]

    def word():
        return "".join(draw.choices(letters, k=draw.randrange(5))).replace("'", "''")

    rows = ", ".join(f"({n}, '{word()}', '{word()}', cast('{draw.choice(numbers)}' as double))" for n in range(300))
    sql = rf"""select
        jaro_winkler_similarity(a, b), damerau_levenshtein(a, b), damerau_levenshtein(a, b) = 1, levenshtein(a, b),
        damerau_levenshtein(a || b, b || a) = 1, nfc_normalize(a), strip_accents(a), hash(a, n), lower(a), trim(a),
        regexp_matches(a, '^[a-z]*$'), regexp_replace(a, '(a)', '\1$'), concat(a, null, n), n // 7, n / 7,
        cast(x as varchar), floor(x), round(x, 2)
    from (values {rows}) as t(n, a, b, x) order by n"""
    duck, spark = (engine.execute(sql) for engine in engines)
    assert spark == duck


def test_a_recursion_outlasts_sparks_limit_and_its_tables_are_released(spark, engines):
    def stored():
        return set(spark.sparkContext._jsc.getPersistentRDDs())

    engine, before = engines[1], stored()
    engine.session.conf.set("spark.sql.cteRecursionLevelLimit", 5)
    sql = "with recursive t as (select 1 as n union all select n + 1 from t where n < 20) select sum(n) from t"
    assert engine.execute(sql) == [(210,)]
    for _ in range(2):
        engine.table("stages/search/no_pairs", gaps=None)
    engine.execute("select 1")  # tables that are no longer in use go before the next statement
    assert stored() <= before


TYPED = """
    select
        n, n / 4 + 0.75 as x, date '2019-12-31' + 40 * n::int as day, time '01:30' + to_hours(n) as clock,
        [n, n + 1] as numbers, 'Straße ' || n as street, if(n % 2, 'ab', 'AB') as word, '0' || n || '12' as zip,
        (n / 2)::text as half, (date '2020-01-01' + n::int)::text as seen, seen || ' 10:30:00' as stamp,
        if(n % 3, 'Zoë', null) as name
    from range(12) as t(n)
"""
"""Text that holds numbers and dates, as in a CSV file, and types that Spark has and lacks."""
FIELDS = [
    *("log(x)", "cast(x as integer)", "date_diff('year', day, seen)", "date_diff('month', day, date '2022-01-01')"),
    *("regexp_replace(street, '[[:digit:]]', '#')", "upper(street) || substring(street, 0, 3) || left(street, -2)"),
    *("substring(zip, 1, 2)", "half * 2 // 3", "seen - day", "stamp || ''", "hour(clock) + len(numbers)", "1 + 1"),
    *("word = 'AB'", "jaccard(street, 'St')", "list_transform(numbers, lambda i: i * n)", "word || name"),
    "case when word = 'x' then 0 else cast(zip as integer) end",
]
BLOCKS = [
    *("abs(l.seen - r.seen) < 3", "l.word = r.shout and l.n < r.n", "l.n = r.half", "l.zip[2] = r.zip[3]"),
    *("l.span > r.span or l.name = r.name", "date_diff('year', l.day, r.day) = 1 and (l.word = r.word)"),
]


def test_a_fields_expression_has_duckdbs_values(engines):
    def values(engine):
        table = read(engine, duckdb.sql(TYPED), "left")
        fields = [field_sql(engine, table, text, "here", FieldSpec()) for text in FIELDS]
        columns = [f"cast({field} as varchar)" for field in fields]
        rows = engine.execute(f"select {', '.join(columns)} from {table.table} order by linkdb_row")
        return dict(zip(FIELDS, zip(*rows, strict=True), strict=True))

    assert values(engines[1]) == values(engines[0])


def test_a_block_admits_duckdbs_pairs_and_an_equality_is_joined_on(engines):
    own = {"shout": "upper(word)", "span": "to_days(n::int) + interval 1 month"}
    spec = Spec(fields={name: FieldSpec(sql, sql) for name, sql in own.items()})

    def queries(engine):
        left, right = (read(engine, duckdb.sql(TYPED), side) for side in ("left", "right"))
        blocks, columns = blocks_sql(engine, left, right, spec, {text: text for text in BLOCKS})
        kept.extend(coded_records(engine, table, {}, columns[table.side]) for table in (left, right))
        return [f"select left_record, right_record from {kept[-2]} join {kept[-1]} on {on}" for on in blocks]

    (duck, spark), kept = engines, []
    translated = queries(spark)
    for ours, theirs in zip(translated, queries(duck), strict=True):
        assert sorted(spark.execute(ours)) == sorted(duck.execute(theirs)) != []
    plans = [spark.session.sql(f"explain {spark_sql(parse(query))}").first()[0] for query in translated]
    joined = [bool(re.search("HashJoin|SortMergeJoin", plan)) for plan in plans]
    assert joined == [False, True, True, True, False, True]


def test_a_difference_cannot_hide_behind_the_first_records(engines):
    duck, spark = engines
    late = "select if(range < 600, 1, 100.7)::double as x, if(range < 600, 'a', 'a1') as word from range(601)"
    for text in ("log(x)", "cast(x as integer)", "regexp_matches(word, '[[:digit:]]')"):
        values = []
        for engine in (duck, spark):
            table = read(engine, duckdb.sql(late), "left")
            sql = field_sql(engine, table, text, "here", FieldSpec())
            values.append(engine.execute(f"select cast({sql} as varchar) from {table.table} where linkdb_row = 601"))
        assert values[1] == values[0]


def test_what_cannot_be_computed_is_refused_by_name(engines):
    table = read(engines[1], duckdb.sql(TYPED), "left")
    for text, reason in [
        ("cast(street as integer)", "Could not convert"),
        ("year(x)", "No function matches"),
        ("name collate noaccent", "On Spark"),
    ]:
        with pytest.raises(InputError, match=rf"here: cannot compute `{re.escape(text)}`.*{reason}"):
            field_sql(engines[1], table, text, "here", FieldSpec())
    with pytest.raises(InputError, match="no such file, or table in Spark"):
        read(engines[1], "absent.csv", "left")


def test_a_spec_with_the_users_own_sql_gives_duckdbs_links(spark, files):
    year = {"left": "year(dob)", "right": "year(dob)", "levels": ["sql abs(l.year - r.year) < 2"]}
    spec = {
        "fields": {"area": {}, "code": {}, "year": year},
        "rules": [{"agree": ["code"], "where": "l.dob = r.dob and l.sex = 'f'"}],
        "passes": [{"block": "left(l.area, 2) = left(r.area, 2)"}],
    }
    expected = linkdb.link(*files, spec=spec)
    run = linkdb.link(*files, spec=spec, model=expected.model, engine=spark)
    assert [tuple(row) for row in run.links.collect()] == expected.links.fetchall()
    assert {link[4] for link in expected.links.fetchall()} == {0, 1}
