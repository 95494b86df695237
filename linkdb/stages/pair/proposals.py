"""A proposal is two columns that may be the same thing. Each column serves only the best of its proposals."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.model.pairings import Evidence, Form, Pairing
from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.columns import DATE_PARTS, Column, DatePart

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
    common_codes: dict[str, str | int] = field(default_factory=dict)

    @property
    def wording(self) -> str:
        return f"{self.left.label} = {self.right.label}" + ", as a previous value" * (self.form == "previous")

    @property
    def bits(self) -> float:
        return min(self.left.bits, self.right.bits)

    @property
    def worth(self) -> float:
        """About how much it tells, over all the links."""
        return self.bits * (self.evidence.kappa * self.evidence.links if self.evidence else 1) * self.plainness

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
        pairings.append(
            Pairing(
                name,
                left.names,
                right.names,
                proposal.form,
                proposal.wording,
                spec,
                proposal.evidence,
                common_codes=proposal.common_codes,
            )
        )
    return pairings


def _names(proposal: Proposal) -> Iterator[str]:
    """A field is called by a column that it takes as it is, if there is one."""
    columns = sorted((proposal.left, proposal.right), key=lambda column: (len(column.names), column.is_derived))
    if proposal.form == "cut":
        columns.sort(key=lambda column: column.is_derived and len(column.names) == 1)
    names = [name for column in columns for name in column.names if name not in proposal.only_reads]
    yield from names
    yield from (f"{names[0]}_{number}" for number in range(2, 1000))
