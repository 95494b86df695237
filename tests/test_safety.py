"""Privacy, files from someone else, and limits."""

import gc
import json
import re
import resource
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import linkdb
from linkdb.engines.duck import connect
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.prepare.scalar import parse_scalar


def test_the_private_folder_lasts_as_long_as_the_runs_relations(files):
    run = linkdb.link(*files)
    folder, links = run.engine.folder, run.links
    assert Path(run.sql("select current_setting('temp_directory')").fetchall()[0][0]).parent == folder
    del run
    gc.collect()
    assert folder.stat().st_mode & 0o777 == 0o700 and len(links.fetchall()) == 30
    del links
    gc.collect()
    assert not folder.exists()


def test_the_work_database_has_small_row_groups_and_its_file_gets_no_record(tmp_path):
    run = linkdb.link(*linkdb.synth("cohort", tmp_path, scale=0.5)[:2])
    records = run.scorer().data.right_records
    assert run.sql(f"select max(row_group_id) from pragma_storage_info('{records}')").fetchall()[0][0] > 0
    three_headers = 3 * 4096
    assert [path.stat().st_size for path in run.engine.folder.rglob("*")] == [three_headers]


def test_no_connection_fetches_or_loads_an_extension():
    query = "select value from duckdb_settings() where name like 'auto%_known_extensions'"
    assert connect().sql(query).fetchall() == [("false",), ("false",)]
    sources = Path(linkdb.__file__).parent.rglob("*.py")
    without_examples = {file: re.sub(r">>> .*", "", file.read_text("utf-8")) for file in sources}
    opening = {file.name: text for file, text in without_examples.items() if "duckdb.connect(" in text}
    assert opening.keys() == {"duck.py", "session.py"}  # Spark's executors cannot import linkdb
    assert all(
        f'"auto{verb}_known_extensions": False' in text for text in opening.values() for verb in ("install", "load")
    )


def test_a_new_run_is_private_and_a_replaced_one_keeps_its_permissions(files, plain_run):
    plain_run.save(path := Path("run.duckdb"))
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o640)
    plain_run.save(path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_model_holds_no_ids_or_values(people, write_csv):
    rows = people.left + people.right
    for row in rows:
        row["id"] = f"person{row['id']}"
    model = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", people.right)).model.to_json()
    assert not [value for row in rows for value in row.values() if f'"{value}"' in model]


@pytest.mark.parametrize(
    "sql",
    [
        *("getenv('X')", "current_setting('threads')", "a.current_setting()", "getvariable('x')", "nextval('s')"),
        *("read_text('a.csv')", "query('select 1')", "(from 'a.csv')", "a in (select 1)", "a; select 1", "$1", "?"),
        *("write_log('x')", "json_execute_serialized_sql(a)", "json_serialize_plan('select 1')", "pg_get_viewdef(1)"),
        *("sleep_ms(1)", "pg_sleep(1)", "now()", "current_date", "random()", "sum(a)", "geomean(a)", "unknown(a)"),
        *("repeat(a, 2000000000)", "range(2000000000)", "lpad(a, 2000000000, 'x')", "a.rpad(2000000000, '1')"),
        *("printf('%2000000000d', 1)", "list_transform([a], lambda x: current_setting(x))"),
        pytest.param("(" * 5000 + "a" + ")" * 5000, id="deep"),
        pytest.param("a + " * 9000 + "a", id="long"),
    ],
)
def test_sql_that_reaches_beyond_the_record_is_refused(sql):
    with pytest.raises(linkdb.InputError, match=r"^field x: "):
        parse_scalar(sql, "field x")


@pytest.mark.parametrize(
    "sql",
    [
        *("lpad(a, 5, '0')", "printf('%05d', b)", "split_part(a, ' ', 1)", "nullif(a.lower(), 'x') || a[1:2]"),
        *("case when a like 'x%' or b between 1 and 2 then coalesce(a, 'y') end", "year(d + interval 3 day) // 10"),
        *("jaro_winkler_similarity(l.a, r.a) > 0.9", "date_diff('day', d, strptime(a, '%d/%m/%Y'))", "a in ('x')"),
        *("regexp_replace(trim(upper(a)), '\\W', '', 'g')", "extract(year from d)", "try_cast(a as int) % 2 is null"),
        *("if(b > 1, left(a, 1), substring(a from 2))", "a similar to 'x.*'", "ifnull(a, 'x') not ilike 'y'"),
    ],
)
def test_everyday_sql_is_allowed(sql):
    assert parse_scalar(sql, "field x")


def test_sql_is_checked_in_a_spec_a_model_and_a_run(files, refused, plain_run):
    sql = "current_setting('threads')"
    Path("spec.toml").write_text(f'[fields.dob]\nleft = "{sql}"')
    plain_run.save("run.duckdb")
    model = json.loads(plain_run.model.to_json())
    model["fields"][0]["left"] = sql
    Path("model.json").write_text(json.dumps(model))
    with duckdb.connect("run.duckdb") as database:
        database.execute("update linkdb_run set model = ?", [json.dumps(model)])
    for command in ("link a.csv b.csv --spec spec.toml", "link a.csv b.csv --model model.json", "explain run.duckdb 1"):
        assert "current_setting is not a function of" in refused(*command.split())


@pytest.mark.parametrize("links", ["view links as from 'a.csv'", "table links (a int, left_id as (a + 1))"])
def test_a_run_whose_tables_hold_sql_is_refused(files, refused, links, plain_run):
    plain_run.save("run.duckdb")
    with duckdb.connect("run.duckdb") as database:
        database.execute(f"drop table links; create {links}")
    assert "no plain table links" in refused("explain", "run.duckdb", "1")


def test_a_runs_macros_are_never_called(files, plain_run):
    plain_run.save("run.duckdb")
    with duckdb.connect("run.duckdb") as database:
        for function in ("lower", "trim", "abs", "ln", "round"):
            database.execute(f"create macro \"{function}\"(x) as error('called')")
    assert str(linkdb.explain("run.duckdb", 1)) == str(plain_run.explain(1))


def capped(*command):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [sys.executable, "-m", "linkdb", *command, "--threads", "1"]
    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)


@pytest.mark.parametrize(("columns", "length", "limit"), [(201, 5, "200"), (2, 100_001, "100,000")])
def test_past_a_limit_comes_a_refusal_under_a_cap_on_memory_and_time(write_csv, columns, length, limit):
    rows = [{"id": n} | {f"c{i}": f"x{n}".ljust(length, "y") for i in range(columns)} for n in range(50)]
    done = capped("link", write_csv("a.csv", rows), write_csv("b.csv", rows))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and limit in done.stderr


@pytest.mark.parametrize(
    ("spec", "status", "message"),
    [
        ("threshold = 1\n[fields.a]\nm = 0.99\nu = 0.1\n[fields.b]\nm = 0.99\nu = 0.1", 0, "max_pairs"),
        ('[[rules]]\nagree = ["a"]', 2, "Add a column"),
    ],
    ids=["search", "rule"],
)
def test_billions_of_agreeing_pairs_stay_under_a_cap_on_memory_and_time(write_csv, spec, status, message):
    rows = [{"id": n, "a": "xy"[n % 2], "b": "xyz"[n % 3]} for n in range(100_000)]
    Path("s.toml").write_text(spec)
    done = capped("link", write_csv("a.csv", rows), "a.csv", "--spec", "s.toml")
    assert done.returncode == status and message in done.stderr


def test_an_error_is_one_line_whatever_the_users_text(files, refused):
    assert r"two\nlines" in refused("link", "two\nlines.csv", "b.csv")
    with pytest.raises(linkdb.InputError, match="cannot be a dict"):
        linkdb.link(*files, model={})


SEEDED = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
NUMBERS = st.sampled_from([0, 1, -1, 3, 0.5, 1e-300, 1 - 1e-16, 1e300, 10**30, float("nan")])
WORDS = st.sampled_from(["dob", "sex", "id", "date", "number", "blake", "l.sex = r.sex", "dob + 1", "null", "", "\0"])
VALUES = NUMBERS | WORDS | st.text(max_size=4) | st.lists(NUMBERS | WORDS, max_size=2)
FIELD = st.dictionaries(st.sampled_from(FieldSpec.__struct_fields__), VALUES, max_size=1)
SPECS = (
    st.dictionaries(st.sampled_from(Spec.__struct_fields__), VALUES, max_size=2)
    | st.builds(lambda name, field: {"fields": {"code": {}, name: field}}, WORDS, FIELD)
    | st.builds(lambda block: {"passes": [{"block": block}]}, WORDS | st.text(max_size=6))
    | st.builds(lambda name, where: {"rules": [{"agree": [name], "where": where}]}, WORDS, WORDS)
)


def check_result_or_clear_error(files, **options):
    try:
        links = linkdb.link(*files, **options).links.fetchall()
    except linkdb.InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert all(abs(weight) < float("inf") and 0 <= probability <= 1 for _, _, weight, probability, *_ in links)


@SEEDED
@given(spec=SPECS)
def test_any_spec_gives_a_result_or_a_clear_error(files, spec):
    check_result_or_clear_error(files, spec=spec)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def test_any_edit_of_a_model_gives_a_result_or_a_clear_error(files, plain_run):
    text = plain_run.model.to_json()

    @SEEDED
    @given(st.integers(0, len(list(places(json.loads(text)))) - 1), NUMBERS | VALUES)
    def check(place, value):
        node, key = list(places(model := json.loads(text)))[place]
        node[key] = value
        Path("model.json").write_text(json.dumps(model))
        check_result_or_clear_error(files, model="model.json")

    check()
