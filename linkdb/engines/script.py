"""An engine that runs nothing, and writes down the statements that another would run."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

from linkdb.engines.protocol import Catalogue, Table
from linkdb.engines.templates import render

PREFIX = "linkdb_"


@dataclass(frozen=True)
class Statement:
    """A table, and the query that makes it."""

    table: str
    query: str
    heading: str
    """That of the script's section."""
    subject: str | None
    """The field or column that it is for."""
    dialect: str
    last_uses: tuple[str, ...] = ()
    """The tables that can be dropped after it."""


class Script:
    """A `Builder`. Set `heading` before each section, and `subject` before the statements about one field."""

    def __init__(self) -> None:
        self.heading, self.subject = "", ""
        self.published: dict[str, Table] = {}
        self.results: dict[str, Table] = {}
        """By the names that they take at the end."""
        self._catalogue = Catalogue(PREFIX)
        self._statements: list[Statement] = []

    def table(self, template: str, /, dialect: str = "duckdb", **values: Any) -> Table:
        """`dialect` is the one that the template is written in."""
        self._note_last_uses(self._catalogue.unused())
        name, query = self._catalogue.new_name(template), render(template, **values)
        self._statements.append(Statement(name, query, self.heading, self.subject or None, dialect))
        return self._catalogue.handle(name, _unknown_size)

    def view(self, template: str, /, **values: Any) -> Table:
        return self.table(template, **values)

    def publish(self, name: str, table: Table) -> None:
        self.published[name] = table

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return list(map(function, items))

    def finish(self) -> list[Statement]:
        """Every table but the results is dropped by the end."""
        dropped = {name for statement in self._statements for name in statement.last_uses}
        kept = {table.name for table in self.results.values()}
        self._note_last_uses(each.table for each in self._statements if each.table not in dropped | kept)
        return self._statements

    def _note_last_uses(self, tables: Iterable[str]) -> None:
        if names := tuple(tables):
            last = self._statements[-1]
            self._statements[-1] = dataclasses.replace(last, last_uses=(*last.last_uses, *names))


def _unknown_size() -> NoReturn:
    raise NotImplementedError("a script's tables have no size until it is run")
