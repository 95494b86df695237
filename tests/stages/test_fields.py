"""Ids, and how columns become fields."""

import pandas as pd
import pytest

import linkdb
from linkdb.engines import DuckDB
from linkdb.model.spec import Spec
from linkdb.stages.prepare import prepare
from linkdb.stages.read import read


def prepared(left, right):
    engine = DuckDB()
    tables = read(engine, pd.DataFrame(left), "left"), read(engine, pd.DataFrame(right), "right")
    return engine, prepare(engine, *tables, Spec())


def frames(people):
    return pd.DataFrame(people.left), pd.DataFrame(people.right)


def test_renaming_a_column_to_other_capitals_gives_the_same_model(people):
    left, right = frames(people)
    plain, renamed = linkdb.link(left, right), linkdb.link(left, right.rename(columns={"dob": "DoB"}))
    assert renamed.model.to_json().replace("DoB", "dob") == plain.model.to_json()
    assert renamed.links.fetchall() == plain.links.fetchall()


def test_constant_and_empty_fields_are_left_out_by_name_and_change_nothing(people):
    left, right = frames(people)
    run = linkdb.link(left.assign(nation="UK", blank=None), right.assign(nation="uk", blank=right.code))
    assert run.summary.left_out == {"nation": "constant", "blank": "all missing in the left table"}
    assert run.links.fetchall() == linkdb.link(left, right).links.fetchall()


@pytest.mark.parametrize(
    "names", [["first name", "group", "prénom", 'a"b'], ["weight", "left_id", "rowid", "o'clock {{ x }}"]]
)
def test_awkward_column_names_work(people, write_csv, pairs, names):
    left, right = ([dict(zip(["id", *names], r.values(), strict=True)) for r in t] for t in (people.left, people.right))
    linkdb.link(write_csv("a.csv", left), write_csv("b.csv", right)).save("run.duckdb")
    run = linkdb.open_run("run.duckdb")
    assert pairs(run) == people.truth
    assert [(f.field, f.left) for f in run.explain(1).fields] == [(name, left[0][name]) for name in names]
    assert run.sql("from linked").fetchall()[0][5:10] == tuple(left[0].values())


def test_empty_blank_and_null_are_all_missing_and_never_agree(people):
    for n, blank in enumerate(["", " ", None]):
        people.left[n]["area"] = blank
        next(row for row in people.right if row["id"] == str(101 + n))["area"] = blank
    run = linkdb.link(*frames(people))
    levels = run.sql("select area_level, area_weight from candidates where linked limit 4").fetchall()
    assert levels[:3] == [("missing", 0)] * 3
    assert levels[3][0] == "agrees"


def test_zoned_times_get_a_note_and_plain_dates_none():
    days = pd.to_datetime(["2001-02-03", "2001-02-04"])
    plain = {"id": [1, 2], "day": days}
    assert prepared(plain, plain)[1].cautions == []
    assert prepared(plain, plain | {"day": days.tz_localize("UTC")})[1].cautions[0].kind == "zoned_times"


def test_row_labels_written_by_pandas_are_not_compared(people, tmp_path):
    for table, name in zip(frames(people), "ab", strict=True):
        table.to_csv(tmp_path / f"{name}.csv")
    summary = linkdb.link(tmp_path / "a.csv", tmp_path / "b.csv").summary
    assert (list(summary.fields), list(summary.left_out)) == (["dob", "area", "code", "sex"], [])


@pytest.mark.parametrize(
    ("left", "expected"),
    [
        ({"x": list("aab"), "ID": [5, 9, 7]}, "ID"),
        ({"x": list("aab"), "patient_id": [5, 9, 7]}, "patient_id"),
        ({"ref": ["p", "q", "r"], "x": list("aab")}, "ref"),
        ({"trust_id": [5, 5, 7], "x": list("aab")}, "linkdb_row"),
        ({"x": list("abc")}, "linkdb_row"),
    ],
)
def test_the_id_is_found(left, expected):
    assert prepared(left, {"x": list("abb")})[1].ids.left == expected


def test_without_an_id_records_are_numbered_from_one(people, pairs):
    place = {row["id"]: str(number) for number, row in enumerate(people.right, 1)}
    run = linkdb.link(*(table.drop(columns="id") for table in frames(people)))
    assert pairs(run) == [(left, place[right]) for left, right in people.truth]
    with pytest.raises(linkdb.InputError, match="row number"):
        run.explain(99)


def test_repeated_and_missing_ids_are_refused_with_file_column_and_example(files, write_csv, refused):
    write_csv("a.csv", [{"id": id, "sex": "F"} for id in (1, 1, None)])
    assert "a.csv: the id column id repeats the value 1 and is empty in 1 of the rows" in refused("link", *files)


def test_big_integer_ids_stay_integers(people):
    left, right = (table.assign(id=table.id.astype("int64") + 2**62) for table in frames(people))
    found = [row[:2] for row in linkdb.link(left, right).links.fetchall()]
    assert found == [(int(a) + 2**62, int(b) + 2**62) for a, b in people.truth]


def test_dedupe_takes_a_first_column_of_serial_numbers_for_the_id(people):
    table = pd.DataFrame(people.left + people.right).rename(columns={"id": "PAS_NO"})
    assert linkdb.dedupe(table.assign(PAS_NO="P" + table.PAS_NO)).summary.left.id == "PAS_NO"
