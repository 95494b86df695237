"""Encode the records, see what they show about their own columns, and encode them again if that calls for it."""

from collections.abc import Collection

from linkdb.engines import Engine
from linkdb.model.model import Model
from linkdb.model.spec import Spec
from linkdb.stages.prepare.placeholders import find_placeholders
from linkdb.stages.prepare.records import encode_records
from linkdb.stages.prepare.roles import find_roles
from linkdb.stages.prepare.shared_id import is_id_shared
from linkdb.stages.prepare.tables import PreparedTables
from linkdb.stages.read import InputTable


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
        placeholders = {field.name: field.placeholders for field in model.fields}
        data = encode_records(engine, left, other, spec, model, placeholders)
        return data.with_roles([field.role for field in model.fields])

    data = encode_records(engine, left, other, spec, None, {}, without=without)
    data = data.with_roles(find_roles(engine, data, spec))
    placeholders = find_placeholders(engine, data)
    with_id = other is not None and not spec.fields and is_id_shared(engine, data)
    if not placeholders and not with_id:
        return data
    data = encode_records(engine, left, other, spec, None, placeholders, with_id, without)
    return data.with_roles(find_roles(engine, data, spec))
