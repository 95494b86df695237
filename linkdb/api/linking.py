"""`link` and `dedupe`, and the commands that only open a run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from linkdb.api.pipeline import Job, run_job
from linkdb.api.run import Run, as_run, saved_model
from linkdb.engines import start_engine
from linkdb.errors import InputError, without_password
from linkdb.model.model import Model
from linkdb.model.spec import LinkRelation, Method, Spec, load_spec
from linkdb.runs.expecting import expected_summary
from linkdb.runs.explanation import Explanation
from linkdb.stages.cluster import named_sources, read_sources
from linkdb.stages.read import Source, on_connection, read_both
from linkdb.stages.write import input_files, on_callers_connection, save, text_writer
lazy from linkdb.present.report import report_page

ONLY_FOR_LINK = ("method", "passes", "threshold", "relation")


def link(
    left: Source,
    right: Source,
    *,
    id: str | Mapping[str, str] | None = None,
    fields: str | Sequence[str] | None = None,
    spec: str | Path | Mapping[str, Any] | Spec | None = None,
    model: str | Path | Model | None = None,
    expect: Run | str | Path | None = None,
    method: Method | None = None,
    threshold: float | None = None,
    max_fdr: float | None = None,
    decisions: Source | None = None,
    relation: LinkRelation | None = None,
    engine: Any = None,
    memory: str | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    progress: bool | None = None,
    connection: Any = None,
    schema: str | None = None,
) -> Run:
    """Link two tables: paths to CSV or Parquet, pandas or Arrow tables, DuckDB relations or Spark DataFrames.

    With a DuckDB or ADBC `connection`, text names a table, view or query there, and the results go into its `schema`.

    >>> run = linkdb.link("a.csv", "b.csv")
    >>> run.sql("select left_id, right_id from links where left_id = '17'").fetchall()
    [('17', '13195')]
    """
    asked = load_spec(
        spec, fields, id=id, method=method, threshold=threshold, max_fdr=max_fdr, relation=relation, seed=seed
    )
    saved = saved_model(model)
    if saved and method in ("auto", "blake") and method != saved.method:
        raise InputError(f"The model was fitted by the method {saved.method}. Leave out --method, or --model.")
    left, right, decisions = (on_connection(connection, source) for source in (left, right, decisions))
    job = Job(
        read_tables=lambda: dict(zip(("left", "right"), read_both(engine, left, right, encoding), strict=True)),
        is_dedupe=False,
        spec=asked,
        saved=saved,
        expected=None if expect is None else expected_summary(expect, "link"),
        decisions=decisions,
        inputs=input_files(left, right, spec, model, decisions),
        destination=None if schema is None else on_callers_connection(connection, schema),
        progress=progress,
    )
    engine = start_engine(engine, [left, right, decisions], memory, threads, connection)
    return run_job(engine, job)


def dedupe(
    *tables: Source | Mapping[str, Source],
    id: str | None = None,
    fields: str | Sequence[str] | None = None,
    spec: str | Path | Mapping[str, Any] | Spec | None = None,
    model: str | Path | Model | None = None,
    expect: Run | str | Path | None = None,
    unique: str | Path | Sequence[str | Path] = (),
    max_fdr: float | None = None,
    decisions: Source | None = None,
    engine: Any = None,
    memory: str | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    progress: bool | None = None,
    connection: Any = None,
    schema: str | None = None,
) -> Run:
    """Cluster the records of one table or several. `unique` names those that are known to be free of duplicates.

    >>> summary = linkdb.dedupe("patients.csv").summary
    >>> summary.left.records, summary.clusters
    (120, 100)
    """
    clean = [without_password(str(name)) for name in ([unique] if isinstance(unique, str | Path) else unique)]
    asked = load_spec(spec, fields, id=id, seed=seed, max_fdr=max_fdr, unique=clean or None)
    sources, decisions = named_sources(tables, connection), on_connection(connection, decisions)
    if unused := [key for key in ONLY_FOR_LINK if getattr(asked, key) not in (None, ())]:
        raise InputError(f"The spec has `{unused[0]}`, which is for `link` and means nothing to `dedupe`. Remove it.")
    job = Job(
        read_tables=lambda: read_sources(engine, sources, asked, encoding),
        is_dedupe=True,
        spec=asked,
        saved=saved_model(model),
        expected=None if expect is None else expected_summary(expect, "dedupe"),
        decisions=decisions,
        inputs=input_files(*sources.values(), spec, model, decisions),
        destination=None if schema is None else on_callers_connection(connection, schema),
        progress=progress,
    )
    engine = start_engine(engine, [*sources.values(), decisions], memory, threads, connection)
    return run_job(engine, job)


def explain(run: Run | str | Path, left_id: object, right_id: object = None) -> Explanation:
    """Why a left record was, or was not, linked. With `right_id`, weigh that pair, searched or not.

    >>> linkdb.explain("run.duckdb", 17).verdict
    '17 is linked to 13195, with probability ...'
    """
    return as_run(run).explain(left_id, right_id)


def report(
    run: Run | str | Path,
    output: str | Path = "report.html",
    *,
    hide_under: int | None = None,
    round_to: int | None = None,
) -> None:
    """Write a run's report, under its spec's rule for small counts unless another is given.

    >>> linkdb.report("run.duckdb", "report.html", hide_under=8)
    >>> "&lt;8" in Path("report.html").read_text("utf-8")
    True
    """
    opened, given = as_run(run), {"hide_under": hide_under, "round_to": round_to}
    rule = asdict(opened.spec.disclosure) | {key: value for key, value in given.items() if value is not None}
    disclosure = load_spec({"disclosure": rule}).disclosure
    save([output], {".html": text_writer(lambda: report_page(opened, disclosure))}, opened.inputs)
