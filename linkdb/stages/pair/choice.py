"""A choice of fields: the columns of one name, with the pairings that add to them or take their place."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.pairings import Pairing, Suggestion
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
    left_out: dict[str, str] = dataclasses.field(default_factory=dict)
    """The columns that it drops and the user did not, and why."""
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
    """The columns of the fields that the spec adds."""
    pairings: tuple[Pairing, ...] = ()
    links: int = 0
    """The sure links that it was tested on."""
    suggestions: tuple[Suggestion, ...] = ()
    unlike: tuple[Names, ...] = ()
    """The namesakes that are no field, as they stand."""

    @classmethod
    def by_names(cls, engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> Self:
        ids = find_ids(engine, left, right, spec)
        by_name = chosen_fields(left, right, ids, replace(spec, add={}))
        given = [
            Names(left.column(own.left or name) or "", right.column(own.right or name) or "")
            for name, own in spec.add.items()
        ]
        namesakes = [Names(str(own.left), str(own.right)) for own in by_name.values()]
        replaced = [names for names in namesakes if any(names.columns & own.columns for own in given)]
        columns = {table.side: _columns(engine, table, left, right, ids, spec) for table in (left, right)}
        return cls(
            replace(spec, id=ids), columns, [n for n in namesakes if n not in replaced], given, unlike=tuple(replaced)
        )

    @cached_property
    def spec(self) -> Spec:
        added = {pairing.field: pairing.spec for pairing in self.pairings} | self.asked.add
        dropped = sorted({names.left for names in self.unlike} - added.keys())
        return replace(self.asked, add=added, drop=(*self.asked.drop, *dropped))

    @property
    def is_empty(self) -> bool:
        return not (self.pairings or self.asked.add or set(self.namesakes) - set(self.unlike))

    @property
    def has_mostly_namesakes(self) -> bool:
        paired = [*self.namesakes, *self.given]
        return len(paired) > min(len(self.open_columns(side, paired)) for side in self.columns)

    def paired(self, rough: Rough | None) -> Paired:
        left_out = {name: NOT_THE_SAME for names in self.unlike for name in names}
        return Paired(self.spec, self.pairings, self.suggestions, left_out, rough and rough.start, rough)

    def open_columns(self, side: str, paired: Sequence[Names]) -> list[str]:
        taken = {getattr(names, side) for names in paired}
        return [name for name in self.columns[side] if name not in taken]

    def to_test(self, settled: Sequence[Names], fields: Sequence[Field]) -> dict[str, list[str]]:
        """By side, the open columns. A settled text may be a part or have a previous value, and a date may be an age's."""
        by_side = {side: self.open_columns(side, settled) for side in self.columns}
        if not any(by_side.values()):
            return by_side
        useful = [field for field in fields if field.kind in ("text", "date") or field.role in ("place", "contact")]
        return {
            side: [name for name in names if name in by_side[side] or any(name == getattr(f, side) for f in useful)]
            for side, names in self.columns.items()
        }

    def without(self, unlike: Sequence[Names]) -> Self:
        return dataclasses.replace(self, unlike=(*self.unlike, *unlike))

    def with_proposals(
        self, proposals: Sequence[Proposal], links: int = 0, suggestions: Sequence[Suggestion] = ()
    ) -> Self:
        """A namesake gives way to a proposal that uses one of its columns."""
        new = [each for each in proposals if not self._is_namesake(each)]
        if self.asked.method == "blake":  # which has no similarity levels
            new = [each for each in new if each.form != "previous"]
        used = {column for each in new for column in each.columns}
        unlike = (*self.unlike, *(names for names in self.namesakes if used & names.columns))
        taken = [*self.asked.add, *(names.left for names in self.namesakes if names not in unlike)]
        pairings = tuple(as_pairings(new, taken))
        return dataclasses.replace(self, pairings=pairings, links=links, suggestions=tuple(suggestions), unlike=unlike)

    def _is_namesake(self, proposal: Proposal) -> bool:
        names = Names(proposal.left.label, proposal.right.label)
        return proposal.form == "same" and names in self.namesakes


def _columns(engine: Engine, table: InputTable, left: InputTable, right: InputTable, ids: Ids, spec: Spec) -> list[str]:
    """An id may be a number that the other table knows too. Two ids of one name are judged when they are prepared."""
    own_id, other = getattr(ids, table.side), right if table is left else left
    hidden = {KEY, *SOURCE_COLUMNS}
    if own_id in table.types and (other.column(own_id) or is_counter(engine, table, own_id)):
        hidden.add(own_id)
    return [name for name in table.types if not (name in hidden or UNNAMED.fullmatch(name) or is_dropped(name, spec))]
