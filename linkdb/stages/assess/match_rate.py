"""A batch's own match rate, under a saved model's weights."""

import math

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.model import Model, rounded
from linkdb.model.spec import Spec
from linkdb.stages.assess.vitals import Limits
from linkdb.stages.score.scorer import Scorer

ROUNDS = 300
LEAST_RATIO = 1.5
"""The model's rate stays unless it is out by this much, as well as beyond chance. So like batches get like links."""
FEWEST_MATCHES = 0.5
STEPS_IN_A_BIT = 4


def shows_its_rate(spec: Spec, model: Model) -> bool:
    """A threshold hides the light candidates, and Blake's weights give poor odds."""
    return spec.threshold is None and model.method == "auto"


def own_match_rate(engine: Engine, scorer: Scorer, candidates: Table) -> float | None:
    """By EM on the candidates' weights, with the rate as the only unknown. None if the model's will do."""
    model, (left, right) = scorer.model, scorer.data.sizes
    is_dedupe = model.relation.is_dedupe
    bins = engine.arrays("stages/assess/evidence", candidates=candidates, by_pair=is_dedupe, steps=STEPS_IN_A_BIT)
    expected = matches = model.expected_matches(left, right) / model.relation.sightings
    for _ in range(ROUNDS):
        seen_as = matches * model.relation.sightings
        prior = model.relation.prior_bits(left, right, seen_as, model.unseen, model.comparable)
        found = float((bins["units"] / (1 + np.exp2(-bins["bits"] - prior))).sum())
        most = model.relation.most_matches(left, right)
        matches = min(max(found + matches * model.unseen, FEWEST_MATCHES), most)

    is_large = max(matches, expected) >= LEAST_RATIO * min(matches, expected)
    is_beyond_chance = 2 * abs(math.sqrt(matches) - math.sqrt(expected)) > Limits().errors
    return rounded(matches * model.relation.sightings / left) if is_large and is_beyond_chance else None
