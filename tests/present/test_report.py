"""The report and the profile page, as text, as SVG and in a browser."""

import copy
import csv
import dataclasses
import html
import io
import random
import re
import tomllib
from itertools import pairwise

import matplotlib
import msgspec
import pandas as pd
import pypdf
import pytest

import linkdb
from linkdb.model import findings as f
from linkdb.model.spec import Disclosure, load_spec
from linkdb.present.report import masking, profile_page, report_page
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share
from linkdb.present.report.pages import released
from linkdb.stages.blake import Quality

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

COLUMN, VALUE = "<img src=x onerror=alert(1)> $x$ 名", "</svg><script>alert(2)</script> $\\bad{$ ก"
RULE, OPEN = Disclosure(), Disclosure(0, 1)


def text_of(page, section=None):
    if section:
        page = re.search(f'<section id="{section}">.*?</section>', page, re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


def with_findings(run, findings):
    other = copy.copy(run)
    other.findings = findings
    return other


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A cohort with long ids, a column and a common value that are markup, a rare value, and one great age."""
    folder = tmp_path_factory.mktemp("secret_project")
    linkdb.synth("cohort", folder, scale=0.06)
    for name in ("a.csv", "b.csv", "truth.csv"):
        table = pd.read_csv(folder / name, dtype=str)
        for column in {"id", "a_id", "b_id"} & set(table):
            table[column] = "PERSON" + table[column]
        if "site" in table:
            table["site"] = table["site"].replace("rectum", VALUE)
            table.loc[:2, "site"], table.loc[3, "age"], table.loc[4, "surgery_date"] = "RARESITE", "7319", "unknown"
        table.rename(columns={"site": COLUMN}).to_csv(folder / name, index=False, quoting=csv.QUOTE_ALL)
    return folder


@pytest.fixture(scope="module")
def link(folder):
    return lambda **options: linkdb.link(folder / "a.csv", folder / "b.csv", **options)


@pytest.fixture(scope="module")
def run(folder, link):
    run = link(spec={"passes": [{"block": "l.trust = r.trust and l.id <> 'PERSON7'"}, {}]})
    linkdb.validate(run, reference=folder / "truth.csv", outcomes="death_90d,length_of_stay")
    linkdb.analyse(run, f"length_of_stay ~ sex + `{COLUMN}`", compare=[folder / "truth.csv"])
    linkdb.analyse(run, "death_2y ~ sex + emergency", thresholds=[15])
    return run


@pytest.fixture(scope="module")
def page(run):
    return report_page(run, RULE)


def test_the_sections_come_in_order(page):
    assert re.findall(r'<section id="([\w-]+)"', page) == [
        *("verdict", "flow", "quality", "weights", "errors", "estimates", "bias", "validation-1", "analyses"),
        *("methods", "guild", "provenance"),
    ]
    for kind in ("Table", "Figure"):
        numbers = re.findall(rf"<b>{kind} (\d+)\.</b>", page)
        assert numbers == [str(n) for n in range(1, len(numbers) + 1)] and len(numbers) > 5


def test_no_id_rare_value_extreme_or_folder_is_on_the_page(run, page):
    assert not re.search("PERSON|RARESITE|secret_project", page, re.IGNORECASE)
    assert not re.search(r"7,?319|E010\d+|C000\d+", text_of(page))
    assert run.summary.left.sha256 in page and masking.WITHHELD not in text_of(page)
    assert "not a real date count as missing (fewer than 10)" in text_of(page, "verdict")


def test_another_rule_shows_more(run):
    text = text_of(report_page(run, OPEN))
    assert "RARESITE" in text and "'PERSON7'" in text and "No count is hidden, and counts are exact." in text
    assert f"Of {run.summary.left.records} left records, {run.summary.links} were linked" in text


def test_every_count_in_a_table_is_rounded(page):
    for section in ("errors", "bias"):
        cells = re.findall(r"<td>([\d,]+)</td>", re.search(f'id="{section}">.*?</section>', page, re.DOTALL)[0])
        counts = [int(cell.replace(",", "")) for cell in cells]
        assert counts and all(count >= 10 and count % 5 == 0 for count in counts)


def test_templates_and_charts_get_no_count_or_share_that_was_not_screened(run):
    def leaves(value, name):
        if dataclasses.is_dataclass(value) and not isinstance(value, Count | Share):
            return [leaf for key, each in vars(value).items() for leaf in leaves(each, f"{type(value).__name__}.{key}")]
        if isinstance(value, dict | list | tuple):
            return [*leaves(each, name) for each in (value.values() if isinstance(value, dict) else value)]
        return [(name, value)]

    found = leaves(released(run, Screen(RULE)), "")
    bare = {name for name, leaf in found if not isinstance(leaf, Count | Share | str | bool | None)}
    weights, from_shown_counts = {"Bar.low", "Bar.high", "Overview.floor"}, {"Difference.low", "Difference.high"}
    shortened = {"Bin.mean_probability", "Estimate.value", "Estimate.low", "Estimate.high", "Estimate.digits"}
    assert bare == weights | from_shown_counts | shortened
    counts = {leaf for name, leaf in found if isinstance(leaf, Count) and name != "FieldQuality.distinct"}
    assert all(count.hidden or (count.shown >= 10 and count.shown % 5 == 0) for count in counts)


def made_up_findings(draw):
    """Findings whose counts round the same whatever is drawn, and whose rare labels and extremes are drawn too."""

    def n(count):
        return count + draw.randint(-2, 2) if count else draw.randint(1, 4)

    def agreement(same, extra):
        different, extras = n(0), n(extra)
        return f.Agreement(n(same) - different - extras * (not extra), different, n(900 - same), extras, n(300 - extra))

    rare, shift, few = f"rare{draw.random()}", draw.randint(-2, 2), n(0)
    groups = f.Group("x", 400 + shift - few, 199 - shift), f.Group("y", 100 - shift, 100 + shift)
    bias = f.Bias("found", "missed", (f.Balance("c", "left", (*groups, f.Group(rare, few, 1))),))
    patterns = (
        f.Pattern("run", ("age", "sex"), n(40) - few, 20.0, draw.random(), 30 + draw.random()),
        f.Pattern("run", (draw.choice(["age", "sex", "lsoa"]),), few, draw.random(), 0.0, 1.0),
    )
    validation = f.Validation(
        f"/{rare}/gold.csv",
        agreement(850, 20),
        tuple(f.AtThreshold(t, agreement(*counts)) for t, counts in ((5, (880, 80)), (15, (850, 20)), (25, (600, 0)))),
        (f.CalibrationBin(0.5, 1, (confirmed := n(80)) + n(20), 0.8, confirmed),),
        patterns,
        bias,
        (f.Outcome("died", "run", 800, n(100)), f.Outcome("stay", "run", n(0), None, draw.random(), 1.0)),
    )
    estimates = f.Estimate("age", 1.5, 1.2, 1.9, n(50)), f.Estimate(f"c: {rare} vs x", 1 + draw.random(), 0.1, 9, n(0))
    return f.Findings(
        bias, (validation,), (f.Analysis("died ~ age + c", "cox", (f.Fit("run", n(800), n(100), estimates),)),)
    )


def test_findings_that_round_the_same_give_the_same_bytes(run):
    one, other = (made_up_findings(random.Random(seed)) for seed in (1, 2))
    page = report_page(with_findings(run, one), RULE)
    assert one != other and page == report_page(with_findings(run, other), RULE)
    assert 'aria-label="ROC curve"' in page and "Other patterns <10" in text_of(page)
    assert f"Specificity {280 / 300:.1%}" in text_of(page) and "1.50 (1.20 to 1.90)" in page


def test_expected_errors_by_threshold_follow_from_the_sweep(run):
    rows, summary = run.sql(f"select weight, probability from {run.sweep()}").fetchall(), run.summary
    expected = summary.links - summary.expected_false + summary.expected_missed
    sweep = released(run, Screen(OPEN))["sweep"]
    assert len(sweep.errors) > 10 and sum(bar.linked.low for bar in sweep.bars) == summary.links
    for threshold, errors in sweep.errors.items():
        above = [probability for weight, probability in rows if weight >= threshold]
        assert (errors.links.low, errors.false.low) == (len(above), round(len(above) - sum(above)))
        assert errors.missed.low == round(max(expected - sum(above), 0))
    screened = released(run, Screen(RULE))["sweep"].errors
    for threshold, errors in screened.items():  # the pairs of hidden bars are moved, and the count is rounded
        assert abs(errors.links.shown - sum(weight >= threshold for weight, _ in rows)) <= 2 * 9 + 2
    links = [errors.links.shown for errors in screened.values()]
    assert len(links) > 5 and all(a - b >= 10 for a, b in pairwise(links))


def test_in_a_browser_markup_stays_text_and_nothing_overflows(page, tmp_path, open_page):
    (path := tmp_path / "report.html").write_text(page, "utf-8")
    shown = open_page(path)
    assert shown.locator("script, img, link, iframe").count() == 0 and "://" not in page
    assert shown.locator("#bias th", has_text=VALUE).count() == 1
    assert shown.locator("#quality th", has_text=COLUMN).count() >= 1
    assert any(text.startswith("<img src=x") for text in shown.locator("#analyses svg text").all_text_contents())
    assert shown.evaluate("[...document.links].every(a => document.querySelector(a.hash))")
    shown.emulate_media(media="print")
    shown.set_viewport_size({"width": 673, "height": 986})  # A4 inside its margins
    assert shown.evaluate("document.documentElement.scrollWidth") <= 673


def test_a_saved_run_gives_the_same_page_whatever_matplotlibs_settings(run, page, tmp_path):
    run.save(tmp_path / "run.duckdb")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = matplotlib.rcParams.copy()
        linkdb.open_run(tmp_path / "run.duckdb").save(tmp_path / "report.html")
        assert matplotlib.rcParams.copy() == before
    assert (tmp_path / "report.html").read_text("utf-8") == page


RULES = [{"agree": ["lsoa", "surgery_date"], "where": "l.sex <> 'X'"}, {"agree": ["surgeon", "age", "surgery_date"]}]


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"method": "blake"}, ["Following Blake", "the valley", "No blocking"], ["expectation", "deterministic"]),
        (
            {"method": "blake", "threshold": 17.25, "spec": {"rules": RULES}},
            ["first linked det", "17.25", "second model"],
            ["valley"],
        ),
        ({"method": "deterministic", "spec": {"rules": RULES}}, ["2 ranked rules", "false links"], ["Fellegi"]),
    ],
)
def test_the_methods_paragraph_says_what_was_done(link, options, said, unsaid):
    page = report_page(link(**options), RULE)
    methods = text_of(page, "methods")
    assert [words for words in said + unsaid if words in methods] == said
    assert masking.WITHHELD not in text_of(page) and "raresite" not in page.lower()


def test_the_methods_paragraph_tells_a_saved_model_from_a_fitted_one(run, page, link):
    assert "2 sequential passes (l.trust = r.trust AND l.id <> …; then no block)" in text_of(page, "methods")
    assert "saved model" not in page and "saved model" in text_of(report_page(link(model=run.model), RULE), "methods")


def test_the_spec_reads_back_and_its_rule_is_obeyed(files, tmp_path):
    fields = {"birth day": {"left": "dob", "right": "dob", "within": [1, [-2, 5]]}, "area": {}, "code": {"m": 0.9}}
    run = linkdb.link(*files, spec={"fields": fields, "threshold": 3, "disclosure": {"hide_under": 21, "round_to": 20}})
    run.save("report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    spec = tomllib.loads(html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1]))
    assert msgspec.to_builtins(load_spec(spec)) == msgspec.to_builtins(run.spec)
    assert "Of 40 left records, at least 21 were linked" in text_of(page) and "<21 not linked" in text_of(page)


def tables(rows, fields, shared):
    draw = random.Random(3)
    people = [{f"field_{j}": f"v{draw.randrange(900)}" for j in range(fields)} for _ in range(2 * rows)]
    return pd.DataFrame(people[:rows]), pd.DataFrame(people[rows - shared : 2 * rows - shared])


@pytest.mark.parametrize(("rows", "fields", "shared"), [(3, 3, 2), (200, 3, 0), (60, 1, 60), (60, 40, 45)])
def test_odd_runs_give_a_decent_page(rows, fields, shared):
    run = linkdb.link(*tables(rows, fields, shared))
    for rule in (RULE, OPEN):
        text = text_of(report_page(run, rule))
        assert not re.search(r"\b(nan|inf|None)\b|\(–\)", text) and masking.WITHHELD not in text
        assert ("Few or no links" in text) == (run.summary.links < max(rule.hide_under, 1))


def test_the_profile_page_has_the_papers_weights_from_rounded_counts(tmp_path, open_page):
    qualities = [
        Quality(COLUMN, 3, 0, 3, 10_000, 9_391, 0.607, "under 4.5 bits"),
        Quality("lsoa", 27_582, 14, 481, 10_000, 9_528, 1 / 27_582),
    ]
    (path := tmp_path / "profile.html").write_text(
        profile_page(qualities, {"lsoa": [COLUMN]}, 10_566, 69_759, False, RULE), "utf-8"
    )
    shown = open_page(path)
    lsoa, site = (row.split("\t") for row in shown.locator("table").first.locator("tbody tr").all_inner_texts())
    assert lsoa == ["lsoa", "27,580", "0.1%", "0.7%", "0.953", "3.6e-5", "14.7", "−4.4", "19.1", "yes"]
    assert site == [COLUMN, "3", "≤0.1%", "≤0.1%", "0.939", "0.607", "0.6", "−2.7", "3.3", "no"]
    assert COLUMN in shown.locator("svg text").all_text_contents()
    assert shown.locator("td", has_text=COLUMN).count() == 1


def test_a_printed_table_keeps_its_first_row_with_its_heading(page, tmp_path, open_page):
    (path := tmp_path / "report.html").write_text(page, "utf-8")
    shown = open_page(path)
    shown.evaluate("document.querySelectorAll('section:not(#weights, #bias)').forEach(each => each.remove())")
    shown.evaluate("document.querySelectorAll('thead th:last-child').forEach(each => each.append(' HEADER'))")
    for height in range(640, 960, 20):
        shown.evaluate(f"document.querySelector('h1').style.height = '{height}px'")
        pdf = pypdf.PdfReader(io.BytesIO(shown.pdf(prefer_css_page_size=True)))
        sheets = [sheet.extract_text().splitlines() for sheet in pdf.pages]
        assert len(sheets) > 1 and any(line.endswith("HEADER") for lines in sheets for line in lines)
        for lines in sheets:
            assert not lines[-2].endswith(("HEADER", "Weights", "Bias")), height  # the last is the page's number


def test_long_terms_that_differ_in_the_middle_keep_their_own_labels(run, tmp_path, open_page):
    sides = ("North", "South")
    names = [f"trust: The Royal Hospitals of the {side} Riding Foundation Trust vs St Elsewhere" for side in sides]
    fit = f.Fit("run", 800, 100, tuple(f.Estimate(name, 1.5, 1.2, 1.9, 50) for name in names))
    fits = fit, *(msgspec.structs.replace(fit, linkage=f"{folder}/links.csv") for folder in "ab")
    with_findings(run, f.Findings(analyses=(f.Analysis("died ~ trust", "cox", fits),))).save(tmp_path / "report.html")
    labels = open_page(tmp_path / "report.html").locator("#analyses svg text").all_text_contents()
    assert [sum(side in label for label in labels) for side in sides] == [1, 1]
    assert {"links.csv (1)", "links.csv (2)"} <= set(labels)


def test_an_under_linked_group_is_named_with_its_rate(run, tmp_path, open_page):
    groups = f.Group("north", 900, 100), f.Group("south", 100, 150)
    bias = f.Bias("linked", "unlinked", (f.Balance("region", "left", groups),))
    with_findings(run, f.Findings(bias)).save(tmp_path / "report.html")
    shown = open_page(tmp_path / "report.html")
    said = "Against 80.0% in all, the share linked is 40.0% where region is south."
    assert said in shown.locator("#verdict").inner_text()
    rows = [row.split("\t") for row in shown.locator("#bias tbody tr").all_inner_texts()]
    assert [row[-2] for row in rows] == ["90.0%", "40.0%"]
