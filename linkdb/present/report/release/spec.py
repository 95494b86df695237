"""The spec as TOML, without the constants in its SQL."""

import json
import re
from typing import Any

import msgspec

from linkdb.model.levels import likeness
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.runs.results import Results


def spec_text(run: Results, screen: Screen) -> str:
    columns = {c.casefold() for side in ("left", "right") for c in run.engine.columns(f"{side}_rows")}

    def table(header: str, keys: dict[str, Any]) -> str:
        lines = [header]
        for key, value in keys.items():
            if key in ("left", "right", "block", "where") and value.strip().casefold() not in columns:
                value = masking.sql(screen, value)
            elif key == "levels":
                value = [_level(screen, text) for text in value]
            elif key == "unique":
                value = list(map(masking.file_name, value))
            lines.append(f"{key} = {_value(value)}")
        return "\n".join(lines)

    spec = msgspec.to_builtins(run.spec)
    tables = [table(f"[fields.{_key(name)}]", keys) for name, keys in spec.pop("fields", {}).items()]
    tables += [table(f"[[{name}]]", keys) for name in ("rules", "passes") for keys in spec.pop(name, ())]
    return "\n".join([table("", spec), *tables]).strip()


def _level(screen: Screen, text: str) -> str:
    like = likeness(text)
    return f"sql {masking.sql(screen, str(like.argument))}" if like.test == "sql" else text


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
