"""The one pipeline behind `link` and `dedupe`: read, prepare, fit, search, score, resolve, assess, write."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from linkdb.api.run import Run, new_run
from linkdb.engines import Engine, Table
from linkdb.model.model import Model
from linkdb.model.spec import KEY, Spec
from linkdb.progress import show_progress
from linkdb.stages.assess import Judge, assess, judge_pairs, judging_model
from linkdb.stages.blake import fit_blake
from linkdb.stages.cluster import find_clusters, prepare_duplicates
from linkdb.stages.fit import Check, Fitted, Start, apply, fit, start_link
from linkdb.stages.prepare import prepare, prepare_rules
from linkdb.stages.read import InputTable, Source, read
from linkdb.stages.resolve import Outcome, resolve, take_decisions
from linkdb.stages.teach import teach
from linkdb.stages.write import Destination, publish


@dataclass(frozen=True)
class Job:
    read_tables: Callable[[], tuple[InputTable, InputTable | None]]
    """`dedupe` has no right table."""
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
        left, right = job.read_tables()
        decided = None if job.decisions is None else read(engine, job.decisions, "decisions", may_be_empty=True)

        with engine.files.working():
            stage("Preparing the fields")
            rules = prepare_rules(engine, left, right or left, spec)
            prepared = partial(_prepare, engine, left, right, job)
            start = prepared(())
            decisions = take_decisions(engine, start.data, decided, start.model.relation)

            stage("Learning the weights")
            fitted = _fit(engine, start, job, prepared, decisions)
            judge = _judge(engine, start, fitted, job, decisions)
            del start  # if the fit left fields out, these records are a second copy

            outcome: Outcome
            if right is None:
                stage("Searching, scoring and clustering")
                outcome = find_clusters(engine, fitted.scorer, spec, decisions)
            else:
                if not spec.has_cutoff and spec.method != "deterministic":
                    spec = replace(spec, threshold=fitted.scorer.model.threshold)
                outcome = resolve(engine, fitted.scorer, spec, rules, decisions, stage)

            stage("Assessing the links")
            summary = assess(engine, fitted, spec, outcome, judge, is_saved=saved is not None)

        stage("Writing the results")
        publish(engine, fitted.scorer, spec, outcome, summary)
        if job.destination:
            job.destination.write(engine.files, fitted.scorer.model, summary)
        return new_run(engine, fitted.scorer, spec, summary, outcome.plans, job.inputs)


def _prepare(engine: Engine, left: InputTable, right: InputTable | None, job: Job, without: Collection[str]) -> Start:
    spec, saved = job.spec, job.saved
    if right is None:
        return prepare_duplicates(engine, left, replace(spec, id=KEY) if KEY in left.types else spec, saved, without)
    if saved and not spec.relation and not saved.relation.is_dedupe:
        spec = replace(spec, relation=saved.relation.value)
    return start_link(engine, prepare(engine, left, right, spec, saved, without), spec)


def _fit(
    engine: Engine, start: Start, job: Job, prepared: Callable[[Collection[str]], Start], decisions: Table
) -> Fitted:
    if job.saved:
        return apply(engine, start, job.saved)
    if job.spec.method == "blake":
        return Fitted(fit_blake(engine, start.data, start.model, job.spec), Check())
    fitted = fit(engine, start, job.spec, prepared)
    taught = teach(engine, fitted.scorer, job.spec, decisions)
    return Fitted(taught, fitted.check, is_taught=taught is not fitted.scorer)


def _judge(engine: Engine, start: Start, fitted: Fitted, job: Job, decisions: Table) -> Judge | None:
    """Rules give no probabilities, and Blake's weights give poor ones. So the default model judges their links."""
    judging = None if job.saved else judging_model(engine, start.data, job.spec)
    if judging or job.spec.rules:
        return judge_pairs(engine, judging or fitted, job.spec, decisions)
    return None
