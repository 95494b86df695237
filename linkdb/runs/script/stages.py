"""The stages of `link --model`, run once more on a run's records and written down."""

import dataclasses
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from linkdb.engines.templates import Sql, name, render
from linkdb.errors import InputError
from linkdb.runs.results import Results
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables, prepare, prepare_rules
from linkdb.stages.read import ROW, Table, read
from linkdb.stages.resolve import resolve, take_decisions
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.probabilities import LEAST_MATCHES
from linkdb.runs.script.plain import check_plain
from linkdb.runs.script.recorder import ID, Recorder, Step
from linkdb.runs.script.search import WrittenSearch
from linkdb.stages.search.pairs import NEGLIGIBLE_ODDS
from linkdb.model.spec import Ids

SELDOM = 1e-9


def record(run: Results, plain: bool) -> list[Step]:
    """The steps from the tables `left_input` and `right_input` to `links`."""
    _refuse(run)
    model, spec = run.model, replace(run.spec, id=Ids(run.summary.left.id, run.summary.right.id))
    engine = Recorder(plain)
    with engine.only(runs=True):
        left, right = (
            read(engine, run.engine.connection.sql(f"select * exclude ({ROW}) from {side}_rows"), side)
            for side in ("left", "right")
        )
    with engine.working():
        engine.stage = "Count the records"
        engine.table("runs/script/sizes", model=model, least=LEAST_MATCHES, negligible=NEGLIGIBLE_ODDS)

        engine.stage = "Read the columns of the rules"
        agreed = dict.fromkeys(column for rule in spec.rules for column in rule.agree)
        kinds = {column: field.kind for column, field in spec.fields.items()}
        engine.fields = {f"codes_{k}": (f"column {c}", kinds.get(c) != "number") for k, c in enumerate(agreed)}
        rules = prepare_rules(engine, left, right, spec)

        engine.stage = "Read each field, as integers that both tables share"
        engine.fields = {
            f"codes_{i}": (f"field {field.name}", field.kind == "category" and not field.alike)
            for i, field in enumerate(model.fields)
        }
        found = prepare(engine, left, right, spec, model)
        if plain:
            dated = (step.subject for step in engine.steps if step.table.endswith("_date"))
            check_plain(found, model, spec, [str(subject).removeprefix("column ") for subject in dated])

        engine.stage = "Count the values: agreeing on a rare one weighs more"
        data = _in_general(found, model)
        count_values(engine, data, model)

        engine.stage = "Link by the rules"
        take_decisions(engine, None, model.relation)
        resolve(engine, data, model, spec, rules, 0, partial(setattr, engine, "stage"), partial(WrittenSearch, found))
        engine.stage = "The links"
        engine.table("stages/write/links", ranked=bool(spec.rules))
    return [*_inputs(engine, left, found.ids), *_inputs(engine, right, found.ids), *engine.steps]


def _refuse(run: Results) -> None:
    if run.summary.clusters is not None:
        raise InputError("This run is from `dedupe`, which has no script. Give a run from `link`.")
    if run.engine.execute("select 1 from decisions limit 1"):
        raise InputError("This run has a reviewer's decisions, which a script cannot hold. Link with only --model.")


def _in_general(data: PreparedTables, model: Model) -> PreparedTables:
    """In other tables any field may be missing, and categories have other codes."""
    profiles = []
    for i, (field, profile) in enumerate(zip(model.fields, data.profiles, strict=True)):
        labels: Any = {Sql(render("runs/script/code", i=i, label=label)): label for label in field.category_m}
        missing: Any = {side: getattr(profile, side) or SELDOM for side in ("left_missing", "right_missing")}
        profiles.append(dataclasses.replace(profile, labels=labels, no_code=2**63 - 1, **missing))
    return dataclasses.replace(data, profiles=tuple(profiles))


def _inputs(engine: Recorder, table: Table, ids: Ids) -> Iterator[Step]:
    side, id = table.side, getattr(ids, table.side)
    used = {column: kind for column, kind in table.types.items() if any(name(column) in x for x in engine.reads[side])}
    values = {"side": side, "id": None if id == ROW else id, "kept_as": ID, "columns": used}
    check = render("runs/script/named", **values)
    yield Step(f"{side}_rows", render("runs/script/rows", **values), "Take the records", check=check)
