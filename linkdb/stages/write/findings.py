"""A run's findings: whole as JSON, and as plain tables for SQL users."""

import msgspec

from linkdb.engines import DuckDB
from linkdb.engines.templates import literal, render
from linkdb.model.findings import Findings

VIEWS = (
    "simulation",
    "simulation_sizes",
    "blocking_keys",
    "error_estimates",
    "validations",
    "validation_thresholds",
    "cluster_validations",
    "bias",
    "estimates",
)
"""Each unpacks a part of the JSON, by the template of its name."""
FINDINGS = ("linkdb_findings", "relinks", *VIEWS)


def publish_findings(engine: DuckDB, findings: Findings) -> None:
    text = literal(msgspec.json.encode(findings).decode())
    engine.execute(f"create or replace table linkdb_findings as select {text} as findings")
    engine.execute(f"create view if not exists relinks as {render('stages/write/no_relinks')}")
    for table in VIEWS:
        engine.publish(table, engine.view(f"stages/write/{table}"))
