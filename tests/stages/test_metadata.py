"""What a file's own formats, types and folders say about its values comes before any guess."""

import struct
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from openpyxl.worksheet.table import Table
from reading import DAYS, codes, days_since_1970, rows_of

import linkdb

DAY, NOON = date(1980, 7, 15), datetime(1980, 7, 15, 12, 30)
SINCE_1960, SINCE_1582 = NOON - datetime(1960, 1, 1), NOON - datetime(1582, 10, 14)
WRITERS = {"dta": pyreadstat.write_dta, "sav": pyreadstat.write_sav, "xpt": pyreadstat.write_xport}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("ending", "shown_as", "number", "expected"),
    [
        *(("dta", form, SINCE_1960.days, DAY) for form in ("%tdDD/NN/CCYY", "%-tdMonth_dd,_CCYY", "%dD/N/Y")),
        ("dta", "%tcDD/NN/CCYY_HH:MM", SINCE_1960.total_seconds() * 1000, NOON),
        ("dta", "%tcHH:MM", 45_000_000, time(12, 30)),
        ("dta", "%tw", 20 * 52 + 2, date(1980, 1, 15)),
        ("dta", "%tm", -1, date(1959, 12, 1)),
        ("dta", "%tq", 82, date(1980, 7, 1)),
        ("dta", "%ty", 1980, 1980),
        ("dta", "%td", 1e12, None),
        *(("xpt", form, SINCE_1960.days, DAY) for form in ("WORDDATE18.", "MONYY7.", "NLDATE20.", "EURDFDD10.")),
        *(("xpt", form, SINCE_1960.total_seconds(), NOON) for form in ("DTDATE9.", "E8601DZ25.", "DATETIME22.3")),
        ("xpt", "YEARGRP8.", 1980, 1980),
        ("sav", "MOYR8", SINCE_1582.days * 86_400, DAY),
    ],
)
def test_a_variables_format_says_what_its_numbers_count(ending, shown_as, number, expected):
    frame = pd.DataFrame({"id": [1, 2], "x": [float(number), None]})
    WRITERS[ending](frame, f"t.{ending}", variable_format={"x": shown_as})
    assert repr(rows_of(f"t.{ending}")[1:]) == repr([(1, expected), (2, None)])


def test_stata_floats_are_the_numbers_that_were_entered():
    weights = [tenths / 10 for tenths in range(500, 800)]
    pd.DataFrame({"x": np.float32(weights), "y": np.float32(weights).astype(float)}).to_stata("t.dta")
    assert rows_of("t.dta")[1:] == [(n, weight, float(np.float32(weight))) for n, weight in enumerate(weights)]


def test_short_sas_numbers_are_those_that_were_entered():
    weights = [72.3, 0.1, 99.9, 8001.0] * 5
    pyreadstat.write_xport(pd.DataFrame({"x": weights}), "t.xpt", file_format_version=5)
    # As `length x 4` stores them: the variable's width is 4, and each number loses its last four bytes.
    head, numbers = (content := Path("t.xpt").read_bytes())[:-160], content[-160:]
    head = head.replace(struct.pack(">4h", 1, 0, 8, 1), struct.pack(">4h", 1, 0, 4, 1))
    Path("t.xpt").write_bytes(head + b"".join(numbers[start : start + 4] for start in range(0, 160, 8)))
    assert rows_of("t.xpt")[1:] == [(weight,) for weight in weights]


@pytest.mark.parametrize("kind", [pa.decimal128(38, 10), pa.decimal128(11, 3), pa.string()])
def test_a_date_padded_with_decimal_zeros_is_a_date(kind):
    padded = pa.array([Decimal(f"{day:%Y%m%d}") for day in DAYS], pa.decimal128(38, 10)).cast(kind)
    assert codes(pd.array(padded, pd.ArrowDtype(kind)), DAYS)[0] == days_since_1970(DAYS)


def test_the_point_of_a_typed_number_marks_decimals():
    assert codes([1.234, 2.5], [1234, 2])[0] == codes([1.234, 2.5], ["1,234", "2,5"], decimal=",")[1]
    typed = pd.array([Decimal(1), Decimal(20), Decimal(-9)], pd.ArrowDtype(pa.decimal128(5, 3)))
    assert codes(typed, ["1", "20", "3"], missing=[-9], decimal=",")[0] == [1, 20, None]


def linked_on_times(people, times):
    """The run, with these times in place of the left table's dates, as Spark writes them."""
    left = pd.DataFrame(people.left)
    table = pa.table(left.assign(dob=times(pd.to_datetime(left.dob))))
    pq.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True)
    return linkdb.link("a.parquet", pd.DataFrame(people.right))


@pytest.mark.parametrize("zone", ["Europe/London", "Asia/Kolkata", "America/New_York", "UTC"])
def test_int96_midnights_count_on_their_own_day(people, zone):
    run = linked_on_times(people, lambda days: days.dt.tz_localize(zone))
    assert run.sql("select dob_level from candidates where linked").fetchall() == [("agrees",)] * 30
    assert any(note.startswith("dob: times with a zone") for note in run.summary.notes)


def test_other_int96_times_count_on_their_day_in_utc(people):
    run = linked_on_times(people, lambda days: days + pd.to_timedelta(days.index % 24, "h"))
    assert run.sql("select dob_level from candidates where linked").fetchall() == [("agrees",)] * 30
    assert any(note.startswith("dob: times with a zone count on their day in UTC") for note in run.summary.notes)


def test_dedupe_reads_each_files_midnights_in_its_own_zone(people):
    tables = [pd.DataFrame(rows) for rows in (people.left, people.right)]
    zoned = [
        table.assign(dob=pd.to_datetime(table.dob).dt.tz_localize(zone))
        for table, zone in zip(tables, ["Europe/London", "Asia/Tokyo"], strict=True)
    ]
    assert linkdb.dedupe(*zoned).links.fetchall() == linkdb.dedupe(*tables).links.fetchall() != []


def test_noon_in_utc_is_not_taken_for_midnight_elsewhere():
    noons = pd.to_datetime(DAYS).tz_localize("UTC") + timedelta(hours=12)
    assert codes(noons, DAYS)[0] == days_since_1970(DAYS)


def write_parquet(path, **columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


@pytest.mark.parametrize("source", ["year=1/t", "year=1/t/*/*/*.parquet", "year=1/t/**/*.parquet"])
def test_the_folders_of_a_partitioned_table_are_columns(source):
    table = pa.table({"n": [1, 2, 3], "sex": ["F", "M", None], "town": ["St John's/East", "007", "a=b"]})
    pq.write_to_dataset(table, "year=1/t", partition_cols=["sex", "town"])
    assert rows_of(source) == [("n", "sex", "town"), (1, "F", "St John's/East"), (2, "M", "007"), (3, None, "a=b")]


def test_a_files_own_column_comes_before_its_folders():
    write_parquet("t/sex=F/1.parquet", Sex=["female"])
    assert rows_of("t") == [("Sex",), ("female",)]


@pytest.mark.parametrize("source", ["lake/t", "lake/t/data", "lake/t/data/*.parquet", "lake"])
@pytest.mark.parametrize(
    ("log", "kind"),
    [("_delta_log/0.json", "Delta Lake"), ("metadata/v2.metadata.json", "Iceberg"), (".hoodie/1.commit", "Hudi")],
)
def test_a_table_that_keeps_removed_rows_is_refused_as_what_it_is(source, log, kind):
    write_parquet("lake/t/data/removed.parquet", n=[1, 2])
    write_parquet("lake/t/data/current.parquet", n=[1])
    Path("lake/t", log).parent.mkdir()
    Path("lake/t", log).write_text("{}")
    with pytest.raises(linkdb.InputError, match=f"is an? {kind} table"):
        rows_of(source)
    assert rows_of("lake/t/data/current.parquet") == [("n",), (1,)]


@pytest.mark.parametrize("name", ["t.xlsx", "t.xlsm"])
def test_an_excel_table_says_which_row_is_the_header(name):
    book = openpyxl.Workbook()
    for row in [["Patient", "Date of birth"], ["id", "dob"], [1, DAY]]:
        book.active.append(row)
    book.active.add_table(Table(displayName="patients", ref="A2:B3"))
    book.save(name)
    assert rows_of(name) == [("id", "dob"), ("1", "1980-07-15")]
