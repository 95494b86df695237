"""A script's first part: it reads other tables' values as the run's were spelled, and stops if they plainly are not."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from linkdb.engines import DuckDB, Table
from linkdb.engines.script import Script
from linkdb.engines.templates import Sql, render
from linkdb.model.model import Model
from linkdb.model.spec import ROW, Spec
from linkdb.runs.script.checks import Spelled, spelling_faults
from linkdb.stages.fit.free_text import title_of
from linkdb.stages.people.finding import by_entity
from linkdb.stages.prepare import PreparedTables, Rules
from linkdb.stages.prepare.encoding import NEARLY_ALL, Encoding, ValueSql
from linkdb.stages.prepare.fields import code_table
from linkdb.stages.prepare.tables import coded_records, id_table
from linkdb.stages.prepare.typed import lookup_table
from linkdb.stages.prepare.values import distinct_texts
from linkdb.stages.read import InputTable
from linkdb.stages.score.counts import text_fields

ID = "linkdb_id"
"""The id in its own type. Other columns take the type that they had in the run."""


class Reader:
    """`found` and `found_rules` are the run's own, in `engine`."""

    def __init__(
        self,
        script: Script,
        engine: DuckDB,
        found: PreparedTables,
        found_rules: Rules | None,
        plain: bool,
        entities: Mapping[str, Encoding],
    ) -> None:
        self.script, self.engine, self.found, self.found_rules, self.plain = script, engine, found, found_rules, plain
        self.run_inputs = {table.side: table for table in (found.left, found.right) if table.side in found.sides}
        self.entities = entities
        self.inputs: dict[str, InputTable] = {}

    @property
    def rows(self) -> dict[str, Table]:
        return {side: table.table for side, table in self.inputs.items()}

    @property
    def date_columns(self) -> list[str]:
        """The text columns that the user's SQL reads as dates."""
        return list(dict.fromkeys(encoding.name for encoding in self._lookups().values() if encoding.kind == "date"))

    def take_records(self) -> None:
        for side, table in self.run_inputs.items():
            id = getattr(self.found.ids, side)
            read = {column for sql in self._sql(side) for column in sql.columns}
            columns = {column: kind for column, kind in table.types.items() if column in read}
            self.script.table("runs/script/id_check", side=side, id=None if id == ROW else id)
            rows = self.script.table(
                "runs/script/rows", side=side, id=None if id == ROW else id, kept_as=ID, columns=columns
            )
            self.inputs[side] = dataclasses.replace(table, table=rows)
        for lookup, encoding in self._lookups().items():
            (reading,) = encoding.readings.values()
            spelled = Spelled(encoding, scale=None, is_whole=not reading.has_fractions, has_times=reading.has_times)
            texts = self._checked_texts(f"column {encoding.name}", spelled)
            self.script.publish(lookup.name, lookup_table(self.script, texts, encoding, _are_numbers(encoding)))
        self.script.subject = ""

    def rules(self, spec: Spec) -> Rules | None:
        if not (rules := self.found_rules):
            return None
        numbers = {name for name, field in spec.named_fields.items() if field.kind == "number"}
        codes = {self._codes(f"column {each.name}", each, each.name not in numbers): each for each in rules.encodings}
        left, right = self._records(codes, rules.block_columns)
        return dataclasses.replace(rules, left=left, right=right)

    def fields(self, model: Model) -> tuple[PreparedTables, dict[int, Table]]:
        """Also the names behind the codes, for the fields whose categories have their own m."""
        script, found = self.script, self.found
        codes = {
            self._codes(f"field {field.name}", encoding, field.kind == "category" and not field.alike): encoding
            for field, encoding in zip(model.fields, found.encodings, strict=True)
        }
        records = self._records(codes, found.block_columns)
        left, right = records[0], records[-1]
        ids = {side: id_table(script, side, self.rows.get(side) or self.rows["left"], ID) for side in ("left", "right")}
        wanted = text_fields(model, found.profiles) | {title_of(found) if found.is_one_table else None}
        by_field, worded = list(codes), [i for i in found.vocabularies if i in wanted]
        data = dataclasses.replace(
            found,
            left=self.inputs["left"],
            right=self.inputs.get("right") or dataclasses.replace(self.inputs["left"], side="right"),
            left_records=left,
            right_records=right,
            counted=right,
            left_ids=ids["left"],
            right_ids=ids["right"],
            vocabularies={i: script.table("stages/prepare/vocabulary", codes=by_field[i]) for i in worded},
        )
        labelled = (i for i, field in enumerate(model.fields) if field.category_m)
        return data, {i: script.table("stages/prepare/labels", codes=by_field[i]) for i in labelled}

    def people(self, data: PreparedTables) -> dict[str, Table]:
        people = {}
        for side, encoding in self.entities.items():
            codes = {self._codes(f"column {encoding.name}", encoding, may_be_text=True): encoding}
            people[side] = by_entity(self.script, data, side, coded_records(self.script, self.inputs[side], codes, []))
        self.script.subject = ""
        return people

    def _records(self, codes: Mapping[Table, Encoding], block_columns: Mapping[str, Sequence[str]]) -> list[Table]:
        self.script.subject = ""
        return [coded_records(self.script, table, codes, block_columns[side]) for side, table in self.inputs.items()]

    def _codes(self, subject: str, encoding: Encoding, may_be_text: bool) -> Table:
        """If `may_be_text`, it was only by chance that the run's values were all numbers."""
        kind = "category" if may_be_text and encoding.kind == "number" else encoding.kind
        encoding = dataclasses.replace(encoding, kind=kind, is_small=False)
        texts = self._checked_texts(subject, Spelled(encoding, encoding.scale, is_whole=False, has_times=True))
        return code_table(self.script, texts, encoding, _are_numbers(encoding))

    def _checked_texts(self, subject: str, spelled: Spelled) -> Table:
        self.script.subject, source = subject, spelled.encoding.source
        run_texts = distinct_texts(self.engine, [self.run_inputs[side] for side in source.sql], source)
        faults = spelling_faults(self.engine, run_texts, subject, spelled, self.plain)
        texts = distinct_texts(self.script, [self.inputs[side] for side in source.sql], source)
        self.script.table(
            "runs/script/spelling_check", texts=texts, subject=subject, faults=faults, spelled=spelled, plain=self.plain
        )
        return texts

    def _sql(self, side: str) -> Iterator[ValueSql]:
        """All that is computed on a side's columns."""
        if side in self.entities:
            yield self.entities[side].source.sql[side]
        both: list[PreparedTables | Rules | None] = [self.found, self.found_rules]
        for prepared in filter(None, both):
            yield from (encoding.source.sql[side] for encoding in prepared.encodings)
            yield from prepared.block_columns[side]

    def _lookups(self) -> dict[Table, Encoding]:
        computed = (sql for side in self.run_inputs for sql in self._sql(side))
        return {lookup: encoding for sql in computed for lookup, encoding in sql.lookups.items()}


def _are_numbers(encoding: Encoding) -> bool | str:
    """In a run this is known beforehand. A script must find it out."""
    if encoding.kind in ("number", "date"):
        return encoding.are_numbers
    return Sql(render("runs/script/are_numbers", most=NEARLY_ALL))
