"""A proposal is two columns that may be the same thing. Each column of a table serves only the best of its proposals."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.model.pairings import Evidence, Form, Pairing
from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.columns import DATE_PARTS, Column, DatePart
from linkdb.stages.pair.evidence import log_likelihood
from linkdb.stages.read.names import spelling

LEAST_KAPPA = 0.6
"""Columns that are merely related, as stage and survival are, seldom come this near to always agreeing."""
LEAST_KAPPA_IF_AKIN = 0.3
"""Less will do if their headers have one name or role. Nearly as little will if they hold the same values, and few pairs
share one. People move, and some answers change."""
LEAST_KAPPA_IF_EVEN, EQUAL_SHARES = 0.4, 0.1
"""So it will if their values are equally common, to within this part of those that are not the commonest. Things that are
merely related seldom are."""
MARGIN = 4.0
"""The log-likelihood that an agreement needs, beyond what the best of so many pairs of columns reaches by luck."""
DERIVED = 0.95
"""A pair of columns gives way to a more elaborate form only if that does better by this factor."""

Use = tuple[str, str, DatePart]
"""A side, a column, and a part of it, since a date's year and its month may pair with different columns."""


class Names(NamedTuple):
    """Of a column in each table."""

    left: str
    right: str

    @property
    def columns(self) -> set[tuple[str, str]]:
        return {("left", self.left), ("right", self.right)}


@dataclass(frozen=True, eq=False)
class Proposal:
    left: Column
    right: Column
    form: Form
    evidence: Evidence | None = None
    options: FieldSpec = field(default_factory=FieldSpec)
    """What the field needs besides its two sides."""
    tuning: float = 0
    """The log-likelihood that fitting its codes or its units gains by luck."""
    only_reads: frozenset[str] = frozenset()
    """The columns that it leaves free for other proposals."""
    steps: int = 0
    """How much more elaborate it is than others of its form."""
    common_codes: tuple[tuple[str, str], ...] = ()

    @property
    def bits(self) -> float:
        return min(self.left.bits, self.right.bits)

    @property
    def worth(self) -> float:
        return self.bits * (self.evidence.kappa if self.evidence else 1) * self.plainness

    @property
    def plainness(self) -> float:
        return DERIVED ** (self.steps + (self.form != "same"))

    @property
    def columns(self) -> set[tuple[str, str]]:
        return {(side, name) for side, name, _ in self.uses}

    @property
    def uses(self) -> set[Use]:
        return {use for column in (self.left, self.right) for use in uses(column) if use[1] not in self.only_reads}

    @property
    def has_one_role(self) -> bool:
        return self.left.role == self.right.role and self.left.role not in (None, "none")

    @property
    def is_akin(self) -> bool:
        return self.has_one_role or spelling(self.left.names[0], [self.right.names[0]]) is not None


@dataclass(frozen=True)
class Bar:
    """What a proposal's evidence must reach."""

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
        if proposal.is_akin:
            least = LEAST_KAPPA_IF_AKIN
        elif proposal.form in ("codes", "units", "age"):
            least = LEAST_KAPPA
        else:
            least = min(LEAST_KAPPA_IF_AKIN + evidence.chance, LEAST_KAPPA)
        if proposal.form in ("same", "codes") and _have_equal_shares(proposal.left, proposal.right):
            least = min(least, LEAST_KAPPA_IF_EVEN)
        return evidence.kappa >= least or not self.links_are_sure


def _have_equal_shares(left: Column, right: Column) -> bool:
    if len(left.shares) != len(right.shares):
        return False
    ones, others = sorted(left.shares), sorted(right.shares)
    return sum(abs(one - other) for one, other in zip(ones, others, strict=True)) / 2 < EQUAL_SHARES * (1 - ones[-1])


def by_side(one: Column, other: Column) -> tuple[Column, Column]:
    return (one, other) if one.side == "left" else (other, one)


def uses(column: Column) -> set[Use]:
    return {(column.side, name, part) for name in column.names for part in DATE_PARTS if column.part in (None, part)}


def one_each(proposals: Iterable[Proposal], taken: Collection[Use] = ()) -> Iterator[Proposal]:
    """In their order, those whose columns no earlier one uses."""
    used = set(taken)
    for proposal in proposals:
        if used.isdisjoint(proposal.uses):
            used |= proposal.uses
            yield proposal


def as_pairings(proposals: Sequence[Proposal], names: Collection[str]) -> list[Pairing]:
    """Each as a field, whose name is not among these."""
    pairings, taken = [], {name.casefold() for name in names}
    for proposal in proposals:
        left, right = proposal.left, proposal.right
        name = next(name for name in _names(proposal) if name.casefold() not in taken)
        taken.add(name.casefold())
        spec = replace(proposal.options, left=left.source, right=right.source)
        wording = f"{left.label} = {right.label}" + (", as a previous value" if proposal.form == "previous" else "")
        pairings.append(
            Pairing(
                name,
                left.names,
                right.names,
                proposal.form,
                wording,
                spec,
                proposal.evidence,
                common_codes=proposal.common_codes,
            )
        )
    return pairings


def _names(proposal: Proposal) -> Iterator[str]:
    """A field is called by a column that it takes as it is, if there is one."""
    columns = sorted((proposal.left, proposal.right), key=lambda column: (len(column.names), column.is_derived))
    names = [name for column in columns for name in column.names if name not in proposal.only_reads]
    yield from names
    yield from (f"{names[0]}_{number}" for number in range(2, 1000))
