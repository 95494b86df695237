"""Words in one spelling: without accents and punctuation, and with what a fit has learned of their variants."""

import unicodedata
from functools import cache
from typing import NamedTuple

lazy from nicknames import name_triplets

from linkdb.engines import Builder, Table
from linkdb.model.model import Field

LATIN_BLOCKS = (range(0xC0, 0x250), range(0x1E00, 0x1F00))
"""Where Unicode keeps the Latin letters that have accents."""


class Accents(NamedTuple):
    """The arguments of SQL's `translate`."""

    letters: str
    bare: str


@cache
def accents() -> Accents:
    """Spark has no function that strips them."""
    letters = (letter for block in LATIN_BLOCKS for letter in map(chr, block) if letter.islower())
    bare = {letter: unicodedata.normalize("NFD", letter)[0] for letter in letters}
    bare = {letter: base for letter, base in bare.items() if base.isascii()} | {"ł": "l", "ø": "o", "đ": "d"}
    return Accents("".join(bare), "".join(bare.values()))


def respelled(engine: Builder, vocabulary: Table, field: Field) -> Table:
    """Each code's words. A list's items are left as they are."""
    return engine.table(
        "stages/words/respelled",
        vocabulary=vocabulary,
        spellings=field.spellings,
        is_list=field.kind == "list",
        accents=accents(),
    )


@cache
def nickname_pairs() -> frozenset[tuple[str, str]]:
    """English forenames, each with one of its nicknames."""
    return frozenset(
        (each.name1, each.name2) for each in name_triplets() if each.name1.isalpha() and each.name2.isalpha()
    )


def nickname_text() -> str:
    return ",".join(sorted(map(" ".join, nickname_pairs())))


def nickname_table(engine: Builder) -> Table:
    return engine.table("stages/words/nicknames", pairs=nickname_text())
