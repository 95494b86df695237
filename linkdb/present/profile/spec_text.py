"""A spec to edit. As it stands, it links as the call that was profiled would."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace
lazy import tomlkit
lazy from tomlkit.items import Table

from linkdb.model.levels import STARTING_LEVELS, tried_levels
from linkdb.model.model import Field
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.blake import Quality
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.prepare.pairing import unpaired_columns

EXAMPLE_OPTIONS = {
    "method": '"blake"  # the method of Blake et al. It takes every field below, so delete the weak ones first',
    "threshold": "25  # link greedily by weight, and not where the probability is over 0.5",
    "relation": '"many-to-one"  # left records may share a partner',
    "passes": '[{ block = "l.region = r.region" }, {}]  # each pass sees only the records still unlinked',
}
EXAMPLE_BANDS = {"date": "[3, 14]  # days either way", "number": "[1, 5]"}


def spec_text(data: PreparedTables, spec: Spec, fields: Sequence[Field], qualities: Sequence[Quality]) -> str:
    """Examples come before the given keys, so that none falls under the header of a nested table."""
    ids = data.ids.left if data.ids.left == data.ids.right else data.ids
    given = msgspec.to_builtins(replace(spec, id=ids, fields={}))
    document = tomlkit.document()
    document.add(
        tomlkit.comment("Use this with `linkdb link LEFT RIGHT --spec FILE`. Whatever it leaves out is learned.")
    )
    for key, example in EXAMPLE_OPTIONS.items():
        if key not in given:
            document.add(tomlkit.comment(f"{key} = {example}"))
    document.update(given)
    document["fields"] = {
        field.name: _field_table(field, quality, spec.fields.get(field.name, FieldSpec()))
        for field, quality in zip(fields, qualities, strict=True)
    }
    if not spec.fields and all((unpaired := unpaired_columns(data.left_out)).values()):
        document.add(tomlkit.nl())
        for line in _how_to_pair(unpaired):
            document.add(tomlkit.comment(line))
    return document.as_string()


def _field_table(field: Field, quality: Quality, field_spec: FieldSpec) -> Table:
    table = tomlkit.table(is_super_table=False)
    for line in (*_description(field, quality), *_examples(field, field_spec)):
        table.add(tomlkit.comment(line))
    table.update(msgspec.to_builtins(field_spec))
    return table


def _description(field: Field, quality: Quality) -> Iterator[str]:
    agree, differ = quality.weights
    weighs = f" Agreeing weighs about {agree:+.1f} bits, and differing {differ:+.1f}." if quality.has_m else ""
    yield f"{quality.distinct:,} values.{weighs}"
    if field.parents:
        yield f"It depends on {_quoted(field.parents)}."
    if field.without:
        yield f"It is compared without the words of {_quoted(field.without)}."
    if quality.fault:
        yield f"Blake's method would not select it: {quality.fault}."


def _examples(field: Field, field_spec: FieldSpec) -> Iterator[str]:
    if field_spec.kind is None:
        yield f'kind = "{field.kind}"'
    if field_spec.fixes_comparison:
        return
    if field.kind in EXAMPLE_BANDS:
        yield f"within = {EXAMPLE_BANDS[field.kind]}"
    elif tried := tried_levels(field.kind):
        yield f"levels = [{_quoted(STARTING_LEVELS.get(field.kind, tried[:1]))}]"


def _how_to_pair(unpaired: dict[str, list[str]]) -> Iterator[str]:
    yield "To compare two columns whose names differ, add a field like this for each pair."
    yield "[fields.NAME]"
    for side, columns in unpaired.items():
        yield f'{side} = "COLUMN"  # one of {_quoted(columns)}'


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(tomlkit.string(text).as_string() for text in texts)
