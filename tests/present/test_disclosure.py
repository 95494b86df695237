"""The screen for small counts, what follows from it, and the masking of text."""

import math
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkdb.evaluate import rates
from linkdb.model import findings
from linkdb.model.notes import Note, NoteKind
from linkdb.model.spec import Disclosure
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import between, share, split
from linkdb.present.report.release.bias import bias
from linkdb.present.report.release.validation import Agreement

SCREEN, OPEN = Screen(Disclosure()), Screen(Disclosure(0, 1))
counts = st.integers(0, 60)
seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("count", "text"), [(0, "<10"), (9, "<10"), (9.4, "<10"), (10, "10"), (12, "10"), (13, "15"), (8603, "8,605")]
)
def test_the_default_rule(count, text):
    assert str(SCREEN.count(count)) == text


@seeded
@given(counts, st.integers(0, 20), st.integers(1, 10))
def test_any_rule_hides_or_goes_to_the_nearest_multiple(count, hide_under, round_to):
    screen = Screen(Disclosure(hide_under, round_to))
    released = screen.count(count)
    if count < hide_under:
        assert released == screen.count(0)
    else:
        assert released.shown % round_to == 0 and abs(released.shown - count) <= round_to / 2
    assert released.low <= count <= released.high


@seeded
@given(st.lists(counts, min_size=1, max_size=5), st.lists(st.integers(0, 150), max_size=2))
def test_the_range_of_each_part_holds_its_count(parts, totals):
    for exact, released in zip(parts, SCREEN.beside(*totals).parts(parts), strict=True):
        assert released.low <= exact <= released.high and released.hidden == (exact < 10)


@seeded
@given(st.integers(20, 400), st.lists(st.integers(10, 19), max_size=3), st.integers(1, 9))
def test_the_other_parts_of_a_whole_do_not_show_a_hidden_one(largest, others, hidden):
    assert SCREEN.parts([largest + 9 - hidden, *others, hidden]) == SCREEN.parts([largest + 9, *others, 0])
    beside_whole = SCREEN.beside(largest + 9 + sum(others))
    assert beside_whole.parts([largest + 9 - hidden, *others]) == beside_whole.parts([largest + 8, *others])


@seeded
@given(counts, counts)
def test_a_range_holds_the_exact_rate_and_interval(part, rest):
    released, exact = SCREEN.rate(part, rest), rates.rate(part, part + rest)
    assert released.share.known == (max(part, rest) >= 10)
    if released.share.known:
        assert released.share.low <= exact.value <= released.share.high
    if released.share.known and released.share.is_bound:
        assert released.interval[0] <= exact.low and exact.high <= released.interval[1]


def test_rates_come_from_the_rounded_counts():
    count = SCREEN.count
    assert str(share(count(12), count(38))) == "25.0%"
    assert str(share(count(3), count(700))) == "≤1.3%"
    assert str(split(count(101), count(2))) == "≥91.5%"
    assert str(share(count(3), count(7))) == "–"
    assert [between(-math.inf, -7.26, 1), between(-0.01, 0.01, 1), between(-4.2, -1, 0)] == ["≤−7.2", "0.0", "−5 to −1"]


def test_unscreened_rates_are_the_papers_and_those_of_validate():
    exact = 8427, 0, 321, 176, 1642
    released = Agreement(*map(OPEN.count, exact))
    assert (str(released.sensitivity.share), str(released.specificity.share)) == ("96.3%", "90.3%")
    exact = 8400, 27, 321, 176, 1642
    for name in ("sensitivity", "specificity", "ppv"):
        mine, theirs = (
            getattr(Agreement(*map(OPEN.count, exact)), name),
            getattr(rates, name)(findings.Agreement(*exact)),
        )
        assert (mine.share.value, *mine.interval) == (theirs.value, theirs.low, theirs.high)


@seeded
@given(st.lists(st.integers(0, 15), min_size=1))
def test_pooling_keeps_every_row_in_order_and_leaves_no_small_group(sizes):
    groups = SCREEN.pooled(sizes, int)
    assert [size for group in groups for size in group] == sizes
    assert all(sum(group) >= 10 for group in groups) or (len(groups) == 1 and sum(sizes) < 10)


def test_a_value_that_never_links_is_flagged_though_its_count_is_hidden():
    groups = findings.Group("north", 500, 100), findings.Group("south", 0, 100), findings.Group("isle", 4, 1)
    released = bias(SCREEN, findings.Bias("linked", "unlinked", (findings.Balance("region", "left", groups),)))
    _, south, other = released.columns[0].groups
    assert released.flagged == ["region"] and other.label == "(other values)" and str(other.difference) == "–"
    assert str(south.difference).startswith("≤−") and str(south.rate) == "≤8.5%"


@settings(seeded, max_examples=400)
@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 30)), min_size=2, max_size=4))
def test_a_bound_in_the_bias_table_is_true(cells):
    groups = [findings.Group(str(n), *cell) for n, cell in enumerate(cells)]
    released = bias(SCREEN, findings.Bias("linked", "unlinked", (findings.Balance("c", "left", tuple(groups)),)))
    linked, unlinked = map(sum, zip(*cells, strict=True))
    for group in (group for column in released.columns for group in column.groups if group.label.isdigit()):
        first, second = cells[int(group.label)]
        p, q = first / linked, second / unlinked
        if 0 < p < 1:
            difference = (p - q) / math.sqrt((p * (1 - p) + q * (1 - q)) / 2)
            shown = group.first_share, group.second_share, group.rate, group.difference
            for text, exact in zip(map(str, shown), (p, q, first / (first + second), difference), strict=True):
                number = text.replace("−", "-").strip("≤≥%")
                scale = 100 if "%" in text else 1
                assert not text.startswith("≥") or float(number) <= exact * scale
                assert not text.startswith("≤") or float(number) >= exact * scale


@pytest.mark.parametrize(
    "text",
    [
        *("l.area = r.area", "abs(l.age - r.age) <= 10", "r.age between l.age - 2 and l.age + 2"),
        *("substring(postcode, 1, 4)", "strptime(dob, '%d/%m/%Y')", "left(code, 3)"),
    ],
)
def test_sql_without_values_stays_as_it_is(text):
    assert masking.sql(SCREEN, text) == text


@pytest.mark.parametrize(
    "text",
    [
        *("l.area <> 'Q731'", "l.id not in (731, 5)", "l.age < 731", "nullif(area, $$Q731$$)", "l.a = e'Q731'"),
        *("l.a = r.a -- but for 731", "l.a /* 731 */ = r.a", "l.dob > date '1731-01-01'", "l.a = 731 or l.a < r.a"),
        *("case area when 'Q731' then 'x' end", "{'Q731': 1}[area]", "left('Q731', 4)", "'Q731'", "l.a like '%731%'"),
        *("l.id + 0 * r.id > 1000731", "not ( sql 731"),
    ],
)
def test_values_in_sql_are_masked(text):
    assert "731" not in masking.sql(SCREEN, text)
    assert masking.sql(OPEN, text) == text


def test_values_in_formulas_are_masked():
    text = "I(los > 30) ~ death_90d + `week 2` + I(age**2) + C(area, ref='Q731') + I(id != 731)"
    assert masking.formula(SCREEN, text) == text.replace("'Q731'", "…").replace("731", "…")
    assert masking.term(SCREEN, "ward: St Mary's vs St John's") == "ward: St Mary's vs St John's"
    assert "731" not in masking.term(SCREEN, "(sex == 'F') | (id == 731): true vs false")


def test_notes_are_screened_and_unknown_ones_withheld():
    notes = [
        Note("unreadable", field="day_1", field_kind="date", count=1234),
        Note("rules_against_fields", count=7),
        Note("nobody_in_common"),
        Note("unknown", sentence="Record 731 is odd."),
    ]
    assert masking.notes(SCREEN, notes) == [
        "day_1: values that are not a real date count as missing (1,235).",
        "In fewer than 10 of the rules' links, the compared fields point to two different people.",
        masking.WITHHELD,
    ]


@pytest.mark.parametrize("kind", get_args(NoteKind))
def test_no_kind_of_note_gives_a_value_away(kind):
    secrets = {"file": "/home/731/a.csv", "sql": "l.id = 731", "record_values": ("731",), "sentence": "731"}
    note = Note(kind, field="day", field_kind="date", pass_number=1, count=7, matches=7, **secrets)
    shown = " ".join(masking.notes(SCREEN, [note]))
    assert "7" not in shown and "about fewer" not in shown
    assert str(note) and "None" not in str(note)
