"""`dedupe`: the clusters of one table, or of several."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from linkdb.stages.assess import assess
from linkdb.stages.cluster import KEY, find_clusters, named_sources, prepare_duplicates, stack
from linkdb.engines import start_engine
from linkdb.errors import InputError
from linkdb.stages.fit import apply, fit
from linkdb.model.model import Model
from linkdb.progress import show_progress
from linkdb.stages.read import Source, on_connection, read
from linkdb.stages.resolve import take_decisions
from linkdb.run import Run, finish, saved_model
from linkdb.model.spec import Spec, load_spec
from linkdb.stages.write import Destination, input_files

ONLY_FOR_LINK = ("method", "rules", "passes", "threshold", "max_fdr", "relation")


def dedupe(
    *tables: Source | Mapping[str, Source],
    id: str | None = None,
    fields: str | Sequence[str] | None = None,
    spec: str | Path | Mapping[str, Any] | Spec | None = None,
    model: str | Path | Model | None = None,
    unique: str | Path | Sequence[str | Path] = (),
    decisions: Source | None = None,
    engine: Any = None,
    memory: str | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    progress: bool | None = None,
    connection: DuckDBPyConnection | None = None,
    schema: str | None = None,
) -> Run:
    """Cluster the records of one table or several. `unique` names those that are known to be free of duplicates.

    >>> run = linkdb.dedupe("patients.csv")
    """
    clean = [str(name) for name in ([unique] if isinstance(unique, str | Path) else unique)]
    wishes = load_spec(spec, fields, id=id, seed=seed, unique=clean or None)
    sources, decisions = named_sources(tables, connection), on_connection(connection, decisions)
    destination = None if schema is None else Destination(connection, schema)
    if unused := [key for key in ONLY_FOR_LINK if getattr(wishes, key) not in (None, ())]:
        raise InputError(f"The spec has `{unused[0]}`, which is for `link` and means nothing to `dedupe`. Remove it.")
    saved = saved_model(model)
    engine = start_engine(engine, [*sources.values(), decisions], memory, threads, connection)
    with show_progress(progress, engine.connection.query_progress) as stage:
        stage("Reading")
        table = stack(engine, sources, wishes, encoding)
        decided = None if decisions is None else read(engine, decisions, "decisions", may_be_empty=True)
        with engine.working():
            stage("Preparing the fields")
            keyed = replace(wishes, id=KEY) if len(sources) > 1 else wishes
            prepared = partial(prepare_duplicates, engine, table, keyed, saved)
            start = prepared()
            rulings = take_decisions(engine, decided, "duplicates")
            stage("Learning the weights")
            data, used, check = apply(engine, start, saved) if saved else fit(engine, start, wishes, prepared)
            stage("Searching, scoring and clustering")
            outcome = find_clusters(engine, data, used, wishes, rulings)
            summary = assess(engine, data, used, wishes, outcome, check, fitted=not saved)
        stage("Writing the results")
        inputs = input_files(*sources.values(), spec, model, decisions)
        return finish(engine, data, used, wishes, summary, inputs, destination)
