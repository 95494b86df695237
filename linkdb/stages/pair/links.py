"""The pairs of records that columns are tested on."""

from typing import NamedTuple

import numpy as np

from linkdb.engines import Engine
from linkdb.stages.fit import Rough
from linkdb.stages.pair.sampling import Rows
from linkdb.stages.score.sample import sample_records

SURE = 0.8
"""A rough model's probability, for a link to count as sure."""
SPARSE = 0.1
"""Sure links for fewer of the records than this may be chance."""


class Links(NamedTuple):
    left: Rows
    right: Rows
    are_sure: bool

    def __len__(self) -> int:
        return len(self.left)


def sure_links(rough: Rough) -> Links:
    candidates, is_chance = rough.fitter.mixture.candidates, rough.fitter.mixture.could_be_chance()
    is_sure = (candidates.probability >= SURE) & (not is_chance)
    return Links(candidates.left_record[is_sure], candidates.right_record[is_sure], are_sure=True)


def is_sparse(rough: Rough) -> bool:
    return 0 < len(sure_links(rough)) < SPARSE * min(rough.fitter.sample.size, rough.start.data.right.rows)


def witness_links(engine: Engine, rough: Rough) -> Links:
    """One good column is enough for these: many of the pairs that share a rare value are matches."""
    data, witnesses = rough.start.data, rough.start.witnesses.pairs
    # Unrelated tables share numbers and dates, and far fewer rare texts.
    texts = [i for i, profile in enumerate(data.profiles) if profile.form == "text" and not profile.is_group]
    pairs = engine.arrays("stages/pair/witnesses", witnesses=witnesses, on_any=texts)
    if not len(pairs["left_record"]):
        pairs = engine.arrays("stages/pair/witnesses", witnesses=witnesses, on_any=[])
    return Links(pairs["left_record"].astype(np.intp), pairs["right_record"].astype(np.intp), are_sure=False)


def shuffled(engine: Engine, rough: Rough, links: Links, most: int, seed: int) -> Links:
    """Some of the links, in a random order that goes by their values, and not by where their rows stand."""
    order = np.arange(len(links))
    if links.are_sure:
        sample, by_values = rough.fitter.sample, rough.start.data.by_values
        records = sample_records(engine, "left", sample, by_values, sample.size, seed, [])["left_record"]
        by_record = np.argsort(records)
        order = np.argsort(by_record[np.searchsorted(records, links.left, sorter=by_record)], kind="stable")
    chosen = np.random.default_rng(seed).permutation(order)[:most]
    return Links(links.left[chosen], links.right[chosen], links.are_sure)
