"""Each field's levels during a fit: its bands or likenesses, their u, and m to start from."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.levels import FIRST, TESTS, likeness
from linkdb.model.model import AGREE, Context, Field, Model, rounded
from linkdb.model.spec import Band
from linkdb.stages.fit.bands import DAYS, NUMBERS, learn_bands, with_margin
from linkdb.stages.fit.edges import Edges
from linkdb.stages.fit.generation import generation_level, with_generation
from linkdb.stages.fit.likenesses import learn_levels
from linkdb.stages.fit.trials import Trials
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.counts import with_levels
from linkdb.stages.score.sample import left_sample
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats, Records, bands_in_codes

PLAUSIBLE_M = 0.9
FULL_MARGIN = 0.005
"""With more than this share of matches in the outermost band, the next search looks wider."""
LABELS = ("personal_number", "contact")
"""The gap between two such numbers means nothing."""
LIKELY_PAIRS, LEAST_LIKELY = 4_000, 0.02


class Leveller:
    def __init__(
        self, engine: Engine, data: PreparedTables, model: Model, left: Records, right: Records, seed: int
    ) -> None:
        self.engine, self.data, self.model, self.seed = engine, data, model, seed
        self.trials = Trials(engine, data, model, left, right, seed)
        self.bands: dict[int, list[Band]] = {
            i: [] for i, each in enumerate(data.profiles) if each.learns_bands and model.fields[i].role not in LABELS
        }
        self.alike = {i: _first_levels(f) for i, f in enumerate(model.fields) if data.profiles[i].learns_alike}
        self.alike_gain = dict.fromkeys(self.alike, 0.0)

    def started(self, scorer: Scorer, agreeing: Mapping[int, float]) -> Scorer:
        """The records under a model with its first levels, and a plausible m where `agreeing` has none."""
        model = scorer.model
        fields = tuple(
            replace(f, alike=self._alike(i) if i in self.alike else f.alike) for i, f in enumerate(model.fields)
        )
        scorer = with_levels(self.engine, scorer, replace(model, fields=fields))
        self.trials.run(scorer, [i for i, field in enumerate(fields) if field.alike])
        fields = tuple(
            self._with(i, f, f.bands, f.alike, min(agreeing.get(i, 1), PLAUSIBLE_M)) for i, f in enumerate(fields)
        )
        return scorer.under(replace(model, fields=fields))

    def learn_alike(self, scorer: Scorer, sample: Table, edges: Edges) -> None:
        """Learn likenesses from the likely pairs of a sample of left records."""
        if not self.alike:
            return
        is_likely = edges.probability > LEAST_LIKELY
        probable = self.engine.put(
            mass=edges.probability[is_likely],
            left_record=edges.left_record[is_likely].astype(np.int32),
            right_record=edges.right_record[is_likely].astype(np.int32),
        )
        share = LIKELY_PAIRS / max(edges.probability.sum(), 1)
        few = left_sample(self.engine, sample, self.data.by_values, share, self.seed + 1)
        pairs = self.engine.table("stages/fit/likely", probable=probable, few=few)
        likely = self.trials.run(scorer, list(self.alike), pairs)
        for i, seen in likely.items():
            if not len(seen.mass):
                continue
            tried = self.trials.tried[i]
            costs = {
                k: TESTS[likeness(text).test].cost for k, text in enumerate(tried) if text not in self._generation(i)
            }
            # The search can join on a first level only, and without that it never sees a match whose fields all err.
            typo = tried.index("typo") if "typo" in tried else None
            chosen, self.alike_gain[i] = learn_levels(seen, self.trials.by_chance[i], costs, typo)
            self.alike[i] = tuple(tried[k] for k in chosen) or FIRST.get(self.model.fields[i].kind, ())

    def learn_bands(self, model: Model, edges: Edges) -> bool:
        """Learn bands from the gaps of the likely pairs. Returns whether matches may lie beyond those searched."""

        def learn(i: int) -> tuple[list[Band], float]:
            rows, parent = edges.levels[:, i] > AGREE, model.parent(i)
            parent_disagrees = (
                np.zeros(len(edges)) if parent is None else (edges.levels[:, parent] > AGREE).astype(float)
            )
            gaps = edges.gaps[i][rows], parent_disagrees[rows], edges.probability[rows]
            agreeing = edges.probability[edges.levels[:, i] == AGREE].sum()
            round_gaps = DAYS if model.fields[i].kind == "date" else NUMBERS
            may_lag = not model.relation.is_dedupe  # neither of two duplicates comes first
            return learn_bands(*gaps, agreeing, self.trials.random[i], round_gaps, may_lag)

        grew = False
        for i in self.bands:
            field, (bands, gain) = model.fields[i], learn(i)
            # Gaps and typing errors overlap, so a field takes only the one that says more.
            self.bands[i], before = bands if gain >= self.alike_gain.get(i, 0) else [], self.bands[i]
            is_wider = self.bands[i][-1:] not in ([], before[-1:])
            outermost = field.contexts[-1].m[-2 - len(self._generation(i))] if field.bands else 1
            grew |= is_wider and outermost > FULL_MARGIN
        return grew

    def levelled(self, model: Model, *, margins: bool) -> Model:
        """The model with the levels last learned, and with u counted for each value."""
        fields = list(model.fields)
        for i in self.bands.keys() | self.alike.keys():
            scale, learned = self.data.profiles[i].scale, self.bands.get(i, [])
            bands = tuple((low / scale, high / scale) for low, high in (with_margin(learned) if margins else learned))
            if bands and self._generation(i):
                bands = with_generation(fields[i], bands)
            alike = () if bands else self._alike(i)
            if (bands, alike) != (fields[i].bands, fields[i].alike):
                fields[i] = self._with(i, fields[i], bands, alike, fields[i].contexts[-1].m[AGREE])
        counted = (replace(field, own_u=len(field.levels) > 2 and not field.fixed_u) for field in fields)
        return replace(model, fields=tuple(counted))

    def named(self, model: Model) -> Model:
        """The model, with the fields whose near misses meant nothing called what they are: categories."""
        fields = (
            replace(field, kind="category") if profile.may_be_category and len(field.levels) == 2 else field
            for field, profile in zip(model.fields, self.data.profiles, strict=True)
        )
        return replace(model, fields=tuple(fields))

    def _alike(self, i: int) -> tuple[str, ...]:
        learned = self.alike.get(i, ())
        return (*learned, *(level for level in (*self._swap(i), *self._generation(i)) if level not in learned))

    def _swap(self, i: int) -> tuple[str, ...]:
        """Swapped names look like another person's until they have a level, so they could never be learned."""
        other = {"forename": "surname", "surname": "forename"}.get(self.model.fields[i].role)
        swaps = (f"swapped {field.name}" for field in self.model.fields if field.role == other)
        return tuple(level for level in swaps if level in self.trials.tried[i])[:1]

    def _generation(self, i: int) -> tuple[str, ...]:
        level = generation_level(self.model.fields[i], self.data.profiles[i], self.model.fields)
        return (level,) if level in self.trials.tried[i] else ()

    def _with(self, i: int, field: Field, bands: tuple[Band, ...], alike: tuple[str, ...], agree: float) -> Field:
        if field.fixed_m:
            return replace(field, contexts=(Context((field.fixed_m, 1 - field.fixed_m), (1.0,)),))
        others, shares = len(bands) + len(alike) + 1, np.ones((2, 1))
        if bands:
            shares = self.trials.random[i].shares(list(bands_in_codes(bands, self.data.profiles[i].scale)))
        elif alike:
            shares = self.trials.by_chance[i].shares([self.trials.tried[i].index(text) for text in alike])

        def context(agree: float, u: Floats, given: str | None) -> Context:
            # A field that agrees only by chance starts with no weight at any level.
            rest = u if agree <= self.data.profiles[i].u else np.full(others, 1 / others)
            return Context(
                (max(agree, 1e-9), *map(rounded, max(1 - agree, 1e-6) * rest)), tuple(map(rounded, u)), given
            )

        # Near levels that hold most of a family say only which region a value is in, as the parent's own parent does.
        parent = self.model.parent(i)
        is_regional = parent is not None and self.model.fields[parent].parents and shares[0, -1] < 0.5
        parent_disagrees = [
            context(min(agree, 0.5), shares[0 if is_regional else 1], name) for name in field.parents[:1]
        ]
        return replace(field, bands=bands, alike=alike, contexts=(*parent_disagrees, context(agree, shares[0], None)))


def _first_levels(field: Field) -> tuple[str, ...]:
    return ("typo",) if field.role == "birth_date" and field.kind == "date" else FIRST.get(field.kind, ())
