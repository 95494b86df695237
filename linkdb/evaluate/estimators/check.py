"""A check that needs no labels. A left record has one partner at most, so its other pairs are known non-matches."""

import math

import numpy as np

from linkdb.engines import Table
from linkdb.evaluate.estimators.simrate import chance_shares, run_prior
from linkdb.model.findings import Check
from linkdb.model.model import BIT
from linkdb.runs.results import Results
from linkdb.stages.score.matches import Matches, simulate_matches
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.sample import left_sample, sample_records
from linkdb.stages.score.weights import Floats
from linkdb.stages.search import Budget, Joins, Search, pair_budget

RECORDS, ROUNDS, BUDGET_SHARE = 5_000, 5, 0.25
UNDER_EVEN, BINS = 2, 60
"""Pairs are counted for each bit, from this many under even odds. The last bin has no end."""
PRIOR_PAIRS = 2
LEAST_RATIO, DEVIATIONS = 1.5, 3


def check_model(run: Results, seed: int) -> Check | None:
    """None if the model made no link."""
    engine, summary, prior = run.engine, run.summary, run_prior(run)
    if not any(each.links for each in summary.passes):
        return None
    data = run.scorer().data
    # Under the run's own floor, nothing says which pairs are matches.
    floor = round(max(math.floor(-prior - UNDER_EVEN), summary.floor) * BIT)
    with engine.working():
        run_pairs = engine.table("evaluate/estimators/run_pairs", data=data)
        records, seen, expected = _non_matches(run, run_pairs, floor, seed)
        shifts = np.round(BIT * np.log2(ratios(seen, expected))).tolist()
        corrected = engine.table("evaluate/estimators/corrected", run_pairs=run_pairs, floor=floor, shifts=shifts)
        scored = probabilities(engine, corrected, run.model, prior)
        false, gained = engine.rows("evaluate/estimators/corrected_errors", run_pairs=run_pairs, scored=scored)[0]
    linkable = slice(max(math.ceil(-prior - floor / BIT), 0), None)
    seen_pairs, expected_pairs = float(seen[linkable].sum()), float(expected[linkable].sum())
    false += summary.false_by_rules  # the check corrects only the links of the passes
    missed = max(summary.expected_missed + gained, 0.0)
    disagrees = _beyond_noise(false, summary.expected_false, max(seen_pairs, expected_pairs))
    return Check(records, round(seen_pairs), round(expected_pairs, 2), round(false, 4), round(missed, 4), disagrees)


def ratios(seen: Floats, expected: Floats) -> Floats:
    """Seen over expected, bin by bin. A gamma prior draws each towards the one before, as heavier pairs are rarer."""
    shrunk = [1.0]
    for pairs, modelled in zip(seen, expected, strict=True):
        # Never less than two Poisson standard errors under the count.
        least = max(math.sqrt(pairs) - 1, 0) ** 2 / modelled if modelled else 0
        shrunk.append(max((pairs + PRIOR_PAIRS) / (modelled + PRIOR_PAIRS / shrunk[-1]), least))
    return np.array(shrunk[1:])


def _non_matches(run: Results, run_pairs: Table, floor: int, seed: int) -> tuple[int, Floats, Floats]:
    """The size of a sample of left records, and their non-matching pairs in each bin: as found, and as modelled."""
    engine, scorer = run.engine, run.scorer()
    model, data, fields = scorer.model, scorer.data, range(len(scorer.model.fields))
    sample = left_sample(engine, scorer.left, fields, RECORDS / data.left.rows, seed)
    size = sample.size
    records = sample_records(engine, "left", sample, fields, size, seed, scorer.weight_columns)
    draws = [simulate_matches(scorer, records, seed * ROUNDS + number) for number in range(ROUNDS)]
    budget = Budget(*(BUDGET_SHARE * pairs for pairs in pair_budget(data, model)))
    found = Search(engine, Joins(engine, scorer, sample, scorer.right), draws[0], floor, budget).everything()
    counts = engine.arrays(
        "evaluate/estimators/non_matches",
        data=data,
        pairs=found.pairs,
        run_pairs=run_pairs,
        floor=floor,
        bins=BINS,
        fields=len(fields),
    )
    least, most = (np.bincount(counts["bin"].astype(int), counts[name], BINS) for name in ("unrepeated", "pairs"))

    def binned(matches: Matches) -> Floats:
        bins = np.clip((matches.weights - floor) // BIT + 1, 0, BINS).astype(int)
        return np.bincount(bins, chance_shares(matches.weights, matches.shares), BINS + 1)[1:].astype(float)

    searched = 1 - binned(found.unseen) / np.maximum(binned(draws[0]), np.finfo(float).tiny)
    pairs = size * max(data.right.rows - model.match_rate, 0)
    expected = pairs * searched * np.mean([binned(each) for each in draws], axis=0)
    # Equal right records may be one person or several, so they count as whichever suits the model.
    return size, np.clip(expected, least, most), expected


def _beyond_noise(checked: float, own: float, pairs: float) -> bool:
    """Beyond the noise of a count of false links, and beyond that of the pairs behind the correction."""
    least_log_ratio = max(math.log(LEAST_RATIO), DEVIATIONS / math.sqrt(pairs + 1))
    apart = abs(checked - own) > DEVIATIONS * math.sqrt(own + 1)
    return apart and max(checked, own) > math.exp(least_log_ratio) * min(checked, own)
