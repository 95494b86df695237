"""The rows of the public table `weights`."""

from collections.abc import Iterator

import numpy as np

from linkdb.engines import Engine
from linkdb.model.model import AGREE, BIT, Context, Field, Model
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Case, Records


def weight_rows(engine: Engine, scorer: Scorer) -> Iterator[tuple[str | float | None, ...]]:
    """Each level's field, name, context, category, m, u and weight. u is that of an average left record."""
    data, model = scorer.data, scorer.model
    counted = [i for i, field in enumerate(model.fields) if not field.fixed_u]
    shares = engine.arrays("stages/write/mean_shares", scorer=scorer, counted=counted)
    average = {"l0": shares["records"]} | {column: -BIT * np.log2(share) for column, share in shares.items()}
    for i, (field, comparison) in enumerate(zip(model.fields, scorer.comparisons, strict=True)):
        if field.category_m:  # its columns hold each category's m too
            u = data.profiles[i].u
            average[f"agree_bits{i}"], average[f"differ_bits{i}"] = -BIT * np.log2(np.clip([[u], [1 - u]], 1e-9, 1))
        for context, case in zip(field.contexts, comparison.cases, strict=True):
            yield from _levels(field, context_in_words(model, context), None, context.m, case, average)
        for code, label in data.profiles[i].labels.items():
            if m := field.category_m.get(label):
                record = engine.arrays("stages/write/category_shares", scorer=scorer, i=i, code=code)
                if len(record["l0"]):
                    yield from _levels(field, None, label, (m, 1 - m), comparison.cases[-1], record)


def _levels(
    field: Field, given: str | None, value: str | None, m: tuple[float, ...], case: Case, record: Records
) -> Iterator[tuple[str | float | None, ...]]:
    for level, share, term in zip(field.level_names, m, case.terms, strict=True):
        weight = float(term.upper_bound().on(record)[0]) / BIT
        yield field.name, level, given, value, share, float(f"{share / 2**weight:.5g}"), round(weight, 6)


def context_in_words(model: Model, context: Context) -> str | None:
    """The pairs that a context holds: those that reach none of the other field's levels before `context.level`."""
    if context.given is None:
        return None
    other, last_missed = model.fields[model.index(context.given)], context.level - 1
    if last_missed == AGREE:
        return f"{other.name} does not agree"
    if not other.bands:
        return f"{other.name} is less alike than '{other.level_names[last_missed]}'"
    low, high = other.bands[last_missed - 1]
    if low == -high:
        return f"{other.name} is not {other.level_names[last_missed]}"
    return f"the gap in {other.name} is outside {low:+g} to {high:+g}{' days' if other.kind == 'date' else ''}"
