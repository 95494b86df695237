"""An outcome's rate or mean among the records that a linkage links."""

from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError
from linkdb.evaluate.bias.columns import Column
from linkdb.model.findings import Outcome


def measure(engine: DuckDB, column: Column, name: str, records: Table, partner: str, partnered: bool = True) -> Outcome:
    """Over the `records` that have a `partner`, or that have none. Missing values are left out."""
    binary = column.kind != "date" and engine.rows("evaluate/bias/is_binary", column=column)[0][0]
    if not binary and column.kind != "number":
        remedy = "Give --outcomes columns of numbers, or of 0 and 1, yes and no, or true and false."
        raise InputError(f"The outcome {column.label} is neither binary nor numeric. {remedy}")
    ((count, total, deviation),) = engine.rows(
        "evaluate/bias/outcome", column=column, binary=binary, records=records, partner=partner, partnered=partnered
    )
    if binary:
        return Outcome(column.label, name, count, events=int(total))
    return Outcome(column.label, name, count, mean=total / count if count else None, deviation=deviation)
