"""Fields that say nothing about who is who: counters, answers that change, and whatever describes an event."""

import numpy as np

from linkdb.model.levels import likeness
from linkdb.model.model import Model
from linkdb.stages.fit.maximise import Counts, level_counts
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.patterns import stranger_shares

LEAST_MATCHES, LEAST_MISSES = 50, 20
"""To judge a field takes this many matches, of which chance would make this many differ on it."""
LEAST_GAIN, LEAST_GAIN_EACH = 8.0, 0.005
"""The log-likelihood that a field must add to that of chance: in all, and for each match."""


def idle_fields(model: Model, data: PreparedTables, counts: Counts) -> list[str]:
    """Those whose levels are much the same among the matches as among all pairs, unless something else needs them."""
    needed = {name for field in model.fields for name in field.without}
    needed |= {str(like.argument) for field in model.fields for like in map(likeness, field.alike)}
    idle = []
    for field, profile, given in zip(model.fields, data.profiles, data.fields, strict=True):
        seen = level_counts(model, field, counts).sum(axis=0)
        chance = stranger_shares(field, profile.u)
        gain = float(seen @ np.log(np.maximum(seen, 1e-12) / max(seen.sum(), 1e-12) / chance))
        # The user has said how to compare it, or is to be told why it never agrees.
        is_kept = (
            field.name in needed or given.bands or given.alike or field.fixed_m or field.fixed_u or profile.caution
        )
        # A rare flag agrees in nearly every pair, and is evidence for the few that hold it.
        can_tell = seen.sum() >= LEAST_MATCHES and seen.sum() * (1 - profile.u) >= LEAST_MISSES
        if not is_kept and can_tell and gain < LEAST_GAIN + LEAST_GAIN_EACH * seen.sum():
            idle.append(field.name)
    return idle if len(idle) < len(model.fields) else []
