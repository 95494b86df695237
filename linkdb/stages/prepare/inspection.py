"""What the encoded records show about their own columns: roles, placeholders, and an id that both tables share."""

import dataclasses
from collections.abc import Collection, Sequence
from itertools import islice, product

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Field, Model
from linkdb.model.spec import IDENTIFYING, ROW, FieldSpec, Role, Spec
from linkdb.stages.prepare.placeholders import find_placeholders
from linkdb.stages.prepare.records import encode_records
from linkdb.stages.prepare.roles import infer_roles
from linkdb.stages.prepare.tables import PreparedTables
from linkdb.stages.read import InputTable

ID_SAMPLE, LEAST_SHARED = 2_000, 20
CONFIRMED = 0.5
"""Records of one id must agree this far from chance towards always, on the average field."""
MOST_CHANCE, MOST_TRIES = 0.05, 20
LEAST_BEARERS, LEAST_COMMON, TELLS = 8, 0.2, 0.93
"""Names that several people bear must cover this share of the records, and give the sex of nearly all of them."""


def prepare(
    engine: Engine,
    left: InputTable,
    other: InputTable | None,
    spec: Spec,
    model: Model | None = None,
    without: Collection[str] = (),
) -> PreparedTables:
    """Encode the fields of the model or, without one, those that the spec lists or the tables share.

    With no `other` table, the left one is on both sides. The fields `without` are left out.
    """
    if model:
        data = encode_records(engine, left, other, spec, model, {f.name: f.placeholders for f in model.fields})
        return _with(data, [field.role for field in model.fields])
    data = _with_roles(engine, encode_records(engine, left, other, spec, None, {}, without=without), spec)
    placeholders = find_placeholders(engine, data)
    with_id = other is not None and not spec.fields and _is_id_shared(engine, data)
    if placeholders or with_id:
        return _with_roles(
            engine, encode_records(engine, left, other, spec, None, placeholders, with_id, without), spec
        )
    return data


def _with_roles(engine: Engine, data: PreparedTables, spec: Spec) -> PreparedTables:
    given = [spec.fields.get(field.name, FieldSpec()).role for field in data.fields]
    roles = infer_roles(data.fields, data.profiles, given)
    if not {"forename", "full_name"} & set(roles):
        unknown = [i for i in data.by_values if roles[i] == "none" and not given[i]]
        for i, role in _sexed(engine, data, unknown, [i for i, role in enumerate(roles) if role == "sex"]).items():
            roles[i] = role
    if spec.personal is not None:
        listed = (_as_listed(field, role, spec.personal) for field, role in zip(data.fields, roles, strict=True))
        roles = [own or role for own, role in zip(given, listed, strict=True)]
    return _with(data, roles)


def _as_listed(field: Field, role: Role, personal: Collection[str]) -> Role:
    """A field has a role that tells housemates apart only if the spec says that it does."""
    if field.name not in personal:
        return "none" if role in IDENTIFYING else role
    by_kind: dict[str, Role] = {"text": "forename", "date": "birth_date"}
    return by_kind.get(field.kind, "personal_number") if role == "none" else role


def _sexed(engine: Engine, data: PreparedTables, unknown: Sequence[int], sexes: Sequence[int]) -> dict[int, Role]:
    """In any language, a forename is a word that tells which half of the people a person is in."""
    halves = sexes or [j for j in unknown if abs(data.profiles[j].u - 0.5) < 0.05]
    words = [i for i in unknown if data.fields[i].kind == "text" and data.profiles[i].u < MOST_CHANCE]
    for i, j in islice(product(words, halves), MOST_TRIES):
        records, share = engine.rows("stages/prepare/sexed", data=data, i=i, j=j, least=LEAST_BEARERS)[0]
        if records >= LEAST_COMMON * data.left.rows and share >= TELLS:
            return {i: "forename", j: "sex"}
    return {}


def _with(data: PreparedTables, roles: Sequence[Role]) -> PreparedTables:
    fields = (replace(field, role=role) for field, role in zip(data.fields, roles, strict=True))
    return dataclasses.replace(data, fields=tuple(fields))


def _is_id_shared(engine: Engine, data: PreparedTables) -> bool:
    """Whether records with the same id are the same people. Two counters say only where the rows stand."""
    if ROW in (data.ids.left, data.ids.right) or data.right.column(str(data.ids.left)) != data.ids.right:
        return False
    pairs, *shares = engine.rows("stages/prepare/same_id", data=data, fields=len(data.fields), size=ID_SAMPLE)[0]
    chances = (profile.u for profile in data.profiles)
    gains = [(share - u) / (1 - u) for share, u in zip(shares, chances, strict=True) if share is not None and u < 0.9]
    is_confirmed = pairs >= LEAST_SHARED and gains and sum(gains) >= CONFIRMED * len(gains)
    return bool(is_confirmed) and not all(
        is_counter for (is_counter,) in engine.rows("stages/prepare/counters", data=data)
    )
