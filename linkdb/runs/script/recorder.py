"""An engine that writes down the tables that it makes, in a form that holds for other inputs too."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linkdb.engines import Engine
from linkdb.engines.templates import Sql, render
from linkdb.stages.prepare.values import MOST
from linkdb.runs.script.checks import spelling_check

ID = "linkdb_id"
"""The id in its own type. Other columns take the type that they had in the run."""
FLOOR = Sql("(select floor from sizes)")
IN_GENERAL = {
    "prior": Sql("(select prior from sizes)"),
    "right_rows": Sql("(select right_rows from sizes)"),
    "counted_rows": Sql("(select right_rows from sizes)"),
    "is_small": False,
    "limit": None,
}
"""What templates are given in place of the values that the run's data had."""
ROUNDS = 5
"""Of greedy linking on Spark. Each leaves a small share of the pairs, unless many records are all alike."""


@dataclass(frozen=True)
class Step:
    """A table, and the query that makes it."""

    table: str
    query: str
    stage: str
    subject: str | None = None
    """The field or column that it is for."""
    check: str | None = None
    """A query that must not fail before it."""
    dialect: str = "duckdb"


class Recorder(Engine):
    """The stages run on the run's records as ever, since their choices follow from those."""

    def __init__(self, plain: bool) -> None:
        super().__init__()
        self.plain = plain
        """Whether the script must do without DuckDB's own functions."""
        self.steps: list[Step] = []
        self.stage = ""
        self.fields: Mapping[str, tuple[str, bool]] = {}
        """For each table of codes, its field, and whether a value that is no number counts."""
        self.reads: dict[str, list[str]] = {"left": [], "right": []}
        """The SQL that is computed on each side's columns."""
        self._runs = self._writes = True
        self._columns: dict[str, list[str]] = {}

    @contextmanager
    def only(self, *, runs: bool = False, writes: bool = False) -> Iterator[None]:
        self._runs, self._writes = runs, writes
        try:
            yield
        finally:
            self._runs = self._writes = True

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return list(map(function, items))

    def table(self, template: str, name: str | None = None, /, **values: Any) -> int:
        self._write(template, name := name or Path(template).name, values)
        if not self._runs:
            return 0
        rows = super().table(template, name, **values)
        self._columns[name] = super().columns(name)
        return rows

    def view(self, template: str, name: str | None = None, /, **values: Any) -> None:
        self.table(template, name, **values)

    def once(self, template: str, name: str, /, **values: Any) -> None:
        if all(step.table != name for step in self.steps):
            self._write(template, name, values)
        if self._runs:
            super().once(template, name, **values)

    def insert(self, template: str, name: str, /, **values: Any) -> None:
        """A script's search joins all at once, so the table is empty until now."""
        self._write(template, name, values)
        if self._runs:
            super().insert(template, name, **values)

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        if template == "stages/prepare/labels":
            self.table(template, f"labels_{values['i']}", **values)
        return super().rows(template, **values)

    def columns(self, table: str) -> list[str]:
        return super().columns(table) if self._runs else self._columns[table]

    def _write(self, template: str, table: str, values: dict[str, Any]) -> None:
        if not self._writes:
            return
        values, check = values | {key: IN_GENERAL[key] for key in values.keys() & IN_GENERAL.keys()}, None
        subject, keeps_text = self.fields.get(table.replace("texts", "codes"), (values.get("subject"), False))
        match template:
            case "stages/resolve/greedy" if self.plain:
                records = ["left_record", "right_record"][: 1 + values["exclusive"]]
                for number in range(ROUNDS if values["exclusive"] else 1):
                    self._write("runs/script/round", "rounds", {"records": records, "first": not number})
                last = render("runs/script/last_round", records=records)
                self.steps.append(Step(table, last, self.stage, dialect="spark"))
                return
            case "stages/prepare/ids":
                values["column"] = ID
            case "stages/prepare/records":
                self.reads[values["side"]] += [*values["expressions"], *values["block_columns"]]
            case "stages/prepare/codes" | "stages/prepare/typed":
                if keeps_text and values["kind"] == "number":  # only the run's values happened to be numbers
                    values["kind"] = "category"
                if values["kind"] not in ("number", "date"):
                    values["are_numbers"] = Sql(render("runs/script/are_numbers", most=MOST))
                check = spelling_check(self, str(subject), values, self.plain)
        self.steps.append(Step(table, render(template, **values), self.stage, subject, check))
