"""Files, data frames and relations, as tables in the engine."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from linkdb.engines import DuckDB, Engine, Table
from linkdb.errors import InputError
from linkdb.stages.read.delimited import side_encoding
from linkdb.stages.read.folders import check_not_versioned, partitions
from linkdb.stages.read.names import UNNAMED, column_names, spelling
from linkdb.stages.read.relations import Named, Remote, on_connection
from linkdb.stages.read.remote import store_remote
from linkdb.stages.read.sources import DATABASE, TEXT, WORKBOOK, is_a, locate, sha256
from linkdb.stages.read.storing import Stored, store_file, store_object

Source = str | os.PathLike[str] | Any
"""A path, a database's URL, a pandas, Polars or Arrow table, or a DuckDB relation."""


@dataclass(frozen=True, eq=False)
class InputTable:
    """An input's rows under its own column names, after a first column that numbers them."""

    side: str
    label: str
    table: Table
    types: dict[str, str]
    rows: int
    sha256: str | None = None

    def column(self, name: str) -> str | None:
        """The table's own spelling of a column's name, if it has that column."""
        return spelling(name, list(self.types))

    def no_column(self, name: str, remedy: str) -> InputError:
        return InputError(f"{self.label} has no column {name}. Its columns are {', '.join(self.types)}. {remedy}")


def read(
    engine: Engine, source: Source, side: str, encoding: str | None = None, may_be_empty: bool = False
) -> InputTable:
    source = on_connection(None, source)
    label = source if isinstance(source, str) else f"the {side} table"
    is_file = isinstance(source, str) and bool(locate(source)[0])
    if not is_file and (rows := engine.take(source, label, lambda header: column_names(header, label))):
        found = describe(engine, side, label, rows)
    else:
        local = _read_locally(engine.files, source, side, encoding)
        found = replace(local, table=engine.adopt(local.table))
    if not found.rows and not may_be_empty:
        raise InputError(f"{found.label} has no records. Give a table with at least one row under its header.")
    return found


def read_both(engine: Engine, left: Source, right: Source, encoding: str | None) -> tuple[InputTable, InputTable]:
    sources = {"left": left, "right": right}
    # Sources other than files may share a connection.
    each = engine.each if all(isinstance(source, str | os.PathLike) for source in sources.values()) else map
    first, second = each(lambda side: read(engine, sources[side], side, encoding), sources)
    return first, second


def describe(engine: Engine, side: str, label: str, table: Table, sha256: str | None = None) -> InputTable:
    """Numbered rows that the engine already holds, as an input."""
    _, *types = engine.types(table).items()
    return InputTable(side, label, table, dict(types), table.size, sha256)


def _read_locally(engine: DuckDB, source: Source, side: str, encoding: str | None) -> InputTable:
    digest = None
    if isinstance(source, str | os.PathLike):
        label, (files, part) = str(source), locate(source)
        if not files:
            fault = "this is a folder with no tables in it" if os.path.isdir(label) else "no such file"  # noqa: PTH112
            raise InputError(f"{label}: {fault}. Check the path.")
        check_not_versioned(source, files)
        stored = _read_files(engine, label, files, part, side_encoding(encoding, side))
        # A database may be vast, and changes when its other tables do.
        digest = None if any(is_a(file, DATABASE) for file in files) else sha256(files)
    elif isinstance(source, Remote):
        label = str(source)
        stored = _tidy(engine, store_remote(engine, source), label)
    else:
        label, source = (source.name, source.relation) if isinstance(source, Named) else (f"the {side} table", source)
        stored = _tidy(engine, store_object(engine, source, label), label)
    rows = engine.view("stages/read/rows", stored=stored.table, columns=stored.header)
    return describe(engine, side, label, rows, digest)


def _read_files(engine: DuckDB, source: str, files: list[Path], part: str | None, encoding: str) -> Stored:
    """The files one under another, with their columns united by name."""

    def read_file(file: Path) -> Stored:
        stored = _tidy(engine, store_file(engine, file, part, encoding), str(file))
        table, names = stored
        if is_a(file, TEXT + WORKBOOK) and (footer := engine.rows("stages/read/footer", table=table, width=len(names))):
            raise InputError(f"{file}: the last row, {footer[0][0][:40]}, looks like a note or a total. Remove it.")
        return _with_partitions(engine, stored, partitions(source, file))

    whole, columns = read_file(files[0])
    width = len(columns)
    for file in files[1:]:
        following, names = read_file(file)
        namesakes = [spelling(column, names) for column in columns]
        if len(names) != width or set(namesakes) != set(names):
            raise InputError(
                f"{file} has the columns {', '.join(names)}, but {files[0]} has {', '.join(columns)}."
                " Give files that have the same columns, with a glob if need be."
            )
        places = [names.index(str(namesake)) for namesake in namesakes]
        ours, theirs = (list(engine.types(table).values()) for table in (whole, following))
        # Where types differ, only text is sure to hold the values of both.
        as_text = [i for i, place in enumerate(places) if ours[i] != theirs[place]]
        if any(ours[i] != "VARCHAR" for i in as_text):
            whole = engine.table("stages/read/kept", table=whole, width=width, places=range(width), as_text=as_text)
        whole = engine.append(whole, "stages/read/kept", table=following, width=width, places=places, as_text=as_text)
    return Stored(whole, columns)


def _with_partitions(engine: DuckDB, stored: Stored, keys: dict[str, str | None]) -> Stored:
    """With a column for each key that it has none for."""
    if not (added := {key: value for key, value in keys.items() if not spelling(key, stored.header)}):
        return stored
    values = dict(enumerate(added.values(), len(stored.header)))
    return Stored(engine.table("stages/read/partitioned", table=stored.table, values=values), [*stored.header, *added])


def _tidy(engine: DuckDB, stored: Stored, label: str) -> Stored:
    """Without the empty rows, and the unnamed columns that are empty or only count the rows."""
    table, names, width = stored.table, column_names(stored.header, label), len(stored.header)

    def is_empty_or_counter(place: int) -> bool:
        return bool(engine.rows("stages/read/empty_or_counter", table=table, width=width, place=place)[0][0])

    dropped = {place for place, name in enumerate(names) if UNNAMED.fullmatch(name) and is_empty_or_counter(place)}
    places = [place for place in range(width) if place not in dropped] or [0]
    if len(places) < width or engine.rows("stages/read/empty", table=table, width=width)[0][0]:
        table = engine.table("stages/read/kept", table=table, width=width, places=places, as_text=[])
    return Stored(table, [names[place] for place in places])
