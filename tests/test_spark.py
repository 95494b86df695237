"""A real Spark gives DuckDB's results. All but the first two tests skip where pyspark is not installed."""

import csv
import datetime
import random
import sys

import duckdb
import pytest

import linkdb
from linkdb.engine import Engine, start_engine
from linkdb.engine.dialect import udfs_in
from linkdb.errors import InputError
from linkdb.prepare.expressions import blocks_sql, field_sql
from linkdb.read import read
from linkdb.spec import FieldSpec, Spec

QUICK = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.driver.memory": "2g",
    "spark.log.level": "OFF",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": "1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}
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
def engines(spark):
    return Engine(), start_engine(spark, [], None, None)


def named_people(copies, seed=2):
    """One of each of 120 couples in each of several tables, with typing errors, and accents that come and go."""
    draw = random.Random(seed)
    sounds = ["an", "bé", "cho", "dü", "el", "fa", "gri", "ho", "ist", "jo", "ka", "lø", "mar", "ne"]

    def name():
        return "".join(draw.choices(sounds, k=3)).title()

    def person():
        return name(), f"N{draw.randrange(10**6)}", draw.randrange(25_000)

    homes = [(name(), f"K{draw.randrange(9000)}") for _ in range(120)]
    couples = [[(*person(), *home) for _ in "ab"] for home in homes]

    def typed(name):
        at = draw.randrange(1, len(name) - 2)
        swapped, plain = name[:at] + name[at + 1] + name[at] + name[at + 2 :], name.replace("é", "e").replace("ü", "u")
        return draw.choice([name, name, name.upper(), swapped, plain, name[:-2]])

    def record(forename, number, day, surname, postcode):
        return {
            "forename": typed(forename),
            "nhs_number": number,
            "surname": "Unknown" if draw.random() < 0.08 else surname,
            "dob": str(datetime.date(1940, 1, 2) + datetime.timedelta(day + (draw.random() < 0.15))),
            "postcode": postcode if draw.random() < 0.9 else draw.choice(homes)[1],
        }

    return [
        [{"id": 1000 * copy + n, **record(*couple[draw.random() < 0.2])} for n, couple in enumerate(couples)]
        for copy in range(copies)
    ]


def test_a_missing_pyspark_names_its_install_command(files, refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "pip install 'linkdb[spark]'" in refused("link", *files, "--engine", "spark")
    with pytest.raises(InputError, match="duckdb, spark or a SparkSession"):
        linkdb.link(*files, engine="flink")


def test_the_dialect_says_which_functions_need_a_udf():
    assert udfs_in("select lower(nfc_normalize(a)), jaro_winkler_similarity(a, b), 'duckdb_hash(a)'") == {
        "nfc_normalize",
        "jaro_winkler_similarity",
    }
    assert not udfs_in("select damerau_levenshtein(a, b) = 1")


def test_the_command_gives_duckdbs_links_without_names(spark, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    linkdb.synth("cohort", ".", scale=0.01)
    spark.read.csv(str(tmp_path / "b.csv"), header=True).createTempView("episodes")
    options = "--fields", "lsoa,surgery_date,age"
    assert not cli("link", "a.csv", "b.csv", *options, "-o", "duck.csv").status
    assert not cli("link", "a.csv", "episodes", *options, "--engine", "spark", "-o", "spark.csv").status
    spark.catalog.dropTempView("episodes")
    assert (tmp_path / "spark.csv").read_text() == (tmp_path / "duck.csv").read_text()
    assert len((tmp_path / "spark.csv").read_text().splitlines()) > 50


def test_data_frames_give_duckdbs_run_with_names_and_the_session_is_left_alone(spark, write_csv):
    import pyarrow as pa

    tables = [pa.Table.from_pylist(rows) for rows in named_people(2)]
    frames, settings = [spark.createDataFrame(table).repartition(2) for table in tables], spark.conf.getAll
    run, expected = linkdb.link(*frames), linkdb.link(*tables)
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
        engine.table("search/no_pairs", "pairs", gaps=None)
    engine.drop("pairs", "linkdb_recursed")
    assert stored() <= before


def test_expressions_mean_what_they_do_in_duckdb_or_are_refused(engines, write_csv):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(n) for n in range(12)]
    file = write_csv("a.csv", [{"zip": f"0{n}12", "day": day} for n, day in enumerate(days, 1)])

    def translated(engine):
        left, right = (read(engine, file, side) for side in ("left", "right"))
        near = blocks_sql(engine, left, right, Spec(), {"pass 1": "abs(l.day - r.day) < 3"})
        return near, field_sql(engine, left, "substring(zip, 1, 2)", "here", FieldSpec())

    assert translated(engines[1]) == translated(engines[0])
    table = read(engines[1], duckdb.sql("select range as n from range(9)"), "numbers")
    for text in ("cast(n / 4 as integer)", "jaccard(cast(n as varchar), '12')"):
        with pytest.raises(InputError, match=r"here: cannot compute .* On Spark"):
            field_sql(engines[1], table, text, "here", FieldSpec())
    with pytest.raises(InputError, match="no such file, or table in Spark"):
        read(engines[1], "absent.csv", "left")
