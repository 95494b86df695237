"""Fitting, on a bounded sample: start from plausible m, then search, learn, and search again."""

from collections.abc import Mapping

from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.model import BIT, HOLDS_WORDS, Model
from linkdb.stages.fit.candidates import Candidates, Loaded
from linkdb.stages.fit.check import unconfirmed
from linkdb.stages.fit.companions import learn_companions
from linkdb.stages.fit.em import Mixture
from linkdb.stages.fit.levels import LevelLearner
from linkdb.stages.fit.lookalikes import first_lookalikes, lenient, with_first_ratios
from linkdb.stages.fit.maximise import Counts
from linkdb.stages.fit.witnesses import Witnesses
from linkdb.stages.fit.word_pairs import count_word_pairs
from linkdb.stages.score.counts import with_levels
from linkdb.stages.score.matches import Matches, simulate_matches, typical_records
from linkdb.stages.score.sample import left_sample
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Records, comparison_cost
from linkdb.stages.search import Budget, Found, Joins, Search, negligible_weight

FIRST_CLASS_EVIDENCE, CLASS_EVIDENCE = 0.2, 4.0
"""The log-likelihood that a class must add to be kept. It is low after the first cycle, whose model is still rough."""
SETTLED = 0.15
"""No further search is needed once one moves the match rate by less than this share, and no band has grown."""
RELEARN_RATE = 1.25
"""Similarity levels are learned again if a search raises the match rate this many times, as it found new errors."""
RELEARN_MISSES, LEAST_MISSES = 2, 0.05
"""The same if it finds so many times the matches beyond a personal field's levels, and they are over this share."""

# The size of a fit. More would make the estimates a little less noisy, and take longer.
FIRST_SAMPLE, LEFT_SAMPLE = 5_000, 12_000
"""The left records that are searched: in the first cycle, and in the others."""
SAMPLE_MATCHES = 10_000
"""Fewer records are taken if they would hold more matches than this."""
COMPARISONS = 50_000_000
"""The budget of each search, in comparisons of two integers."""
MAX_CYCLES = 6
FIRST_ROUNDS, ROUNDS = 3, 12
"""The most rounds of EM at a time: in the first cycle, and in the others."""

NOT_ITSELF = "left_place <> right_place"


class Fitter:
    """Each cycle searches a sample of left records, fits m by EM, learns the levels, and fits m again.

    The searches weigh pairs by their fields alone, so that they find the look-alikes too. If `rejects_unconfirmed`, no
    pair is taken for a match that the self-check would hold against the model.
    """

    sample: Table
    """The left records of the last search."""
    mixture: Mixture
    """Their candidates."""

    def __init__(
        self, engine: Engine, start: Scorer, right: Records, witnesses: Witnesses, seed: int, rejects_unconfirmed: bool
    ) -> None:
        self.engine, self.scorer, self.data = engine, start, start.data
        self.seed, self.witnesses, self.rejects_unconfirmed = seed, witnesses, rejects_unconfirmed
        self.personal = set(witnesses.personal)
        self.typical = typical_records(engine, start, seed)
        self.levels = LevelLearner(engine, start.data, start.model, self.typical, right, seed)
        self.gaps = list(self.levels.bands)
        self.largest_share = SAMPLE_MATCHES / (start.model.match_rate * start.data.left.rows)
        # Were a low match rate to raise the floor, the matches that could correct it would never be seen.
        self.highest_floor = negligible_weight(start.prior) + BIT
        self.candidates: Candidates | None = None

    def first_cycle(self, agreeing: Mapping[int, float]) -> tuple[Scorer, Counts]:
        """The widest search, on fewer records. It gives a rough model, and the matches' counts by pattern.

        `agreeing` is the m to start from, for the fields that have one of their own.
        """
        self.scorer = self.levels.start(self.scorer, agreeing)
        model = self._with_first_lookalikes(self.scorer.model)
        found = self._search(model, FIRST_SAMPLE)
        model, counts = self.mixture.fit(model, FIRST_ROUNDS)
        self.scorer = self.levels.learn_similarities(self.scorer, self.sample, self.mixture.candidates)
        self.levels.learn_bands(model, self.mixture.candidates)
        model, counts = self._with_learned_levels(model, counts, found, FIRST_ROUNDS, margins=True)
        model = self._with_companions(model, counts, FIRST_ROUNDS)
        if any(field.role == "full_name" for field in model.fields):  # only its learned levels show a shared surname
            model = self._with_first_lookalikes(model)
        else:
            model = self.mixture.classes.with_evidence(model, FIRST_CLASS_EVIDENCE)
        return self.scorer.under(model), counts

    def later_cycles(self, model: Model) -> Scorer:
        for cycle in range(2, MAX_CYCLES + 1):
            model, settled = self._cycle(model, is_last=cycle == MAX_CYCLES)
            if settled:
                break
        if self.mixture.could_be_chance():
            model = replace(model, match_rate=0.0)
        if any(field.spellings for field in model.fields):
            model = replace(model, notice=HOLDS_WORDS)
        return self.scorer.under(self.levels.with_categories(model))

    def _cycle(self, before: Model, is_last: bool) -> tuple[Model, bool]:
        """Also returns whether the model has settled."""
        found = self._search(before, LEFT_SAMPLE)
        model, counts = self.mixture.fit(before, ROUNDS)
        if self.scorer.neighbours or self._shows_new_errors(before, model):
            self.scorer = self.levels.learn_similarities(self.scorer, self.sample, self.mixture.candidates)
        grew = self.levels.learn_bands(model, self.mixture.candidates)
        # Where records have many duplicates, a few more change little.
        moved = abs(model.match_rate - before.match_rate) / max(before.match_rate, 1)
        settled = is_last or (not grew and moved <= SETTLED * before.match_rate)
        model, counts = self._with_learned_levels(model, counts, found, ROUNDS, margins=not settled)
        model = self._with_companions(model, counts, ROUNDS)
        return self.mixture.classes.with_evidence(model, CLASS_EVIDENCE), settled

    def _shows_new_errors(self, before: Model, model: Model) -> bool:
        """Whether the last search found matches unlike those that the similarity levels were learned from."""
        for i in self.personal:
            was, now = before.fields[i].contexts[-1].m[-1], model.fields[i].contexts[-1].m[-1]
            if model.fields[i].alike and now > max(RELEARN_MISSES * was, LEAST_MISSES):
                return True
        return min(model.match_rate, 1) > RELEARN_RATE * before.match_rate

    def _search(self, model: Model, size: int) -> Found:
        """Draw a sample of about this many left records, and load its pairs."""
        data = self.data
        # Where the left table is the larger, fewer of its records can have a partner.
        share = min(size / min(data.left.rows, data.right.rows), self.largest_share)
        left, right = self._thinned("left", self.scorer.left), self._thinned("right", self.scorer.right)
        self.sample = left_sample(self.engine, left, data.by_values, share, self.seed)

        floor = min(negligible_weight(model.prior_bits(self.sample.size, data.right.rows)), self.highest_floor)
        model = lenient(model, data, self.personal)
        drawn = self._simulate(model)
        block = f"{NOT_ITSELF} and {data.blocks[0]}" if model.relation.is_dedupe else None
        joins = Joins(self.engine, self._by_fields(model), self.sample, right, block, gaps=self.gaps)
        search = Search(self.engine, joins, drawn, floor, Budget(COMPARISONS / comparison_cost(model), exact=0))
        found = search.everything() if model.relation.is_dedupe or model.lookalikes else search.near_best()
        self._load(found.pairs, model, drawn, found.unseen)
        return found

    def _thinned(self, side: str, records: Table) -> Table:
        if not self.data.surplus:
            return records
        return self.engine.view("stages/fit/thinned", side=side, records=records, surplus=self.data.surplus)

    def _load(self, pairs: Table, model: Model, drawn: Matches, unseen: Matches) -> None:
        self.candidates = Candidates(self.engine, pairs, model, self.gaps, earlier=self.candidates)
        right = self._thinned("right", self.scorer.right)
        word_pairs = count_word_pairs(self.engine, self.scorer.under(model), self.sample, right)
        self.mixture = Mixture(Loaded(self.data, self.sample.size, model, self.candidates, drawn, unseen), word_pairs)
        if self.rejects_unconfirmed:
            self.mixture.rule_out(unconfirmed(model, self.witnesses, self.mixture.patterns))

    def _with_learned_levels(
        self, model: Model, counts: Counts, found: Found, rounds: int, margins: bool
    ) -> tuple[Model, Counts]:
        """Take up the levels last learned: compare the same pairs again, and fit m again."""
        levelled = self.levels.with_learned_levels(model, margins=margins)
        if levelled == model:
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
        if any(each.name == "editions" for each in model.lookalikes):  # errors that come together would hide them
            return model
        sexes = {i for i, field in enumerate(model.fields) if field.role == "sex"}
        titles = {i for i, field in enumerate(model.fields) if field.role == "title"}
        joint = learn_companions(model, counts, self.personal | titles | (sexes if model.lookalikes else set()))
        return model if joint == model else self.mixture.fit(joint, rounds)[0]

    def _by_fields(self, model: Model) -> Scorer:
        """With no discount for look-alikes."""
        return self.scorer.under(replace(model, lookalikes=()))

    def _simulate(self, model: Model) -> Matches:
        return simulate_matches(self._by_fields(model), self.typical, self.seed, model.lookalikes)
