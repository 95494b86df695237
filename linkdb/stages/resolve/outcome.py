"""What linking or clustering came to."""

from dataclasses import dataclass

from linkdb.engines import Table
from linkdb.model.plans import SearchPlan
from linkdb.model.summary import PassCount, RuleCount


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Its tables have record numbers, and weights in millionths of a bit."""

    links: Table
    candidates: Table
    """Every pair that was scored."""
    unlinked: Table
    """The left records that have no link, by id, and why."""
    decisions: Table
    decided: int
    """The links that a reviewer made."""
    rules: tuple[RuleCount, ...] = ()
    passes: tuple[PassCount, ...]
    plans: tuple[SearchPlan, ...] = ()
    """One for each pass."""
    floor: float
    exact: bool
    outside: float
    """The matches that the model puts outside the search."""
