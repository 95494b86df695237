"""Which of a table's first rows holds the names of its columns."""

import re
from collections.abc import Sequence

MIN_RECORDS = 4
"""Fewer records do not show what a column holds."""
MIN_DIGIT_SHARE = 0.8
"""Of a column's values, for it to hold numbers, dates or codes. The rest may be words for a missing one."""
NO_VALUE = re.compile(
    r"\W*(n/?a|nan|nat|null|none|unknown|missing|not (known|stated|given|recorded))\W*|\s*[.?]?\s*", re.IGNORECASE
)
"""A record may hold these anywhere, and a header holds none of the words."""


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def header_row(rows: Sequence[list[str]]) -> int:
    """The place of the first row that fills more than half of the table's width. Those above it are titles."""
    width = max(map(filled, rows))
    for place, cells in enumerate(rows):
        over_an_index = len(cells) == width == 2 and not cells[0].strip() and filled(cells)
        if 2 * filled(cells) > width or over_an_index:
            return place
    return 0


def has_two_headers(rows: Sequence[list[str]]) -> bool:
    """Whether the second row holds names, labels or units too: no cell is like its column, and some are plainly not."""
    if len(rows) < 2 + MIN_RECORDS:
        return False
    odd = []
    for above, cell, *below in zip(*rows, strict=False):
        values = [_pattern(value) for value in below if value.strip()]
        if _pattern(cell) in values or (NO_VALUE.fullmatch(cell) and _words(cell)):
            return False
        if not NO_VALUE.fullmatch(cell) and (_words(cell) & _words(above) or _stands_out(_pattern(cell), values)):
            odd.append(cell.strip())
    are_names = sum(len(cell) > 1 for cell in odd) >= 2
    are_units = len(odd) == filled(rows[1]) < filled(rows[0])
    return are_names or are_units


def _stands_out(cell: str, values: list[str]) -> bool:
    """Whether the cell is a word above numbers, dates or codes, or above a few categories."""
    if len(values) < MIN_RECORDS or "9" in cell:
        return False
    have_digits = sum("9" in value for value in values) >= MIN_DIGIT_SHARE * len(values)
    are_categories = len(set(values)) <= 3 and len(values) > 15
    return have_digits or are_categories


def _pattern(cell: str) -> str:
    """The cell with 9 for each run of digits."""
    return re.sub(r"\d+", "9", cell.strip().casefold())


def _words(cell: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", cell.casefold()))
