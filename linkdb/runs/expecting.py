"""The run that another is checked against."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from linkdb.engines import DuckDB
from linkdb.engines.adbc import Database, is_url
from linkdb.engines.templates import name
from linkdb.errors import InputError
from linkdb.model.summary import Summary
from linkdb.runs.results import Results
from linkdb.stages.assess.vitals import take_vitals
from linkdb.stages.read import read
from linkdb.stages.read.relations import Remote
from linkdb.stages.write import named_by


def with_vitals(run: Results) -> Summary:
    """A run of format 1 has none, and an update drops them."""
    if run.summary.vitals:
        return run.summary
    data = run.scorer().data
    links = run.engine.view("runs/numbered_links", data=data)
    return replace(run.summary, vitals=take_vitals(run.engine, data, links))


def expected_summary(run: Results | str | Path, command: str) -> Summary:
    """From a run, its file, or a schema that it was written to."""
    if isinstance(run, Results):
        summary = with_vitals(run)
    elif named_by(run):
        summary = _from_schema(str(run))
    else:
        summary = with_vitals(Results.open(run))
    if summary.command != command:
        raise InputError(
            f"--expect names a run of `{summary.command}`, and this is `{command}`. Give one of the same kind."
        )
    return summary


def _from_schema(schema: str) -> Summary:
    engine = DuckDB()
    if is_url(schema):
        database, given = Database.at(schema)
        stored = read(engine, Remote(database, f"select * from {name(given)}.linkdb_run"), "expected")
    else:
        stored = read(engine, f"{schema}.linkdb_run", "expected")
    summary = msgspec.json.decode(engine.execute(f"select summary from {stored.table}")[0][0], type=Summary)
    if not summary.vitals:
        raise InputError(f"{schema} holds no figures to check against. Write a run there, with no --expect, first.")
    return summary
