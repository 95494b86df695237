"""What the stages ask of an engine, and the handles that it gives them."""

import itertools
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

lazy from linkdb.engines.duck import DuckDB


@dataclass(frozen=True, eq=False)
class Table:
    """Rows in an engine. They never change, and are dropped once the handle has gone out of scope.

    In a template, a handle renders as its name.
    """

    name: str
    _count: Callable[[], int] = field(repr=False)
    _sources: object = field(default=None, repr=False)
    """What a view reads, which must last as long as the view does."""

    @cached_property
    def size(self) -> int:
        return self._count()

    def __str__(self) -> str:
        return self.name


class Catalogue:
    """Names an engine's tables, and tells it which of them are no longer in use."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix, self._numbers = prefix, itertools.count(1)
        self._unused: deque[str] = deque()

    def new_name(self, template: str) -> str:
        return f"{self._prefix}{PurePosixPath(template).name}_{next(self._numbers)}"

    def handle(self, name: str, count: Callable[[], int], sources: object = None) -> Table:
        table = Table(name, count, sources)
        # A handle can go at any moment, even during another statement. So the engine drops it before its next one.
        weakref.finalize(table, self.discard, name)
        return table

    def discard(self, name: str) -> None:
        self._unused.append(name)

    def unused(self) -> Iterator[str]:
        """Each name is given once, even to threads that ask at the same time."""
        while True:
            try:
                yield self._unused.popleft()
            except IndexError:
                return


class Builder(Protocol):
    """Makes tables, and cannot look at them. Code that takes only this can also be written down as a script."""

    def table(self, template: str, /, **values: Any) -> Table:
        """Store a template's rows."""

    def view(self, template: str, /, **values: Any) -> Table:
        """The same rows, computed whenever they are read."""

    def publish(self, name: str, table: Table) -> None:
        """Keep the table for good, under a name that users see."""

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Do independent jobs, side by side if that is faster."""


class Engine(Builder, Protocol):
    """Makes tables, and answers questions about them."""

    is_distributed: bool
    """Whether its tables are outside `files`, and each question costs a job."""

    @property
    def files(self) -> DuckDB:
        """The DuckDB that reads and writes files for it."""

    def adopt(self, table: Table) -> Table:
        """A table of `files`, as one of this engine's."""

    def take(self, source: object, label: str, renamed: Callable[[list[str]], list[str]]) -> Table | None:
        """The numbered rows of a source that the engine already holds, or None if it is for `files` to read."""

    def put(self, **columns: NDArray[Any]) -> Table:
        """Numeric arrays as a table."""

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]: ...

    def arrays(self, template: str, /, **values: Any) -> dict[str, NDArray[np.float64]]:
        """A numeric result, column by column, with NaN for null."""

    def types(self, table: Table) -> dict[str, str]:
        """Its columns, with DuckDB's names for their types."""

    def expression(self, sql: str, rows: Table, types: Mapping[str, str]) -> str:
        """The user's own SQL on an input's rows, whose columns have these types, in the form that this engine runs."""

    def condition(self, sql: str, columns: Mapping[str, str]) -> str:
        """The same for a condition on a pair. It reads `columns`, each of which holds an `expression`."""
