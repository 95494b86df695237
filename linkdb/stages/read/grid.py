"""Rows of text cells as people lay them out, under titles and among empty rows."""

import csv
import glob
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from linkdb.engines.templates import render
from linkdb.errors import InputError
from linkdb.stages.read.header import filled, has_two_headers, header_row

SAMPLE_ROWS = 100
"""How many rows decide the separator and the header."""

Row = tuple[int, list[str]]
"""The number of the line that a row starts on, and its cells."""


def copy_table(rows: Iterator[Row], label: str, scratch: Path) -> tuple[str, list[str]]:
    """Write the rows under the header to `scratch` as plain CSV, and return a query for them, and the header."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        raise InputError(f"{label} is empty. Give a table with a header and rows.")
    (first, header), *below = sample[header_row([cells for _, cells in sample]) :]
    if has_two_headers([header, *(cells for _, cells in below)]):
        raise InputError(
            f"{label}: lines {first} and {below[0][0]} both look like a header, as when labels or units go with the"
            " names. Remove the one that does not hold the columns' names or, if the second is a record, move it down."
        )
    while not header[-1].strip() and all(len(cells) < len(header) for _, cells in below):
        header.pop()
    width = len(header)
    with scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(range(width))
        for line, cells in chain(below, rows):
            if len(cells) != width and (len(cells) < width or filled(cells[width:])):
                raise InputError(
                    f"{label}: line {line} has {'fewer' if len(cells) < width else 'more'} values than the {width} of"
                    f" the header on line {first}. Mend it, or remove it if it is a note or a total."
                )
            writer.writerow(cells[:width])
    return text_query(scratch, ",", width), header


def text_query(path: Path, separator: str, width: int) -> str:
    compression = "gzip" if path.suffix.lower() == ".gz" else "none"
    return render(
        "stages/read/csv",
        path=glob.escape(str(path.resolve())),
        separator=separator,
        width=width,
        compression=compression,
    )
