"""Probabilities that respect how many partners a record can have."""

from linkdb.engines import Builder, Table
from linkdb.engines.templates import Sql
from linkdb.model.model import Model


def probabilities(engine: Builder, pairs: Table, model: Model, prior: float | Sql) -> Table:
    """The pairs, each with its probability given its weight and its rivals."""
    if not model.relation.limited_sides:
        return engine.table("stages/score/unrivalled", pairs=pairs, prior=prior)
    if not model.relation.is_exclusive:
        return engine.table("stages/score/beliefs", pairs=pairs, prior=prior, contested=None)
    contested = engine.table("stages/score/contested", pairs=pairs, prior=prior)
    for _ in range(model.rounds):
        contested = engine.table("stages/score/messages", contested=contested)
    beliefs = engine.table("stages/score/beliefs", pairs=pairs, prior=prior, contested=contested)
    return engine.table("stages/score/probabilities", beliefs=beliefs)
