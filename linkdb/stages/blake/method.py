"""From two tables to the paper's model: profile the fields, select, weigh, and find the threshold."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.model.spec import Spec
from linkdb.stages.blake.quality import LEAST_PAIRS, Fault, Quality, cells_of, qualities
from linkdb.stages.blake.threshold import with_threshold
from linkdb.stages.blake.weights import with_m_and_u
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer


def fit_blake(engine: Engine, data: PreparedTables, start: Model, spec: Spec) -> Scorer:
    """The records on the selected fields, under their model. Fields that the spec lists are all selected."""
    _check_no_similarities(data)
    cells = cells_of(engine, data.left_records, data.right_records, len(data.fields))
    table = qualities(engine, data, cells)
    _check_m_is_known(data, table)
    faults = {} if spec.fields else {quality.field: quality.fault.value for quality in table if quality.fault}
    if len(faults) == len(table):
        raise InputError(
            "Blake's method selects none of the fields, and `linkdb profile` shows why."
            " Name some with --fields, or use --method auto."
        )

    fields = []
    for i, quality in enumerate(table):
        if quality.field not in faults:
            field = with_m_and_u(engine, data, cells, i, quality, spec)
            fields.append(replace(field, without=tuple(part for part in field.without if part not in faults)))
    model = replace(start, fields=tuple(fields), method="blake")
    if faults:
        selected = prepare(engine, data.left, data.right, replace(spec, id=data.ids), model)
        data = dataclasses.replace(selected, left_out=faults | data.left_out)
    scorer = count_values(engine, data, model)
    return scorer.under(with_threshold(engine, scorer, spec.seed))


def _check_no_similarities(data: PreparedTables) -> None:
    for field in data.fields:
        if field.alike:
            raise InputError(
                f"The field {field.name} has `levels`, and Blake's method grades only gaps in dates and numbers."
                " Remove them, or use --method auto."
            )


def _check_m_is_known(data: PreparedTables, table: Sequence[Quality]) -> None:
    for field, quality in zip(data.fields, table, strict=True):
        if not field.fixed_m and not quality.has_m:
            weak = ", ".join(each.field for each in table if each.fault in (Fault.MISSING, Fault.WEAK))
            remedy = f"Give --fields without {weak}" if weak else "Choose other --fields"
            raise InputError(
                f"Blake's method cannot estimate m for {field.name}: it needs two or more fields, and at least"
                f" {LEAST_PAIRS} pairs that agree on all the others. {remedy}, or use --method auto."
            )
