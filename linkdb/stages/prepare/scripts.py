"""Text in other scripts is written in Latin letters, where the same field also has text that is in them already."""

from collections.abc import Iterable

lazy from anyascii import anyascii

from linkdb.engines import Engine, Table
from linkdb.stages.prepare.encoding import Latin, Shape

MIN_LATIN_SHARE = 0.1
"""Of a table's values. With fewer, more is lost by merging names that sound alike, as many do in Chinese."""
MIN_OTHER_SHARE = 0.002
"""Fewer values in other scripts are slips."""
WITHOUT_VOWELS = range(0x590, 0x780)
"""Hebrew, Arabic and Syriac leave out most vowels. Where a table is in one of them, no text keeps its own."""
BLOCK = 256
"""Unicode keeps each script together. A run knows the whole block of each letter, so its SQL reads new letters too."""


def mixes_scripts(shapes: Iterable[Shape]) -> bool:
    others = [shape.in_other_scripts / shape.records for shape in shapes if shape.records]
    return bool(others) and max(others) >= MIN_OTHER_SHARE and 1 - min(others) >= MIN_LATIN_SHARE


def in_latin(engine: Engine, texts: Table, shapes: Iterable[Shape]) -> Latin:
    """How to write the scripts that these texts are in."""
    seen = [ord(letter) for (letter,) in engine.rows("stages/prepare/letters", texts=texts)]
    blocks = sorted({point // BLOCK for point in seen})
    letters = (chr(point) for block in blocks for point in range(block * BLOCK, (block + 1) * BLOCK))
    is_main_script = any(shape.in_other_scripts > shape.records / 2 for shape in shapes)
    return Latin(
        letters=",".join(letter + _in_latin(letter) for letter in letters if _is_mapped(letter)),
        has_vowels=not is_main_script or sum(point in WITHOUT_VOWELS for point in seen) <= len(seen) / 2,
    )


def _is_mapped(letter: str) -> bool:
    return not letter.isascii() and letter.isprintable() and not letter.isupper()


def _in_latin(letter: str) -> str:
    """Signs for sounds that Latin lacks are dropped, as passports drop them. Punctuation becomes a space."""
    spelled = anyascii(letter).lower()
    kept = "".join(filter(str.isalnum, spelled))
    return " " if spelled and not kept and not letter.isalpha() else kept
