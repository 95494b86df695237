"""Inputs are read exactly, or refused."""

import gzip
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import linkdb
from linkdb.engines import DuckDB
from linkdb.stages.read import read


def rows_of(content, name="t.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    engine = DuckDB()
    table = read(engine, name, "left", **options)
    return [tuple(table.types), *(row[1:] for row in engine.execute(f"from {table.table} order by 1"))]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "values",
    [
        ["7"] * 30_000 + ["01234", "1.6"],
        ["12E3", "1E2"],
        ["F", "F"],
        ["03/04/1990", "03/04/05"],
        ["'t Hart", "Smith", "D'"],
        ["#1", "NA"],
    ],
    ids=["late", "exponent", "boolean", "dates", "apostrophes", "comment"],
)
def test_values_that_a_sniffer_would_change_are_kept(values):
    assert rows_of("v,w\n" + "".join(f"{v},x\n" for v in values))[1:] == [(v, "x") for v in values]


@pytest.mark.parametrize(
    "content",
    ["a,b\n1,2\n", "a;b\r\n1;2\r\n", "a\tb\n1\t2", "a|b\n1|2\n", '\ufeff"a","b"\n"1",2\n', "a, b\n\n1,2\n,\n"],
)
def test_separators_line_ends_and_blank_rows(content):
    assert rows_of(content) == [("a", "b"), ("1", "2")]


def test_gzip_and_quoted_line_breaks():
    assert rows_of(gzip.compress(b'a,b\n"x\n""y""","1,2"\n'), "t.csv.gz")[1:] == [('x\n"y"', "1,2")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b\n1,2\n3\n4,5\n", "line 3 has fewer values"),
        (b"a,b\n1,2\n3,4\n5,6,7\n", "line 4 has more values"),
        (b'a,b\n1,"2\n3,4\n', "quote that is not closed"),
        (b'Audit\n\na,b\n"1\n1",2\r3\n', "line 6 has fewer values"),
        (b'a,b\n"1\n1",2\n3,4,5\n', "line 4 has more values"),
        (b"a,b\n1,2\nTotal: 1 rows\n", "line 3 .* a total"),
        (b"a,b,c\n1,2,3\nTotal,2,3\n", "a note or a total"),
        (b"a,b,c\n1,2,3\n,,\nSource: the audit,,\n", "a note or a total"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding"),
        (b"a,A\n1,2\n", "used twice"),
        (b"a,b\n1,M\xfcller\n", "--encoding"),
        (b"a,b\n" + b"1,2\n" * 9000 + b"1,M\xfcller\n", "line 9002 is not UTF-8"),
        (b"", "is empty"),
        (b"a,b\n", "has no records"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_refused_by_name(content, message):
    with pytest.raises(linkdb.InputError, match=rf"^t\.csv.*{message}"):
        rows_of(content)


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx", "t.csv.gz", "t.dta", "t.jsonl", "t.duckdb", "t.doc"])
def test_a_file_that_is_not_what_linkdb_reads_is_refused(name):
    with pytest.raises(linkdb.InputError, match=name):
        rows_of("a,b\n1,2\n", name)


def test_a_path_is_neither_a_pattern_nor_a_partition():
    Path("n=zzz").mkdir()
    Path("n=zzz/a1.csv").write_text("n\nwrong\n")
    assert rows_of("n\nright\n", "n=zzz/a[1].csv")[1:] == [("right",)]
    pq.write_table(pa.table({"n": ["wrong"]}), "n=zzz/a1.parquet")
    pq.write_table(pa.table({"n": ["right"]}), "t.parquet")
    assert rows_of(Path("t.parquet").read_bytes(), "n=zzz/a[1].parquet")[1:] == [("right",)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_named_encoding_is_decoded(encoding):
    assert rows_of("prénom,b\nZoë,€\n".encode(encoding), encoding=encoding) == [("prénom", "b"), ("Zoë", "€")]


def test_an_encoding_for_one_file_does_not_garble_the_other(people, write_csv, cli, refused):
    left, right = ([{"id": r["id"], "clé": "é" + r["code"]} for r in rows] for rows in (people.left, people.right))
    files = write_csv("a.csv", left, "cp1252"), write_csv("b.csv", right)
    assert "--encoding" in refused("link", *files)
    assert "not a known encoding" in refused("link", *files, "--encoding", "klingon")
    assert "b.csv is UTF-8 text" in refused("link", *files, "--encoding", "cp1252")
    assert "clé" in cli("link", *files, "--encoding", "cp1252,utf-8").err


def test_every_kind_of_input_gives_the_same_links(people, files, pairs, plain_run):
    def weights(run):
        return [row[2:] for row in run.links.fetchall()]

    connection = duckdb.connect()
    frames = [pd.DataFrame(rows) for rows in (people.left, people.right)]
    for file in files:
        connection.read_csv(file).to_parquet(f"{file}.parquet")
    for inputs in (
        [Path(f"{file}.parquet") for file in files],
        frames,
        [pl.DataFrame(people.left), pl.LazyFrame(people.right)],
        [frames[0].set_index(["id", "sex"]).assign(sex=list(frames[0].sex)), frames[1].astype("category")],
        [pa.Table.from_pylist(rows) for rows in (people.left, people.right)],
        [connection.read_csv(file) for file in files],
        [files[0], frames[1].assign(dob=pd.to_datetime(frames[1].dob))],
    ):
        run = linkdb.link(*inputs)
        assert pairs(run) == people.truth
        assert weights(run) == weights(plain_run)


@pytest.mark.parametrize("source", [None, 3, [{"a": 1}]])
def test_an_object_that_is_no_table_is_refused(source):
    with pytest.raises(linkdb.InputError, match="the left table cannot be read"):
        linkdb.link(source, source)


def test_an_input_overwritten_between_runs_gives_new_results(people, files, write_csv, pairs):
    first = linkdb.link(*files)
    write_csv("b.csv", [row | {"id": "x" + row["id"]} for row in people.right])
    assert pairs(linkdb.link(*files)) == [(left, "x" + right) for left, right in people.truth]
    assert pairs(first) == people.truth


def with_marks(separator, place, marks, end="\n"):
    """300 records, of which some have a mark in one column. Record n is on line n + 1."""
    rows = [["id", "town", "sex"], *([f"k{n}", "York", "F"] for n in range(1, 301))]
    for n, mark in marks.items():
        rows[n][place] = mark
    return "".join(separator.join(row) + end for row in rows)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    ("separator", "marks", "end"),
    [("\t", {11: '"', 31: '"'}, "\n"), (",", {11: '"', 12: '"'}, "\r\n"), ("|", {11: '"Bob', 31: '6"'}, "\r")],
)
def test_stray_quotes_swallow_no_rows(separator, place, marks, end):
    with pytest.raises(linkdb.InputError, match=f"line 12 has a quote that is not closed until line {max(marks) + 1}"):
        rows_of(with_marks(separator, place, marks, end).rstrip())


def test_an_address_whose_lines_happen_to_be_as_wide_as_the_table_is_a_value():
    addresses = {11: "Flat 2,Mill House\n3 High St,Bootham,York\nYorkshire,UK", 31: "4 Low St\nYork"}
    rows = rows_of(with_marks(",", 1, {n: f'"{address}"' for n, address in addresses.items()}))
    assert len(rows) == 301 and {n: rows[n][1] for n in addresses} == addresses


@pytest.mark.parametrize("first", ["Zed,unknown,U", "Zed,NA,NA", ",NA,", "Name,1980-01-01,X", "Zed,not asked,F"])
def test_an_odd_first_record_is_not_a_second_header(first):
    others = "".join(f"{chr(97 + n) * 3},19{50 + n}-01-02,{'FM'[n % 2]}\n" for n in range(26))
    assert len(rows_of(f"name,born,sex\n{first}\n{others}")) == 28


@pytest.mark.parametrize(
    "changes",
    [{10: '10\t"\tE10', 20: "20\tAnn", 30: '30\t"\tE30'}, {10: '10\t"Bob\tE10', 11: '11\tAl"\tE11'}],
    ids=["around a short row", "in neighbouring rows"],
)
def test_stray_quotes_never_merge_rows_in_silence(tmp_path, changes):
    lines = ["id\tname\tarea", *(changes.get(n, f"{n}\tname{n}\tE{n}") for n in range(40))]
    (path := tmp_path / "a.tsv").write_text("\n".join(lines) + "\n")
    with pytest.raises(linkdb.InputError, match="12"):
        read(DuckDB(), path, "left")


def test_a_first_record_of_unknowns_is_no_second_header(tmp_path):
    lines = [
        "id,dob,postcode",
        "TEMP,not known,no fixed abode",
        *(f"{n},1980-01-{n:02},N{n} 1AA" for n in range(1, 29)),
    ]
    (path := tmp_path / "a.csv").write_text("\n".join(lines) + "\n")
    assert read(DuckDB(), path, "left").rows == 29
