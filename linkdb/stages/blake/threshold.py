"""The threshold: where the weights of matches and of other pairs cross."""

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import BIT, Model, rounded
from linkdb.model.spec import Spec
from linkdb.stages.score.sample import left_sample
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats
from linkdb.stages.search import Search

LEFT_SAMPLE = 20_000
"""The left records whose best weights make the histogram."""
SMOOTHING_BITS = 2.0
"""A few fields give only a few distinct weights. A Gaussian this wide closes the gaps between them."""
LEAST_SEEN = 0.5
"""The match rate is raised for the matches under the threshold, but as if at least this share lay above it."""
MOST_LOST = 0.15
"""The valley is sought only under this share of the model's matches, whose own weights have valleys too."""


def with_threshold(engine: Engine, scorer: Scorer, seed: int) -> Model:
    """The model with its threshold, and the match rate that this implies."""
    data, model = scorer.data, scorer.model
    sample = left_sample(engine, scorer.left, data.by_values, LEFT_SAMPLE / min(data.left.rows, data.right.rows), seed)
    search = Search.of_all_pairs(engine, scorer, Spec(seed=seed)).among(left=sample)
    best, records = engine.arrays("stages/blake/best_weights", pairs=search.near_best().pairs).values()
    matches = search.matches

    highest = np.quantile(matches.weights, MOST_LOST, weights=matches.shares, method="inverted_cdf") / BIT
    threshold = valley(best, records, -scorer.prior, highest)
    seen = max(1 - matches.under(threshold * BIT).shares.sum(), LEAST_SEEN)
    most = model.relation.most_matches(data.left.rows, data.right.rows) / data.left.rows
    rate = min(records[best >= threshold].sum() / sample.size / seen, most)
    return replace(model, threshold=threshold, match_rate=rounded(rate))


def valley(weights: Floats, records: Floats, lowest: float, highest: float) -> float:
    """The lowest point of the smoothed histogram, to half a bit. Under `lowest`, a pair is less likely than not."""
    first_half = np.ceil(2 * lowest)
    steps = np.arange(first_half, max(first_half, 2 * highest) + 1) / 2
    density = np.exp(-0.5 * ((steps[:, None] - weights) / SMOOTHING_BITS) ** 2) @ records
    return float(steps[np.argmin(density)])
