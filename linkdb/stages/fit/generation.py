"""A birth date's last level, "within 15 years". Beyond it lie a parent and a child of one name.

A birth date that is simply wrong falls on either side of it by chance, so m beyond it is bounded by m within it.
"""

import math
from collections.abc import Sequence

from linkdb.model.model import YEAR, Field
from linkdb.model.spec import NAMES, Band
from linkdb.stages.prepare import Profile

YEARS = 15
"""Hardly any parent is closer than this in age to a child."""


def generation_level(field: Field, profile: Profile, fields: Sequence[Field]) -> str | None:
    """The level as a spec writes it, if the field is a whole birth date or year, beside a name and a home."""
    roles = {each.role for each in fields}
    if field.role == "birth_date" and roles & {"forename", "full_name"} and roles & {"place", "contact", "none"}:
        return _similarity(field) if field.kind == "date" or profile.is_year else None
    return None


def with_generation(field: Field, bands: Sequence[Band]) -> tuple[Band, ...]:
    low, high = _band(field)
    return (*(band for band in bands if low < band[0] and band[1] < high), (low, high))


def has_generation(field: Field) -> bool:
    return field.role == "birth_date" and (_similarity(field) in field.alike[-1:] or _band(field) in field.bands[-1:])


def _similarity(field: Field) -> str:
    return f"years {YEARS}" if field.kind == "date" else f"gap {YEARS}"


def _band(field: Field) -> Band:
    gap = math.ceil(YEARS * YEAR) if field.kind == "date" else YEARS
    return -gap, gap


def has_suffixes(field: Field) -> bool:
    """Whether it is a name in which Jr or III may tell a child from a parent."""
    return field.role in NAMES and field.exact_numbers
