"""The manual's shell examples, typed in order as a user would, on a small cohort."""

import re
import shlex
import shutil
from functools import partial
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest
from manual import ROOT, USER_PAGES, examples, small_cohort
from patients import records, repeated

import linkdb
from linkdb.cli.group import commands

NOT_RUN = {
    "installs something": r"pip install |python3 start\.py ",
    "needs Spark": r"linkdb .*--engine spark",
    "needs a server": r"linkdb .*postgresql://",
    "needs dbt": r"cd examples/dbt|dbt ",
    "is a benchmark": r"python benchmarks/",
}
SYNOPSIS = r"linkdb .*(\[|\b[A-Z]{3,}\b)"
"""A line with placeholders, such as RUN, or with optional parts."""
DEFAULT_OUTPUTS = {"link": "links.csv", "dedupe": "clusters.csv", "review": "review.html", "report": "report.html"}


def shell_lines(page):
    """A block that names no language is shell if it calls linkdb. Others hold formulas."""
    blocks = [code for code in examples(page, "sh", "") if code in examples(page, "sh") or "linkdb " in code]
    return [line for code in blocks for line in code.replace("\\\n", "").splitlines() if line.strip()]


def runnable_lines(page):
    return [
        line for line in shell_lines(page) if not any(re.match(rule, line) for rule in (SYNOPSIS, *NOT_RUN.values()))
    ]


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    a, b, truth = small_cohort(folder)
    copies = a.head(60).assign(id=lambda rows: "copy" + rows.id, emergency=None)
    true_pairs = set(zip(truth.a_id, truth.b_id, strict=True))
    return SimpleNamespace(folder=folder, a=a, b=b, truth=truth, true_pairs=true_pairs, copies=copies)


@pytest.fixture
def shell(cli, cohort, tmp_path, monkeypatch):
    """Gives a page's commands. Each is run when called, must succeed, and must write the files that it names."""
    monkeypatch.chdir(tmp_path)
    waiting = []

    def commands_of(name):
        waiting.extend(runnable_lines(ROOT / name))
        return [partial(run, line) for line in waiting]

    def run(line):
        waiting.remove(line)
        program, name, *arguments = shlex.split(line, comments=True)
        assert program == "linkdb", f"Run it, or give the reason in NOT_RUN: {line}"
        outputs = [path.partition("::")[0] for flag, path in pairwise(arguments) if flag == "-o"]
        if not outputs and name in DEFAULT_OUTPUTS:
            outputs = [DEFAULT_OUTPUTS[name]]
        before = {path: Path(path).stat().st_mtime_ns for path in outputs if Path(path).exists()}
        result = cli(name, *arguments)
        assert result.status == 0, f"{line}\n{result.err}"
        for path in outputs:
            assert Path(path).stat().st_mtime_ns != before.get(path), f"{line} did not write {path}"
        return result.out + result.err

    yield commands_of
    assert not waiting, "The page has commands that the test did not run."


def write(**tables):
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)


def write_decision(name, left, right, decision):
    write(**{name: pd.DataFrame({"left_id": [left], "right_id": [right], "decision": [decision]})})


def copy(cohort, *names):
    for name in names:
        shutil.copy(cohort.folder / name, name)


def text(path):
    return Path(path).read_text("utf-8")


def links(path="links.csv"):
    if path.endswith(".duckdb"):
        return set(linkdb.open_run(path).sql("select left_id::varchar, right_id::varchar from links").fetchall())
    table = pd.read_csv(path, dtype=str)
    return set(zip(table.left_id, table.right_id, strict=True))


def assert_mostly_right(found, true):
    assert len(found & true) >= 0.95 * max(len(found), len(true))


def assert_copies_are_clustered(cohort):
    clusters = pd.read_csv("clusters.csv", dtype=str).set_index("id").cluster
    together = [clusters[id] == clusters[id.removeprefix("copy")] for id in cohort.copies.id]
    assert sum(together) >= 0.95 * len(together)
    assert clusters.nunique() == pytest.approx(len(cohort.a), abs=5)


def test_readme(shell, cohort):
    link, explain, dedupe = shell("README.md")
    write(audit=cohort.a)
    cohort.b.to_excel("hospital.xlsx", index=False)
    link()
    assert_mostly_right(links(), cohort.true_pairs)
    assert links("run.duckdb") == links() and "<svg" in text("report.html")
    assert explain().startswith(f"17 is linked to {dict(cohort.true_pairs)['17']}")
    write(audit=pd.concat([cohort.a, cohort.copies]))
    dedupe()
    assert_copies_are_clustered(cohort)


def test_tutorial(shell):
    page = ROOT / "docs/tutorial.md"
    synth, link, profile, by_spec, explain, dedupe, validate, report = shell("docs/tutorial.md")
    synth()
    summary = link()
    for shown in examples(page, "text"):
        assert shown in (text("data/a.csv") + text("data/b.csv")) or set(re.findall(r"^\S+", shown, re.M)) <= set(
            summary.split()
        )
    truth = pd.read_csv("data/truth.csv", dtype=str)
    true_pairs, first = set(zip(truth.a_id, truth.b_id, strict=True)), links()
    assert_mostly_right(first, true_pairs)

    profile()
    assert "[fields.Sex.right_codes]" in text("spec.toml")
    by_spec()
    assert links() == first
    assert "Surname" in explain()
    dedupe()
    assert len(pd.read_csv("clusters.csv")) == len(pd.read_csv("data/a.csv"))
    assert "Sensitivity" in validate()
    report()
    assert "Validation against truth.csv" in text("report.html")


def test_analysis(shell, cohort):
    (analyse,) = shell("docs/analysis.md")
    copy(cohort, "run.duckdb")
    shutil.copy("run.duckdb", "rules.duckdb")
    analyse()
    table = pd.read_csv("table.csv")
    assert list(table.linkage.unique()) == ["this run", "rules", "threshold 20", "threshold 25", "threshold 30"]
    assert "Forest plot" in text("report.html")


def test_checks(shell, cohort):
    link, compare = shell("docs/checks.md")
    write(audit=cohort.a, hospital=cohort.b)
    copy(cohort, "run.duckdb")
    shutil.copy("run.duckdb", "january.duckdb")
    link()
    shutil.copy("run.duckdb", "february.duckdb")
    assert "0 gained one, 0 lost theirs" in compare()


def test_dedupe(shell, cohort):
    dedupe, dedupe_several, review, dedupe_again, validate = shell("docs/dedupe.md")
    patients = pd.concat([cohort.a, cohort.copies])
    write(patients=patients, register=cohort.a, clinic=cohort.copies[:30], survey=cohort.copies[30:])
    write(truth=pd.DataFrame({"id": patients.id, "cluster": patients.id.str.removeprefix("copy")}))
    for command in (dedupe, dedupe_several):
        command()
        assert_copies_are_clustered(cohort)
    clusters = pd.read_csv("clusters.csv")
    assert set(clusters.source) == {"register.csv", "clinic.csv", "survey.csv"}
    assert clusters[clusters.source == "register.csv"].cluster.is_unique

    review()
    assert ("1", "copy1") in {tuple(sorted(pair)) for pair in links("run.duckdb")}
    write_decision("decisions", "1", "copy1", "non-match")
    dedupe_again()
    assert ("1", "copy1") not in {tuple(sorted(pair)) for pair in links("run.duckdb")}
    assert re.search(r"Precision +(9\d|100)\.", validate())


def test_index(shell):
    january, february, march, find, batch = shell("docs/index.md")
    table = records(repeated(range(200)), slips=0.3).sample(frac=1, random_state=0)
    write(january=table[:300], february=table[300:350], march=table[350:], erased=table[["id"]][:1], arrivals=table[:5])
    write_decision("decisions", "2", "3", "non-match")
    january()
    before = pd.read_csv("clusters.csv", dtype=str)
    assert "50 added" in february()
    assert len(before.merge(pd.read_csv("clusters.csv", dtype=str))) >= len(before) - 2
    assert "1 removed" in march() and len(pd.read_csv("people.csv")) in (200, 201)
    assert "Nobody" in find()
    batch()
    assert pd.read_csv("found.csv").id.nunique() == 5


def test_fields(shell, cohort):
    fit, apply = shell("docs/fields.md")
    write(january=cohort.a[:300], february=cohort.a[300:])
    cohort.b.to_parquet("register.parquet")
    fit()
    apply()
    assert_mostly_right(links(), {pair for pair in cohort.true_pairs if pair[0] in set(cohort.a.id[300:])})


def test_inputs(shell, people):
    left, right = pd.DataFrame(people.left), pd.DataFrame(people.right)
    with pd.ExcelWriter("audit.xlsx") as book:
        left[:3].to_excel(book, sheet_name="Sheet1", index=False)
        left.to_excel(book, sheet_name="Sheet2", index=False)
    left.to_stata("audit.dta", write_index=False)
    with duckdb.connect("warehouse.duckdb") as warehouse:
        warehouse.register("people", right)
        warehouse.execute("create schema hospital; create table hospital.admissions as from people")
        warehouse.execute("create table deaths as from people, (values (2019), (2020)) as years(year)")
    Path("extracts").mkdir()
    write(**{"extracts/1": left[:20], "extracts/2": left[20:]}, deaths_2019=right[:20], deaths_2020=right[20:])
    for link in shell("docs/inputs.md"):
        link()
        assert links() == set(people.truth)


def test_report(shell, cohort):
    link, validate, report = shell("docs/report.md")
    copy(cohort, "a.csv", "b.csv", "truth.csv")
    link()
    assert "Validation against" not in text("report.html")
    validate()
    report()
    assert "Validation against truth.csv" in text("report.html")


def test_review(shell, files, people):
    link, review, link_again, merge = shell("docs/review.md")
    link()
    assert links("run.duckdb") == set(people.truth)
    review()
    write_decision("decisions", *people.truth[0], "non-match")
    link_again()
    assert links("run.duckdb") == set(people.truth[1:])
    write_decision("anna", *people.truth[1], "match")
    write_decision("ben", *people.truth[1], "non-match")
    assert "1 conflict" in merge()


def test_sql(shell, people):
    link, synth = shell("docs/sql.md")
    write(stays=pd.DataFrame(people.right))
    with duckdb.connect("warehouse.duckdb") as warehouse:
        warehouse.from_df(pd.DataFrame(people.left)).create("audit")
    link()
    with duckdb.connect("warehouse.duckdb") as warehouse:
        assert warehouse.sql("select left_id, right_id from linkage.links").fetchall() == people.truth
    synth()
    assert {"a.csv", "b.csv"} <= {path.name for path in Path("data").iterdir()}


def test_validation(shell, cohort):
    validate, bias = shell("docs/validation.md")
    copy(cohort, "run.duckdb", "truth.csv")
    printed = validate()
    assert re.search(rf"Same partner +{len(links('run.duckdb') & cohort.true_pairs)}\n", printed)
    assert "emergency" in printed and "Validation against truth.csv" in text("report.html")
    assert re.findall(r"^(age|sex|trust|stage) ", bias(), re.MULTILINE) == ["age", "sex", "trust"]


def test_every_page_with_commands_has_a_test():
    assert [
        page.name for page in USER_PAGES if runnable_lines(page) and f"test_{page.stem.lower()}" not in globals()
    ] == []


def commands_not_run():
    for page in USER_PAGES:
        yield from (
            line for line in shell_lines(page) if line.startswith("linkdb ") and line not in runnable_lines(page)
        )


@pytest.mark.parametrize("line", list(commands_not_run()))
def test_a_command_that_is_not_run_has_the_options_shown(line):
    options = {flag for parameter in commands.commands[line.split()[1]].params for flag in parameter.opts}
    assert set(re.findall(r"(?<=[ \[])--?[a-z][\w-]*", line)) <= options
