"""The run's public tables. Most are views, computed when they are read."""

from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from linkdb.engines import Builder, DuckDB, Engine, Table
from linkdb.engines.templates import literal, name
from linkdb.model.model import AGREE, Context, Field, Model
from linkdb.model.spec import KEY, Spec
from linkdb.model.summary import Summary
from linkdb.stages.cluster import Clustering
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT, Case, Records
from linkdb.stages.write.workbook import write_workbook

FORMAT = 2
TABLES = (
    "linkdb_run",
    "left_rows",
    "right_rows",
    "links",
    "clusters",
    "linked",
    "candidates",
    "unlinked",
    "decisions",
    "weights",
)
DESCRIPTIONS = ("linkdb_run", "weights")
"""These are made from Python's values, so they need no cluster."""
IDS = ("left_id", "right_id", "id", "cluster")
TOO_WIDE = ("HUGEINT", "UHUGEINT", "BIGNUM")
"""Parquet has no such integers, and DuckDB would round them to doubles."""


def publish(engine: Engine, scorer: Scorer, spec: Spec, outcome: Outcome, summary: Summary) -> None:
    data, model = scorer.data, scorer.model
    links = link_table(engine, data, outcome.links, spec)
    if isinstance(outcome, Clustering):
        clusters = engine.view(
            "stages/cluster/clusters", data=data, members=outcome.members, several=data.ids.left == KEY
        )
    else:
        clusters = engine.view("stages/cluster/no_clusters", links=links)
    columns = list(_side_by_side(data, list(engine.types(links))))
    tables = {
        "left_rows": data.left.table,
        "right_rows": data.right.table,
        "links": links,
        "clusters": clusters,
        "linked": engine.view("stages/write/linked", data=data, links=links, columns=columns),
        "candidates": engine.view(
            "stages/write/candidates", scorer=scorer, pairs=outcome.candidates, links=outcome.links
        ),
        "unlinked": outcome.unlinked,
        "decisions": engine.view("stages/write/decisions", data=data, decisions=outcome.decisions),
    }
    for table_name, table in tables.items():
        engine.publish(table_name, table)

    stored = {"spec": spec, "model": model, "summary": summary, "plans": outcome.plans}
    texts = {key: msgspec.json.encode(value).decode() for key, value in stored.items()}
    engine.files.publish("linkdb_run", engine.files.table("stages/write/linkdb_run", format=FORMAT, **texts))
    engine.files.publish("weights", engine.files.table("stages/write/weights", rows=list(_weights(engine, scorer))))


def link_table(engine: Builder, data: PreparedTables, links: Table, spec: Spec) -> Table:
    """The links as users see them. Those of `dedupe` may be very many, and are seldom read."""
    make = engine.view if data.is_one_table else engine.table
    return make("stages/write/links", data=data, links=links, ranked=bool(spec.rules))


def table_writer(engine: DuckDB, table: str) -> Callable[[Path], object]:
    """Writes a table as CSV, Parquet or Excel."""

    def write(path: Path) -> None:
        relation, is_workbook = engine.connection.table(table), path.suffix == ".xlsx"
        columns = (
            f"cast({name(column)} as varchar) as {name(column)}"
            if column in IDS and (is_workbook or str(sql_type) in TOO_WIDE)
            else name(column)
            for column, sql_type in zip(relation.columns, relation.types, strict=True)
        )
        query = f"select {', '.join(columns)} from {table}"
        if is_workbook:
            write_workbook(engine, query, path)
        else:
            engine.execute(f"copy ({query}) to {literal(str(path))} (format {path.suffix[1:]})")

    return write


def _side_by_side(data: PreparedTables, link_columns: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each column's side, name, and name in `linked`, where it takes its side as a suffix if the name is taken."""
    taken = set(link_columns)
    for table in (data.left, data.right):
        for column in table.types:
            alias = column
            while alias.casefold() in taken:
                alias += f"_{table.side}"
            taken.add(alias.casefold())
            yield table.side, column, alias


def _weights(engine: Engine, scorer: Scorer) -> Iterator[tuple[str | float | None, ...]]:
    data, model = scorer.data, scorer.model
    counted = [i for i, field in enumerate(model.fields) if not field.fixed_u]
    shares = engine.arrays("stages/write/mean_shares", scorer=scorer, counted=counted)
    average = {"l0": shares["records"]} | {column: -BIT * np.log2(share) for column, share in shares.items()}
    for i, (field, comparison) in enumerate(zip(model.fields, scorer.comparisons, strict=True)):
        if field.category_m:  # its columns hold each category's m too
            u = data.profiles[i].u
            average[f"agree_bits{i}"], average[f"differ_bits{i}"] = -BIT * np.log2(np.clip([[u], [1 - u]], 1e-9, 1))
        for context, case in zip(field.contexts, comparison.cases, strict=True):
            yield from _levels(field, _given(model, context), None, context.m, case, average)
        for code, label in data.profiles[i].labels.items() if field.category_m else ():
            one = engine.arrays("stages/write/category_shares", scorer=scorer, i=i, code=code)
            if (m := field.category_m.get(label)) and len(one["l0"]):
                yield from _levels(field, None, label, (m, 1 - m), comparison.cases[-1], one)


def _levels(
    field: Field, given: str | None, value: str | None, m: tuple[float, ...], case: Case, record: Records
) -> Iterator[tuple[str | float | None, ...]]:
    for level, share, term in zip(field.level_names, m, case.terms, strict=True):
        weight = float(term._replace(own=None).on(record)[0]) / BIT
        yield field.name, level, given, value, share, float(f"{share / 2**weight:.5g}"), round(weight, 6)


def _given(model: Model, context: Context) -> str | None:
    """The pairs that a context holds: those that reach none of the other field's levels before `context.level`."""
    if context.given is None:
        return None
    other, last_missed = model.fields[model.index(context.given)], context.level - 1
    if last_missed == AGREE:
        return f"{other.name} does not agree"
    if not other.bands:
        return f"{other.name} is less alike than '{other.level_names[last_missed]}'"
    low, high = other.bands[last_missed - 1]
    if low == -high:
        return f"{other.name} is not {other.level_names[last_missed]}"
    return f"the gap in {other.name} is outside {low:+g} to {high:+g}{' days' if other.kind == 'date' else ''}"
