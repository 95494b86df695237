"""Fitting, on a bounded sample: start from plausible m, then search, learn, and search again."""

from collections.abc import Mapping

from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.model import Model
from linkdb.stages.fit.check import unconfirmed
from linkdb.stages.fit.companions import learn_companions
from linkdb.stages.fit.edges import Edges
from linkdb.stages.fit.em import Mixture
from linkdb.stages.fit.idle import idle_fields
from linkdb.stages.fit.levels import Leveller
from linkdb.stages.fit.lookalikes import first_lookalikes, lenient, with_first_ratios
from linkdb.stages.fit.maximise import Counts
from linkdb.stages.fit.witnesses import Witnesses
from linkdb.stages.score.counts import with_levels
from linkdb.stages.score.matches import Matches, simulate_matches, typical_records
from linkdb.stages.score.sample import left_sample
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT, Records, comparison_cost
from linkdb.stages.search import Budget, Found, Joins, Search, negligible_weight

FIRST_SAMPLE, LEFT_SAMPLE, SAMPLE_MATCHES = 5_000, 12_000, 10_000
COMPARISONS = 50_000_000
"""The budget of each search, in pairs times fields."""
MAX_STAGES, FIRST_ROUNDS, ROUNDS = 6, 3, 12
RELEARN = 1.25
"""Likenesses are learned again if a search raises the match rate this many times."""
FIRST_EVIDENCE, LEAST_EVIDENCE = 0.2, 4.0
"""The log-likelihood that a class must add to be kept: after the first stage, and after the others."""
OTHERS = "left_place <> right_place"
SETTLED = 0.15
"""No further search is needed once one moves the match rate by less than this share, and no band has grown."""


class Stages:
    """Each stage searches a sample of left records, fits m, learns the levels, and fits m again.

    The searches weigh pairs by their fields alone, so that they find the look-alikes too.
    """

    def __init__(
        self, engine: Engine, start: Scorer, right: Records, witnesses: Witnesses, seed: int, is_wary: bool = False
    ) -> None:
        """A wary fit takes no pair for a match that the check would call unconfirmed."""
        self.engine, self.scorer, self.data = engine, start, start.data
        self.seed, self.witnesses, self.is_wary = seed, witnesses, is_wary
        self.personal = set(witnesses.personal)
        self.typical = typical_records(engine, start, seed)
        self.leveller = Leveller(engine, start.data, start.model, self.typical, right, seed)
        self.gaps = list(self.leveller.bands)
        self.largest_share = SAMPLE_MATCHES / (start.model.match_rate * start.data.left.rows)
        # Were a low match rate to raise the floor, the matches that could correct it would never be seen.
        self.highest_floor = negligible_weight(start.prior) + BIT
        self.edges: Edges | None = None

    def first(self, agreeing: Mapping[int, float]) -> tuple[Scorer, list[str]]:
        """The widest search, on fewer records. It shows roughly what matches look like, and which fields are idle.

        `agreeing` is the m to start from, for the fields that have one of their own.
        """
        self.scorer = self.leveller.started(self.scorer, agreeing)
        model = self._with_first_lookalikes(self.scorer.model)
        found = self._search(model, FIRST_SAMPLE)
        model, counts = self.mixture.fit(model, FIRST_ROUNDS)
        self.leveller.learn_alike(self.scorer, self.sample, self.mixture.edges)
        self.leveller.learn_bands(model, self.mixture.edges)
        model, counts = self._relevel(model, counts, found, FIRST_ROUNDS, margins=True)
        idle = idle_fields(model, self.data, counts)
        model = self._with_companions(model, counts, FIRST_ROUNDS)
        if any(field.role == "full_name" for field in model.fields):  # only its learned levels show a shared surname
            return self.scorer.under(self._with_first_lookalikes(model)), idle
        return self.scorer.under(self.mixture.classes.shown(model, FIRST_EVIDENCE)), idle

    def rest(self, model: Model) -> Scorer:
        for stage in range(2, MAX_STAGES + 1):
            model, settled = self._next(model, is_last=stage == MAX_STAGES)
            if settled:
                break
        if self.mixture.could_be_chance():
            model = replace(model, match_rate=0.0)
        return self.scorer.under(self.leveller.named(model))

    def _next(self, before: Model, is_last: bool) -> tuple[Model, bool]:
        """Also returns whether the model has settled."""
        found = self._search(before, LEFT_SAMPLE)
        model, counts = self.mixture.fit(before, ROUNDS)
        if min(model.match_rate, 1) > RELEARN * before.match_rate or _outgrown(before, model, self.personal):
            self.leveller.learn_alike(self.scorer, self.sample, self.mixture.edges)
        grew = self.leveller.learn_bands(model, self.mixture.edges)
        # Where records have many duplicates, a few more change little.
        moved = abs(model.match_rate - before.match_rate) / max(before.match_rate, 1)
        settled = is_last or (not grew and moved <= SETTLED * before.match_rate)
        model, counts = self._relevel(model, counts, found, ROUNDS, margins=not settled)
        return self.mixture.classes.shown(self._with_companions(model, counts, ROUNDS), LEAST_EVIDENCE), settled

    def _search(self, model: Model, size: int) -> Found:
        """Draw a sample of about this many left records, and load its pairs."""
        data = self.data
        # Where the left table is the larger, fewer of its records can have a partner.
        share = min(size / min(data.left.rows, data.right.rows), self.largest_share)
        left, right = self._thinned("left", self.scorer.left), self._thinned("right", self.scorer.right)
        self.sample = left_sample(self.engine, left, data.by_values, share, self.seed)

        floor = min(negligible_weight(model.prior_bits(self.sample.size, data.right.rows)), self.highest_floor)
        model = lenient(model, data, self.personal)
        budget, drawn = Budget(COMPARISONS / comparison_cost(model), exact=0), self._simulate(model)
        block = f"{OTHERS} and {data.blocks[0]}" if model.relation.is_dedupe else None
        joins = Joins(self.engine, self._by_fields(model), self.sample, right, block, gaps=self.gaps)
        search = Search(self.engine, joins, drawn, floor, budget)
        found = search.everything() if model.relation.is_dedupe or model.lookalikes else search.near_best()
        self._load(found.pairs, model, drawn, found.unseen)
        return found

    def _thinned(self, side: str, records: Table) -> Table:
        if not self.data.surplus:
            return records
        return self.engine.view("stages/fit/thinned", side=side, records=records, surplus=self.data.surplus)

    def _load(self, pairs: Table, model: Model, drawn: Matches, unseen: Matches) -> None:
        self.edges = Edges(self.engine, pairs, model, self.gaps, self.edges)
        self.mixture = Mixture(self.data, self.sample.size, model, self.edges, drawn, unseen)
        if self.is_wary:
            self.mixture.rule_out(unconfirmed(model, self.witnesses, self.mixture.patterns))

    def _relevel(self, model: Model, counts: Counts, found: Found, rounds: int, margins: bool) -> tuple[Model, Counts]:
        """Take up the levels last learned."""
        if (levelled := self.leveller.levelled(model, margins=margins)) == model:
            return model, counts
        changed = [new for new, old in zip(levelled.fields, model.fields, strict=True) if new.contexts != old.contexts]
        levelled = with_first_ratios(levelled, self.data, changed)
        self.scorer = with_levels(self.engine, self.scorer, levelled)
        self.typical = typical_records(self.engine, self.scorer, self.seed)
        searched = lenient(levelled, self.data, self.personal)
        scorer, drawn = self._by_fields(searched), self._simulate(searched)
        pairs = self.engine.table("stages/fit/relevelled", scorer=scorer, pairs=found.pairs, gaps=self.gaps)
        self._load(pairs, searched, drawn, found.would_miss(drawn))
        return self.mixture.fit(self.mixture.restart(levelled), rounds)

    def _with_first_lookalikes(self, model: Model) -> Model:
        return replace(model, lookalikes=first_lookalikes(model, self.data, self.personal))

    def _with_companions(self, model: Model, counts: Counts, rounds: int) -> Model:
        """Take up the errors that come together."""
        sexes = {i for i, field in enumerate(model.fields) if field.role == "sex"}
        joint = learn_companions(model, counts, self.personal | (sexes if model.lookalikes else set()))
        return model if joint == model else self.mixture.fit(joint, rounds)[0]

    def _by_fields(self, model: Model) -> Scorer:
        """With no discount for look-alikes."""
        return self.scorer.under(replace(model, lookalikes=()))

    def _simulate(self, model: Model) -> Matches:
        return simulate_matches(self._by_fields(model), self.typical, self.seed, model.lookalikes)


def _outgrown(before: Model, model: Model, personal: set[int]) -> bool:
    """Whether many more matches now lie beyond the likenesses of a personal field."""
    was, now = (
        [each.fields[i].contexts[-1].m[-1] for i in personal if each.fields[i].alike] for each in (before, model)
    )
    return any(new > max(2 * old, 0.05) for old, new in zip(was, now, strict=True))
