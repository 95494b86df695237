"""The joins that a search chose. They hold for any tables, so a run keeps them for its script."""

from typing import Literal, NamedTuple

from linkdb.model.spec import Value


class Slot(NamedTuple):
    """What a region allows of one field: the levels from `best` to `worst`, and whether the right value is missing."""

    best: int
    worst: int
    right_missing: Literal["never", "maybe", "always"]
    joined: bool = False
    """Plain disagreement is ruled out, so the field is part of the join's key."""


Region = tuple[Slot, ...]
"""A set of pairs, with a slot for each field."""


class JoinPlan(Value, frozen=True):
    keys: tuple[Region, ...]
    exact: bool
    """The regions of an exact plan hold every pair once."""
    unplanned: tuple[Region, ...] = ()
    """Those that no sampled record reaches. One that does could make a huge join, so it waits for its own plan."""
    floor: int | None = None
    """If given, the floor was raised to this weight to keep within the budget."""
    max_block_size: int | None = None
    """If given, a key leaves out the values that more right records share."""


class SearchPlan(Value, frozen=True):
    """Either is None if no record needed it."""

    strong_keys: JoinPlan | None
    """These run first, and raise the floor of each record that they find a good candidate for."""
    main: JoinPlan | None
