"""PostgreSQL, SQLite and DuckDB files, as inputs and outputs."""

from pathlib import Path

import adbc_driver_postgresql.dbapi
import adbc_driver_sqlite.dbapi
import duckdb
import postgres
import pyarrow as pa
import pytest
from postgres import PASSWORD

import linkdb
from linkdb.stages.write import warehouse

PAIRS = "select cast(left_id as text), cast(right_id as text) from {}.links order by left_id"


@pytest.fixture(scope="module")
def url(shared_people):
    with postgres.server() as url:
        with adbc_driver_postgresql.dbapi.connect(url, autocommit=True) as connection:
            load(connection, shared_people)
        yield url


@pytest.fixture
def sql(url):
    def execute(statement):
        with adbc_driver_postgresql.dbapi.connect(url, autocommit=True) as connection, connection.cursor() as cursor:
            return cursor.execute(statement).fetchall()

    return execute


@pytest.fixture(scope="module")
def run(shared_people):
    return linkdb.link(*tables(shared_people))


def tables(people):
    return [
        pa.Table.from_pylist([row | {"id": int(row["id"])} for row in rows]) for rows in (people.left, people.right)
    ]


def load(connection, people):
    with connection.cursor() as cursor:
        for name, table in zip(("audit", "Hospital stays"), tables(people), strict=True):
            cursor.adbc_ingest(name, table)


def test_the_command_gives_the_links_of_files_and_shows_no_password(url, sql, run, cli, write_csv):
    inputs = f"{url}::public.audit", f"{url}::select * from \"Hospital stays\" where id::text > '';"
    outputs = "-o", f"{url}::linkage", "-o", "run.duckdb", "-o", "report.html", "-o", "model.json"
    result = cli("link", *inputs, *outputs, "--json")
    assert sql("select * from linkage.links order by 1") == run.links.fetchall()
    assert "127.0.0.1" in result.err and PASSWORD not in result.err + result.out
    assert not any(PASSWORD.encode() in path.read_bytes() for path in Path().iterdir())
    assert PASSWORD not in str(sql("select * from linkage.linkdb_run"))


def test_dedupe_names_its_sources_without_the_password_and_writes_its_people(url, sql):
    inputs = f"{url}::audit", f"{url}::Hospital stays"
    linkdb.dedupe(*inputs, unique=inputs[0]).save(f"{url}::patients")
    assert sql("select count(*) from patients.people") == [(40,)]
    assert PASSWORD not in str(sql("select * from patients.clusters") + sql("select * from patients.linkdb_run"))


KEPT = {
    **{"smallint": "id", "integer": "id", "bigint": "id * 10000000000", "numeric": "id / 8.0", "real": "id / 8.0"},
    **{"double precision": "id / 3.0", "boolean": "id > 9", "text": "'Zoë''s'", "bytea": "'a\\000'", "date": "dob"},
    **{"timestamp without time zone": "dob || ' 10:30'", "timestamp with time zone": "dob || ' 23:30+02'"},
    **{"time without time zone": "'10:30'", "interval": "'1 mon 2 days'", "uuid": "md5(code)", "json": "'[1]'"},
    **{"smallint[]": "array[1]", "integer[]": "array[1, null]", "text[]": "array['a,b', 'c']"},
}
CHANGED = {
    "'10.0.0.1'::inet": "10.0.0.1/32",
    "'{\"a\": 1}'::jsonb": '{"a": 1}',
    "1.25::money": "1.25",
    "'NaN'::numeric": "NaN",
    "'infinity'::date": None,
    "'low'::grade": "low",
    "'ab'::varchar(5)": "ab",
    "array[1.5]": "{1.5}",
    "4000000000::oid": "4000000000",
    "array['infinity'::date]": "{infinity}",
}


def test_columns_keep_their_types_or_else_their_values(url, sql, run, shared_people):
    columns = [f"cast({value} as {kind}) as k{n}" for n, (kind, value) in enumerate(KEPT.items())]
    columns += [f"{value} as c{n}" for n, value in enumerate(CHANGED)]
    sql("create type grade as enum ('low')")
    sql(
        f"create table typed as select md5(id::text)::uuid as id, dob, area, code, sex, {', '.join(columns)} from audit"
    )
    linkdb.link(f"{url}::typed", f"{url}::Hospital stays", model=run.model).save(f"{url}::types")

    joined = "from types.linked as l join typed as t on t.id = l.left_id"
    for n, kind in enumerate(KEPT):
        same = (
            f"select pg_typeof(l.k{n})::text, count(*) filter (where l.k{n}::text = t.k{n}::text) {joined} group by 1"
        )
        if kind == "numeric":
            same = same.replace("::text = ", " = ").replace("::text)", ")")
        assert sql(same) == [(kind, len(shared_people.truth))]
    changed = ", ".join(f"c{n}::text" for n in range(len(CHANGED)))
    assert sql(f"select distinct {changed} from types.linked") == [tuple(CHANGED.values())]


@pytest.mark.parametrize(
    ("password", "message"),
    [
        ("wrong-word", "password authentication failed"),
        ("wrong%zzword", "percent"),
        ("wrong@word", "%40"),
        ("wrong/word", "%2F"),
    ],
)
def test_a_wrong_password_is_refused_and_not_shown(url, files, refused, cli, password, message):
    wrong = url.replace(PASSWORD, password)
    for arguments in ([f"{wrong}::audit", files[1]], [*files, "-o", f"{wrong}::linkage"]):
        said = refused("link", *arguments)
        assert message in said and "wrong" not in said
    assert "wrong" not in cli("link", *files, wrong).err + refused("link", *files, "--model", wrong)


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("", "names no table"),
        ("::absent", "absent does not exist"),
        ("::audit; drop table audit", "does not exist"),
        ("::with gone as (delete from audit returning *) select * from gone", "cannot be read"),
        ("::select id / (id - 30) from audit", "division by zero"),
    ],
)
def test_a_faulty_input_is_named_and_changes_nothing(url, sql, files, refused, part, message):
    assert message in refused("link", url + part, files[1])
    assert sql("select count(*) from audit") == [(35,)]


def test_a_later_run_keeps_views_and_never_replaces_the_users_table(url, sql, run, shared_people):
    run.save(f"{url}::again")
    sql("create view again.mine as select * from again.links")
    run.save(f"{url}::again")
    assert sql("select count(*) from again.mine") == [(30,)]
    run.save(f"{url}::My copy")
    assert linkdb.link(*tables(shared_people), model=run.model, expect=f"{url}::My copy").summary.links == 30
    sql('alter table "My copy".links rename to old')
    sql('create table "My copy".links as select * from "My copy".old limit 3')
    sql("alter table again.unlinked add note text")
    sql("create schema own create table links (n int)")
    for schema in ("again", "own", "My copy"):
        with pytest.raises(linkdb.InputError, match="is not as linkdb made it"):
            run.save(f"{url}::{schema}")


def test_a_connection_that_is_cut_while_writing_leaves_the_old_results_whole(url, sql, run, monkeypatch):
    run.save(f"{url}::cut")
    sql("update cut.links set pass = 7")
    ingest = warehouse._Writer._ingest

    def cut_off(writer, table, rows, mode):
        if table == "candidates":
            sql("select pg_terminate_backend(pid, 5000) from pg_stat_activity where state = 'idle in transaction'")
        ingest(writer, table, rows, mode)

    monkeypatch.setattr(warehouse._Writer, "_ingest", cut_off)
    with pytest.raises(linkdb.InputError, match="cannot be written"):
        run.save(f"{url}::cut")
    assert sql("select pass, count(*) from cut.links group by 1") == [(7, 30)]
    assert sql("select count(*) >= 30 from cut.candidates") == [(True,)]


@pytest.mark.parametrize("autocommit", [False, True])
def test_a_callers_connection_to_sqlite_is_read_and_written(run, shared_people, tmp_path, autocommit):
    with adbc_driver_sqlite.dbapi.connect(str(tmp_path / "data.db"), autocommit=autocommit) as connection:
        load(connection, shared_people)
        for _ in ("made", "replaced"):
            linkdb.link("audit", "Hospital stays", model=run.model, connection=connection, schema="main")
        with pytest.raises(linkdb.InputError, match="no schemas"):
            linkdb.link("audit", "audit", connection=connection, schema="linkage")
    with adbc_driver_sqlite.dbapi.connect(str(tmp_path / "data.db")) as connection, connection.cursor() as cursor:
        assert cursor.execute("select * from links order by 1").fetchall() == run.links.fetchall()


def test_a_refusal_leaves_the_callers_tables_and_pending_work(url, sql, shared_people):
    with adbc_driver_postgresql.dbapi.connect(url) as connection:
        connection.execute("create table pending as select 1 as n").close()
        with pytest.raises(linkdb.InputError, match="does not exist"):
            linkdb.link("audit", "mistyped", connection=connection)
        connection.commit()
    assert sql("select * from pending") == [(1,)]

    with adbc_driver_sqlite.dbapi.connect() as connection:
        connection.execute("create table Links as select 1 as n").close()
        with pytest.raises(linkdb.InputError, match="links is not as linkdb made it"):
            linkdb.link(*tables(shared_people), connection=connection, schema="main")


def test_a_duckdb_file_holds_the_inputs_and_takes_the_results(run, files, cli, refused, shared_people):
    with duckdb.connect("warehouse.duckdb") as connection:
        connection.execute("create table audit as from 'a.csv'; create schema own; create table own.links (n int)")
    run.save("model.json")
    arguments = "link", "warehouse.duckdb::audit", files[1], "--model", "model.json", "-o"
    assert not cli(*arguments, "warehouse.duckdb::linkage").status
    assert "own.links is not as linkdb made it" in refused(*arguments, "warehouse.duckdb::own")
    with duckdb.connect("warehouse.duckdb") as connection:
        assert connection.execute(PAIRS.format("linkage")).fetchall() == shared_people.truth
