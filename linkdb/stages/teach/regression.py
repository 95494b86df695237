"""Labels move m, the match rate and the classes' rates, so that pairs like them follow.

EM weighs a few labels as nothing beside thousands of unlabelled pairs, and cannot know what the user means by a match.
So this is a logistic regression on the labels alone, whose prior is the fitted model.
"""

import math

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.model import MOST_RATE, Model, rounded
from linkdb.model.spec import Spec
from linkdb.stages.score.patterns import discounts, m_bits
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats
from linkdb.stages.teach.labels import Labels, take_labels

LEAST_LABELS = 10
"""Fewer could not outweigh the fit."""
LEAST_EXPECTED = 0.25
"""A file with fewer answers that the run would have given, or with only one kind of answer, is a list of corrections.
Its pairs were picked for being wrong, so they say nothing about the pairs that are like them."""
SPREADS = (0.3, 0.7, 1.5)
"""How far the logarithm of a share or a rate may be wrong, as a standard deviation. The labels choose among these."""
LEAST_EVIDENCE = 3.0
"""The log-likelihood by which they must prefer a change. A model that explains them stays exactly as it is."""
SLIPS = 0.02
"""The share of decisions that are taken to be wrong, so that one mistake is no such evidence."""
STEPS, LONGEST_STEP, NUDGE = 12, 1.5, 1e-4
"""For Newton's method: its steps, the most that one moves a logarithm, and the change that gives a derivative."""


def teach(engine: Engine, scorer: Scorer, spec: Spec, decisions: Table) -> Scorer:
    if decisions.size < LEAST_LABELS:
        return scorer
    labels = take_labels(engine, scorer, spec, decisions)
    if labels.is_expected.mean() < LEAST_EXPECTED or labels.is_match.all() or not labels.is_match.any():
        return scorer
    regression = _Regression(scorer, labels)
    evidence, shifts = max((regression.fit(spread) for spread in SPREADS), key=lambda fitted: fitted[0])
    return scorer.under(_rounded(regression.shifted(shifts))) if evidence >= LEAST_EVIDENCE else scorer


class _Regression:
    """Its parameters shift logarithms: of the prior odds, of each class's rate, and of m at each level that is seen."""

    def __init__(self, scorer: Scorer, labels: Labels) -> None:
        self.model, self.labels = scorer.model, labels
        self.sizes = scorer.data.left.rows, scorer.data.right.rows
        learned = (i for i, field in enumerate(self.model.fields) if not field.fixed_m)
        self.seen = [(i, level) for i in learned for level in np.unique(labels.levels[:, i]) if level >= 0]
        self.parameters = 1 + len(self.model.lookalikes) + len(self.seen)

    def fit(self, spread: float) -> tuple[float, Floats]:
        """The best shifts, and the evidence for them against none, by Laplace's approximation."""
        shifts, precision = np.zeros(self.parameters), np.eye(self.parameters) / spread**2
        for _ in range(STEPS):
            log_odds = self._log_odds(shifts)
            slopes = np.column_stack(
                [self._log_odds(shifts + nudge) - log_odds for nudge in NUDGE * np.eye(len(shifts))]
            )
            slopes, p = slopes / NUDGE, _probability(log_odds)
            curvature = precision + slopes.T * (p * (1 - p)) @ slopes
            step = np.linalg.solve(curvature, slopes.T @ (self.labels.is_match - p) - precision @ shifts)
            shifts += step / max(np.abs(step).max() / LONGEST_STEP, 1)
            if np.abs(step).max() < 0.01:
                break
        price = (shifts @ precision @ shifts + np.linalg.slogdet(curvature * spread**2)[1]) / 2
        return self._likelihood(shifts) - self._likelihood(0 * shifts) - float(price), shifts

    def shifted(self, shifts: Floats) -> Model:
        model, factors = self.model, np.exp(shifts)
        of_classes, of_levels = np.split(factors[1:], [len(model.lookalikes)])
        by_level = [np.ones(len(field.levels)) for field in model.fields]
        for (i, level), factor in zip(self.seen, of_levels, strict=True):
            by_level[i][level] = factor
        fields = (
            replace(field, contexts=tuple(replace(c, m=tuple(c.m * own / (c.m @ own))) for c in field.contexts))
            for field, own in zip(model.fields, by_level, strict=True)
        )
        classes = (replace(each, rate=each.rate * by) for each, by in zip(model.lookalikes, of_classes, strict=True))
        most, matches = model.relation.most_matches(*self.sizes), model.expected_matches(*self.sizes)
        matches *= factors[0] * most / (most - matches + matches * factors[0])
        return replace(model, fields=tuple(fields), lookalikes=tuple(classes), match_rate=matches / self.sizes[0])

    def _log_odds(self, shifts: Floats) -> Floats:
        model, labels = self.shifted(shifts), self.labels
        weights = labels.u_bits + m_bits(model, labels.levels)
        bits = weights.sum(axis=1) - discounts(model, labels.levels, weights, self.sizes[1])
        return np.asarray(math.log(2) * (bits + model.prior_bits(*self.sizes)) + labels.context)

    def _likelihood(self, shifts: Floats) -> float:
        p = SLIPS + (1 - 2 * SLIPS) * _probability(self._log_odds(shifts))
        return float(np.log(np.where(self.labels.is_match, p, 1 - p)).sum())


def _probability(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def _rounded(model: Model) -> Model:
    fields = (
        replace(field, contexts=tuple(replace(c, m=tuple(map(rounded, c.m))) for c in field.contexts))
        for field in model.fields
    )
    classes = (replace(each, rate=rounded(min(each.rate, MOST_RATE))) for each in model.lookalikes)
    return replace(model, fields=tuple(fields), lookalikes=tuple(classes), match_rate=rounded(model.match_rate))
