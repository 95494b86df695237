"""A proposal is two columns that may be the same thing. Each column of a table serves only the best of its proposals."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from linkdb.model.pairings import Evidence, Form, Pairing
from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.columns import DATE_PARTS, Column, DatePart
from linkdb.stages.pair.evidence import log_likelihood
from linkdb.stages.prepare.role_words import header_words, listed_words

LEAST_KAPPA = 0.6
"""Columns that are merely related, as stage and survival are, seldom come this near to always agreeing."""
LEAST_KAPPA_IF_AKIN, VARIED = 0.3, 0.05
"""Less will do if their headers are akin, or if they hold the same values and so few pairs share one. People move."""
MARGIN = 4.0
"""The log-likelihood that an agreement needs, beyond what the best of so many pairs of columns reaches by luck."""
PLAINNESS: dict[Form, float] = {"same": 1, "codes": 0.9}
DERIVED = 0.95
"""A plain pair of columns gives way to another form only if that does clearly better."""

Use = tuple[str, str, DatePart]
"""A side, a column, and a part of it, since a date's year and its month may pair with different columns."""


@dataclass(frozen=True)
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

    @classmethod
    def between(cls, one: Column, other: Column, *arguments: object, **keywords: object) -> Proposal:
        left, right = (one, other) if one.side == "left" else (other, one)
        return cls(left, right, *arguments, **keywords)  # type: ignore[arg-type]

    @property
    def bits(self) -> float:
        return min(self.left.bits, self.right.bits)

    @property
    def worth(self) -> float:
        return self.bits * (self.evidence.kappa if self.evidence else 1) * PLAINNESS.get(self.form, DERIVED)

    @property
    def uses(self) -> set[Use]:
        return {use for column in (self.left, self.right) for use in uses(column) if use[1] not in self.only_reads}

    @property
    def has_one_role(self) -> bool:
        return self.left.role == self.right.role and self.left.role not in (None, "none")

    @property
    def is_akin(self) -> bool:
        """Whether the headers say much the same."""
        left, right = (set(header_words(" ".join(column.names))) for column in (self.left, self.right))
        return self.has_one_role or any(len(word) > 2 for word in left & right - listed_words("fillers"))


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
        is_varied = proposal.form not in ("codes", "units", "age") and evidence.chance < VARIED
        least = LEAST_KAPPA_IF_AKIN if is_varied or proposal.is_akin else LEAST_KAPPA
        return evidence.kappa >= least or not self.links_are_sure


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
        pairings.append(Pairing(name, left.names, right.names, proposal.form, wording, spec, proposal.evidence))
    return pairings


def _names(proposal: Proposal) -> Iterator[str]:
    """A field is called by a column that it takes as it is, if there is one."""
    columns = sorted((proposal.left, proposal.right), key=lambda column: (len(column.names), bool(column.part)))
    names = [name for column in columns for name in column.names if name not in proposal.only_reads]
    yield from names
    yield from (f"{names[0]}_{number}" for number in range(2, 1000))
