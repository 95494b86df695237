"""A saved run answers the common questions from a plain read-only connection."""

import random
import re
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from patients import records, repeated

import linkdb


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return linkdb.synth("cohort", tmp_path_factory.mktemp("cohort"), scale=0.01, noise=3)[:2]


@pytest.mark.parametrize("relation", ["one-to-one", "many-to-one"])
def test_the_macros_agree_with_linkdb(cohort, tmp_path, relation):
    run = linkdb.link(*cohort, threshold=2, relation=relation)
    run.save(tmp_path / "run.duckdb")
    with duckdb.connect(tmp_path / "run.duckdb", read_only=True) as con:
        for bits in (2, 15):
            again = linkdb.link(*cohort, model=run.model, threshold=bits)
            query = f"select left_id, right_id, weight from links_at({bits})"
            assert con.sql(query).fetchall() == [row[:3] for row in again.links.fetchall()] == run.sql(query).fetchall()
        with pytest.raises(duckdb.Error, match="did not search under 2"):
            con.sql("from links_at(1)").fetchall()

        left, right, weight = con.sql("select left_id, right_id, weight from links order by weight").fetchall()[0]
        explained = run.explain(left)
        rivals = con.execute("select right_id from candidates_of(?)", [int(left)]).fetchall()
        assert [each for (each,) in rivals] == [each.right_id for each in explained.candidates]
        rows = con.execute("from why(?, ?)", [left, right]).fetchall()
        assert rows == [(f.field, f.left, f.right, f.level, f.weight) for f in explained.fields]
        assert sum(row[-1] for row in rows) == pytest.approx(weight)


def test_columns_have_comments(files, plain_run):
    plain_run.save("run.duckdb")
    with duckdb.connect("run.duckdb", read_only=True) as con:
        bare = con.sql("select distinct table_name from duckdb_columns() where comment is null").fetchall()
    assert not {"links", "candidates", "unlinked", "weights", "clusters", "decisions", "linkdb_run"} & {*sum(bare, ())}


def test_a_macro_of_the_users_own_is_kept_and_never_called(files, refused, plain_run):
    plain_run.save("run.duckdb")
    plain_run.save("run.duckdb")
    with duckdb.connect("run.duckdb") as con:
        con.execute("create or replace macro links_at(bits) as table select error('called')")
        con.execute("create macro duckdb_views() as table select error('called')")
    assert len(linkdb.open_run("run.duckdb").sql("from links_at(12)").fetchall()) > 1
    assert "did not make" in refused("link", *files, "-o", "run.duckdb")


RECIPES = re.findall(r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/sql.md").read_text("utf-8"), re.DOTALL)


def test_the_recipes_run(cohort, tmp_path):
    run = linkdb.link(*cohort)
    run.save(tmp_path / "run.duckdb")
    linked = run.links.fetchall()[0][0]
    assert len(RECIPES) > 1
    with duckdb.connect(tmp_path / "run.duckdb", read_only=True) as con:
        for recipe in RECIPES[:-1]:
            assert con.sql(recipe.replace("(17)", f"({linked})")).fetchall(), recipe


def test_episodes_reduce_to_patients():
    draw, start, end = random.Random(0), date(2013, 11, 30), date(2017, 3, 31)
    rows = []
    for patient in range(300):
        near = date(2013, 6, 1) + timedelta(draw.randrange(1600))
        for lag in draw.sample([-2500, -1500, -45, -31, -30, -5, 0, 20, 400], 4):
            day, codes = near + timedelta(lag), (draw.choice(["C181", "C20", "K57"]), draw.choice(["H071", "H221"]))
            rows.append((patient, len(rows), day, day, draw.randrange(40, 90), *codes))
    episodes = pd.DataFrame(
        rows, columns=["patient", "episode", "admitted", "operated", "age", "diagnosis", "procedure"]
    )

    expected = set()
    for patient, group in episodes.sort_values("admitted").groupby("patient"):
        cancers = [each for each in group.itertuples() if each.diagnosis != "K57"]
        if not (first := next((each for each in cancers if start <= each.admitted <= end), None)):
            continue
        since = (first.admitted - pd.DateOffset(years=5)).date()
        earliest = max(start, first.admitted - timedelta(30))
        major = [each for each in group.itertuples() if each.procedure == "H071" and earliest <= each.operated <= end]
        if major and not any(since <= each.admitted < first.admitted for each in cancers):
            expected.add((patient, first.age, major[0].episode))
    found = duckdb.connect().register("episodes", episodes).sql(RECIPES[-1]).select("id, age, episode").fetchall()
    assert sorted(found) == sorted(expected) and len(found) > 50


@pytest.mark.parametrize("command", ["link", "dedupe"])
def test_why_weighs_a_pair_that_was_no_candidate_as_explain_does(command, tmp_path):
    table = records(repeated(range(60), most=2), slips=0.5)
    spec = {"fields": {"forename": {"levels": ["typo", "prefix 2"]}, "born": {"levels": ["year"]}, "postcode": {}}}
    tables = [table] if command == "dedupe" else [table.iloc[::2], table.iloc[1::2]]
    run = getattr(linkdb, command)(*tables, spec=spec)
    run.save(tmp_path / "run.duckdb")
    pairs = [(left, right) for left in ("1", "5") for right in ("2", "4", "10", "20", "30", "40")]
    with duckdb.connect(tmp_path / "run.duckdb", read_only=True) as plain:
        explained = [run.explain(*pair) for pair in pairs]
        for pair, each in zip(pairs, explained, strict=True):
            expected = [(field.field, field.left, field.right, field.level, field.weight) for field in each.fields]
            assert plain.execute("from why(?, ?)", pair).fetchall() == expected
    assert any(
        each.probability is None and {"agrees", "differs"} < {"agrees", *(f.level for f in each.fields)}
        for each in explained
    )
    assert linkdb.open_run(tmp_path / "run.duckdb").sql("from why('5', '40')").fetchall() == expected
