"""The one pipeline behind `link` and `dedupe`: read, pair, prepare, fit, search, score, resolve, assess, write."""

import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from linkdb.api.run import Run, new_run
from linkdb.engines import Engine, Table
from linkdb.model.model import Model
from linkdb.model.pairings import with_pairings
from linkdb.model.spec import Spec
from linkdb.progress import show_progress
from linkdb.stages.assess import Judge, assess, judge_pairs, judging_model
from linkdb.stages.blake import fit_blake
from linkdb.stages.cluster import find_clusters, pair_files, prepare_duplicates
from linkdb.stages.fit import Check, Fitted, Start, apply, fit, rough_fit, start_link
from linkdb.stages.pair import Paired, pair_tables
from linkdb.stages.prepare import prepare, prepare_rules
from linkdb.stages.prepare.pairing import check_dropped
from linkdb.stages.read import InputTable, Source, read
from linkdb.stages.resolve import Outcome, resolve, take_decisions
from linkdb.stages.teach import teach
from linkdb.stages.write import Destination, publish


@dataclass(frozen=True)
class Job:
    read_tables: Callable[[], dict[str, InputTable]]
    """By side or, for `dedupe`, by source."""
    is_dedupe: bool
    spec: Spec
    saved: Model | None
    decisions: Source | None
    inputs: list[Path]
    """The files that no output may replace."""
    destination: Destination | None
    progress: bool | None


def run_job(engine: Engine, job: Job) -> Run:
    spec, saved = job.spec, job.saved
    with show_progress(job.progress, engine.files.connection.query_progress) as stage:
        stage("Reading")
        tables = job.read_tables()
        check_dropped(tables.values(), spec)
        decided = None if job.decisions is None else read(engine, job.decisions, "decisions", may_be_empty=True)

        with engine.files.working():
            stage("Preparing the fields")
            if job.is_dedupe:
                right, (left, spec, paired, layouts) = None, pair_files(engine, tables, spec, saved)
            else:
                (left, right), layouts = tables.values(), ()
                paired = (
                    Paired(with_pairings(spec, saved.pairings)) if saved else pair_tables(engine, left, right, spec)
                )
            rules = prepare_rules(engine, left, right or left, paired.spec)
            prepared = partial(_prepare, engine, left, right, paired.spec, saved)
            start = paired.start or prepared(())
            decisions = take_decisions(engine, start.data, decided, start.model.relation)

            stage("Learning the weights")
            fitted = _fit(engine, start, paired, saved, prepared, decisions)
            if not saved:
                model = fitted.scorer.model.with_pairings(paired.pairings, layouts)
                fitted = fitted._replace(scorer=fitted.scorer.under(model))
            judge = _judge(engine, start, fitted, paired.spec, saved, decisions)
            # If the fit left fields out, these records are a second copy.
            paired = dataclasses.replace(paired, start=None, rough=None)
            del start, tables

            outcome: Outcome
            if right is None:
                stage("Searching, scoring and clustering")
                outcome = find_clusters(engine, fitted.scorer, spec, decisions)
            else:
                if not spec.has_cutoff and spec.method != "deterministic":
                    spec = replace(spec, threshold=fitted.scorer.model.threshold)
                outcome = resolve(engine, fitted.scorer, spec, rules, decisions, stage)

            stage("Assessing the links")
            summary = assess(engine, paired, fitted, spec, outcome, judge, is_saved=saved is not None)

        stage("Writing the results")
        publish(engine, fitted.scorer, spec, outcome, summary)
        if job.destination:
            job.destination.write(engine.files, fitted.scorer.model, summary)
        return new_run(engine, fitted.scorer, spec, summary, outcome.plans, job.inputs)


def _prepare(
    engine: Engine,
    left: InputTable,
    right: InputTable | None,
    spec: Spec,
    saved: Model | None,
    without: Collection[str],
) -> Start:
    if right is None:
        return prepare_duplicates(engine, left, spec, saved, without)
    if saved and not spec.relation and not saved.relation.is_dedupe:
        spec = replace(spec, relation=saved.relation.value)
    return start_link(engine, prepare(engine, left, right, spec, saved, without), spec)


def _fit(
    engine: Engine,
    start: Start,
    paired: Paired,
    saved: Model | None,
    prepared: Callable[[Collection[str]], Start],
    decisions: Table,
) -> Fitted:
    spec = paired.spec
    if saved:
        return apply(engine, start, saved)
    if spec.method == "blake":
        return Fitted(fit_blake(engine, start.data, start.model, spec), Check())
    fitted = fit(engine, paired.rough or rough_fit(engine, start, spec), spec, prepared)
    taught = teach(engine, fitted.scorer, spec, decisions)
    return Fitted(taught, fitted.check, is_taught=taught is not fitted.scorer)


def _judge(
    engine: Engine, start: Start, fitted: Fitted, spec: Spec, saved: Model | None, decisions: Table
) -> Judge | None:
    """Rules give no probabilities, and Blake's weights give poor ones. So the default model judges their links."""
    judging = None if saved else judging_model(engine, start.data, spec)
    if judging or spec.rules:
        return judge_pairs(engine, judging or fitted, spec, decisions)
    return None
