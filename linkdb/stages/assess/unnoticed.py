"""How many matches a run that finds none cannot rule out."""

import math

from linkdb.model.model import BIT
from linkdb.stages.score.matches import Matches
from linkdb.stages.score.scorer import Scorer


def unnoticed_matches(scorer: Scorer, simulated: Matches) -> float:
    """If a share s of matches would show by themselves, about 1 / s could all go unseen. At most half of a table.

    The only match among all pairs shows if its weight gives it even odds.
    """
    model, left, right = scorer.model, scorer.data.left.rows, scorer.data.right.rows
    pairs = left * (left - 1) / 2 * model.comparable if model.relation.is_dedupe else left * right
    showing = float(simulated.shares[simulated.weights >= math.log2(max(pairs, 1)) * BIT].sum())
    half_a_table = min(left, right) / 2
    return min(1 / showing, half_a_table) if showing else half_a_table
