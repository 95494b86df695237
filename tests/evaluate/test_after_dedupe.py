"""`explain`, `review`, `validate` and the report on a run of `dedupe`, and names in the pages of a run of `link`."""

import datetime
import json
import random
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from duplicates import ROWS, SYLLABLES, TRUTH, groups, labels
from reviewer import embedded, saved

import linkdb


def write(path, rows):
    pd.DataFrame(rows).to_csv(path, index=False)
    return str(path)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write(tmp_path_factory.mktemp("dedupe") / "people.csv", ROWS)


@pytest.fixture(scope="module")
def run(table):
    return linkdb.dedupe(table)


@pytest.fixture(scope="module")
def two(run, tmp_path_factory):
    """The same records in two files, the first of which has each person once."""
    folder = tmp_path_factory.mktemp("secretfolder")
    firsts = list({TRUTH[row["id"]]: row for row in ROWS}.values())
    a, b = write(folder / "a.csv", firsts), write(folder / "b.csv", [row for row in ROWS if row not in firsts])
    return a, b, linkdb.dedupe(a, b, unique=a, model=run.model)


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words(html):
    return " ".join(re.sub(r"(?s)<style.*?</style>|<svg.*?</svg>|<[^>]+>", " ", html).split())


def test_explain_gives_the_cluster_and_the_candidates_on_both_sides(run):
    label, pairs = labels(run), run.sql("select left_id, right_id, weight from candidates").fetchall()
    id = min({left for left, *_ in pairs} & {right for _, right, _ in pairs})
    found = run.explain(id)
    assert (found.cluster, set(found.members)) == (label[id], {other for other in label if label[other] == label[id]})
    wanted = {left if right == id else right: weight for left, right, weight in pairs if id in (left, right)}
    assert {each.right_id: each.weight for each in found.candidates} == wanted
    assert all(each.linked == (label[each.right_id] == label[id]) for each in found.candidates)
    assert found.verdict.startswith(f"{id} is in the cluster {label[id]}, with ")


def test_explain_weighs_a_pair_as_the_run_did_whichever_comes_first(run):
    names = {row["id"]: row["surname"] or None for row in ROWS}
    near = "select left_id, right_id, weight from candidates where surname_level not in ('agrees', 'missing') limit 3"
    pairs = run.sql(near).fetchall()
    assert pairs
    for left, right, weight in pairs:
        for first, second in ((left, right), (right, left)):
            found = run.explain(first, second)
            assert found.weight == pytest.approx(weight)
            assert (found.fields[1].left, found.fields[1].right) == (names[first], names[second])


def test_explain_says_why_a_record_is_alone(run, two):
    for reason, id in run.sql("select reason, min(left_id) from unlinked group by all").fetchall():
        found = run.explain(id)
        assert found.verdict.startswith(f"{id} is alone ({reason})")
        assert found.members == (id,) and found.right_id != id and not found.linked
    with pytest.raises(linkdb.InputError, match="two different records"):
        run.explain(id, id)
    left, right = two[2].sql("select left_id, right_id from links").fetchall()[0]
    assert {left, right} <= set(two[2].explain(right).members)
    with pytest.raises(linkdb.InputError, match="source:id"):
        two[2].explain("9000000")


def test_review_asks_about_each_weak_join_and_each_two_clusters_once(run):
    label, data = labels(run), embedded(run)
    shown = {(case["left"], pair["right"]): pair for case in data["cases"] for pair in case["candidates"]}
    pairs = run.sql(
        "select left_id, right_id, probability from candidates order by 3 desc, weight desc, 1, 2"
    ).fetchall()
    # Kruskal's tree of each cluster holds the pairs on which it hangs.
    part, tree, between = {id: {id} for id in label}, set(), {}
    for left, right, probability in pairs:
        if label[left] != label[right]:
            between.setdefault(frozenset((label[left], label[right])), (left, right, probability))
        elif right not in part[left]:
            part |= dict.fromkeys(both := part[left] | part[right], both)
            tree |= {(left, right)} if probability <= 0.99 else set()
    apart = {clusters for clusters, (*_, probability) in between.items() if probability >= 0.01}
    asked = [frozenset((label[left], label[right])) for (left, right), pair in shown.items() if not pair["linked"]]
    assert apart and apart == set(asked) and len(asked) == len(apart)
    assert tree and tree <= shown.keys()
    assert len(shown) - len(apart) < sum(p <= 0.99 and label[left] == label[right] for left, right, p in pairs)
    doubts = [max(abs(p["linked"] - p["probability"]) for p in case["candidates"]) for case in data["cases"]]
    assert min(doubts[:3]) > max(doubts[-3:]) and not data["claims"]


def test_decisions_made_in_the_browser_are_obeyed(run, table, open_page):
    cases = embedded(run)["cases"]
    page = open_page("review.html")
    many = next(n for n, case in enumerate(cases) if sum(not pair["linked"] for pair in case["candidates"]) > 1)
    weak = next(n for n, case in enumerate(cases) if case["candidates"][0]["linked"] and n != many)
    joined = [(cases[many]["left"], pair["right"]) for pair in cases[many]["candidates"]]
    parted = cases[weak]["left"], cases[weak]["candidates"][0]["right"]
    page.locator("#queue button").nth(many).click()
    for _ in joined:
        assert page.inner_text("#title") == f"{many + 1}. Record {cases[many]['left']}"
        page.keyboard.press("m")
    page.locator("#queue button").nth(weak).click()
    assert "in one cluster" in page.inner_text("#verdict")
    page.keyboard.press("n")
    rows = saved(page)
    assert rows == [*((*pair, "match") for pair in joined), (*parted, "non-match")]
    assert page.eval_on_selector_all("#queue span", "all => all.every(id => id.getBoundingClientRect().height < 25)")
    assert page.eval_on_selector_all("#queue span", "all => all.every(id => id.scrollWidth <= id.clientWidth)")

    again = linkdb.dedupe(table, model=run.model, decisions="decisions.csv")
    label = labels(again)
    assert all(label[left] == label[right] for left, right in joined) and label[parted[0]] != label[parted[1]]
    assert "A decision ruled out" in again.explain(*parted[::-1]).verdict
    # The same decisions the other way round are the same decisions, and are not asked about again.
    write("turned.csv", [{"left_id": right, "right_id": left, "decision": what} for left, right, what in rows])
    assert linkdb.review(again, decisions="turned.csv").earlier == len(rows)
    assert f"Carried in {len(rows)} earlier" in open_page("review.html").inner_text("#message")
    asked = {(case["left"], pair["right"]) for case in embedded(again)["cases"] for pair in case["candidates"]}
    assert not asked & {*joined, parted}


def test_a_typed_date_is_shown_without_its_midnight(run):
    frame = pd.DataFrame(ROWS).assign(born=lambda rows: pd.to_datetime(rows.born))
    typed = linkdb.dedupe(frame, model=run.model)
    born = {row["id"]: row["born"] or None for row in ROWS}
    assert (rows := embedded(typed)["left"]["rows"]) and all(row[3] == born[row[0]] for row in rows)
    assert typed.explain("9000000").fields[2].left == born["9000000"]


def scored(ours, theirs):
    """By listing every pair."""
    ours = groups({id: ours[id] for id in theirs})
    found, true = ({pair for each in side for pair in combinations(sorted(each), 2)} for side in (ours, groups(theirs)))
    fates = Counter()
    for entity in groups(theirs):
        touched = [each for each in ours if each & entity]
        fates[len(touched) > 1, set().union(*touched) != entity] += 1
    pairs = len(found & true), len(found - true), len(true - found)
    return *pairs, fates[False, False], fates[True, False], fates[False, True], fates[True, True]


def counts(found):
    pairs = found.true_pairs, found.false_pairs, found.missed_pairs
    return *pairs, found.recovered, found.split, found.merged, found.split_and_merged


@pytest.mark.parametrize("seed", range(3))
def test_validate_agrees_with_listing_every_pair(run, seed):
    draw = random.Random(seed)
    theirs = {id: f"p{draw.randrange(170)}" if draw.random() < 0.1 * seed else entity for id, entity in TRUTH.items()}
    theirs = dict(draw.sample(sorted(theirs.items()), len(theirs) - 100 * seed))
    found = linkdb.validate(run, reference=pd.DataFrame({"entity": theirs.values(), "id": theirs.keys()}))
    true, false, missed, *_ = wanted = scored(labels(run), theirs)
    assert counts(found) == wanted and found.sample == bool(seed) and found.records == len(theirs)
    assert (found.precision, found.recall) == (true / (true + false), true / (true + missed))
    assert found.f1 == pytest.approx(2 / (1 / found.precision + 1 / found.recall))


def test_records_with_no_entity_are_alone(run):
    sizes, wanted = Counter(TRUTH.values()), scored(labels(run), TRUTH)
    rows = [{"id": id, "cluster": entity if sizes[entity] > 1 else None} for id, entity in TRUTH.items()]
    assert counts(linkdb.validate(run, reference=write("blank.csv", rows))) == wanted
    grouped = write("grouped.csv", [row for row in rows if row["cluster"]])
    assert counts(linkdb.validate(run, reference=grouped, sample=False)) == wanted
    with pytest.raises(linkdb.InputError, match="may be a sample"):
        linkdb.validate(run, reference=write("few.csv", [row for row in rows if sizes[row["cluster"]] == 5]))


def test_validate_takes_several_tables_or_another_run(two):
    *_, run = two
    rows, wanted = run.clusters.fetchall(), scored(labels(run), TRUTH)
    for reference in (
        [{"source": source, "id": id, "entity": TRUTH[id]} for id, _, source in rows],
        [{"id": f"{source}:{id}", "entity": TRUTH[id]} for id, _, source in rows],
        [{"record": id, "person": TRUTH[id]} for id, *_ in rows],
    ):
        assert counts(linkdb.validate(run, reference=write("truth.csv", reference))) == wanted
    run.save("other.duckdb")
    assert counts(linkdb.validate(run, reference="other.duckdb")) == (
        run.summary.links,
        0,
        0,
        run.summary.clusters,
        0,
        0,
        0,
    )


def test_the_commands_keep_a_validation_and_refuse_what_makes_no_sense(run, cli, refused):
    run.save("run.duckdb")
    truth = write("truth.csv", [{"id": id, "entity": entity} for id, entity in TRUTH.items()])
    printed = json.loads(cli("validate", "run.duckdb", "--reference", truth, "--json", "-o", "report.html").out)
    with duckdb.connect("run.duckdb", read_only=True) as stored:
        kept = stored.sql("select true_pairs from cluster_validations where reference = 'truth.csv'").fetchall()
    assert kept == [(printed["true_pairs"],)] == [scored(labels(run), TRUTH)[:1]]
    assert "Validation against truth.csv" in Path("report.html").read_text("utf-8")
    assert "Recovered exactly" in cli("validate", "run.duckdb", "--reference", truth).out
    assert "is in the cluster" in cli("explain", "run.duckdb", run.links.fetchall()[0][1]).out

    for command in ("simulate", "blocks", "bias", "analyse --formula town~born", "review --band"):
        assert "run.duckdb is a run of `dedupe`" in refused(*command.split(), "run.duckdb")
    for text, fault in {
        "left_id,right_id\n9000000,9000001\n": "holds pairs",
        "id,entity\n9000000,a\n9000000,b\n": "9000000 is in two clusters",
        "id,entity\n9000000,a\n12,b\n": "'12' in row 2",
        "id,one,other\n9000000,a,b\n9000001,a,c\n": "cluster",
    }.items():
        Path("bad.csv").write_text(text)
        assert fault in refused("validate", "run.duckdb", "--reference", "bad.csv")


def test_the_report_is_of_a_deduplication_and_is_screened(two):
    *_, run = two
    linkdb.validate(run, reference=pd.DataFrame({"id": TRUTH.keys(), "entity": TRUTH.values()}))
    html, sizes = run.report(), Counter(map(len, groups(labels(run))))
    text = words(html)
    assert "We deduplicated a.csv and b.csv" in text and "a.csv was taken to be free of duplicates" in text
    assert not re.search(r"(?i)\bleft (record|table)|\bright\b(?!\.)|threshold\b|secretfolder|900\d{4}", text)
    assert not {row[name] for row in ROWS for name in ("forename", "surname")} & set(text.split())
    assert set(re.findall(r'href="#([\w-]+)"', re.sub("(?s)<svg.*?</svg>", "", html))) <= set(
        re.findall(r'id="([\w-]+)"', html)
    )
    table = re.search(r"(?s)Clusters by size.*?</table>", html)[0]
    rows = re.findall(r"<tr><th>(\d+)(?: to (\d+))?( or more)?</th><td>(.*?)</td>", table)
    assert len(rows) > 2 and rows[-1][2]
    for low, high, more, shown in rows:
        clusters = sum(n for size, n in sizes.items() if int(low) <= size <= (999 if more else int(high or low)))
        assert clusters >= 10 and int(shown) == 5 * round(clusters / 5)


def test_the_reports_m_is_of_pairs_of_different_records(run):
    linkdb.report(run, hide_under=0, round_to=1)
    complete = [row for row in ROWS if all(row.values())]
    pairs = [(a, b) for a, b in combinations(complete, 2) if all(a[k] == b[k] for k in ("forename", "born", "town"))]
    m = (sum(a["surname"] == b["surname"] for a, b in pairs) + 0.5) / (len(pairs) + 1)
    assert re.search(r"surname \d+ [\d.]+% ([\d.]+)", words(Path("report.html").read_text("utf-8")))[1] == f"{m:.3f}"


def test_the_report_of_a_link_names_near_levels_and_masks_the_users_own(two):
    levels = ["typo", "sql l.surname = 'Zebedee' and r.surname <> 'Zebedee'"]
    spec = {"fields": {"forename": {}, "surname": {"levels": levels}, "born": {}}}
    html = linkdb.link(*two[:2], spec=spec).report()
    assert "Zebedee" not in html and "sql l.surname = …" in html and "own level 2" in html
    assert re.search("Near agreement on forename.* was graded", words(html))
    with pytest.raises(linkdb.InputError, match="surname has `levels`"):
        linkdb.link(*two[:2], spec=spec, method="blake")


def test_blakes_method_may_drop_a_part_of_a_field_that_it_keeps():
    draw = random.Random(1)
    rows = [
        {"id": n, "born": str(datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(9000))), "town": town}
        | {
            "address": f"{''.join(draw.choices(SYLLABLES, k=4))} road {town}",
            "name": "".join(draw.choices(SYLLABLES, k=4)),
        }
        for n, town in enumerate(draw.choices(["leeds", "york", "hull"], k=200))
    ]
    files = write("a.csv", rows), write("b.csv", [row | {"town": ""} if row["id"] % 12 == 0 else row for row in rows])
    survey = linkdb.profile(*files)
    assert "address is compared without town" in str(survey)
    survey.save("spec.toml")
    assert '# levels = ["typo", "jaro_winkler 0.88"]' in Path("spec.toml").read_text()
    run = linkdb.link(*files, method="blake")
    assert "town" in run.summary.left_out and run.summary.links == 200
    assert all(left == right for left, right, *_ in run.links.fetchall())
