"""Values that stand in for one that is not known, such as UNKNOWN, 9999999999 or a dummy postcode."""

import re
from statistics import median

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.prepare.fields import Common, Profile
from linkdb.stages.prepare.tables import PreparedTables

SAYS_SO = re.compile(
    r"unknown|unk|not ?(known|stated|recorded|given|available|provided|specified)|missing|anon(ymous)?|withheld"
    r"|no (name|address|phone|e?mail)|no fixed (abode|address)|x{3,}|z{3,}|\?+|inconnue?|unbekannt|onbekend|sconosciuto"
    r"|desconocid[oa]|ignorad[oa]|n[aã]o informad[oa]|sem informa[cç][aã]o|no consta|nieznan[ya]|неизвестно"
)
LEAST_RECORDS, LEAST_SPIKE, SPIKE_TIMES, MOST_SPIKES = 3, 20, 5, 5
"""A spike is one of the few commonest values, held by several times as many records as any after them."""
FLAT, FLAT_WORDS = 1 / 200, 1 / 2_000
"""Only a field whose other values agree this seldom can show a spike. Names and towns have steep peaks of their own."""
TOGETHER, VARIED = 0.9, 0.35


def find_placeholders(engine: Engine, data: PreparedTables) -> dict[str, tuple[str, ...]]:
    """By field: the common values that say that they are unknown, are far too common, or only go with those."""
    fields = dict(enumerate(zip(data.fields, data.profiles, strict=True)))
    found = {(i, value) for i, (_, profile) in fields.items() for value in profile.commonest if _says_so(value)}
    found |= {(i, value) for i in fields for value in _spikes(*fields[i]) if _is_many_people(engine, data, i, value)}
    found = {(i, value) for i, value in found if not _is_kept(data.fields[i], value)}
    if known := [(i, value.code) for i, value in sorted(found) if data.fields[i].kind != "category"]:
        tops = [
            (i, p.commonest[0]) for i, (f, p) in fields.items() if f.kind == "text" and _is_frequent(p.commonest[0])
        ]
        tops = [(i, value) for i, value in tops if not _is_kept(data.fields[i], value)]
        shares = engine.rows("stages/prepare/beside", data=data, tops=tops, known=known)[0] if tops else ()
        found |= {top for top, share in zip(tops, shares, strict=True) if share >= TOGETHER}
    by_field = {field.name: sorted(value.written for j, value in found if j == i) for i, (field, _) in fields.items()}
    return {name: tuple(values) for name, values in by_field.items() if values}


def _is_kept(field: Field, value: Common) -> bool:
    return field.spelling.keeps(value.text) or field.spelling.keeps(value.written)


def _says_so(value: Common) -> bool:
    return value.records >= LEAST_RECORDS and bool(SAYS_SO.fullmatch(value.text))


def _is_frequent(value: Common) -> bool:
    return value.records >= LEAST_SPIKE


def _spikes(field: Field, profile: Profile) -> tuple[Common, ...]:
    values = profile.commonest
    for count in reversed(range(1, min(MOST_SPIKES + 1, len(values)))):
        rest = profile.values - sum(value.records for value in values[:count])
        is_flat = values[count].records <= max(rest * (FLAT_WORDS if field.kind == "text" else FLAT) * SPIKE_TIMES, 2)
        stands_out = (
            _is_frequent(values[count - 1]) and values[count - 1].records >= SPIKE_TIMES * values[count].records
        )
        if stands_out and is_flat and profile.distinct > 1 / FLAT:
            return values[:count]
    return ()


def _is_many_people(engine: Engine, data: PreparedTables, i: int, value: Common) -> bool:
    """Whether the value's records differ as different people's do. One person may have thousands of records."""
    others = [j for j in range(len(data.fields)) if j != i]
    personal = [j for j in others if data.fields[j].role in IDENTIFYING]
    records, *distinct = engine.rows("stages/prepare/holders", data=data, i=i, code=value.code, fields=others)[0]
    variety = {j: count / min(records, data.profiles[j].distinct) for j, count in zip(others, distinct, strict=True)}
    return (max(variety[j] for j in personal) if personal else median(variety.values() or [0])) >= VARIED
