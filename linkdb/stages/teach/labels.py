"""The decided pairs, as the model sees them, and what the run would believe of them without the decisions."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.engines import Engine, Table
from linkdb.model.model import BIT
from linkdb.model.spec import Spec
from linkdb.stages.cluster import find_clusters
from linkdb.stages.score.patterns import Levels, m_bits
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats
from linkdb.stages.search import Search

MOST_LABELS = 2_000
"""More would only take longer."""
SURE = 0.999
"""A greater probability says only that nothing spoke against a pair's own odds."""


class Labels(NamedTuple):
    is_match: Floats
    levels: Levels
    u_bits: Floats
    """-log2(u) for each pair and field."""
    is_expected: NDArray[np.bool_]
    """Whether the run would have given the same answer."""
    context: Floats
    """What other pairs add to its log odds: rivals take from them, and the rest of a cluster may give. A decision
    that those explain has nothing to teach."""


def take_labels(engine: Engine, scorer: Scorer, spec: Spec, decisions: Table) -> Labels:
    decided = engine.table("stages/resolve/oriented", data=scorer.data, decisions=decisions)
    believed = _believed(engine, scorer, spec, decided)
    columns = engine.arrays("stages/teach/labelled", scorer=scorer, pairs=decided, believed=believed, most=MOST_LABELS)
    fields = range(len(scorer.model.fields))
    levels = np.array([columns[f"level{i}"] for i in fields], np.int64).T
    weights = np.array([columns[f"weight{i}"] for i in fields]).T / BIT

    probability, most = np.clip(columns["probability"], 1 - SURE, SURE), math.log(SURE / (1 - SURE))
    alone = np.clip(math.log(2) * (columns["weight"] / BIT + scorer.prior), -most, most)
    context = np.nan_to_num(np.log(probability / (1 - probability)) - alone)
    is_expected = (alone + context > 0) == columns["is_match"]
    return Labels(columns["is_match"], levels, weights - m_bits(scorer.model, levels), is_expected, context)


def _believed(engine: Engine, scorer: Scorer, spec: Spec, decided: Table) -> Table:
    if not scorer.model.relation.is_dedupe:
        pairs = Search.of_all_pairs(engine, scorer, spec).near_best().pairs
        return probabilities(engine, pairs, scorer.model, scorer.prior)
    found = find_clusters(engine, scorer, spec, engine.table("stages/resolve/no_decisions"))
    return engine.table("stages/teach/together", decided=decided, members=found.members, ties=found.ties)
