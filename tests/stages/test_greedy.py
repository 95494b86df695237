"""The greedy template against the sequential algorithm."""

import random
from types import SimpleNamespace

import numpy as np
import oracle
import pytest

from linkdb.engines import DuckDB
from linkdb.model.relation import Relation
from linkdb.stages.resolve.linker import greedy


def in_rounds(weighed, exclusive=True):
    engine, (left, right) = DuckDB(), np.array(list(weighed)).T.copy()
    pairs = engine.put(left_record=left, right_record=right, weight=np.array(list(weighed.values())))
    data = SimpleNamespace(
        left_ids=engine.put(left_record=np.unique(left), left_id=np.unique(left)),
        right_ids=engine.put(right_record=np.unique(right), right_id=np.unique(right)),
    )
    ranked = engine.table("stages/resolve/ranked", probabilities=pairs, data=data, by_weight=True, only_likely=True)
    links = greedy(engine, ranked, Relation.ONE_TO_ONE if exclusive else Relation.MANY_TO_ONE)
    return sorted(engine.execute(f"from {links}"))


@pytest.mark.parametrize("exclusive", [True, False])
@pytest.mark.parametrize(("size", "distinct_weights"), [(20, 1), (60, 3), (400, 1000)])
def test_rounds_equal_the_sequential_algorithm(size, distinct_weights, exclusive):
    rng = random.Random(size)
    weighed = {(rng.randrange(size), rng.randrange(size)): rng.randrange(distinct_weights) for _ in range(1000)}
    assert in_rounds(weighed, exclusive) == sorted(oracle.greedy(weighed, exclusive))


def test_a_falling_chain_of_a_thousand_pairs_links_every_other_one():
    chain = {((k + 1) // 2, k // 2): -k for k in range(1000)}
    assert in_rounds(chain) == [(k, k) for k in range(500)]
