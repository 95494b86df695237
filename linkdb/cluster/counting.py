"""Values are counted on one record for each cluster, so that duplicates do not look like chance or like dependence."""

import dataclasses

from msgspec.structs import replace

from linkdb.cluster.households import personal_fields
from linkdb.engine import Engine
from linkdb.model import Context, Model
from linkdb.prepare import Data, prepare
from linkdb.read import Table
from linkdb.score.counts import count_values
from linkdb.score.probabilities import prior_bits
from linkdb.score.sample import value_hash
from linkdb.score.weights import BIT
from linkdb.search import Search
from linkdb.spec import Spec

APART = "left_sources & right_sources = 0"
PLAUSIBLE = Context((0.8, 0.2), (1.0,))
COPY_WORTH = 1_000
"""The pairs that finding one more plain copy is worth."""
LEAST_SHARE = 0.5
"""A plain copy is more likely than not, and agrees on this share of the information that both records hold."""


def once_each(data: Data) -> str:
    """The block that holds each pair of records that may be duplicates, one way round."""
    return f"left_place < right_place and {data.blocks[0]}"


def prepare_duplicates(engine: Engine, table: Table, spec: Spec, model: Model | None) -> tuple[Data, Model]:
    """The table on both sides, and a model of no fields that has the share of its pairs that are plain copies."""
    data = prepare(engine, table, None, spec, model)
    engine.table("cluster/ordered", "left_records", hash=value_hash(data.by_values, 0), unique=spec.unique)
    engine.table("cluster/mirrored", "right_records", columns=engine.columns("left_records"))
    data = dataclasses.replace(data, blocks=(APART if spec.unique else "true",))
    comparable = engine.rows("cluster/comparable")[0][0] if spec.unique else 1.0

    plain = (replace(f, bands=(), alike=(), contexts=(PLAUSIBLE,), fixed_m=None, fixed_u=None) for f in data.fields)
    rough = Model(tuple(plain), 1, relation="duplicates", comparable=comparable)
    count_values(engine, data, rough)
    floor = round(-prior_bits(rough, table.rows, table.rows)) * BIT
    Search.usual(engine, data, rough, Spec(), floor, block=once_each(data)).scout(COPY_WORTH)
    engine.table("cluster/lookalikes", fields=len(data.fields), share=LEAST_SHARE)
    personal = personal_fields(engine, data, spec, model)
    copies = engine.table("cluster/copies", personal=personal)
    data = dataclasses.replace(data, counted=("counted", engine.table("cluster/counted")))
    engine.drop("lookalikes", "copies")
    names = tuple(data.fields[i].name for i in personal)
    return data, replace(rough, fields=(), match_rate=2 * max(copies, 1) / table.rows, personal=names)
