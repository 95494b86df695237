"""A finished run, as users hold it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, cast

import duckdb

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import Model, load_model
from linkdb.model.plans import SearchPlan
from linkdb.model.spec import Spec
from linkdb.model.summary import Summary
from linkdb.notebook import html_lines, page, weight_chart
from linkdb.runs.explanation import Explanation, explain_pair
from linkdb.runs.index.finding import find_one, find_person, find_table
from linkdb.runs.index.found import Found
from linkdb.runs.index.macros import index_macros, stored_macros
from linkdb.runs.index.people import publish_people
from linkdb.runs.index.weighing import any_pair
from linkdb.runs.results import Results
from linkdb.stages.read import Source, read
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.write import (
    DESCRIPTIONS,
    TABLES,
    Destination,
    check_outputs,
    macros,
    named_by,
    save,
    table_writer,
    text_writer,
    write_run,
)
from linkdb.stages.write.exporting import TABLE_ENDINGS
from linkdb.stages.write.macros import MACROS
lazy from linkdb.present.report import report_page

if TYPE_CHECKING:  # not lazy: a dataclass reads its annotations, and pyspark is optional
    from linkdb.engines.spark.engine import SparkEngine


ENDINGS = (*TABLE_ENDINGS, ".duckdb", ".html", ".json")
PEOPLE_TABLES = re.compile(r"\b(people|changes)\b", re.IGNORECASE)
PAIR_MACROS = re.compile(rf"\b({'|'.join(MACROS)})\b", re.IGNORECASE)
INDEX_MACROS = re.compile(r"\b(person|find)\s*\(", re.IGNORECASE)
"""These are made only for a query that may read them."""


class Run(Results):
    """The links, the tables around them, and the summary, spec, model and findings behind them."""

    _weighs_any_pair = False

    def save(self, *paths: str | Path, people: str | Path | None = None) -> None:
        """Write the links or clusters (.csv, .parquet, .xlsx), the run (.duckdb), report (.html) or model (.json).

        A schema, as `warehouse.duckdb::linkage` or `postgresql://host/database::linkage`, gets the run's tables.
        `people` is a further table, for `dedupe`: one best record for each person.

        >>> linkdb.open_run("run.duckdb").save("links.parquet", "model.json")
        >>> duckdb.read_parquet("links.parquet").columns[:4]
        ['left_id', 'right_id', 'weight', 'probability']
        """
        links = self._write_table
        writers = links, links, links, self._write_run, text_writer(self.report), text_writer(self.model.to_json)
        databases = {path: database for path in paths if (database := named_by(path))}
        files = [path for path in paths if path not in databases]
        if people or databases:
            check_outputs([*paths, people] if people else paths, ENDINGS, self.inputs)
        for database in databases.values():
            self.write_to(database)
        if people:
            save([people], dict.fromkeys(TABLE_ENDINGS, self._write_people), self.inputs)
        save(files, dict(zip(ENDINGS, writers, strict=True)), self.inputs)

    def write_to(self, destination: Destination) -> None:
        if self.summary.command == "dedupe":
            publish_people(self)
        destination.write(self.engine, self.model, self.summary)

    @property
    def people(self) -> duckdb.DuckDBPyRelation:
        publish_people(self.here())
        return self.sql("select * from people")

    def sql(self, query: str) -> duckdb.DuckDBPyRelation:
        """Query the run's tables and macros.

        >>> linkdb.open_run("run.duckdb").sql("select mode(reason) from unlinked").fetchall()
        [('no candidate',)]
        """
        if PAIR_MACROS.search(query):  # made afresh: those in a stored run are never called
            # Once `why` has its tables it keeps them, since an earlier query may not have been read yet.
            self._weighs_any_pair |= "why" in query.lower()
            weighing = any_pair(self) if self._weighs_any_pair else None
            self.engine.connection.execute(";".join(macros(self.engine, self.model, self.summary, weighing=weighing)))
        if self.summary.command == "dedupe" and PEOPLE_TABLES.search(query):
            publish_people(self)
        if self.summary.command == "dedupe" and INDEX_MACROS.search(query):
            self.engine.connection.execute(";".join(index_macros(self)))
        return super().sql(query)

    def find(
        self, record: Mapping[str, object] | Source | None = None, /, **values: object
    ) -> Found | duckdb.DuckDBPyRelation:
        """Who a record is, in a run of `dedupe`. It may lack any of the fields. A table of them gives a table.

        >>> run = linkdb.dedupe("patients.csv")
        >>> run.find(run.sql("from left_rows where id = 'copy1'").df().iloc[0].to_dict()).cluster
        '1'
        """
        if record is None or isinstance(record, Mapping):
            return find_one(self.here(), {**(record or {}), **values})
        if values:
            raise InputError("Give either a table of records or the values of one, and not both.")
        return find_table(self.here(), read(self.engine, record, "left"))

    def person(self, id: object) -> dict[str, Any] | None:
        """The row of `people` for an id, even one that a merge has retired. None if they have been removed.

        >>> linkdb.dedupe("patients.csv").person(1)["linkdb_records"]
        2
        """
        return find_person(self.here(), str(id))

    def explain(self, left_id: object, right_id: object = None) -> Explanation:
        """Why a left record was, or was not, linked. With `right_id`, weigh that pair, searched or not.

        >>> linkdb.open_run("run.duckdb").explain(17).linked
        True
        """
        right = None if right_id is None else str(right_id)
        return explain_pair(self.here().engine, self.scorer(), self.summary.floor, str(left_id), right)

    def report(self) -> str:
        """The report, as HTML."""
        return report_page(self, self.spec.disclosure)

    def __repr__(self) -> str:
        return str(self.summary)

    def _repr_html_(self) -> str:
        weights = dict(self.engine.execute("select field, [min(weight), max(weight)] from weights group by field"))
        by_weight = dict(sorted(weights.items(), key=lambda item: -item[1][1]))
        chart = weight_chart("What each field can weigh against and for a match, in bits", by_weight)
        return page(html_lines(self.summary.lines()), chart)

    @property
    def _main_table(self) -> str:
        return "links" if self.summary.command == "link" else "clusters"

    def _write_table(self, path: Path) -> None:
        table_writer(self.engine, self._main_table)(path)

    def _write_people(self, path: Path) -> None:
        publish_people(self)
        table_writer(self.engine, "people")(path)

    def _write_run(self, path: Path) -> None:
        self.show_findings()
        write_run(self.engine, path, stored_macros(self))


@dataclass(repr=False, eq=False)
class SparkRun(Run):
    """Its `links`, `clusters` and queries are Spark DataFrames. Its `engine` is the DuckDB that writes its files."""

    spark: SparkEngine = field(kw_only=True)
    _has_descriptions: bool = False

    @property
    def links(self) -> Any:
        return self.spark.query("select * from links")

    @property
    def clusters(self) -> Any:
        return self.spark.query("select * from clusters")

    def sql(self, query: str) -> Any:
        """Query the run's tables, in Spark's SQL."""
        if not self._has_descriptions:
            for table in DESCRIPTIONS:
                self.spark.publish(table, self.spark.adopt(self.engine.public(table)))
            self._has_descriptions = True
        return self.spark.query(query)

    def report(self) -> str:
        return self._copied(*TABLES).report()

    def write_to(self, destination: Destination) -> None:
        self._copied(*TABLES).write_to(destination)

    def here(self) -> NoReturn:
        raise InputError("This run's tables are in Spark. Save it with run.save('run.duckdb'), and use that file.")

    def _write_table(self, path: Path) -> None:
        self._copied(self._main_table)._write_table(path)

    def _write_people(self, path: Path) -> None:
        self._copied("left_rows", "clusters")._write_people(path)

    def _write_run(self, path: Path) -> None:
        """Without a person index, which the first `update` then makes."""
        self._copied(*TABLES).show_findings()
        write_run(self.engine, path, macros(self.engine, self.model, self.summary, "saved.main."))

    def _copied(self, *tables: str) -> Run:
        self.spark.fetch(*(table for table in tables if table not in DESCRIPTIONS))
        return Run(self.summary, self.spec, self.model, self.engine, self.inputs, self.plans)


def new_run(
    engine: Engine, scorer: Scorer, spec: Spec, summary: Summary, plans: tuple[SearchPlan, ...], inputs: list[Path]
) -> Run:
    """From an engine that has published the run's tables."""
    if engine.is_distributed:
        return SparkRun(summary, spec, scorer.model, engine.files, inputs, plans, spark=cast("SparkEngine", engine))
    return Run(summary, spec, scorer.model, engine.files, inputs, plans, _scorer=scorer)


def open_run(path: str | Path) -> Run:
    """Open a saved run, read-only.

    >>> linkdb.open_run("run.duckdb").summary.command
    'link'
    """
    return Run.open(path)


def as_run(run: Run | str | Path) -> Run:
    return run.here() if isinstance(run, Run) else Run.open(run)


def saved_model(model: str | Path | Model | None) -> Model | None:
    """A model, its file, or the run that holds it."""
    if model is None or isinstance(model, Model):
        return model
    return Run.open(model).model if str(model).lower().endswith(".duckdb") else load_model(model)
