"""EM's two steps for the classes of look-alikes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.model.model import AGREE, BIT, MISSING, MOST_BITS, Lookalike, Model, rounded
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.fit.candidates import Loaded
from linkdb.stages.fit.lookalikes import MOVED, NEVER, as_ratios, home, staying, telling_count
from linkdb.stages.fit.random_pairs import Positions
from linkdb.stages.fit.siblings import anchor_ratios, as_editions
from linkdb.stages.fit.word_pairs import word_u_bits
from linkdb.stages.score.matches import class_of
from linkdb.stages.score.patterns import class_bits, m_bits, mass_by_level, stranger_shares
from linkdb.stages.score.weights import Floats

PRIOR_PAIRS = 0.5
"""A pseudo-count of a class's pairs. Where the search can hardly see them, it keeps their number as it was."""
RATE_STEPS = 4
"""EM moves a rate slowly, and its next steps need only the pairs' odds. So each round takes this many."""
LARGEST_HOME = 20
"""The most people that a home is taken to hold, on average."""
LEAST_FREE_SHARE = 0.02
"""At least this share of pairs is taken to be free of other matches, since a rate is divided by it."""
NEAR_BITS, LEAST_MATCH_RATE = 2.0, 0.1
"""A class is learned from the pairs whose common fields come within these bits of a link, at this match rate or more.
Weaker pairs do no harm, and are so many that they would draw the class away from those that do."""
LEAST_SHARED = {"place": 0.5, "surname": 0.2, "contact": 0.2, "none": 0.2}
"""A class that has next to nothing in common is only strangers again."""
FIXED_CLASSES = ("twins", "juniors")
"""These differ from matches on so little that, if they could choose what they share, they would take noisy matches."""
ERROR_CLUSTERING = 3.0
"""A class must stand out even if the matches' errors come together this many times as often as the model has it."""

# This only trades speed.
LEAST_MEMBERSHIP = 1e-6
"""A pair that is less likely to be in a class is left out of its sums."""

Mask = NDArray[np.bool_]


class _ClassRows(NamedTuple):
    informative: Mask
    """The rows that the class is learned from."""
    complete: Mask
    """Those that have its home, and enough personal fields. Any other pair might be anything."""
    draws: Positions
    """Its own simulated pairs."""


class Classes:
    """Its rows are the candidates, and then each class's simulated pairs, which stand for those that were missed."""

    # The E-step, `discounts`, sets these, with a row for each class.
    bits: Floats
    """log2 of how much likelier each row is in the class than among strangers."""
    odds: Floats
    """Each candidate's odds of being in the class, against strangers."""
    membership: Floats
    """Its probability of being in the class. The M-step sets this."""

    def __init__(self, loaded: Loaded, counts_for: Mapping[int, Floats]) -> None:
        data, left_rows, model, candidates, drawn, unseen = loaded
        self.data, self.left_rows, self.candidates = data, left_rows, candidates
        self.found = slice(len(candidates))
        if not model.lookalikes:
            return
        drawn = drawn.without(class_of(drawn.numbers) == 0)
        self.patterns = np.asfortranarray(np.vstack([candidates.patterns, drawn.levels]))
        self.pattern = np.append(candidates.pattern, len(candidates.patterns) + np.arange(len(drawn.levels)))
        self.levels = self._by_row(self.patterns)
        self.weights = np.asfortranarray(np.vstack([candidates.weights, drawn.field_weights / BIT]))
        self.unlearned = self.weights - self._learned_bits(model)
        self.counts_for = {i: np.append(counts, np.ones(len(drawn.levels))) for i, counts in counts_for.items()}
        # log2 of how much likelier each simulated pair is among strangers than it was to be drawn.
        drawn_u_bits = m_bits(model, drawn.levels) - drawn.field_weights / BIT
        importance = drawn_u_bits.sum(axis=1) - drawn.drawn_bits
        self.mean_p = {i: _mean(np.exp2(drawn_u_bits[drawn.levels[:, i] == AGREE, i])) for i in counts_for}
        self.importance_bits = np.append(np.zeros(len(candidates)), importance)
        self.is_unseen = np.append(np.zeros(len(candidates), bool), np.isin(drawn.numbers, unseen.numbers))
        self.class_rows = [
            self._rows_of(model, each, len(candidates) + np.flatnonzero(class_of(drawn.numbers) == number))
            for number, each in enumerate(model.lookalikes, 1)
        ]

    def discounts(self, model: Model) -> Floats | float:
        """For each candidate, log2(1 + the sum of the classes' odds against strangers)."""
        if not model.lookalikes:
            return 0.0
        self.weights = self.unlearned + self._learned_bits(model)
        self.bits = np.array([class_bits(model, each, self.levels, self.weights) for each in model.lookalikes])
        shares = np.log2([[each.rate / self.data.right.rows] for each in model.lookalikes])
        self.odds = np.exp2(np.minimum(self.bits[:, self.found] + shares, MOST_BITS))
        return np.asarray(np.log2(1 + self.odds.sum(axis=0)))

    def maximise(self, model: Model) -> tuple[Lookalike, ...]:
        """The classes again, from the pairs that the candidates' probabilities leave to them."""
        if not model.lookalikes:
            return ()
        self.membership = self.odds * ((1 - self.candidates.probability) / (1 + self.odds.sum(axis=0)))
        self.membership *= [each.informative[self.found] for each in self.class_rows]
        return tuple(self._maximised(model, k) for k in range(len(model.lookalikes)))

    def with_evidence(self, model: Model, least: float) -> Model:
        """The model with only the classes that add this much log-likelihood."""

        def evidence(membership: Floats) -> float:
            # Against the other explanations of each pair, and less the pairs that the class is expected to hold.
            rivals = np.maximum(1 - membership + (ERROR_CLUSTERING - 1) * self.candidates.probability, 1e-4)
            return float((np.log(membership + rivals) - np.log(rivals) - membership).sum())

        kept = (each for k, each in enumerate(model.lookalikes) if evidence(self.membership[k]) >= least)
        return replace(model, lookalikes=tuple(kept))

    def _learned_bits(self, model: Model) -> Floats:
        """The part of each weight that EM changes."""
        return self._by_row(m_bits(model, self.patterns) - word_u_bits(model, self.patterns))

    def _by_row[T: np.generic](self, by_pattern: NDArray[T]) -> NDArray[T]:
        """Each row's entry. The transposes keep a field's column together in memory, as it is read whole."""
        return by_pattern.T.take(self.pattern, axis=1).T

    def _rows_of(self, model: Model, lookalike: Lookalike, draws: Positions) -> _ClassRows:
        personal = [i for i, field in enumerate(model.fields) if field.role in IDENTIFYING]
        complete = (self.levels[:, personal] != MISSING).sum(axis=1) >= telling_count(self.data, personal)
        if name := home(lookalike):
            complete &= self.levels[:, model.index(name)] != MISSING
        common = self.weights[:, list(map(model.index, lookalike.shared))].sum(axis=1)
        if lookalike.anchor:  # by its rarity alone, as m there would rise if the class left those pairs to the matches
            anchor = model.index(lookalike.anchor)
            common = common + (self.weights - self._by_row(m_bits(model, self.patterns)))[:, anchor]
        likely = replace(model, match_rate=max(model.match_rate, LEAST_MATCH_RATE))
        is_near = common >= -likely.prior_bits(self.left_rows, self.data.right.rows) - NEAR_BITS
        return _ClassRows(complete & (is_near | bool(lookalike.agrees)), complete, draws)

    def _maximised(self, model: Model, k: int) -> Lookalike:
        lookalike, class_rows = model.lookalikes[k], self.class_rows[k]
        rows, draws = np.flatnonzero(self.membership[k] > LEAST_MEMBERSHIP), class_rows.draws
        shares = self._informative_shares(k)
        unseen_shares = shares * self.is_unseen[draws]
        seen_share = shares.sum() - unseen_shares.sum()
        found = self.membership[k, rows]
        rate = self._rate(model, lookalike, rows, found, seen_share)
        # The class has (found + prior) / (seen share + prior's share) pairs, of which the simulated ones were missed.
        missed = unseen_shares * (found.sum() + PRIOR_PAIRS) / (seen_share + PRIOR_PAIRS / (rate * self.left_rows))

        rows, mass = np.append(rows, draws), np.append(found, missed)
        own = {name: self._ratios(model, lookalike, model.index(name), rows, mass) for name in lookalike.own}
        if lookalike.name in FIXED_CLASSES:
            return replace(lookalike, rate=rate, own=own)
        shared = {name: self._shared(model, lookalike, name, rows, mass) for name in lookalike.shared}
        return replace(
            lookalike, rate=rate, own=own, shared=as_editions(shared) if lookalike.name == "editions" else shared
        )

    def _informative_shares(self, k: int) -> Floats:
        """The share of class k that each of its simulated pairs stands for, or 0 if it is not learned from such."""
        informative, complete, draws = self.class_rows[k]
        logs = self.bits[k, draws] + self.importance_bits[draws]
        shares = np.exp2(logs - logs.max(initial=-np.inf))
        shares /= shares.sum()
        # Values are drawn missing one record at a time, but similar records tend to lack the same ones.
        matches = self.candidates.probability
        complete_among_matches = complete[self.found] @ matches / (matches.sum() + 1)
        lift = complete_among_matches / max(shares @ complete[draws], 1e-12)
        return np.asarray(shares * informative[draws] * max(lift, 1))

    def _rate(self, model: Model, lookalike: Lookalike, rows: Positions, membership: Floats, seen: float) -> float:
        """From the probabilities that its pairs are in it. They are the share `seen` of the class."""
        # A later occupant takes the place of a match, so the class may be commoner among the records that have none.
        free, free_share = np.ones(len(self.candidates)), 1.0
        name = home(lookalike)
        if name and self.data.profiles[model.index(name)].u * self.data.right.rows < LARGEST_HOME:
            free, free_share = self.candidates.free(self.left_rows, self.data.right.rows)
        free_share = max(free_share, LEAST_FREE_SHARE)
        gain = 1.0  # how many times the rate has risen
        for _ in range(RATE_STEPS):
            found = membership * gain / (1 + membership * (gain - 1))
            pairs = max(float(found.sum()), float(found @ free[rows]) / free_share)
            gain = (pairs + PRIOR_PAIRS) / (lookalike.rate * self.left_rows * seen + PRIOR_PAIRS)
        records_each = 1 + model.match_rate if model.relation.is_dedupe else 1
        return rounded(min(gain * lookalike.rate, LARGEST_HOME * records_each / free_share))

    def _shared(self, model: Model, lookalike: Lookalike, name: str, rows: Positions, mass: Floats) -> float:
        """The share of the class that has the field in common. The share that it had counts as one more pair."""
        before = lookalike.shared[name]
        if before == 1:
            return before
        i = model.index(name)
        mass = mass * (self.levels[rows, i] != MISSING)
        odds = before * np.exp2(self.weights[rows, i])
        share = (mass @ (odds / (odds + 1 - before)) + before) / (mass.sum() + 1)
        least = (
            NEVER if lookalike.anchor or lookalike.name == "editions" else LEAST_SHARED.get(model.fields[i].role, NEVER)
        )
        return rounded(min(max(share, least), 1 - MOVED))

    def _ratios(self, model: Model, lookalike: Lookalike, i: int, rows: Positions, mass: Floats) -> tuple[float, ...]:
        """How much likelier each level of field i is in the class than among strangers."""
        field = model.fields[i]
        before = lookalike.own[field.name]
        if field.name == home(lookalike):
            matches = mass_by_level(field, self.candidates.levels[:, i], self.candidates.probability)
            return staying(field, moved=(matches[-1] + 1) / (matches.sum() + 2))
        if lookalike.name == "juniors" or field.kind == "date" or lookalike.anchor not in (None, field.name):
            return before
        strangers = stranger_shares(field, self.data.profiles[i].u)
        if lookalike.anchor:
            strangers[AGREE] = self.mean_p[i] or strangers[AGREE]
            counts = mass_by_level(field, self.levels[rows, i], mass * self.counts_for[i][rows]) + strangers * before
            return anchor_ratios(model, self.data, lookalike, counts / (mass.sum() + 1) / strangers)
        counts = mass_by_level(field, self.levels[rows, i], mass)
        return as_ratios(counts + strangers * before, strangers, field)


def _mean(values: Floats) -> float:
    return float(values.sum() / max(len(values), 1))
