"""Several tables as one, with each record's source."""

import os
from collections.abc import Mapping, Sequence

from linkdb.engines import Engine
from linkdb.engines.templates import name
from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.prepare.encoding import ValueSql
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.prepare.values import read_values
from linkdb.stages.read import InputTable, Source, describe, on_connection, read
from linkdb.stages.read.names import spelling
from linkdb.stages.read.relations import Named, Remote

HAS_A_NAME = (str, os.PathLike, Named, Remote)
MAX_UNIQUE_INPUTS = 62
"""Each input that is free of duplicates takes a bit of a 64-bit integer."""


def named_sources(tables: Sequence[Source | Mapping[str, Source]], connection: object) -> dict[str, Source]:
    """A source is called by its path or name, its key in a mapping, or its position."""
    if len(tables) == 1 and isinstance(tables[0], Mapping):
        return {str(key): on_connection(connection, table) for key, table in tables[0].items()}
    tables = [on_connection(connection, table) for table in tables]
    sources = {str(t) if isinstance(t, HAS_A_NAME) else str(n): t for n, t in enumerate(tables, 1)}
    if not tables or len(sources) < len(tables):
        raise InputError("Give one table or more to deduplicate, and each only once.")
    return sources


def read_sources(
    engine: Engine, sources: Mapping[str, Source], spec: Spec, encoding: str | None
) -> dict[str, InputTable]:
    if unknown := [source for source in spec.unique if source not in sources]:
        raise InputError(f"--unique names {unknown[0]}, which is not an input. They are {', '.join(sources)}.")
    if spec.unique and len(sources) == 1:
        raise InputError("The only input is said to be free of duplicates, so there are none to find. Drop --unique.")
    if len(spec.unique) > MAX_UNIQUE_INPUTS:
        raise InputError(f"At most {MAX_UNIQUE_INPUTS} inputs can be free of duplicates. Put some together.")
    encodings = encoding.split(",") if encoding and "," in encoding else [encoding] * len(sources)
    if len(encodings) != len(sources):
        raise InputError(f"--encoding names {len(encodings)} encodings. Give one, or one for each input.")
    return {
        key: read(engine, _called("the table" if len(sources) == 1 else f"the table {key}", source), "left", own)
        for (key, source), own in zip(sources.items(), encodings, strict=True)
    }


def _called(label: str, source: Source) -> Source:
    """A table in memory has no name of its own for messages to use."""
    return source if isinstance(source, HAS_A_NAME) else Named(label, source)


def _has_own_spelling(engine: Engine, table: InputTable, column: str) -> bool:
    """Text may have, and so have dates that are stored as midnights in the table's own zone."""
    if table.types[column] != "TIMESTAMP WITH TIME ZONE":
        return table.types[column] == "VARCHAR"
    _, encoding = read_values(engine, column, FieldSpec(), {table: ValueSql.of_column(column)})
    return encoding.readings[table.side].local_midnights


def stack(engine: Engine, tables: Mapping[str, InputTable], spec: Spec) -> InputTable:
    """One table as it is, or several with each record's source.

    Columns are united by name. Each table's dates and numbers are read by its own spelling first.
    """
    if len(tables) == 1:
        return next(iter(tables.values()))
    columns: list[str] = []
    parts = []
    for source, table in tables.items():
        own_id = find_id(engine, table, table, spec.ids.left, set(spec.fields))
        values = {}
        for column in table.types:
            if column == own_id:
                continue
            if not spelling(column, columns):
                columns.append(column)
            values[spelling(column, columns)] = _value_sql(engine, table, column, spec)
        parts.append({"source": source, "rows": table.table, "id": own_id, "columns": values})
    rows = engine.table("stages/cluster/stacked", parts=parts, columns=columns)
    return describe(engine, "left", ", ".join(tables), rows)


def _value_sql(engine: Engine, table: InputTable, column: str, spec: Spec) -> str:
    """The date or number that a compared column holds, or else the column as it is."""
    is_compared = not spec.fields or spelling(column, list(spec.fields))
    if is_compared and _has_own_spelling(engine, table, column):
        sql, kind = typed_column(engine, table, column, spec.with_spelling(spec.field(column)))
        if kind in ("date", "number"):
            return sql
    return name(column)
