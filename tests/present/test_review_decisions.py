"""No decision is lost, changed or made unseen, and the page saves only what the next run accepts."""

import random
from itertools import combinations
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from duplicates import ROWS, labels
from reviewer import embedded, load, open_record, press, rows_of, saved, sheet

import linkdb

EVERYONE = -99, 999
"""A band that puts every record on the page."""
SPEC = {"id": "id", "fields": {name: {"m": 0.99, "u": 0.001} for name in ("dob", "area", "code")}}


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def tables(shared_people):
    """Wide enough to scroll."""
    others = {f"note{n}": f"text {n}" for n in range(60)}
    return pd.DataFrame(shared_people.left).assign(**others), pd.DataFrame(shared_people.right)


@pytest.fixture(scope="module")
def run(tables):
    return linkdb.link(*tables, spec=SPEC)


@pytest.fixture
def pairs(run):
    """Those of the page that this writes, in its order."""
    return [(case["left"], case["candidates"][0]["right"]) for case in embedded(run, between=EVERYONE)["cases"]]


@pytest.fixture(scope="module")
def deduped():
    return linkdb.dedupe(pd.DataFrame(ROWS).replace("", None))


def dedupe_again(deduped, decisions):
    return linkdb.dedupe(pd.DataFrame(ROWS).replace("", None), model=deduped.model, decisions=decisions)


@pytest.fixture(scope="module")
def namesakes(deduped):
    """A run on the inputs `a`, which is unique, and `b`. The record b:x may be any of five in `a`."""
    name = {"forename": "zuleika", "surname": "quince"}
    five = [{"id": f"n{n}", "born": f"195{n}-0{n + 1}-1{n}", "town": f"T{n}"} | name for n in range(5)]
    tables = {"a": pd.DataFrame([*five, *ROWS[:40]]), "b": pd.DataFrame([{"id": "x"} | name, *ROWS[40:]])}
    tables = {source: table.replace("", None) for source, table in tables.items()}
    return lambda **options: linkdb.dedupe(tables, unique="a", model=deduped.model, **options)


def case_with(run, candidates):
    """The id of a record on a new page with this many candidates or more, and theirs."""
    case = next(case for case in embedded(run, between=EVERYONE)["cases"] if len(case["candidates"]) >= candidates)
    return case["left"], [pair["right"] for pair in case["candidates"]]


def conflict_of(page):
    return [" ".join(line.split()) for line in page.locator("#conflict:visible li").all_inner_texts()]


def two_reviewers(pairs):
    """They agree on three pairs, and not on the fourth. Each has one more."""
    agreed = [(*pair, "match", "") for pair in pairs[:3]]
    anna = sheet("anna.csv", *agreed, (*pairs[3], "match", "same GP"), (*pairs[4], "match", ""), others=["note"])
    ben = sheet("ben.csv", *agreed, (*pairs[3], "non-match", "twins"), (*pairs[5], "non-match", ""), others=["Note"])
    return anna, ben


@pytest.mark.parametrize("on_the_page", [True, False])
def test_two_reviewers_files_merge_and_a_conflict_waits_with_both_decisions(run, pairs, open_page, cli, on_the_page):
    files, (left, right) = two_reviewers(pairs), pairs[3]
    if not on_the_page:
        run.save("run.duckdb")
        assert "1 conflict" in cli("review", "run.duckdb", "--decisions", files[0], "--decisions", files[1]).err
    page = open_page("review.html")
    for file in files if on_the_page else ():
        load(page, file)
    assert conflict_of(page) == [
        f"match{left} = {right} by anna.csv · same GP",
        f"non-match{left} ≠ {right} by ben.csv · twins",
    ]
    assert "ben.csv agreed with anna.csv on 3 of 4 pairs" in page.inner_text("#agreement")
    assert "dob" in page.inner_text("#fields") and "1 conflict" in page.inner_text("#conflicts")
    press(page, "x c ArrowRight k")
    assert len(conflict_of(page)) == 2
    press(page, "n")
    wanted = [(*pair, "match", "") for pair in (*pairs[:3], pairs[4])] + [(*pairs[5], "non-match", "")]
    assert sorted(saved(page)) == sorted([*wanted, (left, right, "non-match", "same GP | twins")])
    assert not page.is_visible("#conflicts")
    press(page, "u")
    assert len(conflict_of(page)) == 2


def test_an_unsettled_conflict_is_saved_whole_and_no_run_obeys_it(tables, run, pairs, open_page):
    page = open_page("review.html")
    for file in two_reviewers(pairs):
        load(page, file)
    shown = conflict_of(page)
    assert len(saved(page)) == 7 and "1 conflict" in page.inner_text("#message")
    obeyed = linkdb.link(*tables, spec=SPEC, decisions="decisions.csv").sql("select left_id, right_id from decisions")
    assert set(obeyed.fetchall()) == set(pairs[:6]) - {pairs[3]}

    assert linkdb.review(run, "next.html", decisions="decisions.csv").conflicts == 1
    page = open_page("review.html")
    load(page, "decisions.csv")
    assert conflict_of(page) == conflict_of(open_page("next.html")) == shown


def test_a_file_that_overturns_the_runs_own_decision_is_a_conflict(tables, open_page):
    run = linkdb.link(*tables, spec=SPEC, decisions=sheet("old.csv", (1, 101, "non-match"), (2, 102, "match")))
    new = sheet("new.csv", (1, 101, "match"), (2, 102, "match"))
    assert "1 conflict" in repr(linkdb.review(run, decisions=new))
    page = open_page("review.html")
    assert conflict_of(page) == ["non-match1 ≠ 101 by the run", "match1 = 101 by new.csv"]
    assert f"+{run.explain(1, 101).weight:.1f}" in page.inner_text("#fields .total")
    press(page, "m")
    assert saved(page) == [("1", "101", "match"), ("2", "102", "match")]

    linkdb.review(run)
    page = open_page("review.html")
    load(page, new)
    assert len(conflict_of(page)) == 2 and "does not have this pair's records" in page.inner_text("#verdict")
    press(page, "u")
    assert page.is_visible("#nothing")


def test_two_partners_for_one_record_are_a_conflict_however_its_id_is_spelled(pairs, open_page):
    (left, right), (_, other) = pairs[:2]
    page = open_page("review.html")
    press(page, "m")
    load(page, sheet("ben.csv", (f"00{left}.0", other, "match")))
    assert conflict_of(page) == [f"match{left} = {right} by you", f"match{left} = {other} by ben.csv"]
    press(page, "m")
    assert f"{other} is now a non-match" in page.inner_text("#message")
    assert saved(page) == [(left, right, "match"), (left, other, "non-match")]


def test_none_of_the_rest_leaves_the_matches(deduped, open_page):
    left, rights = case_with(deduped, 4)
    page = open_page("review.html")
    open_record(page, left)
    press(page, "1 m 2 m 3 m")
    open_record(page, left)
    press(page, "x")
    assert saved(page) == [(left, right, "match" if n < 3 else "non-match") for n, right in enumerate(rights)]


def test_the_third_decision_of_a_contradiction_is_caught(deduped, open_page):
    a, (b, *_) = case_with(deduped, 1)
    c = min(labels(deduped).keys() - {a, b})
    page = open_page("review.html")
    load(page, sheet("earlier.csv", (c, a, "match"), (c, b, "match")))
    open_record(page, a)
    press(page, "1 n")
    assert all(
        text in page.inner_text("#message") for text in ("Not recorded", f"{c} = {a}", f"{c} = {b}", f"{a} ≠ {b}")
    )
    assert saved(page) == [(c, a, "match"), (c, b, "match")]

    press(page, "n n")
    assert len(conflict_of(page)) == 3 and {row[2] for row in saved(page)} == {"unsure"}
    assert dedupe_again(deduped, "decisions.csv").summary.decided == 0
    while f"{c} = {b}" not in page.inner_text("#conflict .shown"):
        press(page, "k")
    press(page, "n")
    assert saved(page) == [(c, a, "match"), (c, b, "non-match"), (a, b, "non-match")]


def test_a_second_match_into_a_unique_file_is_caught(namesakes, open_page):
    cases = embedded(namesakes(), between=EVERYONE)["cases"]
    offers = [
        (case["left"], n, pair["right"])
        for case in cases
        for n, pair in enumerate(case["candidates"], 1)
        if "b:x" in (case["left"], pair["right"]) and "a:n" in case["left"] + pair["right"]
    ]
    page = open_page("review.html")
    for left, n, _ in offers[:2]:
        open_record(page, left)
        press(page, f"{n} m")
    assert "--unique keeps apart" in page.inner_text("#message")
    assert saved(page) == [(offers[0][0], offers[0][2], "match")]
    assert namesakes(decisions="decisions.csv").summary.decided == 1


def test_a_refusal_names_every_decision_in_the_contradiction(namesakes, tables):
    w, x, y, z = (f"b:{row['id']}" for row in ROWS[40:44])
    aside = f"a:{ROWS[0]['id']}"
    for rows in (
        [(w, x, "match"), (y, x, "match"), (y, z, "match"), (z, w, "non-match")],
        [("a:n0", x, "match"), (x, y, "match"), ("a:n1", y, "match")],
    ):
        with pytest.raises(linkdb.InputError) as refusal:
            namesakes(decisions=sheet("d.csv", *rows, (x, aside, "non-match")))
        message = str(refusal.value)
        assert all(f"{a}, {b} ({what})" in message or f"{b}, {a} ({what})" in message for a, b, what in rows)
        assert aside not in message
    with pytest.raises(linkdb.InputError, match=r"1, 101 \(match\); 2, 101 \(match\)"):
        linkdb.link(*tables, spec=SPEC, decisions=sheet("d.csv", (1, 101, "match"), (2, 101, "match")))


def can_all_hold(rows):
    """After `dedupe` with the input `a` unique."""
    graph = nx.Graph([(left, right) for left, right, decision, *_ in rows if decision == "match"])
    joined = {frozenset(pair) for ids in nx.connected_components(graph) for pair in combinations(ids, 2)}
    parted = {frozenset((left, right)) for left, right, decision, *_ in rows if decision == "non-match"}
    return not joined & parted and not any(all(id.startswith("a:") for id in pair) for pair in joined)


def test_whatever_is_loaded_is_kept_and_whatever_is_saved_can_hold(namesakes, open_page):
    run, ids = namesakes(), ["a:n0", "a:n1", "a:n2", "b:x", *(f"b:{row['id']}" for row in ROWS[40:47])]
    linkdb.review(run, between=EVERYONE, limit=5)
    outcomes = set()
    for seed in range(8):
        draw, page = random.Random(seed), open_page("review.html")
        rows = [(*draw.sample(ids, 2), draw.choice(["match", "match", "non-match"])) for _ in range(4 + 2 * seed)]
        files = sheet("anna.csv", *rows[::2]), sheet("ben.csv", *rows[1::2])
        for file in files:
            load(page, file)
        kept = {(frozenset(row[:2]), row[3].split()[0] if row[2] == "unsure" else row[2]) for row in saved(page)}
        assert kept == {(frozenset(row[:2]), row[2]) for row in rows} and can_all_hold(rows_of("decisions.csv"))
        conflicts = linkdb.review(run, "other.html", decisions=files).conflicts
        assert page.is_visible("#conflicts") == bool(conflicts) == (not can_all_hold(rows))
        outcomes.add(bool(conflicts))
        press(page, " ".join(draw.choices([*"mmmnnxcuk12", "ArrowRight"], k=25)))
        assert can_all_hold(saved(page))
    assert outcomes == {True, False}
    assert namesakes(decisions="decisions.csv").summary.decided == [row[2] for row in saved(page)].count("match")


@pytest.mark.parametrize(
    ("button", "decision"), [("#match", "match"), ("#reject", "non-match"), ("#none", "non-match")]
)
def test_a_double_click_or_a_held_key_is_one_decision(pairs, open_page, button, decision):
    page = open_page("review.html")
    page.dblclick(button)
    assert saved(page) == [(*pairs[0], decision)]
    page.focus(button)
    for key in ("Enter", "m"):
        for _ in range(3):
            page.keyboard.down(key)
        page.keyboard.up(key)
    page.dblclick("#undo")
    assert saved(page) == [(*pair, decision) for pair in pairs[:2]]


def test_each_pair_opens_at_the_top_and_keys_scroll_it(pairs, open_page):
    page = open_page("review.html")

    def after(keys):
        press(page, keys)
        return page.eval_on_selector("#pair", "pane => pane.scrollTop")

    for key in ("m", "n", "x", "u", "ArrowRight", "ArrowLeft"):
        page.eval_on_selector("#pair", "pane => pane.scrollTo(0, 500)")
        assert after(key) == 0
    assert 0 < after("PageDown") < after("Space") < after("End") > after("PageUp") > after("Home") == 0


def test_decisions_on_other_data_are_refused(tables, run, pairs, open_page):
    page = open_page("review.html")
    press(page, "m")
    assert "not loaded" in load(page, sheet("other_ids.csv", (*pairs[1], "match"), ("p7", "q7", "match")))

    same_ids = linkdb.link(*(table.assign(code=table["code"] + "0") for table in tables), spec=SPEC)
    linkdb.review(same_ids, "other.html", between=EVERYONE)
    other = open_page("other.html")
    press(other, "n n")
    saved(other, "same_ids.csv")
    assert "not loaded: it was saved from a run on other data" in load(page, "same_ids.csv")
    assert saved(page) == [(*pairs[0], "match")]
    assert "same_ids.csv was saved from other data" in repr(linkdb.review(run, decisions="same_ids.csv"))


def test_decisions_on_the_same_data_load_into_a_page_that_does_not_show_them(tables, pairs, open_page, monkeypatch):
    page = open_page("review.html")
    press(page, "m n m")
    rows = saved(page, "stamped.csv")
    sheet("plain.csv", *rows)
    linkdb.link(*(table[::-1] for table in tables), spec=SPEC | {"threshold": 5}).save("run.duckdb")
    assert not embedded("run.duckdb")["cases"] and f'"{pairs[0][1]}"' not in Path("review.html").read_text("utf-8")
    for file in ("stamped.csv", "plain.csv"):
        page = open_page("review.html")
        assert "does not show 3 of its 3 pairs" in load(page, file) and saved(page) == rows

    monkeypatch.setattr("linkdb.present.review.identity.MOST_CHECKSUMS", 10)
    linkdb.review("run.duckdb")
    page = open_page("review.html")
    assert "cannot check" in load(page, "plain.csv")
    assert "Loaded" in load(page, "stamped.csv") and saved(page) == rows


@pytest.mark.parametrize("command", ["link a.csv b.csv", "dedupe a.csv"])
def test_a_run_does_not_drop_one_of_two_files(files, cli, command):
    result = cli(*command.split(), "--decisions", sheet("anna.csv"), "--decisions", sheet("ben.csv"))
    assert result.status == 2 and "linkdb review" in result.err
