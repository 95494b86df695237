"""A run's vitals, and how they differ from those that were expected. A run and its script share the SQL."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import DuckDB, Engine, Table
from linkdb.model.model import Model
from linkdb.model.notes import Note
from linkdb.model.summary import Summary
from linkdb.model.vitals import Change, Vital
from linkdb.stages.prepare import PreparedTables


class Limits(NamedTuple):
    """A change counts if it is large, and this many standard errors beyond chance."""

    errors: float = 4
    records_ratio: float = 4 / 3
    sharing_ratio: float = 3
    field_gap: float = 0.1
    linked_gap: float = 0.05
    """The least differences between two shares."""
    share_effect: float = 0.25
    """Cohen's h, which takes 99% to 94% for as large a change as 50% to 38%."""


SHARES = ("linked", "missing", "agreeing")
INFORMATIVE = 0.3
"""A fit may or may not keep a field whose links agree less than this beyond chance."""


def take_vitals(engine: Engine, data: PreparedTables, links: Table) -> tuple[Vital, ...]:
    rows = sorted(engine.rows("stages/assess/vitals", data=data, links=links))
    return tuple(
        Vital(measure, field, side, round(value, 3) if measure in SHARES else _roughly(value), round(_roughly(records)))
        for measure, field, side, value, records in rows
    )


def changes(engine: DuckDB, now: Sequence[Vital], expected: Sequence[Vital]) -> tuple[Change, ...]:
    if not (now and expected):
        return ()
    seen = engine.table("stages/assess/given_vitals", vitals=now)
    rows = engine.rows("stages/assess/changes", seen=seen, vitals=expected, limits=Limits())
    return tuple(Change(*row) for row in rows)


def with_drift(engine: DuckDB, run: Summary, model: Model, saved_rate: float) -> Summary:
    """With what has changed since the model was fitted. It serves a batch of any size, with any share of partners."""
    drift = changes(engine, run.vitals, model.vitals or _from_m(model))
    notes = [Note("drifted", field=", ".join(dict.fromkeys(each.field for each in drift)))] if drift else []
    if model.match_rate != saved_rate:
        notes.append(Note("more_matches" if model.match_rate > saved_rate else "fewer_matches"))
    found = (*run.note_details[: run.doubted], *notes, *run.note_details[run.doubted :])
    return replace(run, drift=drift, notes=tuple(map(str, found)), note_details=found)


def departures(engine: DuckDB, run: Summary, expected: Summary) -> tuple[Change, ...]:
    """A fit mends much of a changed feed by pairing its columns anew, so that is a change too."""
    return (*changes(engine, run.vitals, expected.vitals), *_changed_fields(run, expected))


def _roughly(figure: float) -> float:
    return float(f"{figure:.2g}")


def _from_m(model: Model) -> list[Vital]:
    """A model of format 1 has no vitals. Its m is exact, so it stands for many records."""
    plain = (field for field in model.fields if len(field.contexts) == 1 and not field.fixed_m)
    return [Vital("agreeing", field.name, "both", field.contexts[0].m[0], 10**6) for field in plain]


def _changed_fields(run: Summary, expected: Summary) -> Iterator[Change]:
    usual = {(each.measure, each.field): each.value for each in expected.vitals}
    for name in expected.fields:
        if usual.get(("agreeing", name), 0) - usual.get(("sharing", name), 0) < INFORMATIVE:
            continue
        if name not in run.fields:
            why = f" ({run.left_out[name]})" if name in run.left_out else ""
            yield Change("field", name, f"{name} is no longer compared{why}.")
        elif _readings(run, name) != _readings(expected, name):
            how = "; ".join(each.with_codes for each in run.pairings if each.field == name) or "as it stands"
            yield Change("field", name, f"{name} is now read in another way: {how}.")


def _readings(run: Summary, field: str) -> list[object]:
    return [(each.left, each.right, bool(each.codes)) for each in run.pairings if each.field == field]
