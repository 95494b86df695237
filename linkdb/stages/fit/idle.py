"""Idle fields say nothing about who is who: counters, answers that change, and whatever describes an event."""

import numpy as np

from linkdb.model.model import Field, Model
from linkdb.model.spec import Spec
from linkdb.stages.fit.maximise import Counts
from linkdb.stages.prepare import PreparedTables, Profile
from linkdb.stages.score.patterns import Levels, mass_by_level, stranger_shares
from linkdb.stages.score.weights import Floats

IDLE = "agrees no more among matches than by chance"
LEAST_MATCHES, LEAST_MISSES = 50, 20
"""To judge a field takes this many matches, of which chance would make this many differ on it. A rare flag agrees in
nearly every pair, and is still evidence for the few that hold it."""
LEAST_GAIN, LEAST_GAIN_EACH = 8.0, 0.005
"""The log-likelihood that a field must add to that of chance: more than luck does, and something for each match."""


def fields_to_leave_out(model: Model, data: PreparedTables, counts: Counts, spec: Spec) -> list[str]:
    """The idle fields that nothing else needs. None, if that would be all of them."""
    idle = [
        field.name
        for i, field in enumerate(model.fields)
        if not _is_needed(model, data, i, spec)
        and is_idle(counts.patterns[:, i], counts.matches, field, data.profiles[i])
    ]
    if len(idle) == len(model.fields):
        return []
    return [name for name in idle if not _is_named_in(spec, name)]


def is_idle(levels: Levels, matches: Floats, field: Field, profile: Profile) -> bool:
    """Whether its levels are much the same among the matches as among all pairs."""
    seen = mass_by_level(field, levels, matches)
    total = float(seen.sum())
    if total < LEAST_MATCHES or total * (1 - profile.u) < LEAST_MISSES:
        return False
    gain = float(seen @ np.log(np.maximum(seen, 1e-12) / total / stranger_shares(field, profile.u)))
    return gain < LEAST_GAIN + LEAST_GAIN_EACH * total


def _is_needed(model: Model, data: PreparedTables, i: int, spec: Spec) -> bool:
    """Whether another field reads it, the user has said how to compare it, or is to be told why it never agrees."""
    given = data.fields[i]
    is_part = any(given.name in field.without for field in model.fields)
    is_swapped = any(level.other_field == given.name for field in model.fields for level in field.similarities)
    is_specified = given.exclusive or given.bands or given.alike or given.fixed_m or given.fixed_u
    caution = data.profiles[i].caution
    may_have_other_codes = caution == "little_overlap" and (
        spec.field(given.name).has_columns or not spec.pairs_columns
    )
    return bool(
        is_part or is_swapped or is_specified or may_have_other_codes or caution not in (None, "little_overlap")
    )


def _is_named_in(spec: Spec, name: str) -> bool:
    """Whether the spec says what the field means, or may read the field in SQL."""
    sql = [each.block for each in spec.passes] + [rule.where for rule in spec.rules]
    sql += [level for field in spec.named_fields.values() for level in field.levels or ()]
    is_read = any(name.casefold() in text.casefold() for text in sql if text)
    return bool(is_read or spec.field(name).role or name in (spec.personal or ()))
