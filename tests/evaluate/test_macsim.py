"""MaCSim's samplers, against whole arrays and the closed form."""

from collections import Counter
from itertools import islice, product

import numpy as np
import pytest

from linkdb.evaluate.macsim import Settings
from linkdb.evaluate.macsim.chain import states
from linkdb.evaluate.macsim.design import Blocks, Fields

M, U, G = np.array(
    [[0.97, 0.91, 0.95, 0.999, 0.8, 0.975], [0.198, 0.0025, 0.018, 0.499, 0.18, 0.56], [0, 0.08, 0, 0, 0.1, 0.02]]
)
PAPER = Fields(M / (1 - G), U / (1 - G))
WEAK = Fields(np.array([0.9, 0.8, 0.7, 0.4]), np.array([0.2, 0.3, 0.6, 0.1]))


def blocks(*parts):
    """Each part is a block: its left and right records' missing fields, and how many, from the first, are partners."""
    (lefts, left), (rights, right) = (
        np.unique(np.vstack([part[side] for part in parts]), axis=0, return_inverse=True) for side in (0, 1)
    )
    by_block = np.split(right, np.cumsum([len(part[1]) for part in parts])[:-1])
    partner = [
        own[i] if i < part[2] else -1 for own, part in zip(by_block, parts, strict=True) for i in range(len(part[0]))
    ]
    sizes = np.array([np.bincount(own, minlength=len(rights)) for own in by_block])
    return Blocks(
        lefts, rights, sizes, np.repeat(range(len(parts)), [len(p[0]) for p in parts]), left, np.array(partner)
    )


def closed_form(missing, rivals, cutoff):
    """The chance that the partner comes first in its own row, and is above the cut-off."""
    partner, rival = Counter(), Counter()
    a, b = PAPER.partner[~missing], PAPER.rival[~missing]
    for agrees in map(np.array, product([True, False], repeat=len(a))):
        on_partner, on_rival = np.where(agrees, a, 1 - a), np.where(agrees, b, 1 - b)
        weight = np.log2(on_partner / on_rival).sum()
        partner[weight] += on_partner.prod()
        rival[weight] += on_rival.prod()
    total, under, n = 0, 0, rivals + 1
    for weight in sorted(partner):
        upto = under + rival[weight]
        total += (weight > cutoff) * partner[weight] * (upto**n - under**n) / (n * rival[weight])
        under = upto
    return total


def whole_arrays(fields, part, cutoff, simulations, rng):
    """Each simulation's correct links for each record, and its other links, by sorting every pair."""
    left, right, linked = part
    chance = np.where(
        (np.eye(len(left), len(right)) * (np.arange(len(left)) < linked)[:, None])[..., None],
        fields.partner,
        fields.rival,
    )
    correct, false = np.zeros((simulations, len(left))), np.zeros(simulations)
    for simulation in range(simulations):
        weights = (np.where(rng.random(chance.shape) < chance, *fields.bits[::-1]) * ~(left[:, None] | right)).sum(
            axis=2
        )
        rows, columns = set(), set()
        for cell in np.argsort(-weights - 1e-7 * rng.random(weights.shape), axis=None).tolist():
            i, j = divmod(cell, len(right))
            if i not in rows and j not in columns and weights[i, j] > cutoff:
                rows.add(i), columns.add(j)
                correct[simulation, i] = i == j < linked
        false[simulation] = len(rows) - correct[simulation].sum()
    return correct, false


def test_the_chain_keeps_m_and_u_and_moves():
    fields = Fields(np.append(PAPER.partner, 0.3), np.append(PAPER.rival, 0.8))
    kept = np.array(
        [cells.copy() for cells in islice(states(fields, np.arange(59), 400, np.random.default_rng(0)), 150)]
    )
    own = np.eye(59, 400, dtype=bool)
    late = kept[50:].transpose(2, 0, 1, 3)
    assert late[..., own].mean(axis=(1, 2)) == pytest.approx(fields.partner, abs=0.02)
    one_state = np.sqrt(fields.rival * (1 - fields.rival) / (~own).sum())
    assert (abs(late[..., ~own].mean(axis=(1, 2)) - fields.rival) < 3 * one_state).all()
    assert (kept[0] != kept[-1]).any(axis=(0, 2)).all()


def test_both_samplers_agree_with_the_closed_form_on_the_papers_block():
    left = np.random.default_rng(1).random((59, 6)) < G
    block, expected = blocks((left, np.zeros((400, 6), bool), 59)), np.mean([closed_form(row, 399, 4) for row in left])
    for sampler, simulations in (("fast", 5000), ("chain", 1000)):
        found = Settings(sampler, simulations, 0).tally(PAPER, block, np.array([4.0])).rows()[0].accuracy
        # The closed form ignores conflicts over a right record, which change the fourth decimal.
        assert found.mean == pytest.approx(expected, abs=found.high - found.low + 0.001)


def test_accuracy_is_0_983_at_a_cutoff_of_4():
    rng = np.random.default_rng(0)
    census = blocks(*((rng.random((59, 6)) < G, np.zeros((400, 6), bool), 59) for _ in range(100)))
    found = Settings("fast", 100, 0).tally(PAPER, census, np.array([4.0])).rows()[0]
    assert found.accuracy.mean == pytest.approx(0.983, abs=0.002)


@pytest.mark.parametrize("shapes", [[(6, 6, 6)], [(12, 3, 2), (1, 1, 1)], [(4, 30, 2), (7, 8, 5), (2, 1, 0)]])
def test_the_samplers_equal_whole_arrays_on_uneven_blocks_with_missing_values(shapes):
    rng, cutoffs, simulations = np.random.default_rng(len(shapes)), [-15.0, 1.3], 2000
    parts = [(rng.random((left, 4)) < 0.2, rng.random((right, 4)) < 0.2, linked) for left, right, linked in shapes]
    sizes = {"fast": 10 * simulations, "chain": simulations // 4}
    tallies = {name: Settings(name, n, 0).tally(WEAK, blocks(*parts), np.array(cutoffs)) for name, n in sizes.items()}
    for place, cutoff in enumerate(cutoffs):
        correct, false = zip(*(whole_arrays(WEAK, part, cutoff, simulations, rng) for part in parts), strict=True)
        correct, false = np.hstack(correct), sum(false)
        fdr = false / np.maximum(false + correct.sum(axis=1), 1)
        for sampler, tally in tallies.items():
            error = (1 / simulations + 1 / sizes[sampler]) ** 0.5
            assert tally.relinked(cutoff) == pytest.approx(correct.mean(axis=0), abs=2 * error), sampler
            assert tally.rows()[place].fdr.mean == pytest.approx(fdr.mean(), abs=4 * error * fdr.std()), sampler


def test_the_intervals_cover_the_mean():
    block = blocks((np.zeros((10, 4), bool), np.zeros((20, 4), bool), 8))
    found = [Settings("fast", 100, seed).tally(WEAK, block, np.array([0.0])).rows()[0].accuracy for seed in range(100)]
    mean = np.mean([each.mean for each in found])
    assert 88 <= sum(each.low <= mean <= each.high for each in found) < 100
