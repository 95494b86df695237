"""What a finished run holds, in memory or in a saved database."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import duckdb
import msgspec
from msgspec.structs import replace

from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError, cause
from linkdb.model.findings import Findings
from linkdb.model.model import Model, parse_model
from linkdb.model.plans import SearchPlan
from linkdb.model.spec import Ids, Spec
from linkdb.model.summary import Summary
from linkdb.runs.format_1 import upgraded
from linkdb.stages.cluster import prepare_duplicates
from linkdb.stages.people import stored_people
from linkdb.stages.prepare import prepare
from linkdb.stages.read import InputTable, describe
from linkdb.stages.resolve import sweep
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.write import (
    FORMAT,
    TABLES,
    attach_run,
    check_whole,
    keep_findings,
    named_by,
    not_a_run,
    publish_findings,
)
from linkdb.stages.write.database import OPTIONAL


@dataclass(repr=False, eq=False)
class Results:
    summary: Summary
    spec: Spec
    model: Model
    engine: DuckDB
    """It holds the run's public tables."""
    inputs: Sequence[Path]
    plans: tuple[SearchPlan, ...] | None
    """For each pass. Runs of format 1 did not keep them."""
    findings: Findings = field(default_factory=Findings)
    path: Path | None = None
    """The database that it was opened from."""
    _input_tables: dict[str, InputTable] = field(default_factory=dict)
    _scorer: Scorer | None = None
    _sweep: Table | None = None
    _published: Findings | None = None

    @classmethod
    def open(cls, path: str | Path, engine: DuckDB | None = None) -> Self:
        file = Path(path).expanduser()
        if named_by(path):
            raise InputError(f"{path} is a schema, which has no copy of the inputs. Give a run's .duckdb file.")
        if not file.is_file():
            raise InputError(f"{path}: no such file. Make one with `linkdb link LEFT RIGHT -o run.duckdb`.")
        engine = engine or DuckDB()
        tables = attach_run(engine, file)
        check_whole(engine, file, tables)
        try:
            version, spec, model, summary, *plans = engine.execute("from stored.main.linkdb_run")[0]
            if version > FORMAT:
                raise InputError(f"{path} has format {version}, and this linkdb reads up to {FORMAT}. Upgrade linkdb.")
            for table in (*TABLES, "relinks", *(name for name in OPTIONAL if name in tables)):
                engine.publish(table, engine.public(f"stored.main.{table}"))
            ((findings,),) = engine.execute("from stored.main.linkdb_findings")
            return cls(
                summary=_parse_summary(summary, version),
                spec=msgspec.json.decode(spec, type=Spec),
                model=parse_model(model, str(path)),
                engine=engine,
                inputs=[file],
                plans=msgspec.json.decode(plans[0], type=tuple[SearchPlan, ...]) if plans else None,
                findings=msgspec.json.decode(findings, type=Findings),
                path=file,
            )
        except InputError:
            raise
        except (duckdb.Error, msgspec.DecodeError, IndexError, TypeError, ValueError) as error:
            raise not_a_run(path, cause(error)) from None

    @property
    def links(self) -> duckdb.DuckDBPyRelation:
        return self.engine.connection.sql("select * from links")

    @property
    def clusters(self) -> duckdb.DuckDBPyRelation:
        return self.engine.connection.sql("select * from clusters")

    def sql(self, query: str) -> duckdb.DuckDBPyRelation:
        self.show_findings()
        return self.engine.connection.sql(query)

    def here(self) -> Self:
        """The run, if its tables are in DuckDB, where the commands that follow `link` need them."""
        return self

    def input_table(self, side: str) -> InputTable:
        if side not in self._input_tables:
            name, rows = getattr(self.summary, side).name, self.engine.public(f"{side}_rows")
            self._input_tables[side] = describe(self.engine, side, name, rows)
        return self._input_tables[side]

    def scorer(self) -> Scorer:
        """The records, prepared again if need be, from which any pair's weight follows."""
        if self._scorer is None:
            spec = replace(self.spec, id=Ids(self.summary.left.id, self.summary.right.id))
            left = self.input_table("left")
            with self.engine.working():
                if self.model.relation.is_dedupe:
                    data = prepare_duplicates(self.engine, left, spec, self.model).data
                else:
                    data = prepare(self.engine, left, self.input_table("right"), spec, self.model)
                    data = stored_people(self.engine, data, self.model.repeats)
                self._scorer = count_values(self.engine, data, self.model)
        return self._scorer

    def sweep(self) -> Table:
        """The links, and those of lower thresholds: left_id, right_id, weight, probability, linked.

        The links at a threshold are its rows of that weight or more.
        """
        if self._sweep is None:
            with self.engine.working():
                self._sweep = sweep(self.engine, self.scorer, self.model.relation, self.spec)
        return self._sweep

    def record(self, findings: Findings) -> None:
        """Keep these findings, in the run's database too if it was opened from one."""
        before, self.findings = self.findings, findings
        if stored := self.path:
            try:
                self.show_findings()
                keep_findings(self.engine, stored)
            except BaseException:
                self.findings = before
                raise

    def show_findings(self) -> None:
        """Bring the public tables of findings up to date."""
        if self._published is not self.findings:
            publish_findings(self.engine, self.findings)
            self._published = self.findings


def _parse_summary(text: str, version: int) -> Summary:
    summary = msgspec.json.decode(text, type=Summary)
    return upgraded(summary) if version == 1 else summary


def as_results(run: Results | str | Path) -> Results:
    return run.here() if isinstance(run, Results) else Results.open(run)


def of_records[R: Results](run: R, user: str) -> R:
    """For what takes each record for a person."""
    if run.model.repeats:
        raise InputError(
            f"{user} takes each record for a person, and this run's tables repeat people. Link one record for each"
            " person, which the table `clusters` names, with --relation one-to-one."
        )
    return run


def of_link[R: Results](run: R, user: str) -> R:
    """For what assumes two tables, and one partner for a record."""
    if run.summary.command != "link":
        raise InputError(
            f"{user} needs a run of `link`, with one partner for a record, and {run.path or 'this'} is a run of"
            " `dedupe`. To judge its clusters, use `validate`, `review` or `report`."
        )
    return run
