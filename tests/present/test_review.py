"""The review page: which records it shows, and what a reviewer can do with it in a real browser."""

import csv
import json
import random
import stat
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from reviewer import embedded, load, press, saved

import linkdb

MARKUP = "</script><img src=x onerror=alert(1)><!--{{ 1 }}"
COLUMN = "<b>area</b></script>"
TWINS = ['007,"a"', "9007199254740993"]
"""Two left records that are equally like both of `RIGHT_TWINS`."""
RIGHT_TWINS = [" 0010\n;é", MARKUP]
SPEC = {"id": "id", "fields": {name: {"m": 0.99, "u": 0.001} for name in ("dob", COLUMN, "code")}}


@pytest.fixture(scope="module")
def twins(shared_people, tmp_path_factory):
    folder, paths = tmp_path_factory.mktemp("twins"), []
    twin = {"dob": "1931-02-03", "area": MARKUP, "code": "Z1", "sex": "F"}
    for side, ids in (("left", TWINS), ("right", RIGHT_TWINS)):
        paths.append(folder / f"{side}.csv")
        with paths[-1].open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "dob", COLUMN, "code", "sex", f"<i>{side}</i>"])
            for person in [*getattr(shared_people, side), *({"id": id, **twin} for id in ids)]:
                writer.writerow([*person.values(), f"<u>{side} note"])
    return paths


@pytest.fixture(scope="module")
def run(twins):
    return linkdb.link(*twins, spec=SPEC)


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    a, b, *_ = linkdb.synth("cohort", tmp_path_factory.mktemp("cohort"), scale=0.05, noise=2)
    return a, b, linkdb.link(a, b)


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lefts(data):
    return [case["left"] for case in data["cases"]]


def load_text(page, text):
    Path("earlier.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load(page, "earlier.csv")


def warns_on_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_the_doubtful_of_one_pattern_come_in_order_of_the_chance_of_error(cohort):
    *_, run = cohort
    chances = defaultdict(float)
    for left, probability in run.sql("select left_id, probability from candidates").fetchall():
        chances[left] = min(chances[left] + probability, 1)
    chances |= {left: 1 - p for left, p in run.sql("select left_id, probability from links").fetchall()}
    wanted = sorted((left for left in chances if round(chances[left], 6) >= 0.01), key=lambda left: -chances[left])
    shown = lefts(embedded(run))
    assert len(wanted) > 10 and set(shown) == set(wanted)
    levels = "select left_id, columns('_level$') from candidates order by linked, weight"
    pattern = {left: tuple(own) for left, *own in run.sql(levels).fetchall()}
    alike = defaultdict(list)
    for left in shown:
        alike[pattern[left]].append(chances[left])
    assert max(map(len, alike.values())) > 3
    assert all(own == pytest.approx(sorted(own, reverse=True), abs=2e-6) for own in alike.values())
    assert lefts(embedded(run, limit=3)) == shown[:3]


def test_each_pair_is_shown_as_explain_shows_it(cohort):
    *_, run = cohort
    data = embedded(run, limit=4)
    values = {side: {id: rest for id, *rest in data[side]["rows"]} for side in ("left", "right")}
    assert len(data["cases"]) == 4
    for case in data["cases"]:
        pair = case["candidates"][-1]
        for i, field in enumerate(run.explain(case["left"], pair["right"]).fields):
            assert (values["left"][case["left"]][i], values["right"][pair["right"]][i]) == (field.left, field.right)
            assert (pair["levels"][i], pair["weights"][i]) == (field.level, pytest.approx(field.weight, abs=1e-3))


def test_a_threshold_brings_in_the_records_on_both_sides_of_it(cohort):
    a, b, fitted = cohort
    run = linkdb.link(a, b, model=fitted.model, spec={"threshold": 20})
    weights = dict(fitted.sql("select left_id, weight from links where probability > 0.99").fetchall())
    near = {left for left, weight in weights.items() if abs(weight - 20) < 2.5}
    assert {weights[left] > 20 for left in near} == {True, False}
    assert near <= set(lefts(embedded(run)))
    assert {case["candidates"][0]["linked"] for case in embedded(run, limit=len(near))["cases"]} == {True, False}
    band = embedded(run, between=(18, 22))
    assert {left for left, weight in weights.items() if 18 <= weight <= 22} <= set(lefts(band))
    assert all(18 <= case["candidates"][0]["weight"] <= 22 for case in band["cases"])


def test_the_command_writes_a_private_page_and_says_that_it_holds_records(run, cli):
    run.save("run.duckdb")
    Path("review.html").touch(0o644)
    result = cli("review", "run.duckdb", "--json")
    counts = {"doubtful": 2, "shown": 2, "earlier": 0, "conflicts": 0, "other_data": []}
    assert json.loads(result.out) == {"output": "review.html", **counts, "band": None, "command": "link"}
    assert "holds records" in result.err
    cli("review", "run.duckdb", "-o", "new.html")
    assert {stat.S_IMODE(Path(name).stat().st_mode) for name in ("review.html", "new.html")} == {0o600}


@pytest.mark.parametrize(
    ("options", "earlier", "words"),
    [
        ("-o review.csv", "", ".html"),
        ("--limit 0", "", "1 or more"),
        ("--between 9 3", "", "lower first"),
        ("--between nan 3", "", "lower first"),
        ("--decisions absent.csv", "", "no such file"),
        ("--decisions d.csv", "left_id,right_id\n1,101\n", "no column decision"),
        ("--decisions d.csv", "left_id,right_id,decision\n1,101,yes\n", "yes"),
        ("--decisions d.csv", "left_id,right_id,decision\n1,7,match\n", "no right record has the id 7"),
    ],
)
def test_a_bad_call_is_refused(run, refused, options, earlier, words):
    run.save("run.duckdb")
    Path("d.csv").write_text(earlier)
    assert words in refused("review", "run.duckdb", *options.split())


def test_markup_stays_text_and_rivals_are_shown(run, open_page):
    linkdb.review(run)
    page = open_page("review.html")
    assert "holds records" in page.inner_text("#caution")
    table = page.text_content("#fields")
    assert all(text in table for text in (COLUMN, MARKUP, "<i>left</i>", "<u>right note", *TWINS))
    assert all(id in page.text_content("#candidates") for id in RIGHT_TWINS)
    assert page.locator("#claims .card").count() == 1 and not page.locator("img, u").count()
    assert page.evaluate("getComputedStyle(document.body).display") == "grid"


def test_link_obeys_the_saved_decisions_and_the_next_review_keeps_them(twins, run, open_page, pairs):
    first, second = lefts(embedded(run))
    page = open_page("review.html")
    assert not warns_on_leaving(page)
    press(page, "n m 1 m")
    assert page.inner_text("#progress") == "2 of 2 decided" and warns_on_leaving(page)
    rows = saved(page)
    a, b = RIGHT_TWINS
    assert rows == [(first, a, "non-match"), (first, b, "match"), (second, a, "match")]
    assert not warns_on_leaving(page) and page.evaluate("localStorage.length + sessionStorage.length") == 0

    again = linkdb.link(*twins, spec=SPEC, model=run.model, decisions="decisions.csv")
    assert set(pairs(again)) == {*pairs(run), (first, b), (second, a)}
    result = linkdb.review(again, "next.html")
    assert again.sql("from decisions").shape == (3, 3)
    assert (result.doubtful, result.earlier) == (0, 3) and "nothing to decide" in repr(result)
    page = open_page("next.html")
    press(page, "m 1 ArrowRight")
    assert page.is_visible("#nothing") and sorted(saved(page)) == sorted(rows)


def test_a_right_record_moves_only_when_asked_twice_and_undo_brings_it_back(run, open_page):
    first, second = lefts(embedded(run))
    page = open_page("review.html")
    page.click("#match")
    assert RIGHT_TWINS[1] in page.text_content("#candidates .current")
    page.click("#candidates .card")
    page.click("#match")
    assert "Match again" in page.inner_text("#message") and page.inner_text("#progress") == "1 of 2 decided"
    page.click("#match")
    assert saved(page) == [(second, RIGHT_TWINS[0], "match")]
    page.click("#undo")
    assert saved(page) == [(first, RIGHT_TWINS[0], "match")]


def test_left_records_may_share_a_partner_under_many_to_one(twins, open_page):
    linkdb.review(linkdb.link(*twins, spec=SPEC, relation="many-to-one"))
    page = open_page("review.html")
    press(page, "m m")
    assert sorted(saved(page)) == [(left, RIGHT_TWINS[0], "match") for left in TWINS]


def test_no_run_of_keys_gives_a_record_two_matches(run, open_page):
    linkdb.review(run)
    page, draw, most = open_page("review.html"), random.Random(1), 0
    for key in draw.choices(["m", "m", "m", "n", "x", "c", "u", "1", "2", "ArrowLeft", "ArrowRight"], k=80):
        press(page, key)
        matches = page.evaluate("state.decisions.matches().map(row => [row.left, row.right])")
        assert all(count == 1 for side in zip(*matches, strict=True) for count in Counter(side).values())
        most = max(most, len(matches))
    assert most == 2


def test_earlier_decisions_are_saved_again_and_do_not_use_up_the_limit(run, open_page, write_csv):
    first, second = lefts(embedded(run))
    earlier = [(first, RIGHT_TWINS[1], "match", "seen, twice"), ("1", "101", "unsure", "")]
    write_csv("d.csv", [dict(zip(("left_id", "right_id", "decision", "note"), row, strict=True)) for row in earlier])
    assert lefts(embedded(run, limit=1, decisions="d.csv")) == [first, second]
    assert run.sql("from decisions").fetchall() == []
    page = open_page("review.html")
    assert page.inner_text("#progress") == "1 of 2 decided" and not warns_on_leaving(page)
    press(page, "m")
    rows = saved(page)
    assert rows == [*earlier, (second, RIGHT_TWINS[0], "match", "")]

    linkdb.review(run, "fresh.html")
    page = open_page("fresh.html")
    load_text(page, b"\xef\xbb\xbf" + Path("decisions.csv").read_bytes())
    assert page.inner_text("#progress").startswith("2 of") and saved(page) == rows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n", "must name the columns"),
        ("left_id,right_id,decision\n1,101,match\n2,102,yes\n", "row 2 has the decision"),
        ('left_id,right_id,decision\n"1,101,match\n', "quote out of place"),
        (b"left_id,right_id,decision\n\xe9,101,match\n", "not UTF-8"),
        ("left_id;right_id;decision\r\n1;101;match\r\n2;7;match\r\n", "row 2 has the right id “7”"),
        ("left_id,right_id,decision,note,Note\n1,101,match,a,b\n", "note is used twice"),
    ],
)
def test_a_loaded_file_never_spoils_the_decisions_made(run, open_page, text, words):
    assert lefts(embedded(run))[0] == TWINS[0]
    page = open_page("review.html")
    press(page, "m")
    assert words in load_text(page, text)
    assert saved(page) == [(TWINS[0], RIGHT_TWINS[0], "match")]
