"""Expectation-maximisation of m and the match rate, on one-to-one probabilities."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.engine import Engine
from linkdb.model import AGREE, MISSING, Field, Model
from linkdb.prepare import Data
from linkdb.score.matches import Levels, Matches, context_of
from linkdb.score.probabilities import expected_matches, most_matches, prior_bits
from linkdb.score.weights import Floats

PRIOR_AGREE, PRIOR_OTHER = 2.0, 0.5
"""Pseudo-counts of matches that agree, and that do not. They keep every weight finite."""
SETTLED_BITS = 0.03
"""EM stops when a round moves the average match's weight, and the prior, by less than this."""
MOST_MESSAGES, UNSETTLED = 5, 0.01
RATE_STEPS, BARRED = 30, -1000.0
UNSEEN_TRUST, MOST_UNSEEN = 0.95, 0.9
"""No pair shows the matches under the floor, so EM counts them a little short, lest they feed on themselves."""
RARE, LEAST_EVIDENCE = 0.01, 3.0
"""Matches rarer than this share of the smaller table must add this much log-likelihood, or they count as chance."""


@dataclass(frozen=True)
class Counts:
    """The matches expected to show each pattern of levels."""

    patterns: Levels
    matches: Floats


class Edges:
    """The candidate pairs of a sample of left records, in the engine's table `edges`."""

    def __init__(self, engine: Engine, data: Data) -> None:
        self.engine, self.data, self.left_rows, self.resumed = engine, data, 0, False

    def load(self, model: Model, unseen: Matches) -> None:
        """Take up the table `pairs`. `unseen` holds the imagined matches that its search would have missed."""
        self.engine.table("fit/levelled", fields=len(model.fields))
        self.engine.table("fit/edges", resumed=self.resumed)
        _, *levels = self.engine.arrays("fit/patterns", fields=len(model.fields)).values()
        self.seen, self.unseen, self.resumed = len(levels[0]), unseen.shares, True
        self.patterns = np.asfortranarray(np.vstack([np.column_stack(levels), unseen.levels]), np.int64)
        self.barred = np.zeros(self.seen)
        if model.relation == "duplicates":
            possible = _mostly_alike(model, self.patterns) & _personally_alike(model, self.patterns)
            self.barred, self.unseen = np.where(possible[: self.seen], 0, BARRED), self.unseen * possible[self.seen :]
        self.loaded_bits = match_bits(model, self.patterns)

    def restart(self, model: Model) -> Model:
        """The model with the m that the last probabilities give its new levels. That spares EM its first rounds."""
        return maximise(model, self._counts(model, self.engine.arrays("fit/pattern_counts")["matches"], self.unseen))

    def fit(self, model: Model, rounds: int) -> tuple[Model, Counts]:
        """Run EM from a model with the same levels as the one loaded."""
        shifts = match_bits(model, self.patterns) - self.loaded_bits
        steps, drift = RATE_STEPS, 0.0
        for _ in range(rounds):
            # Without the matches under the floor, m would look better than it is.
            unseen = self.unseen * np.exp2(shifts[self.seen :])
            unseen *= UNSEEN_TRUST * min(1, MOST_UNSEEN / max(unseen.sum(), 1e-9))
            model = replace(model, unseen=rounded(unseen.sum()))
            found = self._expect(model, shifts[: self.seen])
            prior, before = self._prior(model), shifts
            model = replace(model, match_rate=self._match_rate(model, steps))
            counts = self._counts(model, found, unseen)
            model = maximise(model, counts)
            shifts = match_bits(model, self.patterns) - self.loaded_bits
            moved = float(np.abs(shifts - before) @ counts.matches) / max(counts.matches.sum(), 1)
            last_drift, drift = drift, self._prior(model) - prior
            if drift * last_drift < 0:  # the last step overshot
                steps = max(steps // 4, 1)
            if max(moved, abs(drift)) <= SETTLED_BITS:
                break
        return model, counts

    def could_be_chance(self, model: Model) -> bool:
        """Whether the tables may well have nobody in common. Left alone, EM lets one look-alike vouch for itself."""
        partnered, records = self.engine.arrays("fit/partnered", by_pair=model.relation == "duplicates").values()
        found = float(records @ partnered)
        # The log-likelihood ratio of a Poisson number of matches to none.
        evidence = float(records @ -np.log(np.maximum(1 - partnered, 1e-4))) - found
        return found < RARE * min(self.left_rows, self.data.right.rows) and evidence < LEAST_EVIDENCE

    def _counts(self, model: Model, found: Floats, unseen: Floats) -> Counts:
        """The matches found, and the model's share of unseen ones, divided as `unseen` is."""
        missed = found.sum() * model.unseen / (1 - model.unseen)
        return Counts(self.patterns, np.append(found, missed * unseen / max(unseen.sum(), 1e-12)))

    def _prior(self, model: Model) -> float:
        return prior_bits(model, self.left_rows, self.data.right.rows)

    def _expect(self, model: Model, shifts: Floats) -> Floats:
        """The matches of each pattern. A new m shifts all pairs of a pattern alike, so the engine needs only that."""
        self.engine.put("shifts", pattern=np.arange(self.seen), bits=shifts + self._prior(model) + self.barred)
        # Messages that lag behind a rising match rate promise right records twice, and so raise it further.
        for _ in range(MOST_MESSAGES):
            self.engine.table("fit/expected", "edges", relation=model.relation)
            matches, unsettled = self.engine.arrays("fit/pattern_counts").values()
            if abs(unsettled.sum()) <= UNSETTLED * matches.sum():
                break
        return matches

    def _match_rate(self, model: Model, steps: int) -> float:
        """EM moves this slowly. Its next steps need only each record's odds of a partner, so take many at once."""
        partnered, records = self.engine.arrays("fit/partnered", by_pair=model.relation == "duplicates").values()
        sizes, seen, gain = (self.left_rows, self.data.right.rows), 1 - model.unseen, 1.0
        start, most = expected_matches(model, *sizes) * seen, most_matches(model, *sizes) * seen
        room = 2 * most if model.relation == "duplicates" else self.left_rows
        for _ in range(steps):
            found = min(float(records @ (partnered * gain / (1 - partnered + partnered * gain))), most)
            gain = found / start * (room - start + 1) / (room - found + 1)
            if not 0.5 < gain < 2:
                break
        return rounded(found / seen / self.left_rows)


def _mostly_alike(model: Model, patterns: Levels) -> NDArray[np.bool_]:
    """Whether half of the fields agree, a near miss counting half.

    No rival limits a record's duplicates, so without this EM can take neighbours or namesakes for the matches.
    """
    near = (patterns > AGREE) & (patterns < [field.levels[-1] for field in model.fields])
    return np.asarray(2 * (patterns == AGREE).sum(axis=1) + near.sum(axis=1) >= (patterns != MISSING).sum(axis=1))


def _personally_alike(model: Model, patterns: Levels) -> NDArray[np.bool_]:
    """Whether one of the fields that tell housemates apart is alike, if there are any."""
    alike = [~np.isin(patterns[:, i], [MISSING, *levels]) for i, levels in model.impersonal_levels.items()]
    return np.asarray(np.any(alike, axis=0) if alike else True)


def match_bits(model: Model, patterns: Levels) -> Floats:
    """log2 of each pattern's probability among matches, given its missing values."""
    bits = np.zeros(len(patterns))
    for i, field in enumerate(model.fields):
        # The last column, which level -1 picks, is for missing values.
        table = np.log2([(*context.m, 1) for context in field.contexts])
        bits += table[context_of(model, field, patterns), patterns[:, i]]
    return bits


def maximise(model: Model, counts: Counts) -> Model:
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
    for context, row in zip(field.contexts, table, strict=True):
        # Where another field has already disagreed, there is no reason to expect this one to agree.
        agree = PRIOR_AGREE if context.given is None else PRIOR_OTHER
        smoothed = row + np.array([agree, *(PRIOR_OTHER * (np.array(context.u) + 1 / others) / 2)])
        contexts.append(replace(context, m=tuple(map(rounded, smoothed / smoothed.sum()))))
    return replace(field, contexts=tuple(contexts))


def rounded(share: float) -> float:
    """Five figures, so that the order in which threads added up does not show in the model."""
    return float(f"{share:.5g}")
