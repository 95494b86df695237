"""Why a record was, or was not, linked: the same from a live run and a saved one."""

import json
import math

import msgspec
import pandas as pd
import pytest

import linkdb

FIELDS = {name: {"m": 0.9, "u": 0.01} for name in ("dob", "area", "code")}
AGREES, DIFFERS = math.log2(0.9 / 0.01), math.log2(0.1 / 0.99)


@pytest.fixture(scope="module")
def runs(shared_people, tmp_path_factory):
    """Left 2 has two identical partners, and left 3 a slip in its code."""
    left = [row | {"code": "slip"} if row["id"] == "3" else row for row in shared_people.left]
    right = [*shared_people.right, left[1] | {"id": "twin"}]
    path = tmp_path_factory.mktemp("run") / "run.duckdb"
    live = linkdb.link(pd.DataFrame(left), pd.DataFrame(right), spec={"fields": FIELDS})
    live.save(path)
    return {"live": live, "saved": linkdb.open_run(path), "path": path}


@pytest.fixture(params=["live", "saved"])
def run(runs, request):
    return runs[request.param]


def test_a_link_is_weighed_field_by_field(run):
    why = run.explain(3)
    assert (why.right_id, why.linked, why.fields[2].left) == ("103", True, "slip")
    assert [field.level for field in why.fields] == ["agrees", "agrees", "differs"]
    assert [field.weight for field in why.fields] == pytest.approx([AGREES, AGREES, DIFFERS], abs=1e-5)
    assert run.sql("select weight, probability from links where left_id = '3'").fetchall() == [
        (why.weight, why.probability)
    ]


def test_an_ambiguous_record_shows_both_rivals(run):
    why = run.explain(2)
    assert not why.linked and "ambiguous" in why.verdict
    assert {each.right_id for each in why.candidates[:2]} == {"102", "twin"}


def test_a_record_with_no_candidate_says_so(run):
    why = run.explain(33)
    assert (why.linked, why.probability, why.candidates) == (False, None, ())
    assert "33 is not linked (no candidate)" in why.verdict


def test_a_pair_that_was_never_searched_is_weighed(run):
    why = run.explain(1, 105)
    assert (why.linked, why.probability) == (False, None)
    assert why.weight == pytest.approx(3 * DIFFERS, abs=1e-5)
    assert "1 is linked to 101" in why.verdict and "105 was not one of its candidates" in why.verdict


def test_learned_weights_and_expressions_survive_saving(files):
    fields = {"year": {"left": "year(dob)", "right": "year(dob)"}, "area": {}, "code": {}, "sex": {}}
    live = linkdb.link(*files, spec={"fields": fields, "passes": [{"block": "l.sex = r.sex"}]})
    live.save("run.duckdb")
    saved = linkdb.open_run("run.duckdb")
    for ids in [(1,), (33,), (1, 105)]:
        assert saved.explain(*ids) == live.explain(*ids)


def test_the_command_prints_text_or_json(runs, cli):
    why = linkdb.explain(runs["path"], 3)
    text = cli("explain", str(runs["path"]), "3").out
    assert "3 is linked to 103" in text and f"{2 * AGREES + DIFFERS:+.2f}" in text
    assert json.loads(cli("explain", str(runs["path"]), "3", "--json").out) == json.loads(msgspec.json.encode(why))


@pytest.mark.parametrize(("ids", "message"), [(["O'Neil"], "No left record"), ([1, 1], "No right record")])
def test_an_unknown_id_is_refused(run, ids, message):
    with pytest.raises(linkdb.InputError, match=message):
        run.explain(*ids)
