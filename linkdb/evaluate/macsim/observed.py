"""A run's blocks, and the chances of agreeing that its links show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError
from linkdb.evaluate.macsim.design import Blocks, Fields, Flags, Ints
from linkdb.model.findings import FieldChances
from linkdb.model.spec import FieldSpec, Rule, Spec
from linkdb.runs.results import Results
from linkdb.stages.blake.quality import smoothed
from linkdb.stages.prepare import PreparedTables, prepare_rules

PATTERNS = {"left": 64, "right": 16}
"""A record with a rarer pattern of missing fields is given the nearest of these."""


@dataclass(frozen=True)
class Observed:
    fields: Fields
    blocks: Blocks
    chances: tuple[FieldChances, ...]
    records: Ints
    """The number of each of the blocks' left records."""

    @property
    def linked(self) -> int:
        return int((self.blocks.partner_pattern >= 0).sum())


def observe(run: Results, key: Sequence[str]) -> Observed:
    """Blocks are of the records that agree on the columns or fields of `key`. m and u are pooled over them."""
    if not run.model.relation.is_exclusive:
        raise InputError("MaCSim links one to one, and this run is many-to-one. Give it a one-to-one run.")
    if not run.summary.links:
        raise InputError("The run has no links, so there is nothing to simulate. Its summary says why.")
    engine, data = run.engine, run.scorer().data
    with engine.working():
        blocked = _blocked(run, data, key)
        partnered = engine.table("evaluate/macsim/partnered", data=data, blocked=blocked)
        counts = np.array(
            [
                engine.rows("evaluate/macsim/agreements", blocked=blocked, partnered=partnered, i=i)[0]
                for i in range(len(data.fields))
            ],
            float,
        )
        # A field on which every pair of each block agrees says nothing there.
        _, _, pairs, agreeing = counts.T
        varies = np.flatnonzero(agreeing < pairs)
        blocks, records = _blocks(engine, blocked, partnered, varies, len(data.fields))

    links, links_agreeing, pairs, agreeing = counts[varies].T
    smooth = np.vectorize(smoothed, otypes=[float])
    fields = Fields(smooth(links_agreeing, links), smooth(agreeing - links_agreeing, pairs - links))
    present = pairs / blocks.pairs.sum()
    differ_bits, agree_bits = fields.bits
    by_field = np.column_stack([fields.partner * present, fields.rival * present, 1 - present, agree_bits, differ_bits])
    chances = (FieldChances(data.fields[i].name, *row) for i, row in zip(varies, by_field.tolist(), strict=True))
    return Observed(fields, blocks, tuple(chances), records)


def _blocked(run: Results, data: PreparedTables, key: Sequence[str]) -> dict[str, Table]:
    """Each side's records, with their block and their pattern of missing fields."""
    sources = {f.name: FieldSpec(f.left, f.right, f.kind, **f.spelling.spelling_options) for f in run.model.fields}
    spec = Spec(fields=sources, rules=(Rule(tuple(key)),) if key else (), **run.spec.spelling_options)
    rules = prepare_rules(run.engine, data.left, data.right, spec)
    numbers = rules and run.engine.table("evaluate/macsim/block_numbers", rules=rules, keys=len(key))
    both = {"data": data, "rules": rules, "block_numbers": numbers, "keys": len(key), "fields": len(data.fields)}
    return {side: run.engine.table("evaluate/macsim/blocked", side=side, **both) for side in ("left", "right")}


def _blocks(
    engine: DuckDB, blocked: dict[str, Table], partnered: Table, varies: Ints, fields: int
) -> tuple[Blocks, Ints]:
    patterns = {side: engine.table("evaluate/macsim/patterns", side=side, blocked=blocked) for side in blocked}
    left_missing, left = _patterns(engine, "left", blocked, varies, fields)
    right_missing, right = _patterns(engine, "right", blocked, varies, fields)

    def columns(template: str) -> list[Ints]:
        arrays = engine.arrays(template, blocked=blocked, patterns=patterns, partnered=partnered)
        return [column.astype(np.intp) for column in arrays.values()]

    records, block, pattern, partner = columns("evaluate/macsim/left_records")
    right_block, right_pattern, counts = columns("evaluate/macsim/sizes")
    sizes = np.zeros((right_block.max(initial=-1) + 1, len(right_missing)), np.intp)
    np.add.at(sizes, (right_block, right[right_pattern]), counts)
    with_left_records, block = np.unique(block, return_inverse=True)
    partner_pattern = np.append(right, -1)[partner]  # so that -1, for no partner, stays -1
    return Blocks(left_missing, right_missing, sizes[with_left_records], block, left[pattern], partner_pattern), records


def _patterns(engine: DuckDB, side: str, blocked: dict[str, Table], varies: Ints, fields: int) -> tuple[Flags, Ints]:
    """The patterns that are kept, and which of them stands for each of the side's."""
    texts = [text for text, _ in engine.rows("evaluate/macsim/patterns", side=side, blocked=blocked)] or ["0" * fields]
    missing = np.array([[text[i] == "1" for i in varies] for text in texts], bool)
    kept = missing[np.sort(np.unique(missing, axis=0, return_index=True)[1])][: PATTERNS[side]]
    return kept, np.array([(missing != pattern).sum(axis=1) for pattern in kept]).argmin(axis=0)
