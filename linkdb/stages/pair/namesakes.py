"""What a rough fit says of the columns that have one name in both tables."""

from collections.abc import Collection
from typing import NamedTuple

from linkdb.model.model import AGREE
from linkdb.model.pairings import Evidence
from linkdb.stages.fit import Rough
from linkdb.stages.fit.idle import is_idle
from linkdb.stages.pair.bar import IF_AKIN, LEAST_KAPPA
from linkdb.stages.pair.proposals import Names
from linkdb.stages.prepare.records import BUILT_FROM
from linkdb.stages.score.patterns import mass_by_level

VARIED = 0.005
"""A field on which fewer pairs agree has too many values for a few respelled ones to matter."""


class Namesakes(NamedTuple):
    settled: list[Names]
    """They mostly agree, and stay as they are."""
    working: list[Names]
    """They say something already, so they may only be paired better with each other."""
    idle: list[Names]


def judge_namesakes(rough: Rough, namesakes: Collection[Names], has_other_columns: bool) -> Namesakes:
    data, counts = rough.start.data, rough.counts
    built = [names for names in namesakes if data.left_out.get(names[0], "").startswith(BUILT_FROM)]
    judged = Namesakes(built, [], [])
    for i, (field, profile) in enumerate(zip(rough.scorer.model.fields, data.profiles, strict=True)):
        if (names := Names(field.left, field.right)) not in namesakes:
            continue
        seen = mass_by_level(field, counts.patterns[:, i], counts.matches)
        kappa = Evidence(round(seen.sum()), seen[AGREE] / max(seen.sum(), 1e-9), profile.u).kappa
        within_a_table = sum((value.records / profile.values) ** 2 for value in profile.commonest)
        has_no_better_form = max(profile.u, within_a_table) < VARIED and not has_other_columns
        if kappa >= (IF_AKIN if has_no_better_form else LEAST_KAPPA):
            judged.settled.append(names)
        elif is_idle(counts.patterns[:, i], counts.matches, field, profile):
            judged.idle.append(names)
        elif field.alike or field.bands or kappa >= IF_AKIN:
            judged.working.append(names)
    return judged
