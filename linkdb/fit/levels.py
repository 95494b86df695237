"""Each field's levels during a fit: its bands or likenesses, their u, and m to start from."""

import numpy as np
from msgspec.structs import replace

from linkdb.engine import Engine
from linkdb.fit.bands import learn_bands, with_margin
from linkdb.fit.em import rounded
from linkdb.fit.likenesses import learn_levels
from linkdb.fit.trials import Trials
from linkdb.likeness import FIRST, TESTS, likeness
from linkdb.model import AGREE, Context, Field, Model
from linkdb.prepare import Data
from linkdb.score.counts import add_texts
from linkdb.score.sample import store_sample
from linkdb.score.weights import Floats, Records, bands_in_codes
from linkdb.spec import Band

PLAUSIBLE_M = 0.9
FULL_MARGIN = 0.005
"""With more than this share of matches in the outermost band, the next search looks wider."""
LIKELY_PAIRS = 4_000


class Leveller:
    def __init__(self, engine: Engine, data: Data, model: Model, left: Records, right: Records, seed: int) -> None:
        self.engine, self.data, self.model, self.seed = engine, data, model, seed
        self.trials = Trials(engine, data, model, left, right, seed)
        self.bands: dict[int, list[Band]] = {i: [] for i, each in enumerate(data.profiles) if each.learns_bands}
        self.alike = {i: FIRST.get(f.kind, ()) for i, f in enumerate(model.fields) if data.profiles[i].learns_alike}
        self.alike_gain = dict.fromkeys(self.alike, 0.0)

    def started(self, model: Model) -> Model:
        """The model with its first levels, and a plausible m."""
        fields = tuple(replace(f, alike=self.alike.get(i, f.alike)) for i, f in enumerate(model.fields))
        add_texts(self.engine, self.data, replace(model, fields=fields))
        self.trials.run([i for i, field in enumerate(fields) if field.alike], likely=False)
        fields = tuple(self._with(i, f, f.bands, f.alike, PLAUSIBLE_M) for i, f in enumerate(fields))
        return replace(model, fields=fields)

    def learn_alike(self, matches: float) -> None:
        """Learn likenesses from the likely pairs, of which there are about `matches`."""
        if not self.alike:
            return
        fields = self.data.by_values
        store_sample(self.engine, "few", "left", "left_sample", fields, LIKELY_PAIRS / max(matches, 1), self.seed + 1)
        self.engine.table("fit/likely")
        likely = self.trials.run(list(self.alike), likely=True)
        self.engine.drop("few", "likely")
        for i, seen in likely.items():
            if not len(seen.mass):
                continue
            tried = self.trials.tried[i]
            costs = [TESTS[likeness(text).test].cost for text in tried]
            chosen, self.alike_gain[i] = learn_levels(seen, self.trials.by_chance[i], costs)
            self.alike[i] = tuple(tried[k] for k in chosen) or FIRST.get(self.model.fields[i].kind, ())

    def learn_bands(self, model: Model) -> bool:
        """Learn bands from the gaps of the likely pairs. Returns whether matches may lie beyond those searched."""

        def learn(i: int) -> tuple[list[Band], float]:
            gaps = self.engine.arrays("fit/gap_counts", i=i, parent=model.parent(i))
            return learn_bands(gaps["gap"], gaps["parted"], gaps["matches"], self.trials.random[i])

        grew = False
        for i, (bands, gain) in zip(list(self.bands), self.engine.each(learn, self.bands), strict=True):
            field = model.fields[i]
            # Gaps and typing errors overlap, so a field takes only the one that says more.
            self.bands[i], before = bands if gain >= self.alike_gain.get(i, 0) else [], self.bands[i]
            is_wider = self.bands[i][-1:] not in ([], before[-1:])
            grew |= is_wider and (not field.bands or field.contexts[-1].m[-2] > FULL_MARGIN)
        return grew

    def levelled(self, model: Model, *, margins: bool) -> Model:
        """The model with the levels last learned."""
        fields = list(model.fields)
        for i in self.bands.keys() | self.alike.keys():
            scale, learned = self.data.profiles[i].scale, self.bands.get(i, [])
            bands = tuple((low / scale, high / scale) for low, high in (with_margin(learned) if margins else learned))
            alike = () if bands else self.alike.get(i, ())
            if (bands, alike) != (fields[i].bands, fields[i].alike):
                fields[i] = self._with(i, fields[i], bands, alike, fields[i].contexts[-1].m[AGREE])
        return replace(model, fields=tuple(fields))

    def named(self, model: Model) -> Model:
        """The model, with the fields whose near misses meant nothing called what they are: categories."""
        fields = (
            replace(field, kind="category") if profile.may_be_category and len(field.levels) == 2 else field
            for field, profile in zip(model.fields, self.data.profiles, strict=True)
        )
        return replace(model, fields=tuple(fields))

    def _with(self, i: int, field: Field, bands: tuple[Band, ...], alike: tuple[str, ...], agree: float) -> Field:
        if field.fixed_m:
            return replace(field, contexts=(Context((field.fixed_m, 1 - field.fixed_m), (1.0,)),))
        others, shares = len(bands) + len(alike) + 1, np.ones((2, 1))
        if bands:
            shares = self.trials.random[i].shares(list(bands_in_codes(bands, self.data.profiles[i].scale)))
        elif alike:
            shares = self.trials.by_chance[i].shares([self.trials.tried[i].index(text) for text in alike])

        def context(agree: float, u: Floats, given: str | None) -> Context:
            return Context((agree, *[max(1 - agree, 1e-6) / others] * others), tuple(map(rounded, u)), given)

        parted = [context(0.5, shares[1], parent) for parent in field.parents[:1]]
        return replace(field, bands=bands, alike=alike, contexts=(*parted, context(agree, shares[0], None)))
