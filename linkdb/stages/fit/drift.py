"""Amounts and dates that drift, as a payment does that arrives days later, less its fees.

A fit learns such gaps from the matches that the other fields find. Where those are too weak, it starts from wide ones.
"""

import math

from linkdb.model.model import Field, rounded
from linkdb.stages.prepare import PreparedTables, Profile

FIRST_DAYS = [(-3.0, 3.0), (-10.0, 10.0), (-30.0, 30.0)]
FIRST_RATIOS = ("relative 0.01", "relative 0.03", "relative 0.1")
FIRST_AGREEING, FIRST_BEYOND = 0.3, 0.01
"""The shares of matches that are first taken to agree, and to lie beyond every level. Those could not be found, so no
pair could correct a larger figure."""
LEAST_VARIATION = 0.2
"""A percentage means something for whole numbers only if their standard deviation is this share of their mean."""


def is_quantity(field: Field, profile: Profile) -> bool:
    varies = not profile.is_year and profile.spread >= LEAST_VARIATION * abs(profile.mean)
    return field.kind == "number" and (profile.scale > 1 or (field.role == "none" and varies))


def drifting_m(field: Field, agree: float) -> tuple[float, ...]:
    near = len(field.levels) - 2
    return (agree, *[rounded((1 - agree) * (1 - FIRST_BEYOND) / near)] * near, rounded((1 - agree) * FIRST_BEYOND))


def drifting_fields(data: PreparedTables) -> set[int]:
    """The amounts and dates that a fit starts with wide levels: none, if the other fields can single out a record."""
    may_drift = {
        i
        for i, (field, profile) in enumerate(zip(data.fields, data.profiles, strict=True))
        if (profile.learns_bands or field.bands or field.alike) and field.role == "none" and not profile.is_group
        if field.kind == "date" or is_quantity(field, profile)
    }
    others = (profile for i, profile in enumerate(data.profiles) if i not in may_drift)
    rivals = data.right.rows * math.prod(profile.u for profile in others)
    return may_drift if rivals > 1 and not data.is_one_table else set()
