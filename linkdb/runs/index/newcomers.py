"""Records that the index does not hold, ready to be weighed against those that it does."""

import dataclasses

from msgspec.structs import replace

from linkdb.engines import Table
from linkdb.model.spec import Ids
from linkdb.runs.index.arrivals import with_reading
from linkdb.runs.index.stored import Index
from linkdb.runs.results import Results
from linkdb.stages.cluster.counting import mirrored, on_both_sides
from linkdb.stages.prepare import PreparedTables, Profile, prepare
from linkdb.stages.read import InputTable
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer

MIN_CROWD = 10
"""New records are not counted among the holders of their values, since many are copies. But they are if so many share a
value, and outnumber its holders in the index. Or agreeing on the town of a new clinic would seem rare."""
SELDOM = 1e-9


def weighing(run: Results, index: Index, table: InputTable, id: str, gone: Table | None) -> Scorer:
    """The table's records on the left, with the index's codes, and the index's records on the right.

    In an update, those that are `gone` make way for the table's, which come first in the order of a pair.
    """
    engine, state = run.engine, index.state
    own = _prepared(run, index, table, id, is_update=gone is not None)
    values = engine.table("runs/index/new_values", data=own, profiles=state.profiles)

    def vocabulary(i: int) -> Table:
        return engine.table("runs/index/vocabulary", records=index.records, new=values, i=i)

    texts = [i for i, profile in enumerate(state.profiles) if profile.form == "text"]
    vocabularies = dict(zip(texts, engine.each(vocabulary, texts), strict=True))
    left = engine.table("runs/index/new_records", data=own, new=values, vocabularies=vocabularies, index=index)
    everyone = engine.view("runs/index/everyone", data=own, index=index, new=left, gone=gone, crowd=MIN_CROWD)
    right = mirrored(engine, everyone, [*own.left_columns, "left_counted"])
    data = dataclasses.replace(
        own,
        right=dataclasses.replace(own.right, rows=right.size),
        profiles=tuple(for_any_values(old, new.longest) for old, new in zip(state.profiles, own.profiles, strict=True)),
        left_records=left,
        right_records=right,
        right_ids=engine.view("runs/index/everyones_ids", index=index, new=own.left_ids if gone is not None else None),
        counted=engine.view("runs/index/counted", records=right),
        vocabularies=vocabularies,
        firsts=dict.fromkeys(("left", "right"), right),
    )
    return count_values(engine, data, run.model)


def for_any_values(profile: Profile, longest: int = 0) -> Profile:
    """New records may lack a value that all the old ones have, or have a longer one."""
    return dataclasses.replace(
        profile, left_missing=profile.left_missing or SELDOM, longest=max(profile.longest, longest)
    )


def _prepared(run: Results, index: Index, table: InputTable, id: str, is_update: bool) -> PreparedTables:
    """By themselves, with codes of their own."""
    readings = zip(run.model.fields, index.state.readings, strict=True)
    fields = tuple(replace(field, spelling=with_reading(field, reading)) for field, reading in readings)
    spec = replace(run.spec, id=Ids(id, id), unique=run.spec.unique if is_update else ())
    return on_both_sides(run.engine, prepare(run.engine, table, None, spec, replace(run.model, fields=fields)), spec)
