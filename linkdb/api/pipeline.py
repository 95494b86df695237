"""The one pipeline behind `link` and `dedupe`: read, pair, prepare, fit, search, score, resolve, assess, write."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from linkdb.api.learning import Learned, Stage, learn_duplicates, learn_links
from linkdb.api.run import Run, new_run
from linkdb.engines import Engine
from linkdb.model.model import Model
from linkdb.model.spec import Spec
from linkdb.progress import show_progress
from linkdb.stages.assess import assess
from linkdb.stages.cluster import find_clusters, pair_files
from linkdb.stages.people import to_records
from linkdb.stages.prepare.pairing import check_dropped
from linkdb.stages.read import InputTable, Source, read
from linkdb.stages.resolve import Outcome, resolve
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
    with show_progress(job.progress, engine.files.connection.query_progress) as stage:
        stage("Reading")
        if job.destination:
            job.destination.check()
        tables = job.read_tables()
        check_dropped(tables.values(), job.spec)
        decided = None if job.decisions is None else read(engine, job.decisions, "decisions", may_be_empty=True)

        with engine.files.working():
            stage("Preparing the fields")
            if job.is_dedupe:
                stacked = pair_files(engine, tables, job.spec, job.saved)
                learned = learn_duplicates(engine, stacked, job.saved, decided, stage)
            else:
                learned = learn_links(engine, tables, job.spec, job.saved, decided, stage)
        run = conclude(engine, learned, job.saved is not None, job.inputs, stage)
        if job.destination:
            run.write_to(job.destination)
        return run


def conclude(engine: Engine, learned: Learned, is_saved: bool, inputs: list[Path], stage: Stage) -> Run:
    """The second half of a run. `is_saved` if the model was fitted before."""
    spec, paired, fitted, rules, decisions, judge = learned
    scorer = fitted.scorer
    with engine.files.working():
        outcome: Outcome
        if scorer.model.relation.is_dedupe:
            stage("Searching, scoring and clustering")
            outcome = find_clusters(engine, scorer, spec, decisions, rules)
        else:
            if not spec.has_cutoff and spec.method != "deterministic":
                spec = replace(spec, threshold=scorer.model.threshold)
            outcome = resolve(engine, scorer, spec, rules, decisions, stage)

        stage("Assessing the links")
        summary = assess(engine, paired, fitted, spec, outcome, judge, is_saved)
        if scorer.data.people:
            scorer, outcome, summary = to_records(engine, scorer, outcome, summary)

    stage("Writing the results")
    publish(engine, scorer, spec, outcome, summary)
    return new_run(engine, scorer, spec, summary, outcome.plans, inputs)
