"""Files, data frames and relations, as tables in the engine."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linkdb.engines import Engine
from linkdb.engines.templates import literal
from linkdb.errors import InputError
from linkdb.stages.read.delimited import side_encoding
from linkdb.stages.read.folders import check_not_versioned, partitions
from linkdb.stages.read.names import UNNAMED, column_names, spelling
from linkdb.stages.read.relations import Named
from linkdb.stages.read.sources import DATABASE, TEXT, WORKBOOK, is_a, locate, sha256
from linkdb.stages.read.storing import store_file, store_object
lazy from linkdb.stages.read.spark import store_frame

Source = str | os.PathLike[str] | Any
"""A path, a pandas, Polars or Arrow table, or a DuckDB relation."""


@dataclass(frozen=True, eq=False)
class Table:
    """An input, held in the engine as the view `{side}_rows`."""

    side: str
    label: str
    types: dict[str, str]
    rows: int
    sha256: str | None = None

    def column(self, name: str) -> str | None:
        """The table's own spelling of a column's name, if it has that column."""
        return spelling(name, list(self.types))

    def no_column(self, name: str, remedy: str) -> InputError:
        return InputError(f"{self.label} has no column {name}. Its columns are {', '.join(self.types)}. {remedy}")


def read(engine: Engine, source: Source, side: str, encoding: str | None = None, may_be_empty: bool = False) -> Table:
    if engine is not engine.local:
        label = source if isinstance(source, str) else f"the {side} table"
        if (rows := store_frame(engine, source, side, label)) is None:
            return read(engine.local, source, side, encoding, may_be_empty)
        if not rows and not may_be_empty:
            raise InputError(f"{label} has no records. Give a table with at least one row.")
        return describe(engine, side, label, rows)
    stored, digest = f"{side}_stored", None
    if isinstance(source, str | os.PathLike):
        label, (files, part) = str(source), locate(source)
        if not files:
            fault = "this is a folder with no tables in it" if os.path.isdir(label) else "no such file"  # noqa: PTH112
            raise InputError(f"{label}: {fault}. Check the path.")
        check_not_versioned(source, files)
        columns = _read_files(engine, stored, label, files, part, side_encoding(encoding, side))
        # A database may be vast, and changes when its other tables do.
        digest = None if any(is_a(file, DATABASE) for file in files) else sha256(files)
    else:
        label, source = (source.name, source.relation) if isinstance(source, Named) else (f"the {side} table", source)
        columns = _tidy(engine, stored, store_object(engine, stored, source, label), label)
    if not (rows := engine.execute(f"select count(*) from {stored}")[0][0]) and not may_be_empty:
        raise InputError(f"{label} has no records. Give a table with at least one row under its header.")
    engine.view("stages/read/rows", f"{side}_rows", side=side, columns=columns)
    return describe(engine, side, label, rows, digest)


def read_both(engine: Engine, left: Source, right: Source, encoding: str | None) -> tuple[Table, Table]:
    sources = {"left": left, "right": right}
    # Sources other than files may share a connection.
    each = engine.each if all(isinstance(source, str | os.PathLike) for source in sources.values()) else map
    first, second = each(lambda side: read(engine, sources[side], side, encoding), sources)
    return first, second


def describe(engine: Engine, side: str, label: str, rows: int, sha256: str | None = None) -> Table:
    """The table that the engine already holds for a side."""
    return Table(side, label, dict([*engine.types(f"{side}_rows").items()][1:]), rows, sha256)


def _read_files(
    engine: Engine, stored: str, source: str, files: list[Path], part: str | None, encoding: str
) -> list[str]:
    """Store the files one under another, with their columns united by name."""

    def read_file(name: str, file: Path) -> list[str]:
        names = _tidy(engine, name, store_file(engine, name, file, part, encoding), str(file))
        if is_a(file, TEXT + WORKBOOK) and (footer := engine.rows("stages/read/footer", table=name, width=len(names))):
            raise InputError(f"{file}: the last row, {footer[0][0][:40]}, looks like a note or a total. Remove it.")
        return _add_partitions(engine, name, names, partitions(source, file))

    columns, following = read_file(stored, files[0]), f"{stored}_next"
    for file in files[1:]:
        names = read_file(following, file)
        twins = [spelling(column, names) for column in columns]
        if len(names) != len(columns) or set(twins) != set(names):
            raise InputError(
                f"{file} has the columns {', '.join(names)}, but {files[0]} has {', '.join(columns)}."
                " Give files that have the same columns, with a glob if need be."
            )
        places = [names.index(str(twin)) for twin in twins]
        ours, theirs = (engine.cursor.table(name).types for name in (stored, following))
        # Where types differ, only text is sure to hold the values of both.
        as_text = [i for i, place in enumerate(places) if ours[i] != theirs[place]]
        if any(str(ours[i]) != "VARCHAR" for i in as_text):
            engine.table("stages/read/kept", stored, table=stored, width=len(names), places=range(len(names)), as_text=as_text)
        engine.insert("stages/read/kept", stored, table=following, width=len(names), places=places, as_text=as_text)
    engine.drop(following)
    return columns


def _add_partitions(engine: Engine, table: str, names: list[str], keys: dict[str, str | None]) -> list[str]:
    """Give the table a column for each key that it has none for. Return all the names."""
    added = {key: value for key, value in keys.items() if not spelling(key, names)}
    for place, value in enumerate(added.values(), len(names)):
        engine.execute(f"alter table {table} add c{place} varchar default {literal(value or None)}")
    return [*names, *added]


def _tidy(engine: Engine, table: str, header: list[str], label: str) -> list[str]:
    """Drop the empty rows, and the unnamed columns that are empty or only count the rows. Return the names left."""
    names, width = column_names(header, label), len(header)
    places = [
        place
        for place, name in enumerate(names)
        if not (UNNAMED.fullmatch(name) and engine.rows("stages/read/idle", table=table, width=width, place=place)[0][0])
    ] or [0]
    if len(places) < width or engine.rows("stages/read/empty", table=table, width=width)[0][0]:
        engine.table("stages/read/kept", table, table=table, width=width, places=places, as_text=[])
    return [names[place] for place in places]
