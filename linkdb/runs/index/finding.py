"""Who a record is."""

import json
from collections.abc import Mapping
from itertools import batched
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation, InvalidInputException

from linkdb.engines import Table
from linkdb.engines.templates import literal, render
from linkdb.errors import InputError, advising, cause
from linkdb.model.model import LIKELY, Field
from linkdb.model.spec import ROW
from linkdb.runs.explanation.result import FieldWeight
from linkdb.runs.index.arrivals import as_the_run_has_them
from linkdb.runs.index.found import Found, Person
from linkdb.runs.index.macros import find_sql, nearest_sql, ranking, wanted_sql
from linkdb.runs.index.newcomers import weighing
from linkdb.runs.index.people import publish_people
from linkdb.runs.index.stored import Index
from linkdb.runs.results import Results
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.values import LONGEST_VALUE
from linkdb.stages.read import InputTable, describe
from linkdb.stages.search import Search, negligible_weight


def find_one(run: Results, record: Mapping[str, object]) -> Found:
    """In plain SQL, unless a field needs more than its own value to be compared."""
    engine, fields, index, held = run.engine, run.model.fields, Index.of(run, "`find`"), run.input_table("left")
    values = _as_text(run, record)
    written = [values.get(str(held.column(field.left))) for field in fields]
    if all(held.column(field.left) and _is_plain(field) for field in fields):
        given = [i for i, value in enumerate(written) if value is not None]
        if not given:
            raise InputError(f"Give a value for one of the compared fields: {', '.join(f.name for f in fields)}.")
        rows = _weighed_plainly(run, index, written, given)
    else:
        columns = {ROW: np.array([1])} | {name: np.array([value]) for name, value in values.items()}
        found = _people_found(run, describe(engine, "left", "the record", engine.copy_in(columns)))
        rows = engine.execute(f"select * exclude (asked) from {found} order by rank")

    people = []
    for _, cluster, probability, id, weight, *reasons in rows:
        by_field = zip(fields, written, batched(reasons, 3, strict=True), strict=True)
        weights = tuple(FieldWeight(field.name, value, *reason) for field, value, reason in by_field)
        people.append(Person(cluster, probability, str(id), weight, weights))
    probability = people[0].probability if people else 0.0
    return Found(people[0].cluster if probability > LIKELY else None, probability, tuple(people))


def find_table(run: Results, given: InputTable) -> DuckDBPyRelation:
    """One row for each record. The relation's alias names a table that lasts as long as the run."""
    engine = run.engine
    compared = [name for field in run.model.fields if (name := given.column(field.left))]
    with advising("Give each record an id of its own, or drop that column."):
        id = find_id(engine, given, given, given.column(run.summary.left.id), compared)
    found = engine.table("runs/index/answers", found=_people_found(run, given), rows=given.table, id=id)
    engine.publish(name := f"linkdb_{found}", found)
    return engine.connection.table(name)


def _people_found(run: Results, given: InputTable) -> Table:
    """The search is that of a run, so it also finds a person with whom no value agrees exactly."""
    engine, index, held = run.engine, Index.of(run, "`find`"), run.input_table("left")
    with engine.working():
        table, values = as_the_run_has_them(run, index, given, given.label, is_partial=True)
        rows = engine.table("runs/index/asked", rows=table.table, values=values, types=held.types)
        scorer = weighing(run, index, describe(engine, "left", given.label, rows), ROW, None)
        ranked = ranking(run)
        pairs = Search.of_all_pairs(engine, scorer, run.spec, negligible_weight(ranked["prior"])).near_best().pairs
    return engine.table("runs/index/found", scorer=scorer, pairs=pairs, index=index, **ranked)


def find_person(run: Results, id: str) -> dict[str, Any] | None:
    publish_people(run)
    engine = run.engine
    if rows := engine.rows("runs/index/person", id=literal(id)):
        return dict(zip(engine.columns("people"), rows[0], strict=True))
    if not engine.execute(f"from changes where cluster = {literal(id)}"):
        raise InputError(f"No person has ever had the id {id}. The table `clusters` has each record's person.")
    return None


def _weighed_plainly(run: Results, index: Index, written: list[str | None], given: list[int]) -> list[tuple[Any, ...]]:
    """As the macro does. Most of its time is planning, and DuckDB keeps the plan of a statement that reads no table.

    So the first and the last of its three steps are prepared, and get their rows as a parameter.
    """
    engine = run.engine
    is_prepared = engine.execute("from duckdb_prepared_statements() where name = 'linkdb_weighed'")
    if not is_prepared:
        engine.execute(f"prepare linkdb_wanted as {wanted_sql(run, index, '$1::varchar[]')}")
    try:
        (values,) = engine.execute(f"execute linkdb_wanted([{', '.join(map(literal, written))}])")
    except InvalidInputException as error:
        raise InputError(cause(error).removeprefix("Invalid Input Error: ") + ".") from None

    near = nearest_sql(index, render("runs/index/constants", values=values, profiles=index.state.profiles), given)
    if not is_prepared:
        types = {column: kind for column, kind, *_ in engine.execute(f"describe {near}")}
        from_json = f"select unnest(from_json($1::varchar, {literal(json.dumps([types]))}), max_depth := 2)"
        engine.execute(f"prepare linkdb_weighed as {find_sql(run, index, from_json)}")
    ((rows,),) = engine.execute(f"select coalesce(json_group_array(near), '[]') from ({near}) as near")
    return engine.execute(f"execute linkdb_weighed({literal(rows)})")


def _as_text(run: Results, record: Mapping[str, object]) -> dict[str, str]:
    """By the run's names for its columns, without the values that are missing."""
    held, values = run.input_table("left"), {}
    for key, value in record.items():
        if key != ROW and not held.column(key):
            raise held.no_column(key, "Correct its name.")
        if len(text := "" if value is None else str(value).strip().replace("\0", "")) > LONGEST_VALUE:
            raise InputError(f"{key} has {len(text):,} characters, over the limit of {LONGEST_VALUE:,}. Shorten it.")
        if text and key != ROW:
            values[str(held.column(key))] = text
    return values


def _is_plain(field: Field) -> bool:
    return not (field.word_levels or field.without or field.latin or any(each.condition for each in field.similarities))
