"""Fields that say nothing about who is who: counters, answers that change, and whatever describes an event."""

import numpy as np

from linkdb.fit.maximise import Counts, level_counts
from linkdb.likeness import likeness
from linkdb.model import Model
from linkdb.prepare import Data
from linkdb.score.patterns import stranger_shares

LEAST_MATCHES = 50
LEAST_GAIN, LEAST_GAIN_EACH = 8.0, 0.005
"""The log-likelihood that a field must add to that of chance: in all, and for each match."""


def idle_fields(model: Model, data: Data, counts: Counts) -> list[str]:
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
        if not is_kept and seen.sum() >= LEAST_MATCHES and gain < LEAST_GAIN + LEAST_GAIN_EACH * seen.sum():
            idle.append(field.name)
    return idle if len(idle) < len(model.fields) else []
