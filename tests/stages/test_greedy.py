"""The greedy template against the sequential algorithm."""

import random

import numpy as np
import oracle
import pytest

from linkdb.engines import Engine


def in_rounds(weighed, exclusive=True):
    engine, (left, right) = Engine(), np.array(list(weighed)).T.copy()
    engine.put("probabilities", left_record=left, right_record=right, weight=np.array(list(weighed.values())))
    for side, ids in (("left", np.unique(left)), ("right", np.unique(right))):
        engine.put(f"{side}_ids", **{f"{side}_record": ids, f"{side}_id": ids})
    engine.table("stages/resolve/ranked", by_weight=True, likely=True)
    return sorted(engine.rows("stages/resolve/greedy", exclusive=exclusive))


@pytest.mark.parametrize("exclusive", [True, False])
@pytest.mark.parametrize(("size", "distinct_weights"), [(20, 1), (60, 3), (400, 1000)])
def test_rounds_equal_the_sequential_algorithm(size, distinct_weights, exclusive):
    rng = random.Random(size)
    weighed = {(rng.randrange(size), rng.randrange(size)): rng.randrange(distinct_weights) for _ in range(1000)}
    assert in_rounds(weighed, exclusive) == sorted(oracle.greedy(weighed, exclusive))


def test_a_falling_chain_of_a_thousand_pairs_links_every_other_one():
    chain = {((k + 1) // 2, k // 2): -k for k in range(1000)}
    assert in_rounds(chain) == [(k, k) for k in range(500)]
