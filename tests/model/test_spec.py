"""The spec's keys, expressions and blocks."""

import math
from pathlib import Path

import pytest

import linkdb


def test_a_toml_spec_pairs_columns_and_extras_are_carried(people, write_csv, pairs):
    right = [{"ref": r["id"], "born": r["dob"], "area": r["area"], "note": "n" + r["id"]} for r in people.right]
    Path("spec.toml").write_text(
        'id = {right = "ref"}\n[fields.area]\n[fields.birth]\nleft = "dob"\nright = "born"\nwithin = [3, 14]\n'
    )
    run = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", right), spec="spec.toml")
    assert pairs(run) == people.truth
    assert run.summary.fields == {"area": "category", "birth": "date, within 3 days, within 14 days"}
    assert run.sql("select note from linked limit 1").fetchall() == [("n101",)]


def test_given_m_and_u_give_exactly_those_weights(files):
    run = linkdb.link(*files, spec={"threshold": 5, "fields": {"code": {"m": 0.9, "u": 0.001}}})
    assert [row[2] for row in run.links.fetchall()] == pytest.approx([math.log2(900)] * 30, abs=1e-5)


def test_fields_option_overrides_the_specs_list(files):
    assert list(linkdb.link(*files, spec={"fields": ["sex"]}, fields="code, area").summary.fields) == ["code", "area"]


def test_expressions_see_csv_columns_as_numbers_dates_or_text(people, write_csv):
    left = [
        row | {"age": row["id"], "zip": "00" + row["id"], "uk": "0" + row["id"][-1] + "/04/1990"} for row in people.left
    ]
    expressions = ["age + 1", "dob + 1", "left(zip, 3)", "substring(dob, 1, 4)", "strptime(uk, '%d/%m/%Y')::date"]
    left = [row for row in left if not row["id"].endswith("0")]
    fields = {f"f{n}": {"left": sql, "right": sql} for n, sql in enumerate(expressions)}
    file = write_csv("a.csv", left)
    values = [field.left for field in linkdb.link(file, file, spec={"fields": fields}).explain(1).fields]
    assert (people.left[0]["dob"], values) == ("1952-01-20", ["2", "1952-01-21", "001", "1952", "1990-04-01"])


def test_each_pass_links_what_its_block_holds(people, files):
    passes = [{"block": "l.id < 10 and abs(l.dob - r.dob) < 2"}, {"block": "l.sex = r.sex"}]
    run = linkdb.link(*files, spec={"passes": passes})
    expected = [(left, right, 1 if int(left) < 10 else 2) for left, right in people.truth]
    assert run.sql("select left_id, right_id, pass from links").fetchall() == expected


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("treshold = 3", "unknown field `treshold`"),
        ("threshold = 'high'", "threshold"),
        ("threshold = ", "spec.toml"),
        ("[fields.dob]\nwithn = [3]", "field dob: Object contains unknown field `withn`"),
        ("[fields.dob]\nwithin = [14, 3]", "each band must hold the one before"),
        ("[fields.sex]\nm = 0.1\nu = 0.5", "`m` must be greater"),
        ("[fields.area]\nkind = 'date'", "most values of the field area are not a date"),
        ("[fields.area]\nleft = 'aera'", "a.csv has no column aera"),
        ("[fields.area]\nleft = 'area +'", "neither a column nor a SQL expression"),
        ("[fields.area]\nleft = 'nope(area)'", "field area: cannot compute"),
        ("[fields.area]\nleft = 'area::int'", "field area: cannot compute"),
        ("[fields.area]\nleft = 'random()'", "only on named columns"),
        ("[fields.area]\nleft = 'max(area)'", "no query"),
        ("[fields.area]\nleft = 'area; select 1'", "field area"),
        ("[fields.area]\nleft = \"(select min(area) from 'b.csv')\"", "no query"),
        ("[fields.area]\nleft = \"read_text('b.csv')\"", "cannot compute"),
        ("[[passes]]\nblock = 'sex = r.sex'", "pass 1: write l.sex or r.sex"),
        ("[[passes]]\nblock = 'l.sex = r.gender'", "b.csv has no column gender"),
        ("[[passes]]\nblock = 'l.sex'", "pass 1: cannot compute"),
        ("[[passes]]\nblock = \"l.sex in (select sex from 'b.csv')\"", "no query"),
    ],
)
def test_a_bad_spec_gets_one_message(files, refused, spec, message):
    Path("spec.toml").write_text(spec)
    assert message in refused("link", *files, "--spec", "spec.toml")


def test_a_block_is_checked_on_every_record(people, write_csv, pairs):
    strangers = [{"id": f"s{n}", "dob": "", "area": "", "code": "", "sex": "F", "ward": n} for n in range(200)]
    right = [*(row | {"ward": 1} for row in people.right), *strangers, strangers[0] | {"id": "last", "ward": "X"}]
    files = write_csv("a.csv", [row | {"ward": 1} for row in people.left]), write_csv("b.csv", right)
    spec = {"fields": ["dob", "area", "code"], "passes": [{"block": "l.sex = r.sex and l.ward = r.ward"}]}
    assert pairs(linkdb.link(*files, spec=spec)) == people.truth
    with pytest.raises(linkdb.InputError, match=r"pass 1: cannot compute.*'X'"):
        linkdb.link(*files, spec={"passes": [{"block": "l.sex = 'none' and r.ward::int = 1"}]})
