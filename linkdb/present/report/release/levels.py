"""The weights that the run used, with each m and u taken back to counts and screened."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from linkdb.engines import Table
from linkdb.model.model import Context, Field
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Share
from linkdb.present.report.release.chance import chance_of_agreeing, one_in
from linkdb.present.report.release.weight import Weight, weight, weight_of_differing
from linkdb.runs.results import Results
from linkdb.stages.fit.maximise import Counts, level_counts
from linkdb.stages.score.common import common_values


class _Row(NamedTuple):
    """A row of the run's table `weights`."""

    field: str
    level: str
    given: str | None
    value: str | None
    m: float
    u: float


@dataclass(frozen=True)
class Level:
    field: str
    among: str
    """The pairs that these figures hold for, if not all."""
    name: str
    m: Share
    u: Share

    @property
    def weight(self) -> Weight:
        return (weight_of_differing if self.name == "differs" else weight)(self.m, self.u)


def levels(run: Results, screen: Screen, candidates: Table) -> list[Level]:
    """Each m is taken to rest on the links among the `candidates`."""
    rows = [_Row(*row) for row in run.engine.rows("present/report/levels")]
    by_field = {name: list(own) for name, own in groupby(rows, lambda row: row.field)}
    names = {name: list(dict.fromkeys(row.level for row in own)) for name, own in by_field.items()}
    found = run.engine.rows("present/report/link_levels", candidates=candidates, levels=names)
    patterns = np.array(found, np.int64).reshape(-1, len(names) + 1)
    counts = Counts(patterns[:, 1:], patterns[:, 0].astype(float))
    return [*_field_levels(run, screen, field, by_field[field.name], counts) for field in run.model.fields]


def _field_levels(run: Results, screen: Screen, field: Field, rows: list[_Row], counts: Counts) -> Iterator[Level]:
    data, i = run.scorer().data, run.model.index(field.name)
    profile, field_spec = data.profiles[i], run.spec.named_fields.get(field.name)
    left = round(data.left.rows * (1 - profile.left_missing))
    right = round(data.right.rows * (1 - profile.right_missing))
    is_counted = not field.fixed_u or math.isclose(field.fixed_u, profile.u, rel_tol=1e-3)
    parents = [run.model.index(name) for name in field.parents]
    common = common_values(run.engine, data, i, parents) if is_counted else ()
    if field_spec and field_spec.u:
        agreeing = Share.exactly(field_spec.u)
    else:
        agreeing = chance_of_agreeing(screen, rows[0].u, common, left, right)
    has_few_values = screen.is_small(left - sum(value.left for value in common))

    links = level_counts(run.model, field, counts).sum(axis=1)
    overall = [list(own) for _, own in groupby((row for row in rows if row.value is None), lambda row: row.given)]
    for context, own, pairs in zip(field.contexts, overall, links, strict=True):
        among = own[0].given or ("otherwise" if len(field.contexts) > 1 else "")
        ms = list(map(Share.exactly, context.m)) if field.fixed_m else screen.proportions(context.m, pairs)
        us = _chances(screen, field, context, agreeing, screen.count(right).shown, has_few_values)
        yield from (Level(field.name, among, row.level, m, u) for row, m, u in zip(own, ms, us, strict=True))
    yield from _categories(screen, [row for row in rows if row.value is not None], right, links.sum())


def _chances(
    screen: Screen, field: Field, context: Context, agreeing: Share, records: int, has_few_values: bool
) -> list[Share]:
    """u at each level. Those after agreement share the rest, and a near level is no rarer than agreement."""
    rest = Share.exactly(1) if field.is_given_parent(context) else agreeing.rest
    if len(context.u) == 1:
        return [agreeing, rest]
    if has_few_values:
        # A level may then hold just one rare value's pairs. Its records meet all the others, from both sides.
        divided = screen.proportions(context.u, rest.value * records / 2)
    else:
        divided = [one_in(screen, each, records) for each in context.u]
    *near, differing = (rest * each for each in divided)
    if field.alike:
        near = [
            each if level in field.word_levels else each.or_at_least(agreeing) for level, each in enumerate(near, 1)
        ]
    return [agreeing, *near, differing]


def _categories(screen: Screen, rows: list[_Row], records: int, links: float) -> Iterator[Level]:
    """Blake's m and u for each category that is not rare."""
    agreements = [row for row in rows if row.level == "agrees" and not screen.is_small(row.u * records)]
    shares = [row.u for row in agreements]
    for row, u in zip(agreements, screen.proportions([*shares, max(1 - sum(shares), 0)], records), strict=False):
        m = screen.proportion(row.m, row.u * links)
        yield Level(row.field, f"value is {row.value}", "agrees", m, u)
        yield Level(row.field, f"value is {row.value}", "differs", m.rest, u.rest)
