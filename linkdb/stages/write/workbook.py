"""A table as an Excel workbook, in which ids are text, so that none loses a zero or becomes a formula."""

from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path
from zipfile import BadZipFile, ZipFile

lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from linkdb.engines import DuckDB
from linkdb.errors import InputError

MAX_ROWS = 1_048_575
"""What a sheet holds under its header."""
MAX_CHARACTERS = 32_767
REMEDY = "Write .csv or .parquet instead."


def check_library() -> None:
    if not find_spec("xlsxwriter"):
        raise InputError("Writing .xlsx needs XlsxWriter. Install it with: pip install 'linkdb[excel]'")


def write_workbook(engine: DuckDB, query: str, path: Path) -> None:
    if (count := engine.execute(f"select count(*) from ({query})")[0][0]) > MAX_ROWS:
        raise InputError(f"{count:,} rows are more than the {MAX_ROWS:,} that an Excel sheet holds. {REMEDY}")
    rows = engine.connection.sql(query)
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent})
    book.set_properties({"author": "linkdb"})
    sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, rows.columns)
    for row, values in enumerate(rows.fetchall(), 1):
        for column, value in enumerate(values):
            if not isinstance(value, str | int | float | Decimal | None):
                sheet.write_string(row, column, str(value), as_text)
            elif not isinstance(value, str):
                sheet.write(row, column, value)
            elif len(value) > MAX_CHARACTERS:
                raise InputError(f"An id is over the {MAX_CHARACTERS:,} characters that an Excel cell holds. {REMEDY}")
            elif value.startswith("<r>"):  # XlsxWriter would take it for its own markup
                sheet.write_rich_string(row, column, *value[:2], value[2:], as_text)
            else:
                sheet.write_string(row, column, value, as_text)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def is_our_workbook(path: Path) -> bool:
    """Whether linkdb was the last to save it."""
    try:
        with ZipFile(path) as book:
            return b"<cp:lastModifiedBy>linkdb<" in book.read("docProps/core.xml")
    except BadZipFile, KeyError:
        return False
