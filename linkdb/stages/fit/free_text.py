"""Which fields are free text, and u at their levels by rare words."""

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats

WORD_LEVELS = tuple(f"words {tenths / 10:g}" for tenths in range(10, 1, -1))
RENUMBERED_LEVELS = ("renumbered 0.8", "renumbered 0.6", "renumbered 0.4", "renumbered 0.2")
MIN_PHRASE_SHARE = 0.5
"""Of a table's values, the share that have several words."""
MIN_VARIETY = 0.05
"""With fewer distinct values for each record, they are labels from a list."""
ENOUGH_NAMES = 2
"""So many fields that name a person find the matches, and rare words would only cost time."""
FIRST_GUESS = 0.8
"""At the start, a value's nearest neighbour is taken to be a match with this chance, times their similarity."""
PRIOR_PAIRS = 1.0
"""A pseudo-count of strangers at each level."""


def word_levels(data: PreparedTables, i: int) -> tuple[str, ...]:
    """Those that a fit gives the field, if it is free text."""
    field, profile = data.fields[i], data.profiles[i]
    is_varied = profile.distinct >= MIN_VARIETY * min(data.left.rows, data.right.rows)
    is_worded = field.kind == "list" or (field.kind == "text" and profile.phrase_share >= MIN_PHRASE_SHARE)
    names = sum(each.role in (*IDENTIFYING, "surname") for each in data.fields)
    if not (is_varied and is_worded and (names < ENOUGH_NAMES or profile.is_long)):
        return ()
    return WORD_LEVELS if field.kind == "list" else WORD_LEVELS + RENUMBERED_LEVELS


def unrivalled_u(engine: Engine, scorer: Scorer, i: int, left: Table, right: Table, matches: Table | None) -> Floats:
    """u at each of the field's word levels, for a pair with no rival: a row for within a family, and one for across.

    It is counted on all pairs of `left` and `right`, less the `matches` among them.
    """
    model = scorer.model
    numbers, parent = model.fields[i].word_levels, model.parent(i)
    rows = engine.rows(
        "stages/fit/strangers",
        i=i,
        parent=parent,
        neighbours=scorer.neighbours[i],
        levels={number: scorer.comparisons[i].similarities[number - 1] for number in numbers},
        left=left,
        right=right,
        matches=matches,
        guess=FIRST_GUESS,
        is_dedupe=model.relation.is_dedupe,
    )
    counted = {level: counts for level, *counts in rows}
    of_all, in_family = np.array([counted.get(number, (0, 0)) for number in numbers], float).T

    profile = scorer.data.profiles[i]
    pairs = left.size * right.size * (1 - profile.left_missing) * (1 - profile.right_missing)
    if parent is None:
        in_family, family_pairs, of_others = of_all, pairs, of_all
    else:
        family_pairs, of_others = pairs * scorer.data.profiles[parent].chance, of_all - in_family
    strangers = np.maximum([in_family, of_others], 0) + PRIOR_PAIRS
    return np.asarray(np.minimum(strangers / (np.array([[family_pairs], [pairs]]) + len(numbers)), 1))
