"""Test each field's possible similarity levels on likely pairs and on random ones."""

import operator
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.levels import LONGEST_SPELLED, LevelKind, Suits, parse_level, tried_levels
from linkdb.model.model import Field, Model
from linkdb.model.spec import NAMES
from linkdb.stages.fit.drift import is_quantity
from linkdb.stages.fit.free_text import goes_by_words
from linkdb.stages.fit.generation import generation_level, has_suffixes
from linkdb.stages.fit.random_pairs import RandomPairs
from linkdb.stages.fit.similarities import PassedLevels
from linkdb.stages.prepare import PreparedTables, Profile
from linkdb.stages.score.levels import measured_levels
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Records

RANDOM_PAIRS = 2_000
"""They show u down to about one in so many. Rarer levels are capped by their values' own shares."""
MOST_SWAPS = 13
"""Swaps are tried with the first so many text fields, as their number grows with the square."""
LEAST_PHRASE_SHARE = 0.002
"""Where fewer values have several words, too few matches could show a level on words."""
BEYOND_NEIGHBOURS = ("typo", "tokens 0.6")
"""These are tried for free text, on the values whose words are all too common to have made them neighbours."""


class LevelTests:
    """`left` and `right` are the samples that random pairs are drawn from."""

    def __init__(
        self, engine: Engine, data: PreparedTables, model: Model, left: Records, right: Records, seed: int
    ) -> None:
        self.engine, self.data, self.model, self.seed = engine, data, model, seed
        self.left, self.right = left, right
        self.random_pairs = [self._random_pairs(i) for i in range(len(model.fields))]
        self.tried = [self._tried(i) for i in range(len(model.fields))]
        self.on_random: dict[int, PassedLevels] = {}

    def run(self, scorer: Scorer, fields: Sequence[int], likely: Table | None = None) -> dict[int, PassedLevels]:
        """Add these fields to `on_random`, and return their results on any `likely` pairs."""
        untested = self._grouped(i for i in fields if i not in self.on_random)
        jobs = [partial(self._test_random, scorer, group) for group in untested]
        if likely:
            jobs += [partial(self._test, scorer, group, likely) for group in self._grouped(fields)]
        results = self.engine.each(operator.call, jobs)
        for result in results[: len(untested)]:
            self.on_random |= result
        return {i: passed for result in results[len(untested) :] for i, passed in result.items()}

    def _grouped(self, fields: Iterable[int]) -> list[list[int]]:
        """Fields that try the same levels share a statement, since planning it costs more than running it."""
        groups: dict[tuple[tuple[str, ...], bool], list[int]] = {}
        for i in fields:
            is_long = self.data.profiles[i].longest > LONGEST_SPELLED
            groups.setdefault((self.tried[i], is_long), []).append(i)
        return list(groups.values())

    def _test_random(self, scorer: Scorer, fields: Sequence[int]) -> dict[int, PassedLevels]:
        draws = [self.random_pairs[i].draw(RANDOM_PAIRS, np.random.default_rng(self.seed)) for i in fields]
        left, right = np.concatenate(draws, axis=1)
        pairs = self.engine.put(
            drawn_for=np.repeat(fields, [len(each) for each, _ in draws]),
            left_record=self.left["left_record"][left].astype(np.int32),
            right_record=self.right["right_record"][right].astype(np.int32),
            mass=np.ones(len(left)),
        )
        return self._test(scorer, fields, pairs, drawn_by_field=True)

    def _test(
        self, scorer: Scorer, fields: Sequence[int], pairs: Table, drawn_by_field: bool = False
    ) -> dict[int, PassedLevels]:
        bound = scorer.binder.bind(map(parse_level, self.tried[fields[0]]), fields[0], stacked=True)
        suited = [[i for i in fields if self._suits(level.kind, i)] for level in bound]
        places = [k for k, some in enumerate(suited) if some]
        levels = [bound[k] for k in places]
        field, parent_disagrees, *by_level, mass = self.engine.arrays(
            "stages/fit/level_tests",
            scorer=scorer,
            pairs=pairs,
            parents={i: self.model.parent(i) for i in fields},
            levels=[(bound[k], suited[k]) for k in places],
            measured=measured_levels(levels),
            numbered=[i for i in fields if self.model.fields[i].exact_numbers],
            drawn_by_field=drawn_by_field,
        ).values()
        passes = np.zeros((len(mass), len(bound)), bool)
        passes[:, places] = np.array(by_level).reshape(len(levels), len(mass)).T > 0
        return {i: PassedLevels(parent_disagrees[field == i], passes[field == i], mass[field == i]) for i in fields}

    def _suits(self, kind: LevelKind, i: int) -> bool:
        field, profile = self.model.fields[i], self.data.profiles[i]
        return (
            not profile.learns_alike
            or {
                Suits.ALL: True,
                Suits.NAMES: field.role in NAMES,
                Suits.PHRASES: field.kind == "list" or profile.phrase_share >= LEAST_PHRASE_SHARE,
                Suits.NUMBERED: field.exact_numbers and field.role not in NAMES,
                Suits.SUFFIXED: has_suffixes(field),
            }[kind.suits]
        )

    def _tried(self, i: int) -> tuple[str, ...]:
        field, profile = self.model.fields[i], self.data.profiles[i]
        if not profile.learns_alike:
            return tuple(text for text in field.alike if not parse_level(text).is_by_rare_words)
        if goes_by_words(self.data, i) and field.role not in NAMES:
            return () if profile.is_long else BEYOND_NEIGHBOURS
        tried = tried_levels(field.kind)
        if field.kind == "number":
            tried = [text for text in tried if _suits_number(parse_level(text).kind, field, profile)]
        if self.data.is_one_table:
            tried = [text for text in tried if not parse_level(text).kind.is_one_way]
        if generation := generation_level(field, profile, self.model.fields):
            tried.append(generation)
        if field.kind == "text":
            # A field lists itself, which never passes, so that all text fields try the same levels.
            others = zip(self.model.fields, self.data.profiles, strict=True)
            names = [other.name for other, its in others if other.kind == "text" and (its.learns_alike or other.alike)]
            tried += [f"swapped {name}" for name in names[:MOST_SWAPS]]
        return tuple(tried)

    def _random_pairs(self, i: int) -> RandomPairs:
        left, right, parent = self.left[f"l{i}"], self.right[f"r{i}"], self.model.parent(i)
        if parent is None:
            return RandomPairs(left, right, np.zeros_like(left), np.zeros_like(right))
        return RandomPairs(left, right, self.left[f"l{parent}"], self.right[f"r{parent}"])


def _suits_number(kind: LevelKind, field: Field, profile: Profile) -> bool:
    """A label has no size, and a quantity no first digits."""
    has_fractions = profile.scale > 1
    if kind.is_distance:
        return is_quantity(field, profile)
    is_time = profile.is_year or field.role in ("birth_date", "age")
    return not has_fractions and (kind.is_typing_error or not is_time)
