"""Two systems' spellings of one value agree, and an ambiguous spelling is refused by name."""

import unicodedata
from datetime import date, datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import DAYS, codes, days_since_1970

import linkdb

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]


@pytest.mark.parametrize(
    ("left", "right", "kind"),
    [
        ([1234, 5], [1234.0, 5.0], "number"),
        (["01234", "5"], [1234, 5], "number"),
        (["12.0", "007", "x1"], ["12", "7", "X1"], "category"),
        (["1,5", "1.234,25", "-3"], [1.5, 1234.25, -3], "number"),
        (["1.250", "2.125"], [1.25, 2.125], "number"),
        (["9.434765919E9", "\u22122", "\uff11\uff12"], [9434765919, -2, 12], "number"),
        (["Male.", "\uff26", "a\u2013b", "d\u2018e\0"], ["male", "f", "a-b", "d'e"], "category"),
        (["£1,234.50", "2"], [1234.5, 2], "number"),
        ([f"{n:,}" for n in range(500, 9000, 500)], range(500, 9000, 500), "number"),
        (["943 476 5919", "943 476 5920"], [9434765919, 9434765920], "number"),
        (["AB1 2CD", "M8 0NZ"], ["ab12cd", "m80nz"], "category"),
        ([" Ab  c", "12E3", "a\xa0b\u200b"], ["aB c\t", "12e3", "a b"], "category"),
        (["Müller", "Strauß", "Οδός"], [unicodedata.normalize("NFD", "MÜLLER"), "STRAUSS", "ΟΔΌΣ"], "category"),
        (
            ["012345678901234567890", "12345678901234567891"],
            ["12345678901234567890", "12345678901234567891"],
            "category",
        ),
    ],
)
def test_spellings_of_one_value_share_a_code(left, right, kind):
    ours, theirs, data = codes(left, right)
    assert ours == theirs and len(set(ours) - {None}) == len(left) and data.fields[0].kind == kind


FORMS = """%Y-%m-%d|%d/%m/%Y|%m/%d/%Y|%-d.%-m.%Y|%Y/%m/%d|%Y%m%d|%Y%m%d.0|%d%m%Y|%d%b%Y|%d-%b-%y|%d/%m/%y|%y-%m-%d
%B %-d, %Y|%A, %d %B %Y|%Y-%b-%d|%Y-%m-%dT10:30:00Z|%-m/%-d/%Y 1:05:00 PM|%d%b%Y:00:00:00|%-dth of %B %Y"""


@pytest.mark.parametrize("form", FORMS.replace("\n", "|").split("|"))
def test_every_spelling_of_a_date_is_that_day(form):
    ours, theirs, _ = codes([day.strftime(form) for day in DAYS], DAYS)
    assert ours == theirs == days_since_1970(DAYS)


@pytest.mark.parametrize("epoch", [date(1899, 12, 30), date(1960, 1, 1), date(1970, 1, 1)])
def test_numbers_beside_dates_count_days(epoch):
    assert codes([(day - epoch).days + 0.5 for day in DAYS], DAYS)[0] == days_since_1970(DAYS)


def test_compact_dates_on_both_sides_keep_their_gap():
    ours, theirs, _ = codes([19800115, 19800115], [19800202, 19800203])
    assert theirs[0] - ours[0] == 18


def test_two_digit_years_on_both_sides_share_a_century():
    texts = [day.strftime("%d/%m/%y") for day in DAYS]
    assert codes(texts, texts)[0] == days_since_1970(DAYS)


@pytest.mark.parametrize(
    ("left", "right", "key", "expected"),
    [
        (["03/04/1990", "05/06/1991"], DAYS, {"dates": "mdy"}, date(1990, 3, 4)),
        (["13/04/1990", "04/13/1990"], DAYS, {"dates": "dmy"}, date(1990, 4, 13)),
        (["15/07/29", "15/07/13", "16/01/20"], DAYS, {"dates": "ymd"}, date(2015, 7, 29)),
        (["13/04/20", "14/04/21"], [date(1901, 1, 1), date(2022, 1, 1)], {"last_year": 2010}, date(1920, 4, 13)),
        ([100, 200], [date(1965, 1, 1), date(1965, 5, 1)], {"dates": "sas"}, date(1960, 4, 10)),
        (["1,234", "2,345"], [1, 2], {"decimal": "."}, 1234),
        (["1.250", "500"], [500, 1250], {"decimal": ","}, 1250),
    ],
)
def test_an_ambiguous_column_names_the_key_that_settles_it(left, right, key, expected):
    with pytest.raises(linkdb.InputError, match=f"field x: .*{next(iter(key))} = "):
        codes(left, right)
    code = expected if isinstance(expected, int) else days_since_1970([expected])[0]
    assert codes(left, right, **key)[0][0] == codes(left, right, fields={"x": key})[0][0] == code


def test_the_two_tables_may_need_different_orders():
    ours, theirs, _ = codes(["03/04/1990", "05/06/1991"], ["04/03/1990", "06/05/1991"], dates=["dmy", "mdy"])
    assert ours == theirs


@pytest.mark.parametrize("marker", ["NA", "NaN", "<NA>", ".", ".a", "#N/A", "#VALUE!", "NULL", "N/A", "\\N", " "])
@pytest.mark.parametrize("values", [["5", "6.5"], ["2001-02-03", "13/02/2001"], ["M", "F"], NAMES])
def test_markers_are_missing(marker, values):
    ours, _, data = codes([marker, *values], [marker, *values])
    assert ours[0] is None and None not in ours[1:] and not data.profiles[0].unreadable


@pytest.mark.parametrize("case", [str.title, str.upper, str.lower])
def test_na_can_be_a_surname(case):
    ours, theirs, _ = codes([case(name) for name in ["Na", "Null", "Nan", *NAMES]], ["Na", "Null", "Nan", *NAMES])
    assert ours == theirs and None not in ours


def test_a_spec_lists_missing_codes():
    ours, theirs, data = codes(["-9", "Unknown", "5", "6"], [-9.0, 99, 5, 6], missing=[-9, "unknown", 99])
    assert ours == theirs == [None, None, 5, 6] and data.fields[0].kind == "number"


@pytest.mark.parametrize("placeholder", ["01/01/1900", "30/12/1899", "31/12/9999", "01/01/1970"])
def test_a_placeholder_date_is_missing(placeholder):
    texts = [placeholder] * 10 + [day.strftime("%d/%m/%Y") for day in DAYS]
    assert codes(texts, texts)[0] == [None] * 10 + days_since_1970(DAYS)


def test_an_impossible_date_is_counted_and_the_run_goes_on(people, write_csv, pairs):
    people.left[0]["dob"] = "2000-14-24"
    run = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", people.right))
    assert "dob: values that are not a real date count as missing (1)." in run.summary.notes
    assert pairs(run) == people.truth


@pytest.mark.parametrize(("junk", "theirs_too"), [("unknown", True), ("0000-00-00", True), ("99/99/9999", False)])
def test_many_unknown_dates_do_not_hide_the_rest(junk, theirs_too):
    left, right = [junk] * 15 + [day.strftime("%d/%m/%Y") for day in DAYS], [junk] * 15 * theirs_too + DAYS
    ours, _, data = codes(left, list(map(str, right)))
    assert ours == [None] * 15 + days_since_1970(DAYS) and data.profiles[0].unreadable == 15 + 15 * theirs_too


def test_a_stray_word_among_numbers_is_counted_as_missing():
    ours, theirs, data = codes(["about 3", *map(str, range(20))], range(20))
    assert ours == [None, *theirs] and (data.fields[0].kind, data.profiles[0].unreadable) == ("number", 1)
    ours, theirs, _ = codes(*[["V3", *map(str, range(20))]] * 2)
    assert ours == theirs and None not in ours


def test_a_saved_model_reads_a_stray_word_as_the_fit_did(people, write_csv):
    left, right = ([row | {"code": row["code"][1:]} for row in rows] for rows in (people.left, people.right))
    left[0]["code"] = "lost"
    run = linkdb.link(write_csv("a.csv", left), write_csv("b.csv", right))
    assert "code: values that are not a real number count as missing (1)." in run.summary.notes
    assert linkdb.link("a.csv", "b.csv", model=run.model).links.fetchall() == run.links.fetchall()


def test_real_dates_beside_a_placeholder_typed_as_text_are_not_called_swapped():
    assert codes([*map(str, DAYS), *["31/12/9999"] * 20], DAYS)[0] == days_since_1970(DAYS) + [None] * 20


def test_fields_that_cannot_agree_are_named_and_can_be_recoded(people, write_csv, plain_run):
    write_csv("a.csv", people.left)
    write_csv("b.csv", [row | {"sex": "12"[row["sex"] == "F"]} for row in people.right])
    notes = linkdb.link("a.csv", "b.csv", spec={"pairing": "names"}).summary.notes
    assert any(note.startswith("sex: ") and "recode" in note for note in notes)
    assert linkdb.link("a.csv", "b.csv").links.fetchall() == plain_run.links.fetchall()
    run = linkdb.link(
        "a.csv", "b.csv", spec={"fields": {"dob": {}, "area": {}, "code": {}, "sex": {"recode": {"1": "M", "2": "F"}}}}
    )
    assert run.links.fetchall() == plain_run.links.fetchall()
    assert linkdb.link("a.csv", "b.csv", model=run.model).links.fetchall() == plain_run.links.fetchall()


def test_blocks_and_expressions_read_values_as_fields_do(people, write_csv, pairs):
    for row in people.right:
        row.update(dob=datetime.fromisoformat(row["dob"]).strftime("%d/%m/%Y 3:30 PM"), area=row["area"].lower())
    spec = {"passes": [{"block": "l.area = r.area and year(l.dob) = year(r.dob) and hour(r.dob) = 15"}]}
    run = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", people.right), spec=spec)
    assert pairs(run) == people.truth


def test_a_very_long_value_is_refused():
    with pytest.raises(linkdb.InputError, match="limit of 100,000"):
        codes(["a" * 100_001, "b"], ["a", "b"])


PIECES = st.sampled_from([*"0123456789/-.,: e+'\"%£\\", "jan", "NA", "1900", "2015", "é", "\n", "99999999999"])
COLUMN = st.lists(st.lists(PIECES, max_size=7).map("".join), min_size=2, max_size=5)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(COLUMN, COLUMN, st.sampled_from([None, "date", "number"]))
def test_any_values_give_codes_or_a_clear_error(left, right, kind):
    try:
        ours, theirs, _ = codes(left, left + right, fields={"x": {"kind": kind}})
    except linkdb.InputError as error:
        assert "x" in str(error)
    else:
        assert all(a == b for a, b in zip(ours, theirs, strict=False) if None not in (a, b)) or "," in "".join(right)


@pytest.mark.parametrize("stray", [date(1860, 3, 4), date(2091, 3, 4)])
def test_a_stray_year_does_not_unsettle_the_century(stray):
    short = [day.strftime("%d/%m/%y") for day in DAYS]
    assert codes(short, [*DAYS, stray])[:2] == (days_since_1970(DAYS), days_since_1970([*DAYS, stray]))
    assert codes(short, [*short, f"{stray:%d/%m/%Y}"])[1] == days_since_1970([*DAYS, stray])


def test_a_stray_value_does_not_unsettle_how_numbers_are_read():
    serials = [(day - date(1899, 12, 30)).days for day in DAYS]
    assert codes([*serials, 999_999], DAYS)[0] == [*days_since_1970(DAYS), None]
    ours, theirs, _ = codes([*map(str, range(30)), "1.234"], [*range(30), 5000])
    assert ours[:30] == theirs[:30]


@pytest.mark.parametrize("value", ["Missing", "NA", "-"])
def test_a_spec_keeps_a_real_value_that_looks_missing(value):
    column = [value, "Found", "Dead"] * 3
    assert codes(column, column)[0][0] is None
    for spec in ({"keep": [value]}, {"fields": {"x": {"keep": [value.lower()]}}}):
        ours, theirs, data = codes(column, column, **spec)
        assert ours == theirs and len(set(ours) - {None}) == 3 and not data.fields[0].placeholders


@pytest.mark.parametrize("day", [date(1900, 1, 1), date(1970, 1, 1)])
def test_a_spec_keeps_a_real_date_that_looks_like_a_placeholder(day):
    days = [day] * 10 + DAYS
    assert codes([f"{each:%d/%m/%Y}" for each in days], days, keep=[str(day)])[0] == days_since_1970(days)


def test_a_spec_keeps_a_value_that_a_saved_model_takes_for_a_placeholder(people):
    left, right = (
        pd.DataFrame(row | {"fate": ["missing", "found", "dead"][int(row["code"][1:]) % 3]} for row in rows)
        for rows in (people.left, people.right)
    )
    model, query = linkdb.link(left, right).model, "select distinct fate_level from candidates where linked order by 1"
    assert linkdb.link(left, right, model=model).sql(query).fetchall() == [("agrees",), ("missing",)]
    assert linkdb.link(left, right, model=model, spec={"keep": ["missing"]}).sql(query).fetchall() == [("agrees",)]


def test_dedupe_names_a_field_that_its_files_code_differently(people):
    def named(*tables, **spec):
        notes = linkdb.dedupe(*tables, spec=spec | {"pairing": "names"}).summary.notes
        return [note.partition(":")[0] for note in notes if "recode" in note]

    left, right = pd.DataFrame(people.left), pd.DataFrame(people.right)
    coded = [table.replace({"sex": {"M": "1", "F": "2"}}) for table in (left, right)]
    assert named(left, coded[1]) == named(left, right, *coded) == ["sex"]
    assert named(left, right) == named(left, coded[1], recode={"1": "M", "2": "F"}) == []
