"""A run's blocks, and the chances of agreeing that its links show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkdb.stages.blake.quality import smoothed
from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.findings import FieldChances
from linkdb.runs.results import Results
from linkdb.evaluate.macsim.design import Blocks, Fields, Flags, Ints
from linkdb.stages.prepare import prepare_rules
from linkdb.model.spec import FieldSpec, Rule, Spec

PATTERNS = {"left": 64, "right": 16}
"""A record with a rarer pattern of missing fields is given the nearest of these."""
WORK = ("left_keys", "right_keys", "block_numbers", "left_blocked", "right_blocked", "partnered")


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


def observe(linkage: Results, key: Sequence[str]) -> Observed:
    """Blocks are of the records that agree on the columns or fields of `key`. m and u are pooled over them."""
    if linkage.model.relation != "one-to-one":
        raise InputError("MaCSim links one to one, and this run is many-to-one. Give it a one-to-one run.")
    if not linkage.summary.links:
        raise InputError("The run has no links, so there is nothing to simulate. Its summary says why.")
    engine, data = linkage.engine, linkage.prepared()
    with engine.working():
        if key:
            sources = {f.name: FieldSpec(f.left, f.right, f.kind, **f.spelling.said) for f in linkage.model.fields}
            prepare_rules(
                engine, data.left, data.right, Spec(fields=sources, rules=(Rule(tuple(key)),), **linkage.spec.said)
            )
            engine.table("evaluate/macsim/block_numbers", keys=len(key))
        for side in ("left", "right"):
            engine.table("evaluate/macsim/blocked", f"{side}_blocked", side=side, keys=len(key), fields=len(data.fields))
            engine.table("evaluate/macsim/patterns", f"{side}_patterns", side=side)
        engine.table("evaluate/macsim/partnered")
        counts = np.array([engine.rows("evaluate/macsim/agreements", i=i)[0] for i in range(len(data.fields))], float)
        # A field on which a whole block agrees says nothing there.
        varies = np.flatnonzero(counts[:, 3] < counts[:, 2])
        blocks, records = _blocks(engine, varies, len(data.fields))
        engine.drop(*WORK, "left_patterns", "right_patterns")

    links, links_agreeing, pairs, agreeing = counts[varies].T
    smooth = np.vectorize(smoothed, otypes=[float])
    fields = Fields(smooth(links_agreeing, links), smooth(agreeing - links_agreeing, pairs - links))
    present = pairs / blocks.pairs.sum()
    columns = fields.partner * present, fields.rival * present, 1 - present, *fields.bits[::-1]
    chances = (
        FieldChances(data.fields[i].name, *row) for i, row in zip(varies, np.array(columns).T.tolist(), strict=True)
    )
    return Observed(fields, blocks, tuple(chances), records)


def _blocks(engine: Engine, varies: Ints, fields: int) -> tuple[Blocks, Ints]:
    (left_missing, left), (right_missing, right) = (_patterns(engine, side, varies, fields) for side in PATTERNS)
    records, block, pattern, partner = (column.astype(np.intp) for column in engine.arrays("evaluate/macsim/seekers").values())
    held_in, held, counts = (column.astype(np.intp) for column in engine.arrays("evaluate/macsim/sizes").values())
    sizes = np.zeros((held_in.max(initial=-1) + 1, len(right_missing)), np.intp)
    np.add.at(sizes, (held_in, right[held]), counts)
    used, block = np.unique(block, return_inverse=True)
    partner_pattern = np.append(right, -1)[partner]  # so that -1, for no partner, stays -1
    return Blocks(left_missing, right_missing, sizes[used], block, left[pattern], partner_pattern), records


def _patterns(engine: Engine, side: str, varies: Ints, fields: int) -> tuple[Flags, Ints]:
    """The patterns that are kept, and which of them stands for each of the side's."""
    texts = [text for text, _ in engine.rows("evaluate/macsim/patterns", side=side)] or ["0" * fields]
    missing = np.array([[text[i] == "1" for i in varies] for text in texts], bool)
    kept = missing[np.sort(np.unique(missing, axis=0, return_index=True)[1])][: PATTERNS[side]]
    return kept, np.array([(missing != pattern).sum(axis=1) for pattern in kept]).argmin(axis=0)
