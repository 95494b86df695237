"""The M-step for the matches: m from the expected counts, within what the fields' roles make plausible."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.model.model import MISSING, Field, Model, rounded
from linkdb.model.spec import IDENTIFYING, NAMES
from linkdb.stages.fit.free_text import is_unlike_title
from linkdb.stages.fit.generation import has_generation
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.patterns import Levels, context_of
from linkdb.stages.score.weights import Floats

PRIOR_AGREE, PRIOR_OTHER = 2.0, 0.5
"""Pseudo-counts of matches that agree, and that do not. They keep every weight finite."""
MOST_UNLIKE = {"forename": 0.3, "full_name": 0.3, "birth_date": 0.15, "personal_number": 0.15, "sex": 0.1}
"""The most that matches are taken to differ on a field of each role, or to be only loosely similar.
Without a limit, EM could take relatives for matches with errors."""
MOST_UNLIKE_TITLES = 0.01
"""The same for the titles of duplicates."""
MOST_JUNIORS = 0.002
"""The same for names that differ only by a suffix such as Jr."""
LOOSE = 0.05
"""A level is loose if this share of strangers passes it."""
LEAST_MOVERS, FEW_RIVALS = 0.06, 0.01
"""This share of the matches is taken to have moved house, if the other fields leave a record more rivals than this."""


@dataclass(frozen=True)
class Counts:
    """The matches expected to show each pattern of levels."""

    patterns: Levels
    matches: Floats


def maximise(model: Model, counts: Counts) -> Model:
    fields = (field if field.fixed_m else _with_m(model, field, counts) for field in model.fields)
    return replace(model, fields=tuple(fields))


def level_counts(model: Model, field: Field, counts: Counts) -> Floats:
    """The matches at each of a field's levels, with a row for each context."""
    level, width = counts.patterns[:, model.index(field.name)], len(field.levels)
    cells = context_of(model, field, counts.patterns) * width + np.maximum(level, 0)
    table = np.bincount(cells, counts.matches * (level != MISSING), len(field.contexts) * width)
    return table.astype(float).reshape(-1, width)


def with_movers(model: Model, data: PreparedTables, counts: Counts) -> Counts:
    """The counts, with a last pattern for those who have moved, where no search could tell them from strangers."""
    is_home = np.array([field.role in ("place", "contact") for field in model.fields])
    rivals = data.right.rows * math.prod(data.profiles[i].u for i in np.flatnonzero(~is_home))
    if not model.lookalikes or rivals <= FEW_RIVALS:
        return counts
    mover = np.where(is_home, [field.levels[-1] for field in model.fields], MISSING)
    has_moved = ((counts.patterns == mover) | (counts.patterns == MISSING))[:, is_home].all(axis=1)
    lacking = max(LEAST_MOVERS * counts.matches.sum() - counts.matches @ has_moved, 0)
    return Counts(np.asfortranarray(np.vstack([counts.patterns, mover])), np.append(counts.matches, lacking))


def _with_m(model: Model, field: Field, counts: Counts) -> Field:
    table, errs_alone = level_counts(model, field, counts), _errs_alone(model, field)
    if errs_alone:
        table[:] = table.sum(axis=0)
    contexts = []
    for context, row in zip(field.contexts, table, strict=True):
        # Where another field has already disagreed, there is no reason to expect this one to agree.
        is_general = errs_alone or context.given is None
        # The other levels share their pseudo-count half as strangers do, and half evenly.
        prior_others = PRIOR_OTHER * (np.array(context.u) + 1 / len(context.u)) / 2
        smoothed = row + np.append(PRIOR_AGREE if is_general else PRIOR_OTHER, prior_others)
        if has_generation(field):  # a wrong date lies beyond a generation no more often than a stranger's does
            smoothed[-1] = min(smoothed[-1], (smoothed[-2] + 1) * context.u[-1] / context.u[-2])
        if is_general and field.role in MOST_UNLIKE:
            smoothed = _plausible(field, smoothed)
        if field.role == "title" and field.word_levels and model.relation.is_dedupe:
            unlike = np.array([False, *map(is_unlike_title, field.similarities), True])
            smoothed = _at_most(smoothed, unlike, MOST_UNLIKE_TITLES)
        if "junior" in field.alike and field.role in NAMES:
            smoothed = _at_most(smoothed, np.array(field.levels) == field.alike.index("junior") + 1, MOST_JUNIORS)
        contexts.append(replace(context, m=tuple(map(rounded, smoothed / smoothed.sum()))))
    return replace(field, contexts=tuple(contexts))


def _errs_alone(model: Model, field: Field) -> bool:
    """A forename tells the sex, but a match whose sex is wrong is no likelier to have another forename."""
    parents = {model.fields[model.index(name)].role for name in field.parents[:1]}
    return field.role in IDENTIFYING and not parents & {"birth_date", "age", "forename"}


def _plausible(field: Field, counts: Floats) -> Floats:
    """The counts at each level, with the loose ones cut down to what the field's role allows."""
    loose = np.array([False, *(u >= LOOSE and field.kind != "number" for u in field.contexts[-1].u[:-1]), True])
    return _at_most(counts, loose, MOST_UNLIKE[field.role])


def _at_most(counts: Floats, levels: NDArray[np.bool_], share: float) -> Floats:
    """The counts, with those at these levels cut down to this share of them all."""
    most = share / (1 - share) * counts[~levels].sum()
    return np.asarray(counts * np.where(levels, min(most / counts[levels].sum(), 1), 1))
