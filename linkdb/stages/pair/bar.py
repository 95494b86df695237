"""What the evidence for a proposal must reach, for two columns to be the same thing and not merely related."""

import math
from dataclasses import dataclass

from linkdb.stages.pair.columns import Column
from linkdb.stages.pair.evidence import log_likelihood
from linkdb.stages.pair.proposals import Proposal
from linkdb.stages.prepare.role_words import header_words, is_about_another
from linkdb.stages.read.names import spelling

LEAST_KAPPA = 0.7
"""Columns that are merely related, as stage and treatment are, seldom come this near to always agreeing."""
IF_AKIN = 0.3
"""This will do if their headers have one name or role. People move, and some answers change."""
IF_UNNAMED, IF_UNNAMED_AND_EVEN = 0.6, 0.4
"""A header such as v7 says nothing against a pairing. Nor are related things often equally common."""
EVEN = 0.1
"""Shares are equal if they differ by less than this part of the values that are not the commonest."""
NO_NAMES = {"var", "col", "column", "field"}
MARGIN = 4.0
"""The log-likelihood that an agreement needs, beyond what the best of so many pairs of columns reaches by luck."""


@dataclass(frozen=True)
class Bar:
    tries: int
    """The pairs of columns."""
    links_are_sure: bool
    """If not, they are only pairs among which matches are common. Any agreement beyond chance is then worth a fit."""

    @property
    def luck(self) -> float:
        return math.log(max(self.tries, 1)) + MARGIN

    def passes(self, proposal: Proposal) -> bool:
        evidence = proposal.evidence
        if not evidence or log_likelihood(evidence) < self.luck + proposal.tuning:
            return False
        return not self.links_are_sure or evidence.kappa >= _least_kappa(proposal, evidence.chance)


def _least_kappa(proposal: Proposal, chance: float) -> float:
    left, right = proposal.left, proposal.right
    own = [column for column in (left, right) if not is_about_another(column.names[0])]
    if proposal.form != "previous" and len(own) == 1 and own[0].role:
        return LEAST_KAPPA  # a next of kin often has the person's surname or address
    if proposal.has_one_role or spelling(left.names[0], [right.names[0]]):
        return IF_AKIN
    least = LEAST_KAPPA
    if _is_unnamed(left) or _is_unnamed(right):
        least = IF_UNNAMED_AND_EVEN if _are_even(left, right) else IF_UNNAMED
    # Two columns seldom hold the same rare values unless they are one thing.
    return least if proposal.form in ("codes", "units", "age") else min(IF_AKIN + chance, least)


def _is_unnamed(column: Column) -> bool:
    return all((len(word) < 2 and word.isascii()) or word in NO_NAMES for word in header_words(column.names[0]))


def _are_even(left: Column, right: Column) -> bool:
    if len(left.shares) != len(right.shares):
        return False
    gap = sum(abs(one - other) for one, other in zip(sorted(left.shares), sorted(right.shares), strict=True)) / 2
    return bool(gap < EVEN * (1 - left.shares.max()))
