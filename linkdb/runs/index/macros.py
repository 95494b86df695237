"""`find` and `person` as plain SQL, which a saved run holds as macros."""

import math
from collections.abc import Collection, Iterator
from typing import Any

from linkdb.engines.templates import name, render
from linkdb.model.model import BIT
from linkdb.runs.index.people import publish_people
from linkdb.runs.index.stored import Index
from linkdb.runs.index.weighing import any_pair, plain_weighing
from linkdb.runs.results import Results
from linkdb.stages.prepare.dates import DEFAULT_LAST_YEAR
from linkdb.stages.write import macros
from linkdb.stages.write.macros import INDEX_MACROS, macro_statements

MOST_PEOPLE = 5
LEAST_PROBABILITY = 1e-4
"""Of a runner-up."""

# For speed.
NEAREST, LEAST_SHARE = 200, 0.4
"""The records that are weighed are those whose exactly agreeing values tell most, and this share of the best's."""


def stored_macros(run: Results) -> list[str]:
    """The statements that make all of a run's macros, in the database `saved`."""
    statements = list(macros(run.engine, run.model, run.summary, "saved.main.", weighing=any_pair(run)))
    if run.summary.command == "dedupe":
        statements += index_macros(run, "saved.main.")
    return statements


def index_macros(run: Results, place: str = "") -> Iterator[str]:
    publish_people(run)
    index, fields = Index.of(run, "`find`"), [name(field.name) for field in run.model.fields]
    near = nearest_sql(index, wanted_sql(run, index, "linkdb_values"), range(len(fields)))
    bodies = {
        "linkdb_find": ("linkdb_values", find_sql(run, index, near)),
        "find": (", ".join(f"{field} := null" for field in fields), render("runs/index/find_by_name", fields=fields)),
        "person": ("linkdb_id", render("runs/index/person", id="linkdb_id")),
    }
    for macro, (parameters, query) in bodies.items():
        yield from macro_statements(place + macro, parameters, query, INDEX_MACROS[macro])


def wanted_sql(run: Results, index: Index, values: str) -> str:
    """A query that reads a record as the index would hold it. `values` is SQL for a list with a text for each field."""
    known = {"profiles": index.state.profiles, "readings": index.state.readings, "last_year": DEFAULT_LAST_YEAR}
    return render("runs/index/wanted", values=values, model=run.model, **known)


def nearest_sql(index: Index, wanted: str, given: Collection[int]) -> str:
    """`wanted` is a query for the record, as from `wanted_sql`. Only the fields that are `given` may have a value."""
    profiles = index.state.profiles
    bits = [round(-BIT * math.log2(profile.u or 1e-9)) + 1 for profile in profiles]
    limits = {"nearest": NEAREST, "least_share": LEAST_SHARE}
    return render("runs/index/nearest", wanted=wanted, given=given, data={"profiles": profiles}, bits=bits, **limits)


def find_sql(run: Results, index: Index, near: str) -> str:
    """`near` is a query for the records to weigh, as from `nearest_sql`.

    The index's record is on the left of each pair, since it already knows how rare its values are.
    """
    return render("runs/index/find", near=near, **plain_weighing(run.model, index.state.profiles), **ranking(run))


def ranking(run: Results) -> dict[str, Any]:
    """For the macro `people_found`. A record is taken to be as likely to be someone in the index as not."""
    prior = -math.log2(run.summary.clusters or 1)
    return {"model": run.model, "prior": prior, "most": MOST_PEOPLE, "least": LEAST_PROBABILITY}
