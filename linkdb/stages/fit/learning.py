"""A fit from start to end: leave out the fields that say nothing, learn the model, and check it."""

import dataclasses
from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.stages.fit.check import Check, check_model
from linkdb.stages.fit.parents import learn_parents
from linkdb.stages.fit.stages import Stages
from linkdb.stages.fit.witnesses import Witnesses, find_witnesses
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.score.counts import count_values
from linkdb.model.spec import Relation, Spec

IDLE = "agrees no more among matches than by chance"


class Start(NamedTuple):
    data: PreparedTables
    model: Model
    """It has no fields, but the relation and a match rate."""
    witnesses: Witnesses


class Fitted(NamedTuple):
    data: PreparedTables
    model: Model
    check: Check


def unfitted(data: PreparedTables, relation: Relation) -> Model:
    """Where a fit starts: half of the smaller table's records have a partner."""
    return Model((), 0.5 * min(1, data.right.rows / data.left.rows), relation=relation)


def start_link(engine: Engine, data: PreparedTables, spec: Spec) -> Start:
    return Start(data, unfitted(data, spec.relation or "one-to-one"), find_witnesses(engine, data, spec))


def fit_link(engine: Engine, data: PreparedTables, spec: Spec) -> Fitted:
    """For two tables that were prepared by `spec`."""

    def without(names: Collection[str]) -> Start:
        return start_link(engine, prepare(engine, data.left, data.right, spec, None, names), spec)

    return fit(engine, start_link(engine, data, spec), spec, without)


def fit(engine: Engine, start: Start, spec: Spec, without: Callable[[Collection[str]], Start] | None) -> Fitted:
    """The model for the prepared records, with `left_weights`. `without` prepares them again without some fields."""
    data, witnesses, seed = start.data, start.witnesses, spec.seed
    fields, right = learn_parents(engine, data, seed)
    first = replace(start.model, fields=tuple(replace(field, inherits=not field.fixed_u) for field in fields))
    by_chance = {i: data.profiles[i].u for i in witnesses.idle}

    stages = Stages(engine, data, first, right, witnesses, seed)
    model, idle = stages.first(first, by_chance)
    idle = [name for name in idle if not spec.relies_on(name)]
    if idle and without and not check_model(engine, data, model, witnesses).severity:
        fewer = without(idle)
        left_out = fewer.data.left_out | dict.fromkeys(idle, IDLE)
        return fit(engine, fewer._replace(data=dataclasses.replace(fewer.data, left_out=left_out)), spec, None)
    model = stages.rest(model)
    check = check_model(engine, data, model, witnesses)
    if not check.severity:
        return Fitted(data, model, check)

    stages = Stages(engine, data, first, right, witnesses, seed, is_wary=True)
    second = stages.rest(stages.first(first, by_chance | check.agreeing)[0])
    second_check = check_model(engine, data, second, witnesses)
    if second_check.severity < check.severity:
        return Fitted(data, second, second_check)
    count_values(engine, data, model)
    return Fitted(data, model, check)


def apply(engine: Engine, start: Start, saved: Model) -> Fitted:
    """A model that was fitted before, for the relation of `start`. Its match rate holds for its own kind of run."""
    data, plain, witnesses = start
    is_same_kind = (saved.relation == "duplicates") == (plain.relation == "duplicates")
    rate = saved.match_rate if is_same_kind else plain.match_rate
    model = replace(saved, relation=plain.relation, match_rate=rate, comparable=plain.comparable)
    count_values(engine, data, model)
    return Fitted(data, model, check_model(engine, data, model, witnesses))
