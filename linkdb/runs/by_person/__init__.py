"""A run whose tables repeat people, as the run that it would be with one record for each."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from linkdb.model.summary import error_rates
from linkdb.runs.results import Results

VIEWS = {
    "left_rows": "rows",
    "right_rows": "rows",
    "links": "pairs",
    "candidates": "pairs",
    "linked": "pairs",
    "unlinked": "unlinked",
}


@contextmanager
def by_person[R: Results](run: R) -> Iterator[R]:
    """Meanwhile the public tables hold only each person's first record, and the links between those."""
    summary, people, engine = run.summary, run.summary.people, run.engine
    if not people:
        yield run
        return
    fdr, fnr = error_rates(people.links, people.expected_false, people.expected_missed)
    counted = replace(
        summary,
        links=people.links,
        expected_false=people.expected_false,
        expected_missed=people.expected_missed,
        fdr=fdr,
        fnr=fnr,
        left=replace(summary.left, records=people.left),
        right=replace(summary.right, records=people.right),
    )
    whole = {name: engine.published(name) for name in VIEWS}
    try:
        for name, kind in VIEWS.items():
            side = name.removesuffix("_rows")
            engine.publish(
                name,
                engine.view(
                    f"runs/by_person/{kind}", table=whole[name], side=side, summary=summary, sides=run.model.repeats
                ),
            )
        yield dataclasses.replace(
            run, summary=counted, model=replace(run.model, repeats=()), _input_tables={}, _scorer=None, _sweep=None
        )
    finally:
        for name, table in whole.items():
            engine.publish(name, table)
