"""Columns that hold one value or nothing, as a suffix that is `Jr` or blank does. There a blank is a value too."""

from collections.abc import Mapping

from linkdb.engines import Engine
from linkdb.engines.templates import render
from linkdb.stages.prepare.fields import Profile
from linkdb.stages.prepare.pairing import is_stacked
from linkdb.stages.read import Table
from linkdb.model.spec import FieldSpec

LEAST_BLANK = 0.1
"""The share of each table that must be blank. Fewer blanks are gaps in a constant."""


def is_flag(engine: Engine, i: int, wish: FieldSpec, sources: Mapping[Table, str], profile: Profile) -> bool:
    """From the table `codes_{i}`. A field is none if the spec says so, or says how else to compare it."""
    is_open = wish.flag is None and wish.kind in (None, "category") and not (wish.within or wish.m or wish.u)
    if not is_open or profile.distinct != 1:
        return False
    sql, *_ = sources.values()
    blanks = [profile.left_missing, profile.right_missing]
    if is_stacked(sources):
        blanks = [share for (share,) in engine.rows("stages/prepare/source_blanks", i=i, expression=sql)]
    return all(LEAST_BLANK <= share < 1 for share in blanks)


def flagged(sources: Mapping[Table, str]) -> dict[Table, str]:
    """The field's SQL in each table, with a value in place of each blank."""
    return {table: render("stages/prepare/flagged", value=sql) for table, sql in sources.items()}
