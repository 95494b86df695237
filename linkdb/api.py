"""The commands, as functions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from msgspec.structs import asdict, replace

from linkdb.stages.assess import assess, fit_judge, judge_pairs
from linkdb.stages.blake import fit_blake
from linkdb.engines import Engine, start_engine
from linkdb.errors import InputError
from linkdb.runs.explanation import Explanation
from linkdb.stages.fit import Check, Fitted, apply, fit_link, start_link, unfitted
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables, prepare, prepare_rules
from linkdb.progress import show_progress
from linkdb.stages.read import Source, on_connection, read, read_both
from linkdb.stages.resolve import resolve, take_decisions
from linkdb.run import Run, as_run, finish, saved_model
from linkdb.model.spec import Method, Relation, Spec, load_spec
from linkdb.stages.write import Destination, input_files, save, text_writer
lazy from linkdb.present.report import report_page


def link(
    left: Source,
    right: Source,
    *,
    id: str | Mapping[str, str] | None = None,
    fields: str | Sequence[str] | None = None,
    spec: str | Path | Mapping[str, Any] | Spec | None = None,
    model: str | Path | Model | None = None,
    method: Method | None = None,
    threshold: float | None = None,
    max_fdr: float | None = None,
    decisions: Source | None = None,
    relation: Relation | None = None,
    engine: Any = None,
    memory: str | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    progress: bool | None = None,
    connection: DuckDBPyConnection | None = None,
    schema: str | None = None,
) -> Run:
    """Link two tables: paths to CSV or Parquet, pandas or Arrow tables, DuckDB relations or Spark DataFrames.

    With a `connection`, text names a table, view or query there, and the results go into its `schema` if one is given.

    >>> run = linkdb.link("a.csv", "b.csv")
    """
    wishes = load_spec(
        spec, fields, id=id, method=method, threshold=threshold, max_fdr=max_fdr, relation=relation, seed=seed
    )
    saved = saved_model(model)
    if saved and method in ("auto", "blake") and method != saved.method:
        raise InputError(f"The model was fitted by the method {saved.method}. Leave out --method, or --model.")
    left, right, decisions = (on_connection(connection, source) for source in (left, right, decisions))
    destination = None if schema is None else Destination(connection, schema)
    engine = start_engine(engine, [left, right, decisions], memory, threads, connection)
    with show_progress(progress, engine.connection.query_progress) as stage:
        stage("Reading")
        tables = read_both(engine, left, right, encoding)
        decided = None if decisions is None else read(engine, decisions, "decisions", may_be_empty=True)
        with engine.working():
            stage("Preparing the fields")
            rules = prepare_rules(engine, *tables, wishes)
            data = prepare(engine, *tables, wishes, saved)
            relation = wishes.relation or (saved.relation if saved and saved.relation != "duplicates" else "one-to-one")
            rulings = take_decisions(engine, decided, relation)
            stage("Learning the weights")
            data, judge = (data, None) if saved else fit_judge(engine, data, replace(wishes, relation=relation))
            data, used, check = _weigh(engine, data, replace(wishes, relation=relation), saved)
            if rules and not judge:
                judge = judge_pairs(engine, Fitted(data, used, check), wishes)
            if not wishes.has_cutoff and wishes.method != "deterministic":
                wishes = replace(wishes, threshold=used.threshold)
            outcome = resolve(engine, data, used, wishes, rules, rulings, stage)
            stage("Assessing the links")
            summary = assess(engine, data, used, wishes, outcome, check, fitted=not saved, judge=judge)
        stage("Writing the results")
        inputs = input_files(left, right, spec, model, decisions)
        return finish(engine, data, used, wishes, summary, inputs, destination)


def _weigh(engine: Engine, data: PreparedTables, spec: Spec, saved: Model | None) -> Fitted:
    """The model to link with, the records on its fields, and its check."""
    if saved:
        return apply(engine, start_link(engine, data, spec), saved)
    if spec.method == "blake":
        return Fitted(*fit_blake(engine, data, unfitted(data, spec.relation or "one-to-one"), spec), Check())
    return fit_link(engine, data, spec)


def explain(run: Run | str | Path, left_id: object, right_id: object = None) -> Explanation:
    """Why a left record was, or was not, linked. With `right_id`, weigh that pair, searched or not.

    >>> print(linkdb.explain("run.duckdb", 17))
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
    """
    opened, given = as_run(run), {"hide_under": hide_under, "round_to": round_to}
    rule = asdict(opened.spec.disclosure) | {key: value for key, value in given.items() if value is not None}
    disclosure = load_spec({"disclosure": rule}).disclosure
    save([output], {".html": text_writer(lambda: report_page(opened, disclosure))}, opened.inputs)
