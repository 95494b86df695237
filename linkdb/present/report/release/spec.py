"""The spec as TOML, without the constants in its SQL."""

from collections.abc import Collection
from typing import Any

import msgspec
lazy import tomlkit

from linkdb.model.levels import parse_level
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.runs.results import Results

SQL_KEYS = ("left", "right", "block", "where")


def spec_text(run: Results, screen: Screen) -> str:
    columns = {column.casefold() for side in ("left", "right") for column in run.engine.columns(f"{side}_rows")}
    spec = msgspec.to_builtins(run.spec)
    for table in (
        spec,
        *spec.get("fields", {}).values(),
        *spec.get("add", {}).values(),
        *spec.get("rules", ()),
        *spec.get("passes", ()),
    ):
        table |= {key: _masked(screen, key, value, columns) for key, value in table.items()}
    return tomlkit.dumps(spec).strip()


def _masked(screen: Screen, key: str, value: Any, columns: Collection[str]) -> Any:
    if key in SQL_KEYS and value.strip().casefold() not in columns:
        return masking.sql(screen, value)
    if key in ("left_codes", "right_codes") and screen.hides:
        return {masking.MASK: masking.MASK}
    if key == "levels":
        return [_level(screen, text) for text in value]
    if key == "unique":
        return [masking.file_name(path) for path in value]
    return value


def _level(screen: Screen, text: str) -> str:
    condition = parse_level(text).condition
    return f"sql {masking.sql(screen, condition)}" if condition else text
