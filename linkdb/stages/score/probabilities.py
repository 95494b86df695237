"""Probabilities that respect how many partners a record can have."""

import math

from linkdb.engines import Engine
from linkdb.model.model import Model

LEAST_MATCHES = 1e-3


def most_matches(model: Model, left_rows: int, right_rows: int) -> int:
    if model.relation == "duplicates":
        return max(left_rows * right_rows // 2, 1)
    return min(left_rows, right_rows) if model.relation == "one-to-one" else left_rows


def expected_matches(model: Model, left_rows: int, right_rows: int) -> float:
    return min(max(model.match_rate * left_rows, LEAST_MATCHES), most_matches(model, left_rows, right_rows))


def prior_bits(model: Model, left_rows: int, right_rows: int) -> float:
    """log2 of the odds that a pair matches, before its fields are compared, if neither record has another partner."""
    matches = expected_matches(model, left_rows, right_rows)
    if model.relation == "duplicates":
        return math.log2(matches / max(left_rows * (right_rows - 1) * model.comparable - matches, 1))
    found = matches * (1 - model.unseen)  # a record whose partner is unseen looks like one that has none
    free_right = right_rows - found + 1 if model.relation == "one-to-one" else right_rows
    return math.log2(matches / (left_rows - found + 1) / free_right)


def add_probabilities(engine: Engine, pairs: str, model: Model, prior: float) -> None:
    """Make `probabilities` from the weights of the table `pairs`."""
    if model.relation == "duplicates":
        engine.table("stages/score/unrivalled", "probabilities", pairs=pairs, prior=prior)
        return
    if model.relation == "many-to-one":
        engine.table("stages/score/beliefs", "probabilities", pairs=pairs, prior=prior, exclusive=False)
        return
    engine.table("stages/score/contested", pairs=pairs, prior=prior)
    for _ in range(model.rounds):
        engine.table("stages/score/messages", "contested")
    engine.table("stages/score/beliefs", pairs=pairs, prior=prior, exclusive=True)
    engine.table("stages/score/probabilities")
    engine.drop("contested", "beliefs")
