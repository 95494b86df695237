"""Columns that hold one value or nothing, as a suffix that is `Jr` or blank does. There a blank is a value too."""

from collections.abc import Mapping

from linkdb.engines import Engine
from linkdb.engines.templates import render
from linkdb.model.spec import FieldSpec
from linkdb.stages.prepare.fields import Coded
from linkdb.stages.prepare.pairing import is_stacked
from linkdb.stages.read import InputTable

LEAST_BLANK = 0.1
"""The share of each table that must be blank. Fewer blanks are gaps in a constant."""


def is_flag(engine: Engine, coded: Coded, asked: FieldSpec, sources: Mapping[InputTable, str]) -> bool:
    """A field is none if the spec says so, or says how else to compare it."""
    profile = coded.profile
    is_open = asked.flag is None and asked.kind in (None, "category") and not (asked.within or asked.m or asked.u)
    if not is_open or profile.distinct != 1:
        return False
    (table, sql), *_ = sources.items()
    blanks = [profile.left_missing, profile.right_missing]
    if is_stacked(sources):
        by_source = engine.rows("stages/prepare/source_blanks", rows=table.table, codes=coded.codes, expression=sql)
        blanks = [share for (share,) in by_source]
    return all(LEAST_BLANK <= share < 1 for share in blanks)


def flagged(sources: Mapping[InputTable, str]) -> dict[InputTable, str]:
    """The field's SQL in each table, with a value in place of each blank."""
    return {table: render("stages/prepare/flagged", value=sql) for table, sql in sources.items()}
