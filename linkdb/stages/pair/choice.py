"""A choice of fields: the columns of one name, with the pairings that add to them or take their place."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.pairings import Pairing, Suggestion, with_pairings
from linkdb.model.spec import KEY, Ids, Spec
from linkdb.stages.fit import Rough, Start
from linkdb.stages.pair.proposals import Names, Proposal, as_pairings
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.prepare.ids import find_ids, is_counter
from linkdb.stages.prepare.pairing import SOURCE_COLUMNS, chosen_fields, is_dropped
from linkdb.stages.read import UNNAMED, InputTable

NOT_THE_SAME = "one name, but not the same thing in both tables"


@dataclass(frozen=True)
class Paired:
    spec: Spec
    """The user's, with the fields that were found under `add`, and those that they replace under `drop`."""
    pairings: tuple[Pairing, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    left_out: dict[str, str] = field(default_factory=dict)
    """Why it leaves out some columns, where that is more than their lacking a partner."""
    idle: tuple[Names, ...] = ()
    """The columns of one name that agree no more than by chance."""
    start: Start | None = None
    rough: Rough | None = None
    """The records prepared by that spec, and a fit on them, if these have been made."""

    def reasons(self, data: PreparedTables) -> dict[str, str]:
        """Why each column is left out."""
        return {name: self.left_out.get(name, why) for name, why in data.left_out.items()}


@dataclass(frozen=True)
class Choice:
    asked: Spec
    columns: dict[str, list[str]]
    """By side, those that may be paired."""
    namesakes: list[Names]
    given: list[Names]
    """The columns of the fields that the spec has paired itself."""
    idle: tuple[Names, ...] = ()
    refused: Mapping[Proposal, str] = field(default_factory=dict)
    """The proposals that could not be computed on the whole tables, and why."""
    proposals: Sequence[Proposal] = ()
    links: int = 0
    """The sure links that it was tested on."""
    suggestions: Sequence[Suggestion] = ()

    @classmethod
    def by_names(cls, engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> Self:
        ids = find_ids(engine, left, right, spec)
        given = [
            Names(left.column(own.left or name) or "", right.column(own.right or name) or "")
            for name, own in spec.add.items()
            if own.has_columns
        ]
        by_name = chosen_fields(left, right, ids, replace(spec, add={}))
        namesakes = [Names(str(own.left), str(own.right)) for own in by_name.values()]
        columns = {table.side: _columns(engine, table, left, right, ids, spec) for table in (left, right)}
        return cls(replace(spec, id=ids), columns, namesakes, given)

    @cached_property
    def taken(self) -> list[Proposal]:
        """The proposals that make fields. Blake's method has no similarity levels, which a previous value needs."""
        refused = {proposal.wording for proposal in self.refused}
        return [
            each
            for each in self.proposals
            if not (each.form == "same" and Names(each.left.label, each.right.label) in self.namesakes)
            and not (each.form == "previous" and self.asked.method == "blake")
            and each.wording not in refused
        ]

    @cached_property
    def replaced(self) -> list[Names]:
        """A namesake gives way to any field that uses one of its columns. If there are such, idle ones go too."""
        used = set[tuple[str, str]]().union(*(each.columns for each in self.taken), *(n.columns for n in self.given))
        return [names for names in self.namesakes if used & names.columns or (self.taken and names in self.idle)]

    @cached_property
    def pairings(self) -> tuple[Pairing, ...]:
        given = (name for name, own in self.asked.add.items() if own.has_columns)
        return tuple(as_pairings(self.taken, [*given, *(n.left for n in self.namesakes if n not in self.replaced)]))

    @cached_property
    def spec(self) -> Spec:
        spec = with_pairings(self.asked, self.pairings)
        return replace(spec, drop=(*spec.drop, *(names.left for names in self.replaced if names.left not in spec.add)))

    @property
    def bare_spec(self) -> Spec:
        """Without the parts of the user's that may name a field that has not been found yet."""
        added = {name: own for name, own in self.spec.add.items() if own.has_columns}
        return replace(self.spec, add=added, passes=(), personal=None)

    @property
    def is_empty(self) -> bool:
        return not (self.pairings or self.given or set(self.namesakes) - set(self.replaced))

    @property
    def has_mostly_namesakes(self) -> bool:
        paired = [*self.namesakes, *self.given]
        return len(paired) > min(len(self.open_columns(side, paired)) for side in self.columns)

    @property
    def has_other_columns(self) -> bool:
        return any(self.open_columns(side, [*self.namesakes, *self.given]) for side in self.columns)

    def proposing(self, proposals: Sequence[Proposal], links: int = 0, suggestions: Sequence[Suggestion] = ()) -> Self:
        return dataclasses.replace(self, proposals=proposals, links=links, suggestions=suggestions)

    def paired(self, rough: Rough | None) -> Paired:
        left_out = {name: NOT_THE_SAME for names in self.replaced for name in names}
        left_out |= {name: why for proposal, why in self.refused.items() for _, name in proposal.columns}
        return Paired(
            self.spec, self.pairings, tuple(self.suggestions), left_out, self.idle, rough and rough.start, rough
        )

    def open_columns(self, side: str, paired: Sequence[Names]) -> list[str]:
        taken = {getattr(names, side) for names in paired}
        return [name for name in self.columns[side] if name not in taken]

    def to_test(self, settled: Sequence[Names], fields: Sequence[Field]) -> dict[str, list[str]]:
        """By side, the open columns. A settled text may be a part or have a previous value, and a date be an age's."""
        by_side = {side: self.open_columns(side, settled) for side in self.columns}
        if not any(by_side.values()) or not (self.has_other_columns or self.idle):
            return by_side
        useful = [own for own in fields if own.kind in ("text", "date") or own.role in ("place", "contact")]
        return {
            side: [name for name in names if name in by_side[side] or any(name == getattr(f, side) for f in useful)]
            for side, names in self.columns.items()
        }


def _columns(engine: Engine, table: InputTable, left: InputTable, right: InputTable, ids: Ids, spec: Spec) -> list[str]:
    """An id may be a number that the other table knows too. Two ids of one name are judged when they are prepared."""
    own_id, other = getattr(ids, table.side), right if table is left else left
    hidden = {KEY, *SOURCE_COLUMNS}
    if own_id in table.types and (other.column(own_id) or is_counter(engine, table, own_id)):
        hidden.add(own_id)
    return [name for name in table.types if not (name in hidden or UNNAMED.fullmatch(name) or is_dropped(name, spec))]
