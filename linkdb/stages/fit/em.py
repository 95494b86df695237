"""Expectation-maximisation of m, the match rate and the classes of look-alikes."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.model.model import Model, rounded
from linkdb.stages.fit.candidates import Loaded
from linkdb.stages.fit.classes import Classes
from linkdb.stages.fit.maximise import Counts, maximise, with_movers
from linkdb.stages.fit.word_pairs import WordPairs, counts_for, with_word_u, word_u_bits
from linkdb.stages.score.matches import class_of
from linkdb.stages.score.patterns import m_bits
from linkdb.stages.score.weights import Floats

MOST_DRAW = 0.002
"""However far m moves, one simulated match stands for no more than this share, or a few would decide m."""
NO_CHANCE = 500
"""The bits that a pattern loses if it is ruled out."""
SETTLED_BITS = 0.03
"""EM stops when a round moves the average match's weight, and the prior, by less than this."""
PASSING = 0.002
"""Nor does it stop while a round passes this share of the matches to the classes, or back."""
RATE_STEPS, STEPS_CUT, MOST_RATE_GAIN = 30, 4, 2
"""The match rate takes up to this many steps in a round, and so many times fewer after each overshoot. It stops once
its odds have moved by this factor, since the pairs' probabilities are then out of date."""
UNSEEN_TRUST, MOST_UNSEEN = 0.95, 0.9
"""No pair shows the matches under the floor, so EM counts them a little short, lest they feed on themselves.
Nor can they be more than this share."""
RARE, LEAST_EVIDENCE = 0.01, 3.0
"""Matches rarer than this share of the smaller table must add this much log-likelihood, or they count as chance."""


class Mixture:
    """The candidates of `left_rows` sampled records, and simulated pairs that stand for those that were missed."""

    def __init__(self, loaded: Loaded, word_pairs: Mapping[int, WordPairs]) -> None:
        data, left_rows, model, candidates, _, unseen = loaded
        self.data, self.left_rows, self.candidates = data, left_rows, candidates
        missed = unseen.without(class_of(unseen.numbers) > 0)
        self.patterns = np.asfortranarray(np.vstack([candidates.patterns, missed.levels]))
        self.unseen = missed.shares
        # A new m shifts all pairs of a pattern alike, so no pair need be weighed again.
        self.weights = candidates.weights.sum(axis=1)
        self.loaded_bits = m_bits(model, self.patterns).sum(axis=1)
        self.word_pairs, self.counts_for = word_pairs, {i: counts_for(model, candidates, i) for i in word_pairs}
        self.loaded_u_bits = self._u_bits(model)
        self.classes = Classes(loaded, self.counts_for)

    def rule_out(self, patterns: NDArray[np.bool_]) -> None:
        self.loaded_bits += NO_CHANCE * patterns

    def restart(self, model: Model) -> Model:
        """The model with the m that the last probabilities give its new levels. That spares EM its first rounds."""
        return self._with_word_u(maximise(model, self._counts(model, self.unseen)))

    def fit(self, model: Model, rounds: int) -> tuple[Model, Counts]:
        """Run EM from a model with the same levels and classes as the one loaded."""
        candidates, shifts = self.candidates, self._shifts(model)
        steps, drift = RATE_STEPS, 0.0
        for _ in range(rounds):
            last_shifts, last_drift, last_probability = shifts, drift, candidates.probability

            # The E-step.
            unseen = self._unseen_shares(shifts)
            model = replace(model, unseen=rounded(unseen.sum()))
            prior = self._prior(model)
            u_bits = self._u_bits(model)
            weights = self.weights + (shifts + self.loaded_u_bits - u_bits)[candidates.pattern]
            candidates.expect(weights + prior - self.classes.discounts(model))

            # The M-step.
            model = replace(model, match_rate=self._match_rate(model, steps), lookalikes=self.classes.maximise(model))
            counts = self._counts(model, unseen)
            model = self._with_word_u(maximise(model, counts))

            shifts, drift = self._shifts(model), self._prior(model) - prior
            if drift * last_drift < 0:  # the match rate overshot
                steps = max(steps // STEPS_CUT, 1)
            matches = counts.matches.sum()
            moves = np.abs(shifts - last_shifts + u_bits - self._u_bits(model))
            moved = float(moves @ counts.matches[: len(shifts)]) / max(matches, 1)
            is_passing = (
                model.lookalikes and np.abs(candidates.probability - last_probability).sum() > PASSING * matches
            )
            if max(moved, abs(drift)) <= SETTLED_BITS and not is_passing:
                break
        return model, counts

    def could_be_chance(self) -> bool:
        """Whether the tables may well have nobody in common. Left alone, EM lets one look-alike vouch for itself."""
        partnered, records = self.candidates.partnered()
        found = float(records @ partnered)
        # The log-likelihood ratio of a Poisson number of matches to none.
        evidence = float(records @ -np.log(np.maximum(1 - partnered, 1e-4))) - found
        return found < RARE * min(self.left_rows, self.data.right.rows) and evidence < LEAST_EVIDENCE

    def _unseen_shares(self, shifts: Floats) -> Floats:
        """The share of matches that each missed draw stands for now. Without them, m would look better than it is."""
        shifted = self.unseen * np.exp2(shifts[len(self.candidates.patterns) :])
        shares = np.minimum(shifted, np.maximum(self.unseen, MOST_DRAW))
        return np.asarray(shares * (UNSEEN_TRUST * min(1, MOST_UNSEEN / max(shares.sum(), 1e-9))))

    def _counts(self, model: Model, unseen: Floats) -> Counts:
        """The matches found, and the model's share of unseen ones, divided as `unseen` is."""
        found = self.candidates.by_pattern(self.candidates.probability)
        missed = found.sum() * model.unseen / (1 - model.unseen)
        matches = np.append(found, missed * unseen / max(unseen.sum(), 1e-12))
        return with_movers(model, self.data, Counts(self.patterns, matches))

    def _prior(self, model: Model) -> float:
        return model.prior_bits(self.left_rows, self.data.right.rows)

    def _shifts(self, model: Model) -> Floats:
        """How much more each pattern weighs under this model than under the one loaded."""
        return np.asarray(m_bits(model, self.patterns).sum(axis=1) - self.loaded_bits)

    def _u_bits(self, model: Model) -> Floats:
        """For each pattern, log2 of the part of u that EM learns."""
        return np.asarray(word_u_bits(model, self.patterns).sum(axis=1))

    def _with_word_u(self, model: Model) -> Model:
        for i, pairs in self.word_pairs.items():
            matches = self.candidates.probability * self.counts_for[i]
            model = with_word_u(model, i, pairs, self.candidates.levels[:, i], matches, self._prior(model))
        return model

    def _match_rate(self, model: Model, steps: int) -> float:
        """EM moves this slowly. Its next steps need only each record's odds of a partner, so take many at once."""
        partnered, records = self.candidates.partnered()
        sizes, seen = (self.left_rows, self.data.right.rows), 1 - model.unseen
        start, most = model.expected_matches(*sizes) * seen, model.relation.most_matches(*sizes) * seen
        room = 2 * most if model.relation.is_dedupe else self.left_rows
        gain = 1.0  # how many times the prior odds have risen
        for _ in range(steps):
            found = min(float(records @ (partnered * gain / (1 - partnered + partnered * gain))), most)
            gain = found / start * (room - start + 1) / (room - found + 1)
            if not 1 / MOST_RATE_GAIN < gain < MOST_RATE_GAIN:
                break
        return rounded(found / seen / self.left_rows)
