"""Values that stand in for one that is not known, such as UNKNOWN, 9999999999 or a dummy postcode."""

import re
from statistics import median
from typing import NamedTuple

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.prepare.profile import Common, Profile
from linkdb.stages.prepare.tables import PreparedTables

UNKNOWN = re.compile(
    r"unknown|unk|not ?(known|stated|recorded|given|available|provided|specified)|missing|anon(ymous)?|withheld"
    r"|no (name|address|phone|e?mail)|no fixed (abode|address)|x{3,}|z{3,}|\?+|inconnue?|unbekannt|onbekend|sconosciuto"
    r"|desconocid[oa]|ignorad[oa]|n[aã]o informad[oa]|sem informa[cç][aã]o|no consta|nieznan[ya]|неизвестно"
)
MIN_WORD_RECORDS = 3
"""Such a word in fewer records may be someone's name, and can make few false links."""

MIN_SPIKE_RECORDS = 20
"""Fewer records may be one large household."""
SPIKE_RATIO = 5
"""A spike has this many times the records of any value after it. Real frequencies fall off more gently."""
MAX_SPIKES = 5
"""Clerks use a handful of dummy values. More are a feature of the field."""
FLAT_SHARE = 1 / 200
FLAT_WORD_SHARE = 1 / 2_000
"""Only a field whose other values are this rare can show a spike. Names and towns have steep peaks of their own."""
MIN_VARIETY = 0.35
"""Distinct values for each record. One person's records have far fewer, even with slips."""

MIN_BESIDE_SHARE = 0.9
"""A real value is also held by records that have no placeholder."""


class FieldValue(NamedTuple):
    i: int
    """The field's position."""
    value: Common


def find_placeholders(engine: Engine, data: PreparedTables) -> dict[str, tuple[str, ...]]:
    """By field: the common values that say that they are unknown, are far too common, or only go with those."""
    found: set[FieldValue] = set()
    for i, (field, profile) in enumerate(zip(data.fields, data.profiles, strict=True)):
        words = [value for value in profile.commonest if _says_unknown(value)]
        spikes = [value for value in _spikes(field, profile) if _is_many_people(engine, data, i, value)]
        found |= {FieldValue(i, value) for value in (*words, *spikes) if not _is_kept(field, value)}
    found |= _only_beside(engine, data, found)

    by_field: dict[str, list[str]] = {}
    for i, value in sorted(found):
        by_field.setdefault(data.fields[i].name, []).append(value.written)
    return {name: tuple(sorted(values)) for name, values in by_field.items()}


def _only_beside(engine: Engine, data: PreparedTables, placeholders: set[FieldValue]) -> set[FieldValue]:
    """The text fields' commonest values that go with placeholders in other fields, as Baby goes with Unknown."""
    known = [each for each in sorted(placeholders) if data.fields[each.i].kind != "category"]
    if not known:
        return set()
    commonest = [FieldValue(i, data.profiles[i].commonest[0]) for i, f in enumerate(data.fields) if f.kind == "text"]
    suspects = [
        each
        for each in commonest
        if each.value.records >= MIN_SPIKE_RECORDS and not _is_kept(data.fields[each.i], each.value)
    ]
    if not suspects:
        return set()
    fields = sorted({each.i for each in (*suspects, *known)})
    shares = engine.rows("stages/prepare/beside", data=data, fields=fields, suspects=suspects, known=known)[0]
    return {suspect for suspect, share in zip(suspects, shares, strict=True) if share >= MIN_BESIDE_SHARE}


def _is_kept(field: Field, value: Common) -> bool:
    if value.written in (
        *field.spelling.left_codes,
        *field.spelling.right_codes,
        *field.spelling.recode,
    ) and not _says_unknown(value):
        return True
    return field.spelling.keeps(value.text) or field.spelling.keeps(value.written)


def _says_unknown(value: Common) -> bool:
    return value.records >= MIN_WORD_RECORDS and bool(UNKNOWN.fullmatch(value.text))


def _spikes(field: Field, profile: Profile) -> tuple[Common, ...]:
    """The few commonest values, if they stand far above a field that is otherwise flat."""
    if profile.distinct <= 1 / FLAT_SHARE:
        return ()
    values = profile.commonest
    flat_share = FLAT_WORD_SHARE if field.kind == "text" else FLAT_SHARE
    for count in range(min(MAX_SPIKES, len(values) - 1), 0, -1):
        last_spike, next_value = values[count - 1].records, values[count].records
        rest = profile.values - sum(value.records for value in values[:count])
        is_flat = next_value <= max(rest * flat_share * SPIKE_RATIO, 2)
        if is_flat and last_spike >= max(MIN_SPIKE_RECORDS, SPIKE_RATIO * next_value):
            return values[:count]
    return ()


def _is_many_people(engine: Engine, data: PreparedTables, i: int, value: Common) -> bool:
    """Whether the value's records differ as different people's do. One person may have thousands of records."""
    others = [j for j in range(len(data.fields)) if j != i]
    records, *distinct = engine.rows("stages/prepare/holders", data=data, i=i, code=value.code, fields=others)[0]
    variety = {j: count / min(records, data.profiles[j].distinct) for j, count in zip(others, distinct, strict=True)}
    if personal := [variety[j] for j in others if data.fields[j].role in IDENTIFYING]:
        return bool(max(personal) >= MIN_VARIETY)
    return bool(variety) and median(variety.values()) >= MIN_VARIETY
