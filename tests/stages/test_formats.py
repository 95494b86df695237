"""Every format, and every ordinary way to lay a table out, gives the same rows."""

import csv
import datetime
import io
import json
import os
import sqlite3
import sys
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reading import rows_of

import linkdb
from linkdb.engines import DuckDB
from linkdb.stages.read import InputTable, read

SEEDED = {"derandomize": True, "deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
DAY = datetime.date(1980, 1, 15)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_book(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\r\nx,y\nz,w\r\n",
        "a,b\rx,y\rz,w\r",
        "\ufeffsep=;\r\na;b\r\nx;y\r\nz;w\r\n",
        "Audit, 2020\n\na;b\nx;y\nz;w\n",
        "Audit,\n,\na,b\nx,y\n,\n  \nz,w\n,,,\n",
        "\n\na,b\nx,y\nz,w",
        "a,b,\nx,y,\nz,w,\n",
        "a,b,\nx,y\nz,w\n",
        "a,b\nx,y,\nz,w,\n",
        ",a,b\n0,x,y\n1,z,w\n",
        '"","a","b"\n"1",x,y\n"2",z,w\n',
        '"a\n",b\r\nx,y\r\nz,w\r\n',
    ],
)
def test_layouts(text):
    assert rows_of("t.csv", text) == [("a", "b"), ("x", "y"), ("z", "w")]


def test_decimal_commas_and_sparse_records_are_kept():
    assert rows_of("t.csv", "a;b\n1,5;2,5\nk7;\n")[1:] == [("1,5", "2,5"), ("k7", None)]


def test_a_line_break_in_a_name_is_a_space_and_a_nul_in_a_value_is_kept():
    assert rows_of("t.csv", 'id,"birth\r\ndate"\n1,x\0\n') == [("id", "birth date"), ("1", "x\0")]


def test_the_longest_value_in_a_copied_file():
    assert rows_of("t.csv", f"Audit\na,b\n1,{'x' * 131_072}\n")[1] == ("1", "x" * 131_072)
    with pytest.raises(linkdb.InputError, match=r"line 3 .* over 131,072 characters"):
        rows_of("t.csv", f"Audit\na,b\n1,{'x' * 131_073}\n")


def test_a_sqlite_file_is_named_as_one():
    (database := sqlite3.connect("t.db")).execute("create table t(a)")
    database.close()
    with pytest.raises(linkdb.InputError, match="is a SQLite database"):
        rows_of("t.db")


@pytest.mark.parametrize("query", ["select * from t where id <> 'x/secret'", "( from t where id <> 'secret')"])
def test_a_query_is_not_shown_in_the_report(files, query):
    with duckdb.connect("w.duckdb") as database:
        database.execute("create table t as from read_csv('a.csv', all_varchar = true)")
    linkdb.link(f"w.duckdb::{query}", "b.csv", fields="code").save("report.html")
    assert "w.duckdb::(a query)" in (page := Path("report.html").read_text()) and "secret" not in page


def test_decisions_name_records_whatever_a_spreadsheet_did_to_the_ids(people, write_csv, pairs, refused):
    left = [row | {"id": row["id"].zfill(3)} for row in people.left]
    left[33]["id"] = "35"
    files = write_csv("a.csv", left), write_csv("b.csv", people.right)
    Path("d.csv").write_text("left_id,right_id,decision\n31.0,131.0,match\n31,131,match\n35,132,match\n")
    assert pairs(linkdb.link(*files, decisions="d.csv"))[30:] == [("031", "131"), ("35", "132")]
    for rows, fault in [
        ("35.0,131,match", "no left record has the id 35.0"),
        ("31.0,131,match\n031,132,match", "has two matches"),
        ("31.0,131,match\n031,131,non-match", "both a match and a non-match"),
    ]:
        Path("d.csv").write_text(f"left_id,right_id,decision\n{rows}\n")
        assert fault in refused("link", *files, "--fields", "code", "--decisions", "d.csv")


def test_line_ends_that_change_late():
    assert rows_of("t.csv", "a,b\n" + f"{'x' * 999},y\n" * 300 + "z,w\r\nu,v\r\n")[-2:] == [("z", "w"), ("u", "v")]


@settings(max_examples=30, **SEEDED)
@given(
    st.lists(st.lists(st.text("a0é\"',;\t|\r\n #\\", max_size=4), min_size=2, max_size=2), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_a_csv_writer_wrote_comes_back(cells, separator, end):
    rows = [["id", "a", "b"], *([f"k{n}", *row] for n, row in enumerate(cells))]
    quoting = csv.QUOTE_ALL if end == "\n" else csv.QUOTE_MINIMAL  # or the writer leaves a lone CR bare
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    assert rows_of("t.csv", text.getvalue()) == [tuple(cell or None for cell in row) for row in rows]


def test_excel_cells():
    cells = ["007", 12.0, 1e15, 1e-7, DAY, datetime.datetime(1980, 1, 15, 9, 30), "#N/A", "NA"]
    save_book("t.xlsx", data=[["Audit"], [], [None, *"abcdefgh"], [None, *cells]])
    texts = ("007", "12", "1000000000000000", "0.0000001", "1980-01-15", "1980-01-15 09:30:00", None, "NA")
    assert rows_of("t.xlsx") == [tuple("abcdefgh"), texts]


def test_several_sheets_are_ambiguous():
    save_book("t.xlsx", one=[["a"], [1]], two=[["a"], [2]])
    assert rows_of("t.xlsx::Two") == [("a",), ("2",)]
    for source in ("t.xlsx", "t.xlsx::three"):
        with pytest.raises(linkdb.InputError, match="one, two"):
            rows_of(source)


@pytest.mark.parametrize(("ending", "writer"), [("dta", "dta"), ("sav", "sav"), ("xpt", "xport")])
def test_statistical_packages(ending, writer):
    columns = {"id": [12345678901.0, 2.0], "n": [None, 3.0], "x": [1.5, None], "s": ["007", ""], "d": [DAY, None]}
    getattr(pyreadstat, f"write_{writer}")(pd.DataFrame(columns), f"t.{ending}")
    expected = [tuple(columns), (12345678901, None, 1.5, "007", DAY), (2, 3, None, None, None)]
    assert repr(rows_of(f"t.{ending}")) == repr(expected)


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(linkdb.InputError, match=r"pip install 'linkdb\[stats\]'"):
        rows_of("t.sav", "")


def test_json_lines():
    text = '{"b": "03/04/05", "a": 9007199254740993}\n{"a": "007", "c": 1.5, "b": null}\n'
    assert rows_of("t.jsonl", text) == [("b", "a", "c"), ("03/04/05", "9007199254740993", None), (None, "007", "1.5")]


def test_a_table_or_query_in_a_database():
    with duckdb.connect("w.duckdb") as database:
        database.execute("create schema s; create table s.t as select 1 a; create table u as select 2 a")
    assert rows_of("w.duckdb::s.t")[1:] == [(1,)]
    assert rows_of("w.duckdb::select a::text as b from u") == [("b",), ("2",)]
    for part, message in [("", "several tables"), ("::v", "s.t"), ("::from u; drop table u", "one query")]:
        with pytest.raises(linkdb.InputError, match=message):
            rows_of(f"w.duckdb{part}")


def test_files_are_united_by_name():
    Path("d").mkdir()
    Path("d/2.csv").write_text("B;a\ny;007\n")
    Path("d/_notes.txt").write_text("no table")
    pd.DataFrame({"a": [1], "b": ["x"]}).to_parquet("d/1.parquet")
    assert rows_of("d") == rows_of("d/[12].*") == [("a", "b"), ("1", "x"), ("007", "y")]
    before = read(DuckDB(), "d", "left").sha256
    Path("d/2.csv").write_text("a,b\n3,z\n")
    assert read(DuckDB(), "d", "left").sha256 != before
    Path("d/3.csv").write_text("a,c\n1,2\n")
    with pytest.raises(linkdb.InputError, match=r"3\.csv has the columns a, c"):
        rows_of("d")


def test_no_output_replaces_a_file_behind_a_glob(files, refused):
    assert "is an input" in refused("link", "a*.csv", "b.csv", "-o", "a.csv")


def test_an_index_column_changes_no_link(people, pairs):
    left, right = (pd.DataFrame(rows).drop(columns="id") for rows in (people.left, people.right))
    left.to_csv("a.csv")
    assert pairs(linkdb.link("a.csv", right)) == pairs(linkdb.link(left, right)) != []


def test_names_that_collide_are_not_confused():
    table = InputTable("left", "t", None, dict.fromkeys(["a b", "a_b", "Birth Date", "x_1_2"], "VARCHAR"), 1)
    found = [table.column(name) for name in ("A_B", "ab", "birth.date", "x12", "birth || date")]
    assert found == ["a_b", None, "Birth Date", None, None]


def renamed(rows, names):
    return [dict(zip(["id", *names], row.values(), strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (["first name", "group", "prénom", 'a"b'],) * 2,
        (["weight", "Post Code", "a.b", "SEX"], ["Weight", "post_code", "A-B", "sex"]),
    ],
)
def test_awkward_column_names_work(people, write_csv, pairs, left, right):
    files = write_csv("a.csv", renamed(people.left, left)), write_csv("b.csv", renamed(people.right, right))
    run = linkdb.link(*files)
    assert pairs(run) == people.truth and [field.name for field in run.model.fields] == left


@settings(max_examples=6, **SEEDED)
@given(names=st.lists(st.text(st.characters(codec="utf-8"), max_size=6), min_size=4, max_size=4, unique=True))
def test_any_column_names_give_true_links_or_a_clear_error(people, write_csv, pairs, names):
    files = write_csv("a.csv", renamed(people.left, names)), write_csv("b.csv", renamed(people.right, names))
    try:
        assert pairs(linkdb.link(*files)) == people.truth
    except linkdb.InputError as error:
        assert ".csv" in str(error) and "\n" not in str(error)


def test_a_spec_pairs_columns_and_extras_are_carried(people, write_csv, pairs):
    left = [row | {"ward": "W"} for row in renamed(people.left, ["birth_date", "area", "code", "sex"])]
    Path("s.toml").write_text('[fields.born]\nleft = "birth_date"\nright = "dob"\n[fields.area]\n[fields.code]\n')
    run = linkdb.link(write_csv("a.csv", left), write_csv("b.csv", people.right), spec="s.toml")
    assert pairs(run) == people.truth and run.model.fields[0].name == "born"
    assert any("ward" in column for column in run.engine.columns("left_rows"))


def test_bad_ids_are_refused_with_an_example(files, refused):
    Path("a.csv").write_text("id,area\n1,E1\n1,E2\n,E3\n")
    assert "a.csv: the id column id repeats the value 1 and is empty in 1" in refused("link", *files)


@pytest.mark.skipif("CSV_SPECTRUM" not in os.environ, reason="set CSV_SPECTRUM to a copy of csv-spectrum")
def test_csv_spectrum():
    files = sorted(Path(os.environ["CSV_SPECTRUM"], "csvs").glob("*.csv"))
    assert files
    for file in files:
        header, *rows = rows_of(file)
        expected = json.loads((file.parents[1] / "json" / f"{file.stem}.json").read_bytes())
        assert [dict(zip(header, (cell or "" for cell in row), strict=True)) for row in rows] == expected
