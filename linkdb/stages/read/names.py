"""The names of columns."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from linkdb.errors import InputError
from linkdb.model.spec import ROW

UNNAMED = re.compile(r"(unnamed\W*|\.\.\.|__index_level_)\d+_*", re.IGNORECASE)
"""Most often the row labels that R or pandas wrote, which say nothing about the person."""


def column_names(header: list[str], label: str) -> list[str]:
    lines = (" ".join(name.replace("\0", "").splitlines()).strip() for name in header)
    names = [name or f"unnamed{number}" for number, name in enumerate(lines, 1)]
    (commonest, count), *_ = Counter([ROW, *(name.casefold() for name in names)]).most_common()
    if count > 1:
        raise InputError(f"{label}: the column name {commonest} is used twice, or is reserved. Rename it.")
    return names


def spelling(name: str, columns: list[str]) -> str | None:
    """The column with this name, or else the only one that differs from it just in spaces or punctuation."""
    same = [column for column in columns if column.casefold() == name.strip().casefold()]
    alike = same or [column for column in columns if _bare(column) == _bare(name)]
    return alike[0] if len(alike) == 1 else None


@lru_cache(maxsize=2**14)
def _bare(name: str) -> str:
    """A leading minus and a break between digits count: `-x` is not `x`, and `icd_1_2` is not `icd_12`."""
    text = unicodedata.normalize("NFKC", name).casefold().strip()
    words = "".join(" " if unicodedata.category(letter)[0] in "PZC" else letter for letter in text).split()
    sign = "-" if text.startswith("-") else ""
    return sign + re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words)) if words else text
