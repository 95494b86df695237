"""Try each field's likenesses on likely pairs and on random ones."""

import operator
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.levels import TRIED
from linkdb.model.model import Field, Model
from linkdb.stages.fit.bands import RandomPairs
from linkdb.stages.fit.generation import generation_level
from linkdb.stages.fit.likenesses import Passed
from linkdb.stages.prepare import PreparedTables, Profile
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Records, resolved

RANDOM_PAIRS, MOST_SWAPS = 2_000, 13
LEAST_VARIATION = 0.2
"""A percentage means something for whole numbers only if their standard deviation is this share of their mean."""


class Trials:
    """Fields of one kind take the same tests, and share a statement: planning it costs more than running it."""

    def __init__(
        self, engine: Engine, data: PreparedTables, model: Model, left: Records, right: Records, seed: int
    ) -> None:
        self.engine, self.data, self.model, self.left, self.right, self.seed = engine, data, model, left, right, seed
        self.random = [self._random_pairs(i) for i in range(len(model.fields))]
        self.tried = [self._tried(i) for i in range(len(model.fields))]
        self.by_chance: dict[int, Passed] = {}

    def run(self, scorer: Scorer, fields: Sequence[int], likely: Table | None = None) -> dict[int, Passed]:
        """Add these fields to `by_chance`, and return their results on any `likely` pairs."""
        new = self._kinds(i for i in fields if i not in self.by_chance)
        jobs = [partial(self._on_random, scorer, kind) for kind in new]
        jobs += [partial(self._passed, scorer, kind, likely) for kind in self._kinds(fields) if likely]
        results = [result.items() for result in self.engine.each(operator.call, jobs)]
        self.by_chance.update(chain(*results[: len(new)]))
        return dict(chain(*results[len(new) :]))

    def _kinds(self, fields: Iterable[int]) -> list[list[int]]:
        kinds: dict[tuple[str, ...], list[int]] = {}
        for i in fields:
            kinds.setdefault(self.tried[i], []).append(i)
        return list(kinds.values())

    def _on_random(self, scorer: Scorer, fields: Sequence[int]) -> dict[int, Passed]:
        draws = [self.random[i].draw(RANDOM_PAIRS, np.random.default_rng(self.seed)) for i in fields]
        left, right = np.concatenate(draws, axis=1)
        pairs = self.engine.put(
            drawn_for=np.repeat(fields, [len(each) for each, _ in draws]),
            left_record=self.left["left_record"][left].astype(np.int32),
            right_record=self.right["right_record"][right].astype(np.int32),
            mass=np.ones(len(left)),
        )
        return self._passed(scorer, fields, pairs, drawn_by_field=True)

    def _passed(
        self, scorer: Scorer, fields: Sequence[int], pairs: Table, drawn_by_field: bool = False
    ) -> dict[int, Passed]:
        field, parent_disagrees, *tests, mass = self.engine.arrays(
            "stages/fit/likenesses",
            scorer=scorer,
            pairs=pairs,
            parents={i: self.model.parent(i) for i in fields},
            likes=resolved(self.model, self.data, self.tried[fields[0]]),
            drawn_by_field=drawn_by_field,
        ).values()
        passes = np.column_stack(tests) > 0
        return {i: Passed(parent_disagrees[field == i], passes[field == i], mass[field == i]) for i in fields}

    def _tried(self, i: int) -> tuple[str, ...]:
        field, profile = self.model.fields[i], self.data.profiles[i]
        if not profile.learns_alike:
            return field.alike
        others = zip(self.model.fields, self.data.profiles, strict=True)
        # A field lists itself, which never passes, so that all of its kind have the same tests.
        texts = [f.name for f, p in others if f.kind == field.kind == "text" and (p.learns_alike or f.alike)]
        own = [text for text in TRIED[field.kind] if _makes_sense(text, field, profile)]
        own += filter(None, [generation_level(field, profile, self.model.fields)])
        return (*own, *(f"swapped {name}" for name in texts[:MOST_SWAPS]))

    def _random_pairs(self, i: int) -> RandomPairs:
        values = self.left[f"l{i}"], self.right[f"r{i}"]
        if (parent := self.model.parent(i)) is None:
            return RandomPairs(*values, *map(np.zeros_like, values))
        return RandomPairs(*values, self.left[f"l{parent}"], self.right[f"r{parent}"])


def _makes_sense(level: str, field: Field, profile: Profile) -> bool:
    """A label has no size, and a quantity no first digits."""
    if field.kind != "number":
        return True
    if level.startswith("relative"):
        is_quantity = not profile.is_year and profile.spread >= LEAST_VARIATION * abs(profile.mean)
        return profile.scale > 1 or (field.role == "none" and is_quantity)
    is_time = profile.is_year or field.role in ("birth_date", "age")
    return profile.scale == 1 and (level == "typo" or not is_time)
