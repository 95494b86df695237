"""Strict reading of CSV: every column is text, and a malformed row is an error."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO

from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError, cause
from linkdb.stages.read.grid import SAMPLE_ROWS, Row, copy_table, text_query
from linkdb.stages.read.header import filled, has_two_headers, header_row

SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 2**18
"""Enough for the sample of rows, unless they are very wide."""
LINE_END = "\r\n?|\n"
DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
"""A first line that names the separator, for Excel."""
NAME_ENCODING = "Name its encoding with --encoding, such as cp1252, or utf-8,cp1252 for the left and right inputs"


def side_encoding(option: str | None, side: str) -> str:
    """The option names one encoding for both inputs, or the left's and the right's with a comma between."""
    names = [name.strip() or "utf-8" for name in (option or "").split(",")]
    try:
        for name in names:
            "a".encode(name)
        if len(names) <= 2:
            return codecs.lookup(names[-1 if side == "right" else 0]).name.removesuffix("-sig")
    except LookupError, ValueError:
        pass
    raise InputError(f"{option} is not a known encoding, or a pair of them. Give --encoding cp1252, or utf-8,cp1252.")


def direct_query(path: Path, encoding: str) -> tuple[str, list[str]] | None:
    """A query for the file as it stands, and its header, if it is UTF-8 and its first line is the header."""
    sample = _sample(path, encoding)
    if "\0" in sample.lstrip().partition("\n")[0]:  # as in UTF-16
        raise InputError(f"{path} is not {encoding.upper()} text. {NAME_ENCODING}.")
    if encoding != "utf-8" or DECLARED.match(sample):
        return None
    separator = _separator(sample)
    rows = _sample_rows(sample, separator)
    line_ends = set(re.findall(LINE_END, sample.rstrip("\r")))  # the sample may stop inside one
    if len(line_ends) > 1 or not _starts_with_plain_header(rows):
        return None
    return text_query(path, separator, len(rows[0])), rows[0]


def copied_query(path: Path, encoding: str, scratch: Path) -> tuple[str, list[str]]:
    """The same by way of a copy, which takes any layout and encoding, and knows the line of a fault."""
    if encoding != "utf-8" and _is_utf8_beyond_ascii(path):
        raise InputError(
            f"{path} is UTF-8 text, which {encoding} would garble. Name the left and the right input's encodings,"
            f" as in --encoding utf-8,{encoding} or --encoding {encoding},utf-8."
        )
    sample = _sample(path, encoding)
    with _open(path, encoding) as text:
        rows = _rows(text, _separator(sample), path)
        if DECLARED.match(sample):
            next(rows)
        return copy_table(rows, str(path), scratch)


def check_quotes(engine: DuckDB, table: Table, path: Path, encoding: str) -> None:
    """Two stray quotes, such as ditto marks, are valid CSV: they make one value of all the rows between them."""
    if not _may_break_values(path, encoding, table.size):
        return
    separator = _separator(_sample(path, encoding))
    width = len(engine.columns(table))
    if found := engine.rows("stages/read/stray_quotes", table=table, width=width, separator=separator):
        value = found[0][0]
        with _open(path, encoding) as text:
            first = next(line for line, cells in _rows(text, separator, path) if value in cells)
        last = first + len(re.findall(LINE_END, value))
        raise InputError(
            f"{path}: line {first} has a quote that is not closed until line {last}, so the rows between would be one"
            " value. Remove both quotes or, if they are ditto marks, write out what they stand for."
        )


def _starts_with_plain_header(rows: list[list[str]]) -> bool:
    """Whether the first line is the whole header."""
    if not rows or not filled(rows[0]) or header_row(rows) > 0 or re.search(LINE_END, "".join(rows[0])):
        return False
    return not has_two_headers([cells for cells in rows if filled(cells)])


def _may_break_values(path: Path, encoding: str, records: int) -> bool:
    """A line break in a value takes a quote, and a line that is no record's first. These are quick to look for."""
    if not any('"' in part for part in _parts(path, encoding)):
        return False
    line_ends, ends_with_one = 0, False
    for part in _parts(path, encoding):
        line_ends += part.count("\n")
        ends_with_one = part.endswith("\n")
    lines = line_ends if ends_with_one else line_ends + 1
    return lines != 1 + records


def _parts(path: Path, encoding: str, errors: str = "surrogateescape") -> Iterator[str]:
    with _open(path, encoding, errors) as text:
        yield from iter(lambda: text.read(2**20), "")


def _sample(path: Path, encoding: str) -> str:
    with _open(path, encoding) as text:
        return text.read(SAMPLE_CHARACTERS)


def _separator(sample: str) -> str:
    """The one that cuts the most rows to one width. DuckDB's sniffer is misled by a comma in a title."""

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(cells) for cells in _sample_rows(sample, separator) if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    declared = DECLARED.match(sample)
    return declared[1] if declared else max(SEPARATORS, key=evenness)


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator, strict=True), SAMPLE_ROWS))
    return rows


def _rows(text: IO[str], separator: str, path: Path) -> Iterator[Row]:
    reader, line = csv.reader(text, delimiter=separator, strict=True), 1
    try:
        for cells in reader:
            if not (joined := "".join(cells)).isascii() and re.search("[\udc80-\udcff]", joined):
                encoding = getattr(text, "encoding", "").upper().removesuffix("-SIG")
                raise InputError(f"{path}: line {line} is not {encoding} text. {NAME_ENCODING}.")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error) or "end of data" in str(error):
            fault = f"a quote that is not closed, or a value of over {csv.field_size_limit():,} characters"
        else:
            fault = "a quote that is out of place"
        raise InputError(f"{path}: line {line} has {fault}. Mend that line.") from None


@contextmanager
def _open(path: Path, encoding: str, errors: str = "surrogateescape") -> Iterator[IO[str]]:
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    try:
        with (
            gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file,
            io.TextIOWrapper(file, codec, errors, newline="") as text,
        ):
            yield text
    except UnicodeError:
        raise InputError(f"{path} is not {encoding.upper()} text. {NAME_ENCODING}.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {cause(error)}. Check that it is a whole CSV file.") from None


def _is_utf8_beyond_ascii(path: Path) -> bool:
    """Text in another encoding all but never decodes as UTF-8."""
    with suppress(InputError):
        are_ascii = [part.isascii() for part in _parts(path, "utf-8", "strict")]  # all of it must decode
        return not all(are_ascii)
    return False
