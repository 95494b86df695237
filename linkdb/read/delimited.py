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

from linkdb.errors import InputError, cause
from linkdb.read.grid import SAMPLE, Row, copy_table, filled, header_row, text_query

SEPARATORS = ",;\t|"
SAMPLE_LETTERS = 2**18
DECLARED = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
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
    with _open(path, encoding) as text:
        sample = text.read(SAMPLE_LETTERS)
    if "\0" in sample.lstrip().partition("\n")[0]:  # as in UTF-16
        raise InputError(f"{path} is not {encoding.upper()} text. {NAME_ENCODING}.")
    rows = _sample_rows(sample, separator := _separator(sample))
    if encoding != "utf-8" or DECLARED.match(sample) or not rows or not filled(rows[0]) or header_row(rows):
        return None
    if re.search("[\r\n]", "".join(rows[0])) or len(set(re.findall("\r\n?|\n", sample.rstrip("\r")))) > 1:
        return None
    return text_query(path, separator, len(rows[0])), rows[0]


def copied_query(path: Path, encoding: str, scratch: Path) -> tuple[str, list[str]]:
    """The same by way of a copy. This is slower, but takes any layout and knows the line that a fault is on."""
    if encoding != "utf-8" and _is_utf8_beyond_ascii(path):
        raise InputError(
            f"{path} is UTF-8 text, which {encoding} would garble. Name the left and the right input's encodings,"
            f" as in --encoding utf-8,{encoding} or --encoding {encoding},utf-8."
        )
    with _open(path, encoding) as text:
        sample = text.read(SAMPLE_LETTERS)
    with _open(path, encoding) as text:
        rows = _rows(text, _separator(sample), path)
        return copy_table(islice(rows, bool(DECLARED.match(sample)), None), str(path), scratch)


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
        rows.extend(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator, strict=True), SAMPLE))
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
    with suppress(InputError), _open(path, "utf-8", "strict") as text:
        return False in {part.isascii() for part in iter(lambda: text.read(2**20), "")}
    return False
