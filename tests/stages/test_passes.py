"""Sequential passes, and many-to-one."""

import math
import random

import oracle
import pytest
from oracle import BIT, records, table

import linkdb

MODEL = oracle.fixed_model(key=(0.999, 1e-6))


def link(left, right, *blocks, model=MODEL, **spec):
    passes = [{"block": block} for block in blocks]
    return linkdb.link(table(left), table(right), id="id", model=model, spec={"passes": passes, **spec})


@pytest.mark.parametrize("relation", ["one-to-one", "many-to-one"])
def test_each_pass_is_greedy_on_the_records_still_unlinked(relation, monkeypatch):
    monkeypatch.setattr("linkdb.stages.search.tree.JOIN_COST", 2)
    rng, exclusive = random.Random(0), relation == "one-to-one"
    left, right = (records(**{k: rng.choices(range(6), k=50) for k in ("a", "b", "c", "x", "y")}) for _ in range(2))
    model = oracle.fixed_model(a=(0.9, 0.1), b=(0.8, 0.1), c=(0.7, 0.1))
    blocks = {
        "l.x = r.x and l.y = r.y": lambda a, b: a["x"] == b["x"] and a["y"] == b["y"],
        "l.x = r.x or l.y = r.y": lambda a, b: a["x"] == b["x"] or a["y"] == b["y"],
        None: lambda a, b: True,
    }
    open_, expected = {pair: w for pair, w in oracle.weights(model, left, right).items() if w >= 2 * BIT}, set()
    for number, holds in enumerate(blocks.values(), 1):
        made = oracle.greedy({(i, j): w for (i, j), w in open_.items() if holds(left[i - 1], right[j - 1])}, exclusive)
        assert made
        expected |= {(i, j, number) for i, j in made}
        open_ = {(i, j): w for (i, j), w in open_.items() if not any(i == k or (exclusive and j == n) for k, n in made)}

    run = link(left, right, *blocks, model=model, threshold=2, relation=relation)
    assert set(run.sql("select left_id::int, right_id::int, pass from links").fetchall()) == expected
    assert set(oracle.candidates(run)) >= oracle.links(run)


def test_a_pass_whose_block_holds_no_pairs_is_named():
    run = link(records(key="abc", x="ppp"), records(key="abc", x="qqq"), "l.x = r.x", None)
    assert [each.links for each in run.summary.passes] == [0, 3]
    assert any("Pass 1" in note and "l.x = r.x" in note for note in run.summary.notes)
    assert math.isfinite(run.summary.fdr + run.summary.fnr)


def test_a_pass_may_find_every_record_linked_already():
    people = records(key="abc")
    run = link(people, people, None, "l.key = r.key")
    assert [each.links for each in run.summary.passes] == [3, 0]


def test_matches_outside_every_block_count_as_missed():
    run = link(records(key="abcdefghij", x="p" * 10), records(key="abcdefghij", x="p" * 8 + "qq"), "l.x = r.x")
    assert run.summary.links == 8
    assert run.summary.fnr == pytest.approx(0.2, abs=0.005)
    assert run.sql("select reason from unlinked").fetchall() == [("outside every block",)] * 2


def test_many_to_one_lets_left_records_share_a_partner():
    run = link(records(key="aaabz"), records(key="abc"), relation="many-to-one")
    assert oracle.links(run) == {(1, 1), (2, 1), (3, 1), (4, 2)}
