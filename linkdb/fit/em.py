"""Expectation-maximisation of m, the match rate and the classes of look-alikes."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.fit.classes import Classes
from linkdb.fit.edges import Edges
from linkdb.fit.generation import has_generation
from linkdb.model import MISSING, Field, Model, rounded
from linkdb.prepare import Data
from linkdb.score.matches import Matches, class_of
from linkdb.score.patterns import Levels, context_of, m_bits
from linkdb.score.probabilities import expected_matches, most_matches, prior_bits
from linkdb.score.weights import Floats
from linkdb.spec import IDENTIFYING

PRIOR_AGREE, PRIOR_OTHER = 2.0, 0.5
"""Pseudo-counts of matches that agree, and that do not. They keep every weight finite."""
LEAST_MOVERS = 0.06
"""At least this share of matches has moved house. The personal fields may be too weak to show any of them."""
MOST_DRAW = 0.002
"""However far m moves, one imagined match stands for no more than this share, or a few would decide m."""
NO_CHANCE = 500
SETTLED_BITS = 0.03
"""EM stops when a round moves the average match's weight, and the prior, by less than this."""
RATE_STEPS = 30
UNSEEN_TRUST, MOST_UNSEEN = 0.95, 0.9
"""No pair shows the matches under the floor, so EM counts them a little short, lest they feed on themselves."""
RARE, LEAST_EVIDENCE = 0.01, 3.0
"""Matches rarer than this share of the smaller table must add this much log-likelihood, or they count as chance."""
PASSING = 0.002
MOST_UNLIKE = {"forename": 0.3, "full_name": 0.3, "birth_date": 0.15, "personal_number": 0.15, "sex": 0.1}
"""The most that matches are taken to differ on a field of each role, or to be only loosely alike."""
LOOSE = 0.05
"""A level is loose if this share of strangers passes it."""


@dataclass(frozen=True)
class Counts:
    """The matches expected to show each pattern of levels."""

    patterns: Levels
    matches: Floats


class Mixture:
    """The edges of `left_rows` sampled records, and the imagined pairs that stand for those which its search missed."""

    def __init__(self, data: Data, left_rows: int, model: Model, edges: Edges, drawn: Matches, unseen: Matches) -> None:
        self.data, self.left_rows, self.edges, self.seen = data, left_rows, edges, len(edges.patterns)
        missed = unseen.without(class_of(unseen.numbers) > 0)
        self.patterns = np.asfortranarray(np.vstack([edges.patterns, missed.levels]))
        # A new m shifts all pairs of a pattern alike.
        self.loaded_bits, self.weights = m_bits(model, self.patterns).sum(axis=1), edges.weights.sum(axis=1)
        self.unseen, self.classes = missed.shares, Classes(data, left_rows, model, edges, drawn, unseen)

    def rule_out(self, patterns: NDArray[np.bool_]) -> None:
        self.loaded_bits += NO_CHANCE * patterns

    def restart(self, model: Model) -> Model:
        """The model with the m that the last probabilities give its new levels. That spares EM its first rounds."""
        return maximise(model, self._counts(model, self.unseen))

    def fit(self, model: Model, rounds: int) -> tuple[Model, Counts]:
        """Run EM from a model with the same levels and classes as the one loaded."""
        shifts, steps, drift = self._shifts(model), RATE_STEPS, 0.0
        for _ in range(rounds):
            # Without the matches under the floor, m would look better than it is.
            unseen = np.minimum(self.unseen * np.exp2(shifts[self.seen :]), np.maximum(self.unseen, MOST_DRAW))
            unseen *= UNSEEN_TRUST * min(1, MOST_UNSEEN / max(unseen.sum(), 1e-9))
            model = replace(model, unseen=rounded(unseen.sum()))
            prior, before, chances = self._prior(model), shifts, self.edges.probability
            self.edges.expect(self.weights + shifts[self.edges.pattern] + prior - self.classes.discounts(model))
            model = replace(model, match_rate=self._match_rate(model, steps), lookalikes=self.classes.maximise(model))
            counts = self._counts(model, unseen)
            model = maximise(model, counts)
            shifts = self._shifts(model)
            moved = float(np.abs(shifts - before) @ counts.matches) / max(counts.matches.sum(), 1)
            last_drift, drift = drift, self._prior(model) - prior
            if drift * last_drift < 0:  # the last step overshot
                steps = max(steps // 4, 1)
            # Pairs pass slowly between the matches and a class, with little change in the average weight.
            passing = np.abs(self.edges.probability - chances).sum() > PASSING * counts.matches.sum()
            if max(moved, abs(drift)) <= SETTLED_BITS and not (model.lookalikes and passing):
                break
        return model, counts

    def could_be_chance(self) -> bool:
        """Whether the tables may well have nobody in common. Left alone, EM lets one look-alike vouch for itself."""
        partnered, records = self.edges.partnered()
        found = float(records @ partnered)
        # The log-likelihood ratio of a Poisson number of matches to none.
        evidence = float(records @ -np.log(np.maximum(1 - partnered, 1e-4))) - found
        return found < RARE * min(self.left_rows, self.data.right.rows) and evidence < LEAST_EVIDENCE

    def _counts(self, model: Model, unseen: Floats) -> Counts:
        """The matches found, and the model's share of unseen ones, divided as `unseen` is."""
        found = self.edges.by_pattern(self.edges.probability)
        missed = found.sum() * model.unseen / (1 - model.unseen)
        matches = np.append(found, missed * unseen / max(unseen.sum(), 1e-12))
        return Counts(self.patterns, matches)

    def _prior(self, model: Model) -> float:
        return prior_bits(model, self.left_rows, self.data.right.rows)

    def _shifts(self, model: Model) -> Floats:
        return np.asarray(m_bits(model, self.patterns).sum(axis=1) - self.loaded_bits)

    def _match_rate(self, model: Model, steps: int) -> float:
        """EM moves this slowly. Its next steps need only each record's odds of a partner, so take many at once."""
        partnered, records = self.edges.partnered()
        sizes, seen, gain = (self.left_rows, self.data.right.rows), 1 - model.unseen, 1.0
        start, most = expected_matches(model, *sizes) * seen, most_matches(model, *sizes) * seen
        room = 2 * most if model.relation == "duplicates" else self.left_rows
        for _ in range(steps):
            found = min(float(records @ (partnered * gain / (1 - partnered + partnered * gain))), most)
            gain = found / start * (room - start + 1) / (room - found + 1)
            if not 0.5 < gain < 2:
                break
        return rounded(found / seen / self.left_rows)


def maximise(model: Model, counts: Counts) -> Model:
    counts = _with_movers(model, counts) if model.lookalikes else counts
    fields = (field if field.fixed_m else _with_m(model, field, counts) for field in model.fields)
    return replace(model, fields=tuple(fields))


def level_counts(model: Model, field: Field, counts: Counts) -> Floats:
    """The matches at each of a field's levels, with a row for each context."""
    level, width = counts.patterns[:, model.index(field.name)], len(field.levels)
    cells = context_of(model, field, counts.patterns) * width + np.maximum(level, 0)
    table = np.bincount(cells, counts.matches * (level != MISSING), len(field.contexts) * width)
    return table.astype(float).reshape(-1, width)


def _with_m(model: Model, field: Field, counts: Counts) -> Field:
    table, others = level_counts(model, field, counts), len(field.levels) - 1
    contexts = []
    if _errs_alone(model, field):
        table[:] = table.sum(axis=0)
    for context, row in zip(field.contexts, table, strict=True):
        # Where another field has already disagreed, there is no reason to expect this one to agree.
        agree = PRIOR_AGREE if context.given is None or _errs_alone(model, field) else PRIOR_OTHER
        smoothed = row + np.array([agree, *(PRIOR_OTHER * (np.array(context.u) + 1 / others) / 2)])
        if has_generation(field):
            smoothed[-1] = min(smoothed[-1], (smoothed[-2] + 1) * context.u[-1] / context.u[-2])
        if field.role in MOST_UNLIKE and (context.given is None or _errs_alone(model, field)):
            smoothed = _plausible(field, smoothed)
        contexts.append(replace(context, m=tuple(map(rounded, smoothed / smoothed.sum()))))
    return replace(field, contexts=tuple(contexts))


def _with_movers(model: Model, counts: Counts) -> Counts:
    places = [i for i, field in enumerate(model.fields) if field.role in ("place", "contact")]
    mover = np.array([field.levels[-1] if i in places else MISSING for i, field in enumerate(model.fields)])
    levels = counts.patterns[:, places]
    moved = counts.matches @ ((levels == mover[places]) | (levels == MISSING)).all(axis=1)
    lacking = max(LEAST_MOVERS * counts.matches.sum() - moved, 0)
    return Counts(np.asfortranarray(np.vstack([counts.patterns, mover])), np.append(counts.matches, lacking))


def _errs_alone(model: Model, field: Field) -> bool:
    """A forename tells the sex, but a match whose sex is wrong is no likelier to have another forename."""
    parents = {model.fields[model.index(name)].role for name in field.parents[:1]}
    return field.role in IDENTIFYING and not parents & {"birth_date", "age", "forename"}


def _plausible(field: Field, counts: Floats) -> Floats:
    """The counts at each level, with the loose ones cut down to what the field's role allows."""
    loose = np.array([False, *(u >= LOOSE and field.kind != "number" for u in field.contexts[-1].u[:-1]), True])
    most = MOST_UNLIKE[field.role] / (1 - MOST_UNLIKE[field.role]) * counts[~loose].sum()
    return np.asarray(counts * np.where(loose, min(most / counts[loose].sum(), 1), 1))
