"""The one pipeline behind `link` and `dedupe`: read, pair, prepare, fit, search, score, resolve, assess, write."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from linkdb.api.learning import Learned, Stage, learn_duplicates, learn_links
from linkdb.api.run import Run, new_run
from linkdb.engines import Engine
from linkdb.errors import CheckFailed
from linkdb.model.model import Model
from linkdb.model.spec import Spec
from linkdb.model.summary import Summary
from linkdb.progress import show_progress
from linkdb.stages.assess import assess
from linkdb.stages.assess.match_rate import own_match_rate, shows_its_rate
from linkdb.stages.assess.vitals import departures, take_vitals, with_drift
from linkdb.stages.cluster import find_clusters, pair_files
from linkdb.stages.people import to_records
from linkdb.stages.prepare.pairing import check_dropped
from linkdb.stages.read import InputTable, Source, read
from linkdb.stages.resolve import Outcome, resolve
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.write import Destination, publish

RATE_ESTIMATES = 2


@dataclass(frozen=True)
class Job:
    read_tables: Callable[[], dict[str, InputTable]]
    """By side or, for `dedupe`, by source."""
    is_dedupe: bool
    spec: Spec
    saved: Model | None
    expected: Summary | None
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
        if job.expected and (changes := departures(engine.files, run.summary, job.expected)):
            raise CheckFailed([change.text for change in changes])
        if job.destination:
            run.write_to(job.destination)
        return run


def conclude(engine: Engine, learned: Learned, is_saved: bool, inputs: list[Path], stage: Stage) -> Run:
    """The second half of a run. `is_saved` if the model was fitted before."""
    spec, paired, fitted, rules, decisions, judge = learned
    scorer = fitted.scorer
    if not (scorer.model.relation.is_dedupe or spec.has_cutoff or spec.method == "deterministic"):
        spec = replace(spec, threshold=scorer.model.threshold)

    def link_under(scorer: Scorer) -> Outcome:
        if not scorer.model.relation.is_dedupe:
            return resolve(engine, scorer, spec, rules, decisions, stage)
        stage("Searching, scoring and clustering")
        return find_clusters(engine, scorer, spec, decisions, rules)

    with engine.files.working():
        outcome, saved_rate = link_under(scorer), scorer.model.match_rate
        # A higher rate lowers the floor, and the search may then find more.
        for _ in range(RATE_ESTIMATES if is_saved and shows_its_rate(spec, scorer.model) else 0):
            if not (rate := own_match_rate(engine, scorer, outcome.candidates)):
                break
            scorer = scorer.under(replace(scorer.model, match_rate=rate))
            outcome = link_under(scorer)

        stage("Assessing the links")
        summary = assess(engine, paired, fitted._replace(scorer=scorer), spec, outcome, judge, is_saved)
        if scorer.data.people:
            scorer, outcome, summary = to_records(engine, scorer, outcome, summary)
        summary = replace(summary, vitals=take_vitals(engine, scorer.data, outcome.links))
        if is_saved:
            summary = with_drift(engine.files, summary, scorer.model, saved_rate)
        else:
            scorer = scorer.under(replace(scorer.model, vitals=tuple(each for each in summary.vitals if each.field)))

    stage("Writing the results")
    publish(engine, scorer, spec, outcome, summary)
    return new_run(engine, scorer, spec, summary, outcome.plans, inputs)
