"""`update` and `find`, which keep and use a run of `dedupe` as an index of people."""

from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyRelation
from msgspec.structs import replace

from linkdb.api.learning import Stage, learn_duplicates
from linkdb.api.pipeline import conclude
from linkdb.api.run import Run, as_run
from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError
from linkdb.model.spec import Ids
from linkdb.progress import show_progress
from linkdb.runs.index.batch import Batch, Removals, take_batch
from linkdb.runs.index.finding import find_one, find_table
from linkdb.runs.index.found import Found
from linkdb.runs.index.neighbourhood import can_recluster, recluster
from linkdb.runs.index.rewriting import Update, keep_part, keep_whole
from linkdb.runs.index.stored import Index, at_todays_rate, memberships
from linkdb.stages.cluster import Stacked
from linkdb.stages.cluster.files import SET_ASIDE, with_roles
from linkdb.stages.cluster.harmonising import File
from linkdb.stages.pair import Paired
from linkdb.stages.read import InputTable, Source, describe, read
from linkdb.stages.resolve.decisions import check_columns
from linkdb.stages.write import alone_with


def update(
    run: str | Path,
    *tables: Source,
    remove: Removals | None = None,
    decisions: Source | None = None,
    refit: bool | None = None,
    source: str | None = None,
    memory: str | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Update:
    """Add, change and remove records in a saved run of `dedupe`, and keep each person's id.

    A record replaces any that has its id. `remove` is a list of ids, or a table of them.

    >>> linkdb.dedupe("patients.csv").save("index.duckdb")
    >>> linkdb.update("index.duckdb", remove=["copy1"]).records
    119
    """
    if not isinstance(run, str | Path):
        raise InputError("`update` changes a saved run. Save it with run.save('run.duckdb'), and give that path.")
    if not tables and remove is None and decisions is None and not refit:
        raise InputError("There is nothing to do. Give a table of records, --remove, --decisions or --refit.")
    path, engine = Path(run).expanduser(), DuckDB(memory, threads)
    with alone_with(path), show_progress(progress, engine.connection.query_progress) as stage:
        stage("Reading")
        stored = Run.open(path, engine)
        is_stored = engine.is_published("linkdb_index")
        index = Index.of(stored, "`update`")
        given = [read(engine, table, "left", encoding, may_be_empty=True) for table in tables]
        decided = None if decisions is None else read(engine, decisions, "decisions", may_be_empty=True)
        batch = take_batch(stored, index, given, remove, source)

        refit = index.state.has_outgrown_its_model(batch.rows.size) if refit is None else refit
        if is_stored and not refit and not decided and can_recluster(stored, batch):
            stage("Weighing the new records")
            return keep_part(stored, index, batch, recluster(stored, index, batch))
        before = memberships(stored)
        return keep_whole(_run_again(stored, batch, decided, refit, stage), path, index, batch, before)


def find(
    run: Run | str | Path, records: Mapping[str, object] | Source, *, encoding: str | None = None
) -> Found | DuckDBPyRelation:
    """Who a record is, in a run of `dedupe`. A table of records gives a table, with a row for each.

    >>> linkdb.find(linkdb.dedupe("patients.csv"), "patients.csv").columns[:3]
    ['id', 'cluster', 'probability']
    """
    opened = as_run(run)
    if isinstance(records, Mapping):
        return find_one(opened, records)
    return find_table(opened, read(opened.engine, records, "left", encoding))


def _run_again(stored: Run, batch: Batch, decided: InputTable | None, refit: bool, stage: Stage) -> Run:
    """`dedupe` on all the records as they now are, with the run's decisions and any new ones."""
    engine, model, summary = stored.engine, at_todays_rate(stored) if batch.rows.size else stored.model, stored.summary
    table = describe(engine, "left", summary.left.name, engine.table("runs/index/all_rows", batch=batch))
    all_decided = describe(
        engine, "decisions", decided.label if decided else "the run", _decisions(stored, batch, decided)
    )

    aside = {name: why for name, why in summary.left_out.items() if why == SET_ASIDE}
    spec = with_roles(stored.spec, [File("", table)], model.pairings)
    spec = replace(spec, id=Ids(summary.left.id, summary.left.id), drop=(*spec.drop, *aside))
    stacked = Stacked(table, stored.spec, Paired(spec, model.pairings, left_out=aside), model.layouts)
    with engine.working():
        learned = learn_duplicates(engine, stacked, None if refit else model, all_decided, stage)
    return conclude(engine, learned, not refit, list(stored.inputs), stage)


def _decisions(stored: Run, batch: Batch, decided: InputTable | None) -> Table:
    if decided:
        check_columns(decided)
    return stored.engine.table("runs/index/all_decisions", batch=batch, file=decided and decided.table)
