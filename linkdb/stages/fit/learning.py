"""A fit from start to end: leave out the fields that say nothing, learn the model, and check it."""

import dataclasses
from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Field, Model
from linkdb.model.relation import Relation
from linkdb.model.spec import Spec
from linkdb.stages.fit.check import Check, check_model
from linkdb.stages.fit.cycles import Fitter
from linkdb.stages.fit.idle import IDLE, fields_to_leave_out
from linkdb.stages.fit.maximise import Counts
from linkdb.stages.fit.parents import learn_parents
from linkdb.stages.fit.witnesses import Witnesses, find_witnesses
from linkdb.stages.prepare import PreparedTables, Profile, prepare
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer

STARTING_MATCH_SHARE = 0.5
"""A fit starts as if this share of the smaller table's records had a partner, which favours neither answer."""
MIN_NUMBERED_SHARE = 0.005
"""Where fewer texts hold a number, it is a slip, and need not be exact."""


class Start(NamedTuple):
    data: PreparedTables
    model: Model
    """It has no fields, but the relation and a match rate."""
    witnesses: Witnesses


class Fitted(NamedTuple):
    scorer: Scorer
    check: Check
    is_taught: bool = False
    """Whether decisions have changed the model."""


class Rough(NamedTuple):
    """A fit after its first cycle. It is good enough to say which fields are idle, and which links are sure."""

    start: Start
    fitter: Fitter
    scorer: Scorer
    counts: Counts
    new_fitter: Callable[[bool], Fitter]
    """It starts afresh, and is told whether to reject unconfirmed pairs."""


def start_link(engine: Engine, data: PreparedTables, spec: Spec) -> Start:
    match_rate = STARTING_MATCH_SHARE * min(1, data.right.rows / data.left.rows)
    return Start(
        data, Model((), match_rate, relation=Relation.asked(spec.relation)), find_witnesses(engine, data, spec)
    )


def fit_link(engine: Engine, data: PreparedTables, spec: Spec) -> Fitted:
    """For two tables that were prepared by `spec`."""

    def without(names: Collection[str]) -> Start:
        return start_link(engine, prepare(engine, data.left, data.right, spec, None, names), spec)

    return fit(engine, rough_fit(engine, start_link(engine, data, spec), spec), spec, without)


def rough_fit(engine: Engine, start: Start, spec: Spec) -> Rough:
    data, witnesses = start.data, start.witnesses
    fields, right_sample = learn_parents(engine, data, spec.seed)
    model = replace(start.model, fields=tuple(map(_as_fitted, fields, data.profiles, strict=True)))

    def new_fitter(rejects_unconfirmed: bool) -> Fitter:
        scorer = count_values(engine, data, model)
        return Fitter(engine, scorer, right_sample, witnesses, spec.seed, rejects_unconfirmed)

    fitter = new_fitter(rejects_unconfirmed=False)
    return Rough(start, fitter, *fitter.first_cycle(_chance_m(start)), new_fitter)


def fit(engine: Engine, rough: Rough, spec: Spec, without: Callable[[Collection[str]], Start] | None) -> Fitted:
    """The rest of the fit. `without` prepares the records again without some fields."""
    witnesses, model = rough.start.witnesses, rough.scorer.model
    idle = fields_to_leave_out(model, rough.start.data, rough.counts, spec)
    # A model that fails its check may have taken the wrong pairs for the matches, and the wrong fields for idle.
    if idle and without and not check_model(engine, rough.scorer, witnesses).severity:
        return fit(engine, rough_fit(engine, _noting_idle(without(idle), idle), spec), spec, without=None)
    fitted = _checked(engine, rough.fitter.later_cycles(model), witnesses)
    if not fitted.check.severity:
        return fitted

    fitter = rough.new_fitter(True)
    scorer, _ = fitter.first_cycle(_chance_m(rough.start) | fitted.check.agreeing)
    second = _checked(engine, fitter.later_cycles(scorer.model), witnesses)
    return second if second.check.severity < fitted.check.severity else fitted


def apply(engine: Engine, start: Start, saved: Model) -> Fitted:
    """A model that was fitted before, for the relation of `start`. Its match rate holds for its own kind of run."""
    data, plain, witnesses = start
    is_same_kind = saved.relation.is_dedupe == plain.relation.is_dedupe
    rate = saved.match_rate if is_same_kind else plain.match_rate
    model = replace(saved, relation=plain.relation, match_rate=rate, comparable=plain.comparable)
    return _checked(engine, count_values(engine, data, model), witnesses)


def _chance_m(start: Start) -> dict[int, float]:
    return {i: start.data.profiles[i].u for i in start.witnesses.uncorroborated}


def _as_fitted(field: Field, profile: Profile) -> Field:
    exact_numbers = field.kind == "text" and profile.learns_alike and profile.numbered_share >= MIN_NUMBERED_SHARE
    return replace(field, inherits=not field.fixed_u, exact_numbers=exact_numbers)


def _noting_idle(start: Start, idle: Collection[str]) -> Start:
    left_out = start.data.left_out | dict.fromkeys(idle, IDLE)
    return start._replace(data=dataclasses.replace(start.data, left_out=left_out))


def _checked(engine: Engine, scorer: Scorer, witnesses: Witnesses) -> Fitted:
    return Fitted(scorer, check_model(engine, scorer, witnesses))
