"""Specs, models and runs that version 0.1.0 saved, in format 1. `format_1/make.py` made the archive."""

import csv
import json
import shutil
import tarfile
import tomllib
from pathlib import Path

import duckdb
import msgspec
import pandas as pd
import pytest
from carry_over import World, trial
from situations import headed

import linkdb
from linkdb.model.model import load_model, parse_model
from linkdb.model.notes import Note
from linkdb.model.spec import load_spec
from linkdb.present.report.masking import WITHHELD
from linkdb.runs.format_1 import parse_note

STORED = Path(__file__).with_name("format_1")


def two_tables():
    world = World(5)
    tables = world.overlapping(world.people(260, sizes=[1]), 140, world.written, world.written)
    return headed(tables, "forename", "surname", "born", "town", "postcode")


def households():
    world = World(6)
    return world.repeated(world.people(300), 0.3, world.written)


def test_a_link_model_gives_its_old_links_and_weights():
    run, _ = trial(two_tables(), model=STORED / "link.json")
    with (STORED / "links.csv").open(newline="") as file:
        old = {(row["left_id"], row["right_id"]): row for row in csv.DictReader(file)}
    new = {(left, right): rest for left, right, *rest in run.links.fetchall()}
    assert len(old) == 140 and new.keys() == old.keys()
    for pair, (weight, probability, *_) in new.items():
        assert weight == float(old[pair]["weight"])
        assert probability == pytest.approx(float(old[pair]["probability"]), abs=1e-4)


@pytest.mark.parametrize(("name", "classes"), [("dedupe.json", ()), ("dedupe_personal.json", ("housemates",))])
def test_a_dedupe_model_finds_the_duplicates_among_households(name, classes):
    run, counts = trial(households(), model=STORED / name)
    assert counts["false"] <= 0.03 * counts["true"] and counts["missed"] <= 0.1 * counts["true"], counts
    assert run.summary.lookalikes == classes and not run.summary.doubted


def test_personal_fields_become_those_that_housemates_do_not_share():
    model = load_model(STORED / "dedupe_personal.json")
    (housemates,) = model.lookalikes
    assert {field.name for field in model.fields} - housemates.shared.keys() == {"forename", "born"}


@pytest.mark.parametrize("name", ["link.json", "dedupe.json", "dedupe_personal.json"])
def test_a_model_is_saved_again_in_the_present_format(name):
    model = load_model(STORED / name)
    saved = json.loads(model.to_json())
    assert json.loads((STORED / name).read_text())["format"] == 1
    assert saved["format"] == 2 and "personal" not in saved
    assert parse_model(model.to_json(), name) == model


@pytest.mark.parametrize("change", [{"personal": ["height"]}, {"format": 3}])
def test_an_unknown_personal_field_or_a_later_format_is_refused(change):
    text = json.dumps(json.loads((STORED / "dedupe.json").read_text()) | change)
    with pytest.raises(linkdb.InputError, match=r"old\.json is not a linkdb model"):
        parse_model(text, "old.json")


@pytest.mark.parametrize(
    ("sentence", "note"),
    [
        (
            "In /a, b.csv, 1,200 of the records repeat another on every compared field. If they are the same people,"
            " remove the duplicates with linkdb dedupe, or let them share a partner with --relation many-to-one.",
            Note("left_repeats", file="/a, b.csv", count=1200),
        ),
        (
            "The search was over its budget of pairs, and left out the least promising. About 2 of the expected missed"
            " links lie outside it. To search further, raise `max_pairs` in a spec.",
            Note("over_budget", count=2),
        ),
        (
            "Pass 2 made no links: its block, l.x = 'a, b', holds no pair that reaches the floor.",
            Note("empty_pass", pass_number=2, sql="l.x = 'a, b'"),
        ),
        (
            "day 1: values that are not a real date count as missing (1,234).",
            Note("unreadable", field="day 1", field_kind="date", count=1234),
        ),
        ("Record 731 is odd.", Note("unknown", sentence="Record 731 is odd.")),
    ],
)
def test_an_old_sentence_becomes_a_note(sentence, note):
    assert parse_note(sentence) == note


LINKS, DEDUPES = ("plain", "link", "blake"), ("dedupe", "single")
COMMANDS = {
    "plain": "link a.csv b.csv",
    "link": "link a.csv b.csv --spec link.toml --decisions decisions.csv",
    "blake": "link a.csv b.csv --spec blake.toml",
    "dedupe": "dedupe register.csv visits.csv --spec dedupe.toml",
    "single": "dedupe visits.csv",
}


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    with tarfile.open(STORED / "runs.tar.xz") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def stored(unpacked, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(unpacked, tmp_path / "files"))


@pytest.fixture
def succeeds(cli, stored):
    def call(command, *more):
        result = cli(*command.split(), *more)
        assert result.status == 0, result.err
        return result.out

    return call


def assert_same_table(new, old):
    pd.testing.assert_frame_equal(pd.read_csv(new), pd.read_csv(old), atol=1e-4)


def held(path, query):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute(query).fetchall()


@pytest.mark.parametrize("name", COMMANDS)
def test_an_old_model_gives_its_old_result(succeeds, name):
    assert linkdb.open_run(f"{name}.duckdb").model == load_model(f"{name}.json")
    ending = "duckdb" if name in ("plain", "single") else "json"
    succeeds(f"{COMMANDS[name]} --model {name}.{ending} -o new.csv")
    assert_same_table("new.csv", f"{name}.csv")


@pytest.mark.parametrize("name", ["link", "blake", "dedupe"])
def test_an_old_spec_is_read_whole_and_fits_again(succeeds, name):
    written, read = tomllib.loads(Path(f"{name}.toml").read_text()), msgspec.to_builtins(load_spec(f"{name}.toml"))
    assert written.keys() == read.keys() and list(written.get("fields", ())) == list(read.get("fields", ()))
    succeeds(f"{COMMANDS[name]} -o new.duckdb")
    old, new = (set(held(path, "select left_id, right_id from links")) for path in (f"{name}.duckdb", "new.duckdb"))
    assert len(old & new) >= 0.9 * len(old | new)


@pytest.mark.parametrize("name", COMMANDS)
def test_an_old_run_opens_whole(stored, name):
    tables = [table for (table,) in held(f"{name}.duckdb", "select table_name from duckdb_tables()")]
    before = {table: held(f"{name}.duckdb", f"from {table} order by all") for table in tables}
    run = linkdb.open_run(f"{name}.duckdb")
    run.save("again.csv", "again.duckdb")
    assert_same_table("again.csv", f"{name}.csv")
    for table in set(tables) - {"linkdb_run", "linkdb_findings"}:
        assert held("again.duckdb", f"from {table} order by all") == before[table], table
    again = linkdb.open_run("again.duckdb")
    assert (again.summary, again.spec, again.model, again.findings) == (run.summary, run.spec, run.model, run.findings)


@pytest.mark.parametrize("name", LINKS)
def test_every_command_takes_an_old_run_of_link(succeeds, name):
    run, (left_id, right_id) = f"{name}.duckdb", held(f"{name}.duckdb", "select left_id, right_id from links")[-1]
    succeeds(f"report {run} -o report.html")
    page = Path("report.html").read_text("utf-8")
    for kept in ("Validation against truth.csv", "Logistic regression", "(MaCSim)</h2>", "Ways to block"):
        assert (kept in page) == (name != "plain")
    assert WITHHELD not in page and str(right_id) in succeeds(f"explain {run} {left_id}")
    succeeds(f"review {run} --between -100 100")
    assert "Sensitivity" in succeeds(f"validate {run} --reference truth.csv")
    assert "Std. difference" in succeeds(f"bias {run}")
    assert "age" in succeeds(f"analyse {run} --formula", "length_of_stay ~ age")
    assert "Accuracy" in succeeds(f"simulate {run} --simulations 20")
    assert "trust" in succeeds(f"blocks {run} trust --simulations 20")
    assert len(linkdb.open_run(run).findings.analyses) == (1 if name == "plain" else 2)
    if name != "link":  # a script takes no decisions
        connection = duckdb.connect()
        connection.execute("create table a as from 'a.csv'; create table b as from 'b.csv'")
        connection.execute(succeeds(f"sql {run} --left a --right b"))
        query = "select left_id::varchar, right_id::varchar from links order by all"
        assert connection.execute(query).fetchall() == held(run, query)


@pytest.mark.parametrize("name", DEDUPES)
def test_every_command_takes_an_old_run_of_dedupe(succeeds, name):
    run, (left_id, right_id) = f"{name}.duckdb", held(f"{name}.duckdb", "select left_id, right_id from links")[0]
    succeeds(f"report {run} -o report.html")
    page = Path("report.html").read_text("utf-8")
    assert WITHHELD not in page and ("Validation against people.csv" in page) == (name == "single")
    assert str(right_id) in succeeds(f"explain {run} {left_id}")
    for pair in held(run, "select left_id, right_id from candidates order by probability, weight desc limit 3"):
        assert "forename" in succeeds(f"explain {run}", *map(str, pair))
    succeeds(f"review {run} --between -100 100")
    assert "Precision" in succeeds(f"validate {run} --reference {name}.csv")

    labels = "select id::varchar, cluster::varchar from clusters"
    before = set(held(run, labels))
    assert linkdb.update(run, remove=[left_id]).removed == 1
    assert len(set(held(run, labels)) & before) >= len(before) - 3 and held(run, "select 1 from linkdb_index")


def test_an_old_summary_keeps_its_hint_to_pair_columns(stored):
    assert "pair them in a spec" in str(linkdb.open_run("plain.duckdb"))
    assert "pair them in a spec" not in str(linkdb.open_run("link.duckdb"))
