"""The command `compare`."""

from pathlib import Path

from linkdb.errors import InputError
from linkdb.evaluate.compare.result import Comparison
from linkdb.runs.expecting import with_vitals
from linkdb.runs.results import Results, as_results
from linkdb.stages.assess.vitals import departures
from linkdb.stages.write import check_outputs, save, table_writer
from linkdb.stages.write.exporting import TABLE_ENDINGS


def compare(old: Results | str | Path, new: Results | str | Path, *, output: str | Path | None = None) -> Comparison:
    """What changed between two runs. `output` gets a row for each record whose partners did.

    >>> linkdb.compare("run.duckdb", "run.duckdb").moved
    0
    """
    before, after = as_results(old), as_results(new)
    if before.summary.command != after.summary.command:
        raise InputError("One run is from `link`, and the other from `dedupe`. Give two of one kind.")
    engine, inputs, outputs = after.engine, [*before.inputs, *after.inputs], [output] if output else []
    check_outputs(outputs, TABLE_ENDINGS, inputs)

    pairs = "select cast(left_id as varchar) as left_id, cast(right_id as varchar) as right_id from links"
    # The stream is read on another connection, since the two runs may be one.
    stream = before.engine.connection.cursor().execute("use work").sql(pairs).__arrow_c_stream__()
    is_dedupe = after.summary.command == "dedupe"
    fates = engine.table("evaluate/compare/fates", old=engine.copy_in(stream), new=f"({pairs})", is_dedupe=is_dedupe)
    counts = dict(engine.execute(f"select change, count(*) from {fates} group by change"))

    changed = engine.view("evaluate/compare/changed", fates=fates)
    save(outputs, dict.fromkeys(TABLE_ENDINGS, table_writer(engine, changed.name)), inputs)
    was, now = with_vitals(before), with_vitals(after)
    records = {change: counts.get(change, 0) for change in ("kept", "gained", "lost", "moved")}
    return Comparison(was, now, changes=departures(engine, now, was), **records)
