"""u at the levels by rare words. It is far too small for random pairs to show, so all pairs there are counted.

Many of them are matches, which must be taken off. In a link EM finds how many, since a record has one partner. Among
duplicates nothing would hold that figure, so it stays at a first guess.
"""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.model import AGREE, Field, Model, rounded
from linkdb.stages.fit.candidates import Candidates
from linkdb.stages.fit.free_text import is_address, stands_alone
from linkdb.stages.score.patterns import Levels, m_bits, mass_by_level
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats

LINK_GUESSES, DUPLICATE_GUESSES = (0.9, 0.8, 0.5, 0.0), (0.95, 0.8, 0.0, 0.0)
"""The chance that neighbours are a match, by their difference. If words differ, it is multiplied by the square of their
similarity."""
ADDRESS_GUESSES = (0.95, 0.0, 0.0, 0.0)
"""The same for duplicates of an address."""
FIRST_AT_EACH, FIRST_UNLIKE, FIRST_UNLIKE_TITLES = 0.01, 0.1, 0.005
"""The share of matches at each level to start from, over those guessed, and the share that are no neighbours at all.
Where a title is all that there is, no pair could ever correct that last figure."""
MOST_CONTRAST_ODDS = 0.5
PRIOR_PAIRS = 1.0
"""A pseudo-count of strangers at each level."""


@dataclass(frozen=True)
class WordPairs:
    """One field's pairs at each of its levels by rare words, each counted as one over its rivals."""

    at_level: Floats
    guessed: Floats
    """Those that look like matches."""
    agreeing: float
    """The same for the pairs that agree."""
    compared: float
    """All the pairs that have both values."""

    def u(self, matches: Floats) -> Floats:
        return np.minimum((np.maximum(self.at_level - matches, 0) + PRIOR_PAIRS) / (self.compared + PRIOR_PAIRS), 1)


def count_word_pairs(engine: Engine, scorer: Scorer, left: Table, right: Table) -> dict[int, WordPairs]:
    """For each field that has such levels."""
    is_dedupe = scorer.model.relation.is_dedupe

    def count(i: int) -> WordPairs:
        numbers, profile = scorer.model.fields[i].word_levels, scorer.data.profiles[i]
        rows = engine.rows(
            "stages/fit/word_pairs",
            i=i,
            neighbours=scorer.neighbours[i],
            levels={number: scorer.comparisons[i].similarities[number - 1] for number in numbers},
            left=left,
            right=right,
            counted=scorer.data.counted,
            guesses=_guesses(scorer, i),
            is_dedupe=is_dedupe,
        )
        counted = {level: counts for level, *counts in rows}
        at_level, guessed = np.array([counted.get(number, (0, 0)) for number in numbers], float).T
        compared = left.size * right.size * (1 - profile.left_missing) * (1 - profile.right_missing)
        return WordPairs(at_level, guessed, counted.get(AGREE, (0, 0))[1], compared)

    return {i: count(i) for i in scorer.neighbours}


def _guesses(scorer: Scorer, i: int) -> tuple[float, ...]:
    if not scorer.model.relation.is_dedupe:
        return LINK_GUESSES
    return ADDRESS_GUESSES if is_address(scorer.data, i) else DUPLICATE_GUESSES


def first_m(field: Field, pairs: WordPairs) -> tuple[float, ...]:
    """Matches are first taken to be as the guessed ones are, with a few at each level."""
    counts = np.zeros(len(field.levels))
    counts[AGREE], counts[field.word_levels] = pairs.agreeing, pairs.guessed
    counts += (counts.sum() + 1) * FIRST_AT_EACH
    counts[-1] = counts.sum() * (FIRST_UNLIKE_TITLES if field.role == "title" else FIRST_UNLIKE)
    return tuple(map(rounded, counts / counts.sum()))


def counts_for(model: Model, candidates: Candidates, i: int) -> Floats:
    """What each candidate counts for in field i. Its rivals show in its weight under the model that weighed it."""
    field, levels = model.fields[i], candidates.levels[:, i]
    unrivalled = (m_bits(model, candidates.patterns) - word_u_bits(model, candidates.patterns))[candidates.pattern, i]
    rivals = np.exp2(unrivalled - candidates.weights[:, i])
    partners = 0 if model.relation.is_dedupe else 1
    return np.asarray(np.where(np.isin(levels, field.word_levels), 1 / np.maximum(rivals.round() - partners, 1), 1))


def with_word_u(model: Model, i: int, pairs: WordPairs, levels: Levels, matches: Floats, prior: float) -> Model:
    """The model with field i's u, from the candidates' `levels` in it, and what they count for as matches."""
    field = model.fields[i]
    found = pairs.guessed if model.relation.is_dedupe else mass_by_level(field, levels, matches)[field.word_levels]
    learned = dict(zip(field.word_levels, map(rounded, pairs.u(found)), strict=True))
    if stands_alone(field, model.fields):
        learned |= {level: max(learned[level], least) for level, least in _least_u(field, prior).items()}
    contexts = (replace(c, u=tuple(learned.get(level, u) for level, u in enumerate(c.u, 1))) for c in field.contexts)
    return replace(model, fields=(*model.fields[:i], replace(field, contexts=tuple(contexts)), *model.fields[i + 1 :]))


def _least_u(title: Field, prior: float) -> dict[int, float]:
    """Titles with contrasting words are no match by themselves, even if both records have no other partner left."""
    levels = (number for number, level in enumerate(title.similarities, 1) if level.kind.name == "contrasting_words")
    return {level: rounded(min(title.contexts[-1].m[level] * 2**prior / MOST_CONTRAST_ODDS, 1)) for level in levels}


def word_u_bits(model: Model, levels: Levels) -> Floats:
    """For each pair and field, log2(u) at a level by rare words, and 0 at any other."""
    bits = np.zeros(levels.shape, order="F")
    for i, field in enumerate(model.fields):
        for level in field.word_levels:
            bits[levels[:, i] == level, i] = np.log2(field.contexts[-1].u[level - 1])
    return bits
