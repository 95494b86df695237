"""Linking on the caller's connection: their database gains the results, whole or not at all, and nothing else."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import linkdb
from linkdb.stages.write import schema

RESULTS = {"links", "linked", "candidates", "unlinked", "clusters", "decisions", "weights", "linkdb_run"}


@pytest.fixture
def con(people, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect("warehouse.duckdb") as connection:
        for table, rows in (("audit", people.left), ("hospital", people.right)):
            connection.from_df(pd.DataFrame(rows)).select("* replace (id::int as id, dob::date as dob)").create(table)
        yield connection


@pytest.fixture
def link(plain_run):
    """Under a saved model, where the fit is not what is tested."""
    return partial(linkdb.link, model=plain_run.model)


def state(con):
    """Everything that the caller has: its things by schema, their rows, and the settings."""
    things = con.execute(
        "select table_schema, table_name from information_schema.tables"
        " union all select schema_name, function_name from duckdb_functions() where not internal"
        " union all select schema_name, null from duckdb_schemas() where not internal"
    ).fetchall()
    rows = con.execute("from audit union all from hospital").fetchall()
    return set(things), rows, con.execute("select name, value from duckdb_settings()").fetchall()


def links(con, table="linkage.links"):
    return [(str(left), str(right)) for left, right in con.execute(f"select left_id, right_id from {table}").fetchall()]


@pytest.mark.parametrize("right", ["hospital", "recent", 'main."a view"', "-- all\nselect * from hospital;"])
def test_tables_views_and_queries_link_into_a_schema(con, people, right):
    con.execute('create temp table recent as from hospital; create view "a view" as from hospital; set threads = 1')
    before = state(con)
    run = linkdb.link("audit", right, connection=con, schema="linkage")
    after = state(con)
    assert links(con) == people.truth and run.summary.left.name == "audit"
    assert after[0] - before[0] == {("linkage", x) for x in (*RESULTS, "links_at", "candidates_of", "why", None)}
    assert after[0] >= before[0] and after[1:] == before[1:]
    assert links(con, "linkage.links_at(12)") == people.truth
    assert [row[0] for row in con.execute("from linkage.why(1, 101)").fetchall()] == ["dob", "area", "code", "sex"]


@pytest.mark.parametrize(
    "id", ["md5(id::text)::uuid", f"{10**38}::hugeint + id", "'00' || id", "id::decimal(9, 2)", "id::bignum"]
)
def test_ids_and_types_survive(con, link, id):
    extras = "'x'::enum('x', 'y') as mood, '{}'::json as notes, [1, id] as codes, timestamptz '2020-01-01 01:00Z' as t"
    con.execute(f"set timezone = 'Asia/Tokyo'; create view l as select * replace ({id} as id), {extras} from audit")
    link("l", "hospital", connection=con, schema="linkage")
    given, back = con.sql("from l"), con.sql("select * exclude (left_id, right_id) from linkage.linked")
    back = back.select(", ".join(given.columns))
    assert back.types == given.types and con.table("linkage.links").types[0] == given.types[0]
    assert back.intersect(given).count("*").fetchall() == [(30,)]


def test_without_a_schema_nothing_is_written_and_files_are_read_exactly(con, people, write_csv, pairs):
    before = state(con)
    run = linkdb.link(
        write_csv("a.csv", [row | {"id": "0" + row["id"]} for row in people.left]), "hospital", connection=con
    )
    assert pairs(run) == [("0" + left, right) for left, right in people.truth] and state(con) == before


def test_it_joins_the_callers_transaction(con, link, people):
    before = state(con)
    con.execute("begin; create table fresh as from hospital")
    with pytest.raises(linkdb.InputError, match="absent"):
        link("audit", "absent", connection=con, schema="linkage")
    link("audit", "fresh", connection=con, schema="linkage")
    assert links(con) == people.truth and state(con.cursor())[0] == before[0]
    con.rollback()
    assert state(con) == before


def test_it_replaces_only_what_it_made(con, link):
    link("audit", "hospital", connection=con, schema="linkage")
    con.execute("create table linkage.notes as select 1")
    link("from audit where id <= 20", "hospital", connection=con, schema="Linkage")
    assert len(links(con)) == 20 and con.execute("from linkage.notes").fetchall() == [(1,)]
    for place, change in [
        ("linkage", "alter table linkage.links add column checked boolean"),
        ("a", "create schema a; create table a.WEIGHTS as select 70"),
        ("b", "create schema b; create view b.linked as select 1"),
        ("c", "create schema c; create macro c.why(x) as x"),
    ]:
        con.execute(change)
        before = state(con)
        with pytest.raises(linkdb.InputError, match="not as linkdb made it"):
            link("audit", "hospital", connection=con, schema=place)
        assert state(con) == before


@pytest.mark.parametrize("fault", [KeyboardInterrupt, linkdb.InputError])
def test_a_failure_while_writing_leaves_the_earlier_results(con, link, people, monkeypatch, fault):
    link("audit", "hospital", connection=con, schema="linkage")
    before = state(con)

    def fail(*_):
        if fault is KeyboardInterrupt:
            raise fault
        yield "select error('no room')"

    monkeypatch.setattr(schema, "macros", fail)
    for place in ("linkage", "other"):
        with pytest.raises(fault):
            link("from audit where id <= 20", "hospital", connection=con, schema=place)
    assert state(con) == before and links(con) == people.truth


def test_two_runs_do_not_collide(con, people):
    def link(n):
        linkdb.link(f"from audit where id <= {n}", "hospital", connection=con.cursor(), schema=f"run{n}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(link, (20, 30)))
    assert (links(con, "run20.links"), links(con, "run30.links")) == (people.truth[:20], people.truth)
    con.begin()
    linkdb.link("audit", "hospital", connection=con, schema="run20")
    with pytest.raises(linkdb.InputError, match="cannot be written"):
        link(20)
    con.commit()
    assert links(con, "run20.links") == people.truth


def test_dedupe_into_an_attached_database(con):
    con.execute("attach 'lake.duckdb'")
    linkdb.dedupe("audit", "select * from hospital", connection=con, schema="lake.people")
    found = con.execute("select list((source, id) order by source) from lake.people.clusters group by cluster")
    assert {tuple(each) for (each,) in found.fetchall() if len(each) > 1} == {
        (("2", str(n + 100)), ("audit", str(n))) for n in range(1, 31)
    }


@pytest.mark.parametrize(
    ("right", "place", "message"),
    [
        ("select 1; drop table audit", "linkage", "single select"),
        ("with x as (select 1) delete from audit", "linkage", "single select"),
        ("drop table audit", "linkage", "cannot be read"),
        ("select nothing from hospital", "linkage", "cannot be read"),
        ("select id, area::int as area from hospital", "linkage", "the right table"),
        ("hospital", "nowhere.linkage", "not attached"),
        ("hospital", "shut.linkage", "read-only"),
        ("hospital", "", "needs a name"),
    ],
)
def test_bad_calls_change_nothing(con, link, right, place, message):
    duckdb.connect(Path("shut.duckdb")).close()
    con.execute("attach 'shut.duckdb' (read_only)")
    before = state(con)
    with pytest.raises(linkdb.InputError, match=message):
        link("audit", right, connection=con, schema=place)
    assert state(con) == before
