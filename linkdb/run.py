"""A finished linkage, in memory or in a saved database."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, cast

import duckdb
import msgspec

from linkdb.stages.assess import Summary
from linkdb.engines import Engine
from linkdb.errors import InputError, cause
from linkdb.runs.explanation import Explanation, explain_pair
from linkdb.model.findings import Findings
from linkdb.runs.results import Results
from linkdb.model.model import Model, load_model, parse_model
from linkdb.stages.prepare import PreparedTables
from linkdb.model.spec import Spec
from linkdb.stages.write import (
    FORMAT,
    TABLES,
    Destination,
    attach_run,
    check_whole,
    macros,
    not_a_run,
    publish,
    save,
    table_writer,
    text_writer,
    write_run,
)
from linkdb.stages.write.macros import MACROS
lazy from linkdb.present.report import report_page

if TYPE_CHECKING:  # not lazy: a dataclass reads its annotations, and pyspark is optional
    from linkdb.engines.spark import SparkEngine

ENDINGS = (".csv", ".parquet", ".xlsx", ".duckdb", ".html", ".json")


class Run(Results):
    """The links, the tables around them, and the summary, spec, model and findings behind them."""

    @property
    def links(self) -> duckdb.DuckDBPyRelation:
        return self.engine.connection.sql("select * from links")

    @property
    def clusters(self) -> duckdb.DuckDBPyRelation:
        return self.engine.connection.sql("select * from clusters")

    def sql(self, query: str) -> duckdb.DuckDBPyRelation:
        """Query the run's tables and macros.

        >>> run.sql("select reason, count(*) from unlinked group by all").fetchall()
        """
        self._show_findings()
        if any(macro in query.lower() for macro in MACROS):  # made afresh: those in a stored run are never called
            self.engine.connection.execute(";".join(macros(self.engine, self.model, self.summary)))
        return self.engine.connection.sql(query)

    def save(self, *paths: str | Path) -> None:
        """Write the links or clusters (.csv, .parquet, .xlsx), the run (.duckdb), report (.html) or model (.json).

        >>> run.save("links.parquet", "run.duckdb")
        """
        links = self._write_table
        writers = links, links, links, self._write_run, text_writer(self.report), text_writer(self.model.to_json)
        save(paths, dict(zip(ENDINGS, writers, strict=True)), self.inputs)

    def explain(self, left_id: object, right_id: object = None) -> Explanation:
        """Why a left record was, or was not, linked. With `right_id`, weigh that pair, searched or not.

        >>> print(run.explain(17))
        """
        right = None if right_id is None else str(right_id)
        return explain_pair(self.here().engine, self.prepared(), self.model, self.summary.floor, str(left_id), right)

    def __repr__(self) -> str:
        return str(self.summary)

    def here(self) -> Run:
        """The run, if its tables are in DuckDB, where the commands that follow `link` need them."""
        return self

    def _write_table(self, path: Path) -> None:
        table_writer(self.engine, "links" if self.summary.clusters is None else "clusters")(path)

    def _write_run(self, path: Path) -> None:
        self._show_findings()
        write_run(self.engine, path, self.model, self.summary)

    def report(self) -> str:
        """The report, as HTML."""
        return report_page(self, self.spec.disclosure)


@dataclass(repr=False, eq=False)
class SparkRun(Run):
    """Its `links`, `clusters` and queries are Spark DataFrames. Its `engine` is the DuckDB that writes its files."""

    spark: SparkEngine = field(kw_only=True)

    @property
    def links(self) -> Any:
        return self.sql("select * from links")

    @property
    def clusters(self) -> Any:
        return self.sql("select * from clusters")

    def sql(self, query: str) -> Any:
        """Query the run's tables, in Spark's SQL.

        >>> run.sql("select reason, count(*) from unlinked group by all").show()
        """
        for table in TABLES:
            self.spark.frame(table)
        return self.spark.query(query)

    def report(self) -> str:
        return self._copied(*TABLES).report()

    def here(self) -> NoReturn:
        raise InputError("This run's tables are in Spark. Save it with run.save('run.duckdb'), and use that file.")

    def _write_table(self, path: Path) -> None:
        self._copied("links" if self.summary.clusters is None else "clusters")._write_table(path)

    def _write_run(self, path: Path) -> None:
        self._copied(*TABLES)._write_run(path)

    def _copied(self, *tables: str) -> Run:
        self.spark.fetch(*tables)
        return Run(self.summary, self.spec, self.model, self.engine, self.inputs)


def finish(
    engine: Engine, data: PreparedTables, model: Model, spec: Spec, summary: Summary, inputs: list[Path], to: Destination | None
) -> Run:
    """Make the public tables, and copy them to the caller's schema if there is one."""
    publish(engine, data, model, spec, summary)
    if to:
        to.write(engine, model, summary)
    if engine is engine.local:
        return Run(summary, spec, model, engine, inputs, _data=data)
    return SparkRun(summary, spec, model, engine.local, inputs, spark=cast("SparkEngine", engine))


def open_run(path: str | Path) -> Run:
    """Open a saved run, read-only.

    >>> run = linkdb.open_run("run.duckdb")
    """
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"{path}: no such file. Make one with `linkdb link LEFT RIGHT -o run.duckdb`.")
    engine = Engine()
    attach_run(engine, file)
    check_whole(engine, file)
    try:
        version, spec, model, summary = engine.execute(
            "select format_version, spec, model, summary from stored.main.linkdb_run"
        )[0]
        if version > FORMAT:
            raise InputError(f"{path} has format {version}, and this linkdb reads up to {FORMAT}. Upgrade linkdb.")
        for table in (*TABLES, "relinks"):
            engine.execute(f"create view {table} as select * from stored.main.{table}")
        decoded = msgspec.json.decode(summary, type=Summary), msgspec.json.decode(spec, type=Spec)
        findings = msgspec.json.decode(engine.execute("from stored.main.linkdb_findings")[0][0], type=Findings)
    except (duckdb.Error, msgspec.DecodeError, IndexError, TypeError) as error:
        raise not_a_run(path, cause(error)) from None
    return Run(*decoded, parse_model(model, str(path)), engine, [file], findings, file)


def as_run(run: Run | str | Path) -> Run:
    return run.here() if isinstance(run, Run) else open_run(run)


def as_link_run(run: Run | str | Path, user: str) -> Run:
    """For what assumes two tables, and one partner for a record."""
    opened = as_run(run)
    if opened.summary.clusters is not None:
        raise InputError(
            f"{user} needs a run of `link`, with one partner for a record, and {opened.path or 'this'} is a run of"
            " `dedupe`. To judge its clusters, use `validate`, `review` or `report`."
        )
    return opened


def saved_model(model: str | Path | Model | None) -> Model | None:
    """A model, its file, or the run that holds it."""
    if model is None or isinstance(model, Model):
        return model
    return open_run(model).model if str(model).lower().endswith(".duckdb") else load_model(model)
