"""A spec to edit. As it stands, it links as the call that was profiled would."""

import json
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from linkdb.model.levels import FIRST, TRIED
from linkdb.model.model import Field
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.blake import Quality
from linkdb.stages.prepare import PreparedTables

CHOICES = {
    "method": '"blake"  # the method of Blake et al. It takes every field below, so delete the weak ones first',
    "threshold": "25  # link greedily by weight, and not where the probability is over 0.5",
    "relation": '"many-to-one"  # left records may share a partner',
    "passes": '[{ block = "l.region = r.region" }, {}]  # each pass sees only the records still unlinked',
}
BANDS = {"date": "[3, 14]  # days either way", "number": "[1, 5]"}


def spec_text(data: PreparedTables, spec: Spec, fields: Sequence[Field], qualities: Sequence[Quality]) -> str:
    ids = data.ids.left if data.ids.left == data.ids.right else data.ids
    given = msgspec.to_builtins(replace(spec, id=ids, fields={}))
    lines = [
        "# Use this with `linkdb link LEFT RIGHT --spec FILE`. Whatever it leaves out is learned.",
        *(f"{key} = {_toml(value)}" for key, value in given.items()),
        *(f"# {key} = {example}" for key, example in CHOICES.items() if key not in given),
    ]
    for field, quality in zip(fields, qualities, strict=True):
        lines += _field(field, quality, spec.fields.get(field.name, FieldSpec()))
    return "\n".join([*lines, *_unpaired(data)]) + "\n"


def _unpaired(data: PreparedTables) -> Iterator[str]:
    columns = {
        side: [_toml(column) for column, why in data.left_out.items() if why == f"only in the {side} table"]
        for side in ("left", "right")
    }
    if all(columns.values()):
        yield "\n# To compare two columns whose names differ, add a field like this for each pair."
        yield "# [fields.NAME]"
        yield from (f'# {side} = "COLUMN"  # one of {", ".join(names)}' for side, names in columns.items())


def _field(field: Field, quality: Quality, wish: FieldSpec) -> Iterator[str]:
    agree, differ = quality.weights
    yield f"\n[fields.{field.name if field.name.isascii() and field.name.isidentifier() else _toml(field.name)}]"
    weighs = f" Agreeing weighs about {agree:+.1f} bits, and differing {differ:+.1f}." if quality.has_m else ""
    yield f"# {quality.distinct:,} values.{weighs}"
    if field.parents:
        yield f"# It depends on {', '.join(map(_toml, field.parents))}."
    if field.without:
        yield f"# It is compared without the words of {', '.join(map(_toml, field.without))}."
    if quality.fault:
        yield f"# Blake's method would not select it: {quality.fault}."
    given = msgspec.to_builtins(wish)
    yield from (f"{key} = {_toml(value)}" for key, value in given.items())
    if "kind" not in given:
        yield f'# kind = "{field.kind}"'
    if given.keys() & {"within", "levels", "m", "u"}:
        return
    if field.kind in BANDS:
        yield f"# within = {BANDS[field.kind]}"
    elif field.kind in TRIED:
        yield f"# levels = {_toml(FIRST.get(field.kind, TRIED[field.kind][:1]))}"


def _toml(value: object) -> str:
    """TOML spells text, numbers and lists as JSON does."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
