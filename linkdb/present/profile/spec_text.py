"""A spec to edit. As it stands, it links as the call that was profiled would."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace
lazy import tomlkit
lazy from tomlkit.items import Table

from linkdb.errors import BREAKS_A_LINE
from linkdb.model.levels import STARTING_LEVELS, tried_levels
from linkdb.model.model import Field
from linkdb.model.pairings import Pairing, Suggestion
from linkdb.model.spec import FieldSpec
from linkdb.stages.blake import Quality
from linkdb.stages.pair import Paired
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.prepare.pairing import unpaired_columns

EXAMPLE_OPTIONS = {
    "method": '"blake"  # the method of Blake et al. It takes every field below, so delete the weak ones first',
    "threshold": "25  # link greedily by weight, and not where the probability is over 0.5",
    "relation": '"many-to-one"  # left records may share a partner',
    "passes": '[{ block = "l.region = r.region" }, {}]  # each pass sees only the records still unlinked',
}
EXAMPLE_BANDS = {"date": "[3, 14]  # days either way", "number": "[1, 5]"}


def spec_text(data: PreparedTables, paired: Paired, fields: Sequence[Field], qualities: Sequence[Quality]) -> str:
    """Examples come before the given keys, so that none falls under the header of a nested table."""
    spec, pairings = paired.spec, {pairing.field: pairing for pairing in paired.pairings}
    ids = data.ids.left if data.ids.left == data.ids.right else data.ids
    given = msgspec.to_builtins(replace(spec, id=ids, fields={}, add={}, drop=()))
    command = "dedupe FILE" if data.is_one_table else "link LEFT RIGHT"
    document = tomlkit.document()
    document.add(tomlkit.comment(f"Use this with `linkdb {command} --spec FILE`. Whatever it leaves out is learned."))
    for key, example in ({} if data.is_one_table else EXAMPLE_OPTIONS).items():
        if key not in given:
            document.add(tomlkit.comment(f"{key} = {example}"))
    document.update(given)
    document["fields"] = {
        field.name: _field_table(field, quality, spec.field(field.name), pairings.get(field.name))
        for field, quality in zip(fields, qualities, strict=True)
    }
    if not spec.fields and all((unpaired := unpaired_columns(data.left_out)).values()):
        document.add(tomlkit.nl())
        for line in _how_to_pair(unpaired, paired.suggestions):
            document.add(tomlkit.comment(line))
    return document.as_string()


def _field_table(field: Field, quality: Quality, field_spec: FieldSpec, pairing: Pairing | None) -> Table:
    table = tomlkit.table(is_super_table=False)
    if pairing:
        table.add(tomlkit.comment(BREAKS_A_LINE.sub(" ", str(pairing))))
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


def _how_to_pair(unpaired: dict[str, list[str]], suggestions: Sequence[Suggestion]) -> Iterator[str]:
    for left, right in ((each.left, each.right) for each in suggestions):
        yield f"{_quoted([left])} and {_quoted([right])} are related, but seem not to be the same thing."
    yield "To compare two more columns, add a field like this."
    yield "[fields.NAME]"
    for side, columns in unpaired.items():
        yield f'{side} = "COLUMN"  # one of {_quoted(columns)}'


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(tomlkit.string(text).as_string() for text in texts)
