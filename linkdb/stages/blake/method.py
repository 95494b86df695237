"""From two tables to the paper's model: profile the fields, select, weigh, and find the threshold."""

import dataclasses

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.model.spec import Spec
from linkdb.stages.blake.quality import LEAST_PAIRS, Fault, cells_of, qualities
from linkdb.stages.blake.threshold import with_threshold
from linkdb.stages.blake.weights import weighed
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer


def fit_blake(engine: Engine, candidates: PreparedTables, start: Model, spec: Spec) -> Scorer:
    """The records on the selected fields, under their model. Fields that the spec lists are all selected."""
    if graded := [field.name for field in candidates.fields if field.alike]:
        raise InputError(
            f"The field {graded[0]} has `levels`, and Blake's method grades only gaps in dates and numbers."
            " Remove them, or use --method auto."
        )
    cells = cells_of(engine, candidates.left_records, candidates.right_records, len(candidates.fields))
    table = qualities(engine, candidates, cells)
    for field, quality in zip(candidates.fields, table, strict=True):
        if not field.fixed_m and not quality.has_m:
            weak = ", ".join(each.field for each in table if each.fault in (Fault.MISSING, Fault.WEAK))
            remedy = f"Give --fields without {weak}" if weak else "Choose other --fields"
            raise InputError(
                f"Blake's method cannot estimate m for {field.name}: it needs two or more fields, and at least"
                f" {LEAST_PAIRS} pairs that agree on all the others. {remedy}, or use --method auto."
            )
    faults = {} if spec.fields else {quality.field: quality.fault.value for quality in table if quality.fault}
    fields = tuple(weighed(engine, candidates, cells, i, q, spec) for i, q in enumerate(table) if q.field not in faults)
    fields = tuple(replace(f, without=tuple(part for part in f.without if part not in faults)) for f in fields)
    if not fields:
        raise InputError(
            "Blake's method selects none of the fields, and `linkdb profile` shows why."
            " Name some with --fields, or use --method auto."
        )

    data, model = candidates, replace(start, fields=fields, method="blake")
    if faults:
        data = prepare(engine, data.left, data.right, replace(spec, id=data.ids), model)
        data = dataclasses.replace(data, left_out=faults | candidates.left_out)
    scorer = count_values(engine, data, model)
    return scorer.under(with_threshold(engine, scorer, spec.seed))
