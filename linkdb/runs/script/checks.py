"""A script reads values as the run spelled them. These checks stop it where a table is plainly spelled otherwise."""

from collections.abc import Mapping
from typing import Any

from linkdb.engines import Engine
from linkdb.engines.templates import render
from linkdb.errors import InputError
from linkdb.stages.prepare.fields import LARGEST_CODE
from linkdb.stages.prepare.values import NAME_COUNT, SOFTWARE_MARKERS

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


def spelling_check(engine: Engine, subject: str, meaning: Mapping[str, Any], plain: bool) -> str:
    """A query that fails on other spellings. `meaning` is what `stages/prepare/codes` or `stages/prepare/typed` takes."""
    values = {"scale": None, "whole": False, "timed": True, "plain": plain, **meaning}
    values |= {"largest": LARGEST_CODE, "name_count": NAME_COUNT, "software": SOFTWARE_MARKERS}
    seen, faults = engine.arrays("runs/script/signs", **values), []
    if plain and seen["accents"].any():
        raise InputError(f"{subject} has {SIGNS['accents'][1]}. Normalise it to NFC and link again, or use DuckDB.")
    for number, side in enumerate(meaning["sides"]):
        for sign, (limit, text) in SIGNS.items():
            if sign in seen and not (seen[sign][seen["side"] == number] > KNOWN * limit).any():
                message = f"The {side} table, {subject}: it has {text.format(kind=meaning['kind'])}."
                faults.append((number, sign, limit, f"{message} Convert them, or make the script from a run on these."))
    return render("runs/script/spelled", faults=faults, **values)
