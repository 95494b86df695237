"""Workbooks, Parquet and JSON Lines."""

import datetime
import glob
import importlib
from decimal import Decimal
from pathlib import Path
from types import ModuleType

from linkdb.engines import DuckDB
from linkdb.engines.templates import render
from linkdb.errors import InputError, cause
from linkdb.stages.read.grid import copy_table
from linkdb.stages.read.sources import is_a

WITH_TABLES = (".xlsx", ".xlsm")
TITLE_ROWS = 10
"""How far down the header of an Excel table is looked for."""


def sheet_query(path: Path, sheet: str | None, scratch: Path) -> tuple[str, list[str]]:
    """A query for a sheet's cells as text, and its header. Where Excel has them as a table, that says which it is."""
    calamine = library("python_calamine", "excel", path)
    try:
        with calamine.CalamineWorkbook.from_path(path, load_tables=is_a(path, WITH_TABLES)) as book:
            if sheet:
                names = [name for name in book.sheet_names if name.strip().casefold() == sheet.casefold()]
            else:
                names = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
            sheets = [
                found for name in names if (found := book.get_sheet_by_name(name, load_merged_cells=False)).height
            ]
            if len(sheets) != 1:
                fault = "several filled sheets" if sheets else f"no filled sheet {sheet or ''}".strip()
                choices = ", ".join(book.sheet_names)
                raise InputError(f"{path} has {fault}. Its sheets are {choices}. Name one, as in {path}::SHEET.")
            cells = sheets[0].to_python(skip_empty_area=False)
            tables = map(book.get_table_by_name, book.table_names if is_a(path, WITH_TABLES) else ())
            headers = [table.columns for table in tables if table.sheet == sheets[0].name]
    except calamine.CalamineError as error:
        raise InputError(f"{path} cannot be read: {cause(error)}. Save it again, with no password.") from None
    first_rows = ([_text(cell) for cell in row if cell != ""] for row in cells[:TITLE_ROWS])
    above = next((place for place, row in enumerate(first_rows) if row in headers), 0)
    rows = ([_text(cell) for cell in row] for row in cells[above:])
    return copy_table(enumerate(rows, above + 1), str(path), scratch)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return format(Decimal(repr(cell)), "f").removesuffix(".0")
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def parquet_query(engine: DuckDB, path: Path) -> str:
    pattern = glob.escape(str(path.resolve()))
    columns = engine.cursor.sql(render("stages/read/parquet", path=pattern, zoned=())).columns
    zoned = [column for (column,) in engine.rows("stages/read/zoned_columns", path=pattern) if column in columns]
    return render("stages/read/parquet", path=pattern, zoned=zoned)


def json_query(engine: DuckDB, path: Path) -> tuple[str, list[str]]:
    """A query for every key of every line, as text, and the keys."""
    pattern = glob.escape(str(path.resolve()))
    if not (keys := [key for (key,) in engine.rows("stages/read/json_keys", path=pattern)]):
        raise InputError(f"{path} has no records. Give one JSON object on each line.")
    return render("stages/read/json_lines", path=pattern, keys=keys), keys


def library(module: str, extra: str, path: Path) -> ModuleType:
    """A module that one of linkdb's extras installs."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f"{path} needs a library that is missing. Run: pip install 'linkdb[{extra}]'") from None
