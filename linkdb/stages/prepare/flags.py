"""Columns that hold one value or nothing, as a suffix that is `Jr` or blank does. There a blank is a value too."""

from collections.abc import Mapping

from linkdb.engines import Engine
from linkdb.engines.templates import render
from linkdb.model.spec import FieldSpec
from linkdb.stages.prepare.encoding import ValueSql
from linkdb.stages.prepare.fields import Coded
from linkdb.stages.prepare.pairing import is_stacked
from linkdb.stages.read import InputTable

MIN_BLANK_SHARE = 0.1
"""The share of each table that must be blank. Fewer blanks are gaps in a constant."""


def is_flag(engine: Engine, coded: Coded, field_spec: FieldSpec, sources: Mapping[InputTable, ValueSql]) -> bool:
    """A field is none if the spec says so, or says how else to compare it."""
    profile = coded.profile
    if profile.distinct != 1 or field_spec.flag is not None or field_spec.kind not in (None, "category"):
        return False
    if field_spec.within or field_spec.m or field_spec.u:
        return False
    blanks = [profile.left_missing, profile.right_missing]
    if is_stacked(sources):
        ((table, sql),) = sources.items()
        by_source = engine.rows("stages/prepare/source_blanks", rows=table.table, codes=coded.codes, expression=sql)
        blanks = [share for (share,) in by_source]
    return all(MIN_BLANK_SHARE <= share < 1 for share in blanks)


def flagged(sources: Mapping[InputTable, ValueSql]) -> dict[InputTable, ValueSql]:
    """The field's SQL in each table, with a value in place of each blank."""
    return {
        table: ValueSql.built_on([sql], render("stages/prepare/flagged", value=sql)) for table, sql in sources.items()
    }
