"""Values are counted on one record for each cluster, so that duplicates do not look like chance or like dependence."""

import dataclasses
import math
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from linkdb.engines import Builder, Engine, Table
from linkdb.model.model import BIT, Context, Model
from linkdb.model.relation import Relation
from linkdb.model.spec import KEY, Spec
from linkdb.stages.fit import Start
from linkdb.stages.fit.free_text import is_address, title_of
from linkdb.stages.fit.lookalikes import personal_fields, telling_count
from linkdb.stages.fit.witnesses import Witnesses, find_witnesses
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.read import InputTable
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.sample import value_hash
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.search import Search
from linkdb.stages.words.neighbours import find_neighbours
from linkdb.stages.words.spelling import respelled

NO_UNIQUE_SOURCE_SHARED = "left_sources & right_sources = 0"

ROUGH_M = 0.8
"""The m of every field in the model that finds plain copies, which agree on most fields but need not on all."""
MIN_AGREEING_SHARE = 0.5
"""A plain copy is more likely than not, and agrees on this share of the information that both records hold."""
LIKE_COPIES = 0.6
"""For that, two titles agree if they are this similar, and have the same words or one has more."""
MIN_TITLE_RECORDS, MIN_TITLE_SHARE = 5, 0.3
"""A title with so many records is one thing's if this share of the others hold the commonest value of the average
field. An employer may have several sites, but a chain's branches have an address each."""
MAX_COPIES = 30
"""A fit sees this many records of one person. Pairs grow as their square, so one person could outvote all others."""

# For speed.
PAIRS_PER_COPY = 1_000
"""The pairs that finding one more plain copy is worth. A few that are missed hardly change the counts."""


def once_each(data: PreparedTables) -> str:
    """The block that holds each pair of records that may be duplicates, one way round."""
    return f"left_place < right_place and {data.blocks[0]}"


def prepare_duplicates(
    engine: Engine, table: InputTable, spec: Spec, model: Model | None, without: Collection[str] = ()
) -> Start:
    """The table on both sides. A fit starts from the share of its pairs that are plain copies."""
    spec = replace(spec, id=KEY) if KEY in table.types else spec
    data = on_both_sides(engine, prepare(engine, table, None, spec, model, without), spec)
    comparable = engine.rows("stages/cluster/comparable", data=data)[0][0] if spec.unique else 1.0
    start = Model((), 1, relation=Relation.DUPLICATES, comparable=comparable)
    plain = Copies.for_model(engine, data, spec, model, comparable)
    rough = plain.scorer(engine, data)
    copies = plain.among(engine, rough, plain.search(engine, rough).by_strong_keys(PAIRS_PER_COPY))
    counted = plain.counted(engine, data, rough, copies)
    surplus = engine.table("stages/cluster/surplus", copies=copies, most=MAX_COPIES)
    pairs = engine.rows("stages/cluster/fitted_copies", copies=copies, surplus=surplus)[0][0]
    data = dataclasses.replace(data, counted=counted, surplus=surplus if surplus.size else None)
    return Start(data, replace(start, match_rate=2 * max(pairs, 1) / table.rows), plain.witnesses)


def on_both_sides(engine: Builder, data: PreparedTables, spec: Spec) -> PreparedTables:
    source_bits = {source: 2**k for k, source in enumerate(spec.unique)}
    left = engine.table(
        "stages/cluster/ordered", data=data, hash=value_hash(data.by_values, 0), source_bits=source_bits
    )
    right = mirrored(engine, left, data.left_columns)
    blocks = (NO_UNIQUE_SOURCE_SHARED if spec.unique else "true",)
    return dataclasses.replace(data, left_records=left, right_records=right, counted=right, blocks=blocks)


def mirrored(engine: Builder, records: Table, columns: Iterable[str]) -> Table:
    """Left records as right ones."""
    return engine.table("stages/cluster/mirrored", records=records, columns={c: _on_the_right(c) for c in columns})


def _on_the_right(column: str) -> str:
    """`left_record` is `right_record` there, and `l3` is `r3`."""
    return f"right_{column.removeprefix('left_')}" if column.startswith("left_") else f"r{column.removeprefix('l')}"


def _with_usual_titles(engine: Builder, data: PreparedTables, i: int) -> PreparedTables:
    """Copies of a title seldom agree exactly, so those that are nearly the same are made to."""
    field = replace(data.fields[i], alike=(f"more_words {LIKE_COPIES}",), spellings={})
    difference = 0 if is_address(data, i) else 1
    neighbours = find_neighbours(engine, data, i, field, respelled(engine, data.vocabularies[i], field), None)
    left, right = (
        engine.table("stages/cluster/retitled", data=data, side=side, i=i, neighbours=neighbours, difference=difference)
        for side in ("left", "right")
    )
    return dataclasses.replace(data, left_records=left, right_records=right, counted=right)


def _further_of_a_title(engine: Builder, data: PreparedTables, title: int, witnesses: Witnesses) -> Table:
    """A thing with hundreds of records makes its title so common that no pair of them would seem a plain copy."""
    others = (i for i in data.by_values if i != title and i not in witnesses.uncorroborated)
    return engine.table(
        "stages/cluster/further",
        records=data.right_records,
        title=title,
        bits={i: -math.log2(data.profiles[i].u) for i in others if data.profiles[i].u},
        share=MIN_TITLE_SHARE,
        least=MIN_TITLE_RECORDS,
    )


@dataclasses.dataclass(frozen=True)
class Copies:
    """Finds the pairs that are plain copies, by a rough model.

    It counts equal records once, or one person's many would look like chance. A strict search
    counts them all, and takes a pair only if it agrees on a personal field, or on several alone.
    """

    witnesses: Witnesses
    is_strict: bool
    comparable: float

    @classmethod
    def for_model(
        cls, engine: Engine, data: PreparedTables, spec: Spec, model: Model | None, comparable: float = 1
    ) -> Copies:
        if model and spec.personal is None and not personal_fields(data, spec):  # it was fitted with `personal`
            spec = replace(spec, personal=model.personal)
        return cls(find_witnesses(engine, data, spec), bool(model and model.strict_copies), comparable)

    def scorer(self, engine: Builder, data: PreparedTables) -> Scorer:
        data = dataclasses.replace(data, counted=data.right_records)
        if (title := title_of(data)) is not None:
            data = _with_usual_titles(engine, data, title)
        if not self.is_strict:
            distinct = engine.table("stages/cluster/distinct", data=data, fields=self._informative(data))
            data = dataclasses.replace(data, counted=distinct)
        fields = []
        for i, (field, profile) in enumerate(zip(data.fields, data.profiles, strict=True)):
            m = profile.u if i in self.witnesses.uncorroborated else ROUGH_M
            context = Context((m, max(1 - m, 1e-9)), (1.0,))
            fields.append(replace(field, bands=(), alike=(), contexts=(context,), fixed_m=None, fixed_u=None))
        return count_values(
            engine, data, Model(tuple(fields), 1, relation=Relation.DUPLICATES, comparable=self.comparable)
        )

    def search(self, engine: Engine, rough: Scorer) -> Search:
        search = Search.of_all_pairs(engine, rough, Spec(), floor=round(-rough.prior) * BIT)
        return search.among(block=once_each(rough.data))

    def among(self, engine: Builder, rough: Scorer, pairs: Table) -> Table:
        """The later record of each of these pairs that is a plain copy."""
        personal = self.witnesses.personal
        return engine.table(
            "stages/cluster/copies",
            scorer=rough,
            pairs=pairs,
            fields=self._informative(rough.data),
            share=MIN_AGREEING_SHARE,
            personal=personal,
            telling=0 if self.is_strict else telling_count(rough.data, personal),
            personal_suffice=self.is_strict and len(personal) > 1,
        )

    def counted(self, engine: Builder, data: PreparedTables, rough: Scorer, copies: Table) -> Table:
        title = title_of(data)
        further = None if title is None else _further_of_a_title(engine, rough.data, title, self.witnesses)
        return engine.table("stages/cluster/counted", data=data, copies=copies, further=further)

    def _informative(self, data: PreparedTables) -> list[int]:
        return [i for i in data.by_values if i not in self.witnesses.uncorroborated]
