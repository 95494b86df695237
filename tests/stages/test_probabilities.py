"""Probabilities against the exact enumeration of matchings."""

import math
import random
from fractions import Fraction

import numpy as np
import oracle
import pytest
from msgspec.structs import replace
from oracle import BIT, records, table

import linkdb
from linkdb.engines import DuckDB
from linkdb.model.relation import Relation
from linkdb.model.summary import expected_errors
from linkdb.stages.score.probabilities import probabilities as with_probabilities

MODEL = oracle.fixed_model(a=(0.9, 0.1))


def probabilities(odds, relation="one-to-one"):
    engine, (left, right) = DuckDB(), np.array(list(odds)).T.copy()
    weight = np.array([round(BIT * math.log2(each)) for each in odds.values()])
    pairs = engine.put(left_record=left, right_record=right, weight=weight)
    scored = with_probabilities(engine, pairs, replace(MODEL, relation=Relation(relation)), prior=0)
    return {(i, j): p for i, j, p in engine.execute(f"select left_record, right_record, probability from {scored}")}


def assert_exact(graphs, relation="one-to-one"):
    """Score graphs that share no record in one go."""
    graphs = [{(100 * k + i, 100 * k + j): r for (i, j), r in odds.items()} for k, odds in enumerate(graphs)]
    exact = {edge: p for odds in graphs for edge, p in oracle.marginals(odds, relation == "one-to-one").items()}
    found = probabilities({edge: r for odds in graphs for edge, r in odds.items()}, relation)
    assert found == pytest.approx(exact, rel=1e-5, abs=0)


def random_tree(rng, most_bits):
    edges = [(0, 0)]
    for new in range(1, rng.randint(1, 9)):
        left, right = rng.choice(edges)
        edges.append(rng.choice([(left, new), (new, right)]))
    return {edge: Fraction(2) ** rng.randint(-6, most_bits) for edge in edges}


@pytest.mark.parametrize("most_bits", [8, 80, 400])
def test_trees_are_exact_even_in_their_smallest_probabilities(most_bits):
    rng = random.Random(most_bits)
    assert_exact([random_tree(rng, most_bits) for _ in range(60)])


def test_many_to_one_is_exact_on_any_graph():
    rng = random.Random(0)
    graphs = [{(i, j): 2 ** rng.uniform(-5, 60) for i in range(3) for j in range(3)} for _ in range(20)]
    assert_exact(graphs, "many-to-one")


def test_twins_are_not_overconfident():
    odds = {(0, 0): 2e4, (0, 1): 1e4, (1, 0): 1e4, (1, 1): 2e4}
    assert oracle.marginals(odds)[0, 0] == pytest.approx(0.8, abs=1e-3)
    assert probabilities(odds) == pytest.approx(oracle.marginals(odds), abs=1e-3)


def test_dense_graphs_are_near_exact_and_promise_no_left_record_twice():
    rng = random.Random(0)
    graphs = [{(k + i, k + j): 2 ** rng.uniform(-4, 14) for i in range(3) for j in range(4)} for k in range(0, 400, 4)]
    exact = {edge: p for odds in graphs for edge, p in oracle.marginals(odds).items()}
    found = probabilities({edge: r for odds in graphs for edge, r in odds.items()})
    assert np.mean([abs(found[edge] - exact[edge]) for edge in exact]) < 0.025
    assert min(found.values()) >= 0
    assert np.bincount([left for left, _ in found], list(found.values())).max() <= 1 + 1e-9


def test_odds_beyond_a_double_do_not_overflow():
    found = probabilities({(0, 0): 2**3000, (1, 0): 2**20, (2, 2): 2**3000, (2, 3): 2**3000})
    assert found == pytest.approx({(0, 0): 1, (1, 0): 0, (2, 2): 0.5, (2, 3): 0.5})


def test_two_good_links_beat_one_better_link_unless_a_threshold_makes_it_greedy():
    left = table(records(best=["x", None], across=["y", None], down=[None, "z"]))
    right = table(records(best=["x", None], across=[None, "y"], down=["z", "other"]))
    m = 1 - 1e-6
    model = oracle.fixed_model(best=(m, m / 4000), across=(m, m / 3600), down=(m, m / 3600))
    assert oracle.links(linkdb.link(left, right, id="id", model=model)) == {(1, 2), (2, 1)}
    assert oracle.links(linkdb.link(left, right, id="id", model=model, spec={"threshold": 5})) == {(1, 1)}


@pytest.mark.parametrize(("left", "right", "ambiguous"), [("ab", "aab", 1), ("aab", "ab", 2), ("aab", "aab", 2)])
def test_identical_rivals_are_ambiguous_and_not_linked(left, right, ambiguous):
    model = oracle.fixed_model(key=(0.9999, 1e-9))
    run = linkdb.link(table(records(key=left)), table(records(key=right)), id="id", model=model)
    assert oracle.links(run) == {(len(left), len(right))}
    assert run.summary.ambiguous == ambiguous
    assert run.sql("select reason from unlinked").fetchall() == [("ambiguous",)] * ambiguous
    assert "If they are the same people, give --relation" in run.summary.notes[-1]


def test_error_rates_follow_from_the_probabilities():
    engine, ids = DuckDB(), np.arange(3)
    candidates = engine.put(left_record=ids, right_record=ids, probability=np.array([0.9, 0.8, 0.3]))
    links = engine.store("links", f"from {candidates} where probability > 0.5")
    (counts,) = engine.rows("stages/assess/expected_errors", candidates=candidates, links=links)
    assert expected_errors(*counts) == (2, 0.3, 0.3, 0.15, 0.15)
