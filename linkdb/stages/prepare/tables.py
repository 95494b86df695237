"""The two tables, with each field as an integer that both share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import msgspec

from linkdb.engines import Builder, Engine, Table
from linkdb.model.model import Field
from linkdb.model.notes import Note
from linkdb.model.spec import Ids, Role
from linkdb.stages.prepare.encoding import Encoding, ValueSql
from linkdb.stages.prepare.profile import Profile
from linkdb.stages.read import InputTable


@dataclass(frozen=True, kw_only=True)
class PreparedTables:
    left: InputTable
    right: InputTable
    ids: Ids
    fields: tuple[Field, ...]
    profiles: tuple[Profile, ...]
    encodings: tuple[Encoding, ...]
    left_out: dict[str, str]
    """The columns that are not compared, and why."""
    blocks: tuple[str | None, ...]
    """Each pass's block, as SQL on the records' columns."""
    own_levels: dict[str, str]
    """The same for each level that the user wrote in SQL."""
    block_columns: Mapping[str, Sequence[ValueSql]]
    """For each side, the SQL of the columns that those read."""

    left_records: Table
    right_records: Table
    """Field i is the column `l{i}` on the left, and `r{i}` on the right."""
    left_ids: Table
    right_ids: Table
    vocabularies: Mapping[int, Table]
    """The text behind each code, for the fields whose text may be compared."""
    counted: Table
    """The right records that values are counted on."""
    surplus: Table | None = None
    """The records that a fit passes over."""
    people: Mapping[str, Table] = field(default_factory=dict)
    """For each side that repeats people, each record's person, who is known by the number of their first record."""
    firsts: Mapping[str, Table] = field(default_factory=dict)
    """Those records."""

    @property
    def sizes(self) -> tuple[int, int]:
        """The people on each side."""
        sizes = {side: records.size for side, records in self.firsts.items()}
        return sizes.get("left", self.left.rows), sizes.get("right", self.right.rows)

    def one_each(self, side: str) -> Table:
        """One record for each person."""
        return self.firsts.get(side) or self.records(side)

    @property
    def is_one_table(self) -> bool:
        return self.left.table is self.right.table

    @property
    def sides(self) -> list[str]:
        """Those that have records of their own."""
        return ["left"] if self.is_one_table else ["left", "right"]

    @property
    def left_columns(self) -> list[str]:
        blocks = [f"left_block{k}" for k in range(len(self.block_columns["left"]))]
        order = ["left_place", "left_sources"] if self.is_one_table else []
        return ["left_record", *(f"l{i}" for i in range(len(self.fields))), *blocks, *order]

    @property
    def by_values(self) -> list[int]:
        """The fields' positions, from the fewest values up: an order that does not depend on that of the columns."""
        return sorted(
            range(len(self.fields)), key=lambda i: (self.profiles[i].right_distinct, -self.profiles[i].chance)
        )

    @property
    def cautions(self) -> list[Note]:
        profiles = zip(self.fields, self.profiles, strict=True)
        return [Note(profile.caution, field=own.name) for own, profile in profiles if profile.caution]

    def with_roles(self, roles: Sequence[Role]) -> Self:
        fields = (msgspec.structs.replace(own, role=role) for own, role in zip(self.fields, roles, strict=True))
        return replace(self, fields=tuple(fields))

    def with_people(self, engine: Builder, people: Mapping[str, Table]) -> Self:
        """Values are counted on one record for each."""
        firsts = {side: self._first_records(engine, side, table) for side, table in people.items()}

        return replace(self, people=people, firsts=firsts, counted=firsts.get("right", self.counted))

    def one_record_each(self, engine: Engine, people: Mapping[str, Table]) -> Self:
        """As if the tables held each of these people once."""
        data = self
        for side, table in people.items():
            data = data.with_only(side, self._first_records(engine, side, table))
        return data

    def with_only(self, side: str, records: Table) -> Self:
        if side == "left":
            return replace(self, left=replace(self.left, rows=records.size), left_records=records)
        return replace(self, right=replace(self.right, rows=records.size), right_records=records, counted=records)

    def _first_records(self, engine: Builder, side: str, people: Table) -> Table:
        return engine.table("stages/prepare/first_records", side=side, records=self.records(side), people=people)

    def records(self, side: str) -> Table:
        return self.left_records if side == "left" else self.right_records

    def ids_of(self, side: str) -> Table:
        return self.left_ids if side == "left" else self.right_ids

    def sources(self, side: str) -> list[str]:
        """The SQL that gives each field's value."""
        return [encoding.source.sql[side if side in self.sides else "left"] for encoding in self.encodings]


def coded_records(
    engine: Builder, table: InputTable, codes: Mapping[Table, Encoding], block_columns: Sequence[str]
) -> Table:
    """A table's records, with a column for each of these tables of codes."""
    fields = {own: encoding.source.sql[table.side] for own, encoding in codes.items()}
    return engine.table(
        "stages/prepare/records", side=table.side, rows=table.table, fields=fields, block_columns=block_columns
    )


def id_table(engine: Builder, side: str, rows: Table, column: str) -> Table:
    """Each record's number and id."""
    return engine.view("stages/prepare/ids", side=side, rows=rows, column=column)
