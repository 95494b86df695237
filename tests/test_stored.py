"""Models that an earlier version saved, in format 1. It fitted them on the tables that are made here."""

import csv
import json
from pathlib import Path

import pytest
from carry_over import World, trial
from situations import headed

import linkdb
from linkdb.model import load_model, parse_model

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
