"""Records that are ready to be weighed under a model: each has the counts and the text that its weights read."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from linkdb.engines import Table
from linkdb.model.model import Model
from linkdb.model.spec import Band
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.levels import Binder
from linkdb.stages.score.weights import ClassTerms, Comparison, class_terms, comparisons


class NearCounts(NamedTuple):
    """The levels of a field at which each left value's right records have been counted."""

    bands: tuple[Band, ...]
    alike: tuple[str, ...]
    columns: tuple[str, ...]


class Words(NamedTuple):
    """What has been made of a field's words, under some spellings."""

    spellings: Mapping[str, str]
    texts: Table
    neighbours: Table | None


@dataclass(frozen=True, eq=False)
class Scorer:
    data: PreparedTables
    model: Model
    left: Table
    """The left records, with the part of each weight that their own values set."""
    right: Table
    counted_columns: tuple[str, ...]
    """The columns of `left` that say how rare its values are."""
    texts: frozenset[int] = frozenset()
    """The fields whose text both sides hold, as `left_text{i}` and `right_text{i}`."""
    near: Mapping[int, NearCounts] = dataclasses.field(default_factory=dict)
    words: Mapping[int, Words] = dataclasses.field(default_factory=dict)
    """Both sides hold these fields' texts as `left_respelled{i}` and `right_respelled{i}`."""
    nicknames: Table | None = None
    typos: dict[int, Table] = dataclasses.field(default_factory=dict)
    """For each field, the values that may be one typing error apart. A search adds them when it first needs them."""

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return comparisons(self.binder)

    @cached_property
    def lookalikes(self) -> list[ClassTerms]:
        return class_terms(self.model)

    @property
    def binder(self) -> Binder:
        return Binder(self.model, self.data.profiles, self.data.own_levels, self.nicknames)

    @property
    def neighbours(self) -> dict[int, Table]:
        """For each field that has levels by rare words."""
        tables = {i: words.neighbours for i, words in self.words.items() if self.model.fields[i].word_levels}
        return {i: table for i, table in tables.items() if table}

    @property
    def prior(self) -> float:
        return self.model.prior_bits(*self.data.sizes)

    @property
    def weight_columns(self) -> list[str]:
        """The columns of `left` that a weight depends on."""
        codes = [f"l{i}" for i in range(len(self.model.fields))]
        return [*codes, *self.counted_columns, *(column for near in self.near.values() for column in near.columns)]

    @property
    def join_columns(self) -> list[str]:
        """The columns of `left` that a join may read."""
        texts = (f"left_text{i}" for i in sorted(self.texts))
        return [*self.data.left_columns, *texts, *(f"left_respelled{i}" for i in self.words)]

    def under(self, model: Model) -> Scorer:
        """The same records under another model, which must have the same parents and levels."""
        return dataclasses.replace(self, model=model)
