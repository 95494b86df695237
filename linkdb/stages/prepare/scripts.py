"""Text in other scripts is written in Latin letters, where the same field also has text that is in them already."""

from dataclasses import replace

lazy from anyascii import anyascii

from linkdb.engines import Engine, Table
from linkdb.model.spec import InLatin
from linkdb.stages.prepare.encoding import Encoding, Latin

MIN_LATIN_SHARE = 0.1
"""Of a table's values. With fewer, more is lost by merging names that sound alike, as many do in Chinese."""
MIN_OTHER_SHARE = 0.002
"""Fewer values in other scripts are slips."""
WITHOUT_VOWELS = range(0x590, 0x780)
"""Hebrew, Arabic and Syriac leave out most vowels. Where a table is in one of them, no text keeps its own."""
BLOCK = 256
"""Unicode keeps each script together. A run knows the whole block of each letter, so its SQL reads new letters too."""


def in_latin(engine: Engine, texts: Table, encoding: Encoding, given: InLatin | None) -> tuple[InLatin, Encoding]:
    """Whether these texts are to be in Latin letters, unless that is `given`, and their encoding if so."""
    shapes = (reading.shape for reading in encoding.readings.values())
    others = [shape.in_other_scripts / shape.records for shape in shapes if shape.records] or [0]
    is_mixed = max(others) >= MIN_OTHER_SHARE and 1 - min(others) >= MIN_LATIN_SHARE
    if not (is_mixed if given is None else given):
        return False, encoding

    seen = [ord(letter) for (letter,) in engine.rows("stages/prepare/letters", texts=texts)]
    lacks_vowels = max(others) > 0.5 and sum(point in WITHOUT_VOWELS for point in seen) > len(seen) / 2
    latin: InLatin = given or ("consonants" if lacks_vowels else True)
    blocks = sorted({point // BLOCK for point in seen})
    letters = (chr(point) for block in blocks for point in range(block * BLOCK, (block + 1) * BLOCK))
    spellings = ",".join(letter + _in_latin(letter) for letter in letters if _is_mapped(letter))
    return latin, replace(encoding, latin=Latin(spellings, has_vowels=latin is True))


def _is_mapped(letter: str) -> bool:
    return not letter.isascii() and letter.isprintable() and not letter.isupper()


def _in_latin(letter: str) -> str:
    """Signs for sounds that Latin lacks are dropped, as passports drop them. Punctuation becomes a space."""
    spelled = anyascii(letter).lower()
    kept = "".join(filter(str.isalnum, spelled))
    return " " if spelled and not kept and not letter.isalpha() else kept
