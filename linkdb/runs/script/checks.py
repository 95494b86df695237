"""A script reads values as the run spelled them. These checks stop it where a table is plainly spelled otherwise."""

from dataclasses import dataclass
from typing import NamedTuple

from linkdb.engines import Engine, Table
from linkdb.errors import InputError
from linkdb.stages.prepare.encoding import Encoding
from linkdb.stages.prepare.fields import LARGEST_CODE
from linkdb.stages.prepare.values import MAX_NAME_RATIO, SOFTWARE_MARKERS

SIGNS = {
    "other_order": (0.01, "dates with the day, month and year in another order"),
    "other_decimal": (0, "numbers with another decimal mark"),
    "unreadable": (0.5, "mostly values that are not a {kind}, as the run wrote it"),
    "ordered": (0.01, "dates such as 03/04/1990, whose order the run never saw"),
    "short_years": (0.01, "years of two digits, whose century the run never saw"),
    "zones": (0, "times outside UTC"),
    "times": (0, "times of day, where the run had only dates"),
    "words": (0, "text, where the run had only numbers"),
    "commas": (0, "numbers with commas, where the run had none"),
    "fractions": (0, "fractions, where the run had only whole numbers"),
    "huge": (0, "numbers far larger than the run's"),
    "markers": (0, "NA or the like so often that it must mean missing, where the run took it for a name"),
    "accents": (0, "accents as characters of their own, which Spark SQL cannot join to their letters"),
}
"""For each column of the template `runs/script/signs`, the share of records that may show it, and what it means."""
KNOWN = 0.1
"""A run that showed this much of a sign's limit has taken it into account."""


@dataclass(frozen=True)
class Spelled:
    """What a script will take a field's or column's values to be. The template `runs/script/signs` reads it."""

    encoding: Encoding
    scale: int | None
    """The codes for each unit of a number. None for a column, which is not coded."""
    is_whole: bool
    has_times: bool
    largest_code: int = LARGEST_CODE
    name_count: int = MAX_NAME_RATIO
    software_markers: tuple[str, ...] = SOFTWARE_MARKERS


class Fault(NamedTuple):
    side: int
    sign: str
    limit: float
    table: str
    text: str


def spelling_faults(engine: Engine, texts: Table, subject: str, spelled: Spelled, plain: bool) -> list[Fault]:
    """The signs of another spelling that a script must stop on: those that the run's own `texts` did not show."""
    seen, faults = engine.arrays("runs/script/signs", texts=texts, spelled=spelled, plain=plain), []
    if plain and seen["accents"].any():
        raise InputError(f"{subject} has {SIGNS['accents'][1]}. Normalise it to NFC and link again, or use DuckDB.")
    for number, side in enumerate(spelled.encoding.readings):
        for sign, (limit, text) in SIGNS.items():
            if sign in seen and not (seen[sign][seen["side"] == number] > KNOWN * limit).any():
                faults.append(Fault(number, sign, limit, side, text.format(kind=spelled.encoding.kind)))
    return faults
