"""A feed that has gone wrong is caught, and a sound one is not."""

import json
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from feeds import FAULTS, feed

import linkdb


@pytest.fixture(scope="module")
def sound():
    return linkdb.link(*feed(0))


@pytest.fixture(scope="module")
def script(sound):
    return linkdb.sql(sound, left="a", right="b")


def warehouse(left, right):
    connection = duckdb.connect()
    connection.from_df(left).create("a")
    connection.from_df(right).create("b")
    return connection


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_feed_stops_the_command_and_the_script(sound, script, fault, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (change, message), (left, right) = FAULTS[fault], feed(1)
    left.to_csv("a.csv", index=False)
    change(right).to_csv("b.csv", index=False)
    sound.save("model.json", "run.duckdb")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli("link", "a.csv", "b.csv", "--model", "model.json", "--expect", "run.duckdb", "-o", "run.duckdb")
    assert result.status == 3 and message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before

    connection = warehouse(left, change(right)).execute("create table links as select 1 as left_id")
    with pytest.raises(duckdb.Error, match=message):
        connection.execute(script)
    assert connection.rollback().execute("from links").fetchall() == [(1,)]


@pytest.mark.parametrize("fault", ["swapped", "recoded"])
def test_a_fit_that_would_mend_the_feed_is_stopped_too(sound, fault):
    left, right = feed(1)
    with pytest.raises(linkdb.CheckFailed, match="is now read in another way"):
        linkdb.link(left, FAULTS[fault][0](right), expect=sound)


def test_sound_feeds_raise_no_alarm(sound):
    for seed in range(2, 6):
        run = linkdb.link(*feed(seed), model=sound.model, expect=sound)
        assert not run.summary.drift and run.model == sound.model


def test_a_saved_model_names_what_has_drifted_in_a_batch_of_any_size(sound):
    left, right = feed(1)
    summary = linkdb.link(left.head(150), FAULTS["half blank"][0](right), model=sound.model).summary
    assert [(each.measure, each.field) for each in summary.drift] == [("missing", "area")]
    assert "area is missing in 50% of the right table" in str(summary) and summary.note_details[0].kind == "drifted"


def test_a_batch_gets_its_own_match_rate(sound):
    left, right = feed(1)
    strangers = linkdb.link(left, feed(2)[1], model=sound.model)
    assert strangers.summary.links == 0 and strangers.summary.note_details[0].kind == "fewer_matches"
    again = linkdb.link(left, right, model=strangers.model)
    assert again.model.match_rate == pytest.approx(len(set(left.id) & set(right.id)) / len(left), abs=0.05)


def test_a_schema_can_be_what_is_expected(sound, tmp_path):
    sound.save(schema := f"{tmp_path}/warehouse.duckdb::linkage")
    left, right = feed(1)
    with pytest.raises(linkdb.CheckFailed, match="records in the left table"):
        linkdb.link(left.head(200), right, model=sound.model, expect=schema)
    with pytest.raises(linkdb.InputError, match="same kind"):
        linkdb.dedupe(left, expect=schema)


def test_compare_counts_the_links_gained_lost_and_moved(sound, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    left, right = feed(0)
    right = pd.concat(
        [right.iloc[10:].replace({"id": {right.id.iloc[10]: "new"}}), left.head(7).assign(id=list("abcdefg"))]
    )
    new = linkdb.link(left, right, model=sound.model)
    sound.save("old.duckdb")
    new.save("new.duckdb")
    was, now = ({left: right for left, right, *_ in run.links.fetchall()} for run in (sound, new))
    expected = dict.fromkeys(now.keys() - was.keys(), "gained") | dict.fromkeys(was.keys() - now.keys(), "lost")
    expected |= {id: "moved" for id in was.keys() & now.keys() if was[id] != now[id]}
    assert set(expected.values()) == {"gained", "lost", "moved"}

    found = json.loads(cli("compare", "old.duckdb", "new.duckdb", "--json", "-o", "changes.csv").out)
    assert dict(pd.read_csv("changes.csv", dtype=str)[["id", "change"]].to_numpy()) == expected
    assert found["kept"] == len(was.items() & now.items()) and found["changes"] == []
    assert f"{found['gained']} gained one" in str(linkdb.compare(sound, new))
