"""The first half of a run: from the input tables to records that are ready to be weighed under a model."""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.model import Model
from linkdb.model.pairings import with_pairings
from linkdb.model.spec import Spec
from linkdb.stages.assess import Judge, judge_pairs, judging_model
from linkdb.stages.blake import fit_blake
from linkdb.stages.cluster import Stacked, prepare_duplicates
from linkdb.stages.fit import Check, Fitted, Start, apply, fit, rough_fit, start_link
from linkdb.stages.pair import Paired, pair_tables
from linkdb.stages.people import find_people, repeating
from linkdb.stages.prepare import PreparedTables, Rules, prepare, prepare_rules
from linkdb.stages.read import InputTable
from linkdb.stages.resolve import take_decisions
from linkdb.stages.score.counts import count_values
from linkdb.stages.teach import teach

Stage = Callable[[str], None]
"""Tells the user what is being done."""


class Learned(NamedTuple):
    spec: Spec
    paired: Paired
    fitted: Fitted
    rules: Rules | None
    decisions: Table
    judge: Judge | None = None


def learn_duplicates(
    engine: Engine, stacked: Stacked, saved: Model | None, decided: InputTable | None, stage: Stage
) -> Learned:
    table, spec, paired, layouts = stacked
    rules = prepare_rules(engine, table, dataclasses.replace(table, side="right"), paired.spec.with_entity_rule)

    def prepared(without: Collection[str]) -> Start:
        return prepare_duplicates(engine, table, paired.spec, saved, without)

    start = paired.start or prepared(())
    decisions = take_decisions(engine, start.data, decided, start.model.relation)
    stage("Learning the weights")
    fitted = _taught(engine, _fit(engine, start, paired, saved, prepared), paired.spec, saved, decisions)
    return Learned(spec, _finished(paired), fitted if saved else _noting(fitted, paired, layouts), rules, decisions)


def learn_links(
    engine: Engine,
    tables: Mapping[str, InputTable],
    spec: Spec,
    saved: Model | None,
    decided: InputTable | None,
    stage: Stage,
) -> Learned:
    left, right = tables.values()
    paired = Paired(with_pairings(spec, saved.pairings)) if saved else pair_tables(engine, left, right, spec)
    asked = paired.spec
    if saved and not spec.relation and not saved.relation.is_dedupe and not saved.repeats:
        asked = replace(asked, relation=saved.relation.value)
    rules = prepare_rules(engine, left, right, asked)
    people: dict[str, Table] = {}

    def prepared(without: Collection[str]) -> Start:
        return start_link(
            engine, prepare(engine, left, right, asked, saved, without).one_record_each(engine, people), asked
        )

    start = paired.start or prepared(())
    whole = start.data
    if sides := repeating(engine, start, asked, saved, seem_single=paired.start is not None):
        stage("Finding the people who repeat")
        people = {side: find_people(engine, whole, side, asked) for side in sides}
        start, paired = start_link(engine, whole.one_record_each(engine, people), asked), _finished(paired)
        whole = whole.with_people(engine, people)
    decisions = take_decisions(engine, whole, decided, start.model.relation)

    stage("Learning the weights")
    fitted = _taught(engine, _fit(engine, start, paired, saved, prepared), asked, saved, decisions)
    fitted = _on_all_records(engine, fitted if saved else _noting(fitted, paired, ()), whole, asked)
    # Rules give no probabilities, and Blake's weights give poor ones. So the default model judges their links.
    judging = None if saved or people else judging_model(engine, start.data, asked)
    judge = judge_pairs(engine, judging or fitted, asked, decisions) if judging or asked.rules else None
    return Learned(spec, _finished(paired), fitted, rules, decisions, judge)


def _fit(
    engine: Engine, start: Start, paired: Paired, saved: Model | None, prepared: Callable[[Collection[str]], Start]
) -> Fitted:
    spec = paired.spec
    if saved:
        exclusive = (replace(own, exclusive=own.exclusive or spec.field(own.name).exclusive) for own in saved.fields)
        return apply(engine, start, replace(saved, fields=tuple(exclusive), repeats=()))
    if spec.method == "blake":
        return Fitted(fit_blake(engine, start.data, start.model, spec), Check())
    return fit(engine, paired.rough or rough_fit(engine, start, spec), spec, prepared)


def _taught(engine: Engine, fitted: Fitted, spec: Spec, saved: Model | None, decisions: Table) -> Fitted:
    if saved or spec.method == "blake":
        return fitted
    taught = teach(engine, fitted.scorer, spec, decisions)
    return Fitted(taught, fitted.check, is_taught=taught is not fitted.scorer)


def _noting(fitted: Fitted, paired: Paired, layouts: tuple[tuple[str, ...], ...]) -> Fitted:
    return fitted._replace(scorer=fitted.scorer.under(fitted.scorer.model.with_pairings(paired.pairings, layouts)))


def _on_all_records(engine: Engine, fitted: Fitted, whole: PreparedTables, spec: Spec) -> Fitted:
    """A model that was fitted on one record for each person weighs all of their records."""
    if not whole.people:
        return fitted
    model = replace(fitted.scorer.model, repeats=tuple(whole.people))
    data = prepare(engine, whole.left, whole.right, replace(spec, id=whole.ids), model)
    data = dataclasses.replace(data.with_people(engine, whole.people), left_out=fitted.scorer.data.left_out)
    return fitted._replace(scorer=count_values(engine, data, model))


def _finished(paired: Paired) -> Paired:
    """If the fit left fields out, the records that it started from are a second copy."""
    return dataclasses.replace(paired, start=None, rough=None)
