"""Macros for the common questions. They are for other clients: linkdb writes them, and never calls a stored one."""

from collections.abc import Iterator

from linkdb.engines import DuckDB
from linkdb.engines.templates import literal, render
from linkdb.model.model import Model
from linkdb.model.summary import Summary
from linkdb.stages.read.names import spelling

MARK = "Made by linkdb."
MACROS = {
    "links_at": ("bits", "The links at another threshold."),
    "candidates_of": ("of_left", "One left record's candidates."),
    "why": ("of_left, of_right", "What each field adds to a pair's weight."),
}
INDEX_MACROS = {
    "find": "The people whom these values may describe, the likeliest first.",
    "linkdb_find": "The same, for a list that has a value for each field.",
    "person": "The row of `people` for an id, even one that a merge has retired.",
}


def macros(
    engine: DuckDB, model: Model, summary: Summary, place: str = "", schema: str = "", weighing: object = None
) -> Iterator[str]:
    """The statements that make them in `place`. They read the tables of `schema`, which has no copy of the inputs.

    Without a `weighing`, `why` knows only the candidates.
    """
    columns = {side: engine.columns(f"{side}_rows") for side in ("left", "right")}
    shown = [{side: spelling(getattr(f, side), columns[side]) for side in columns} for f in model.fields]
    values = {
        "schema": schema,
        "model": model,
        "summary": summary,
        "shown": None if schema else shown,
        "weighing": weighing,
    }
    for macro, (parameters, meaning) in MACROS.items():
        yield from macro_statements(
            place + macro, parameters, render(f"stages/write/macros/{macro}", **values), meaning
        )


def macro_statements(macro: str, parameters: str, query: str, meaning: str) -> Iterator[str]:
    yield f"create or replace macro {macro}({parameters}) as table\n{query}"
    yield f"comment on macro table {macro} is {literal(f'{meaning} {MARK}')}"
