"""Renders the SQL templates, and quotes names and values for them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2

from linkdb.model.levels import GENERATIONS, LONGEST_SPELLED, SIMILARITY
from linkdb.model.model import BIT, LIKELY, MOST_BITS, YEAR


class Sql(str):
    """An expression of linkdb's own that stands in for a value, where a script must compute it."""


def name(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def literal(value: str | int | float | None) -> str:
    if isinstance(value, Sql):
        return value
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, float):
        # A bare 0.5 is a DECIMAL, with arithmetic that differs between engines.
        return f"cast('{float(value)!r}' as double)"
    return "null" if value is None else str(int(value))


class Compiled(jinja2.FileSystemBytecodeCache):
    """Compiled templates are kept as Python keeps modules: beside the code, where that can be written."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


class Scope(jinja2.runtime.Context):
    """Adds itself to the list `_scopes`, so that `render` can empty it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.parent.get("_scopes", []).append(self)


_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("linkdb", "sql_templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    bytecode_cache=Compiled(str(Path(__file__).with_name("__pycache__"))),
)
_environment.context_class = Scope
_environment.filters.update(name=name, literal=literal)
_environment.globals.update(BIT=BIT, LIKELY=LIKELY, MOST_BITS=MOST_BITS, YEAR=YEAR)
_environment.globals.update(GENERATIONS=GENERATIONS, LONGEST_SPELLED=LONGEST_SPELLED, SIMILARITY=SIMILARITY)


def render(template: str, /, **values: Any) -> str:
    scopes: list[Scope] = []
    sql = _environment.get_template(f"{template}.sql").render(values, _scopes=scopes)
    # A template's macros and its scope refer to each other. That would keep its tables until the garbage collector ran.
    while scopes:
        scopes.pop().vars.clear()
    return sql
