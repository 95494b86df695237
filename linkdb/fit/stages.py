"""Fitting, on a bounded sample: start from plausible m, then search, learn, and search again."""

import dataclasses

from msgspec.structs import replace

from linkdb.engine import Engine
from linkdb.fit.companions import learn_companions
from linkdb.fit.em import Counts, Edges
from linkdb.fit.levels import Leveller
from linkdb.fit.parents import learn_parents
from linkdb.model import Model
from linkdb.prepare import Data
from linkdb.score.counts import add_texts, count_values
from linkdb.score.matches import Matches, imagine, typical_records
from linkdb.score.probabilities import prior_bits
from linkdb.score.sample import store_sample
from linkdb.score.weights import BIT, Records, comparison_cost, comparisons
from linkdb.search import Budget, Search, negligible_weight
from linkdb.spec import Relation

FIRST_SAMPLE, LEFT_SAMPLE, SAMPLE_MATCHES = 5_000, 12_000, 10_000
COMPARISONS = 50_000_000
"""The budget of each search, in pairs times fields."""
MAX_STAGES, FIRST_ROUNDS, ROUNDS = 6, 3, 12
RELEARN = 1.25
"""Likenesses are learned again if a search raises the match rate this many times."""
OTHERS = "left_place <> right_place"
SETTLED = 0.15
"""No further search is needed once one moves the match rate by less than this share, and no band has grown."""


def unfitted(data: Data, relation: Relation) -> Model:
    """Where a fit starts: half of the smaller table's records have a partner."""
    return Model((), 0.5 * min(1, data.right.rows / data.left.rows), relation=relation)


def fit(engine: Engine, data: Data, start: Model, seed: int) -> Model:
    """The model for the prepared records, from the relation and match rate of `start`. It leaves `left_weights` too."""
    fields, right = learn_parents(engine, data, seed)
    count_values(engine, data, model := replace(start, fields=fields))
    stages = _Stages(engine, data, model, right, seed)
    model = stages.first(model)
    for stage in range(2, MAX_STAGES + 1):
        model, settled = stages.next(model, is_last=stage == MAX_STAGES)
        if settled:
            break
    if stages.edges.could_be_chance(model):
        model = replace(model, match_rate=0.0)
    engine.drop("left_sample", "levelled", "edges", "pairs")
    return stages.leveller.named(model)


class _Stages:
    """Each stage searches a sample of left records, fits m, learns the levels, and fits m again."""

    def __init__(self, engine: Engine, data: Data, start: Model, right: Records, seed: int) -> None:
        self.engine, self.data, self.seed, self.edges = engine, data, seed, Edges(engine, data)
        self.typical = typical_records(engine, data, seed)
        self.leveller = Leveller(engine, data, start, self.typical, right, seed)
        self.gaps = list(self.leveller.bands)
        self.largest_share = SAMPLE_MATCHES / (start.match_rate * data.left.rows)
        # Were a low match rate to raise the floor, the matches that could correct it would never be seen.
        self.highest_floor = negligible_weight(prior_bits(start, data.left.rows, data.right.rows)) + BIT

    def first(self, model: Model) -> Model:
        """The widest search, on fewer records. It only has to show roughly what matches look like."""
        model = self.leveller.started(model)
        self._sample(FIRST_SAMPLE)
        floor = self._search(model)
        model, counts = self.edges.fit(model, FIRST_ROUNDS)
        self.leveller.learn_alike(model.match_rate * self.edges.left_rows)
        self.leveller.learn_bands(model)
        return self._refit(model, counts, floor, FIRST_ROUNDS, margins=True)

    def next(self, before: Model, is_last: bool) -> tuple[Model, bool]:
        """Also returns whether the model has settled."""
        self._sample(LEFT_SAMPLE)
        floor = self._search(before)
        model, counts = self.edges.fit(before, ROUNDS)
        if min(model.match_rate, 1) > RELEARN * before.match_rate:
            self.leveller.learn_alike(model.match_rate * self.edges.left_rows)
        grew = self.leveller.learn_bands(model)
        # Where records have many duplicates, a few more change little.
        moved = abs(model.match_rate - before.match_rate) / max(before.match_rate, 1)
        settled = is_last or (not grew and moved <= SETTLED * before.match_rate)
        return self._refit(model, counts, floor, ROUNDS, margins=not settled), settled

    def _sample(self, size: int) -> None:
        # Where the left table is the larger, fewer of its records can have a partner.
        share = min(size / min(self.data.left.rows, self.data.right.rows), self.largest_share)
        drawn = "left_sample", "left", "left_weights", self.data.by_values
        self.edges.left_rows = store_sample(self.engine, *drawn, share, self.seed)

    def _search(self, model: Model) -> int:
        """Load the sample's pairs, and return their floor."""
        floor = min(
            negligible_weight(prior_bits(model, self.edges.left_rows, self.data.right.rows)), self.highest_floor
        )
        budget = Budget(COMPARISONS / comparison_cost(model), exact=0)
        search = Search(
            self.engine, self.data, model, self._imagine(model), floor, budget, left="left_sample", gaps=self.gaps
        )
        if model.relation == "duplicates":
            found = dataclasses.replace(search, block=f"{OTHERS} and {self.data.blocks[0]}").everything()
        else:
            found = search.near_best()
        self.edges.load(model, found.unseen)
        return found.floor

    def _refit(self, model: Model, counts: Counts, floor: int, rounds: int, margins: bool) -> Model:
        """Take up the levels last learned, and then the errors that come together."""
        if (levelled := self.leveller.levelled(model, margins=margins)) != model:
            add_texts(self.engine, self.data, levelled)
            compared = comparisons(levelled, self.data)
            self.engine.table("fit/relevelled", "pairs", pairs="pairs", comparisons=compared, gaps=self.gaps)
            self.edges.load(levelled, self._imagine(levelled).under(floor))
            model, counts = self.edges.fit(self.edges.restart(levelled), rounds)
        joint = learn_companions(model, counts)
        return model if joint == model else self.edges.fit(joint, rounds)[0]

    def _imagine(self, model: Model) -> Matches:
        return imagine(model, self.data, self.typical, self.seed)
