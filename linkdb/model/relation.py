"""How many partners a record may have. That sets the prior odds of a match, and which links can stand together."""

import math
from enum import StrEnum

REPEATING = {"one-to-one": (), "many-to-one": (), "one-to-many": ("right",), "many-to-many": ("left", "right")}
"""For each relation that a spec may give, the sides whose records are clustered into people, who link one to one."""


class Relation(StrEnum):
    ONE_TO_ONE = "one-to-one"
    MANY_TO_ONE = "many-to-one"
    DUPLICATES = "duplicates"
    """One table is on both sides, and a record may have any number of partners."""

    @classmethod
    def asked(cls, name: str | None) -> Relation:
        """Under many-to-one, each left record finds its partner by itself."""
        return cls.MANY_TO_ONE if name == cls.MANY_TO_ONE else cls.ONE_TO_ONE

    @property
    def limited_sides(self) -> tuple[str, ...]:
        """The sides whose records have one partner at most."""
        return {Relation.ONE_TO_ONE: ("left", "right"), Relation.MANY_TO_ONE: ("left",)}.get(self, ())

    @property
    def limited_records(self) -> list[str]:
        """The columns that number those records."""
        return [f"{side}_record" for side in self.limited_sides]

    @property
    def is_exclusive(self) -> bool:
        """Whether left records compete for a right one."""
        return "right" in self.limited_sides

    @property
    def is_dedupe(self) -> bool:
        return self is Relation.DUPLICATES

    @property
    def sightings(self) -> int:
        """How often a match is met, in going through the left records."""
        return 2 if self.is_dedupe else 1

    def most_matches(self, left_rows: int, right_rows: int) -> int:
        if self.is_dedupe:
            return max(left_rows * right_rows // 2, 1)
        return min(left_rows, right_rows) if self.is_exclusive else left_rows

    def prior_bits(self, left_rows: int, right_rows: int, matches: float, unseen: float, comparable: float) -> float:
        """log2 of the odds that a pair matches, before its fields are compared, if neither record has another partner.

        A share `unseen` of the matches cannot be found, and a share `comparable` of the pairs may be duplicates.
        """
        if self.is_dedupe:
            return math.log2(matches / max(left_rows * (right_rows - 1) * comparable - matches, 1))
        found = matches * (1 - unseen)  # a record whose partner is unseen looks like one that has none
        free_right = right_rows - found + 1 if self.is_exclusive else right_rows
        return math.log2(matches / (left_rows - found + 1) / free_right)
