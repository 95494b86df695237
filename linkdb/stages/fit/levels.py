"""Each field's levels during a fit: its bands or similarity levels, their u, and m to start from."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.levels import STARTING_LEVELS, parse_level
from linkdb.model.model import AGREE, Context, Field, Model, rounded
from linkdb.model.spec import Band
from linkdb.stages.fit.bands import DAYS, NUMBERS, Gaps, learn_bands, with_margin
from linkdb.stages.fit.candidates import Candidates
from linkdb.stages.fit.drift import FIRST_AGREEING, FIRST_DAYS, FIRST_RATIOS, drifting_fields, drifting_m
from linkdb.stages.fit.free_text import word_levels
from linkdb.stages.fit.generation import generation_level, has_suffixes, with_generation
from linkdb.stages.fit.level_tests import LevelTests
from linkdb.stages.fit.similarities import PassedLevels, choose_levels
from linkdb.stages.fit.spellings import learn_spellings
from linkdb.stages.fit.word_pairs import WordPairs, count_word_pairs, first_m
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.counts import with_levels
from linkdb.stages.score.sample import left_sample
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats, Records, bands_in_codes
from linkdb.stages.score.words import reads_words, with_nicknames, with_words

STARTING_M, STARTING_M_WITHOUT_PARENT = 0.9, 0.5
"""EM starts from matches that mostly agree, and from even chances where the first parent does not."""
FULL_MARGIN = 0.005
"""With more than this share of matches in the outermost band, the next search looks wider."""
FEW_MATCHES = 100
LEVELS_FOR_FEW = ("typo", "jaro_winkler 0.88", "jaro_winkler 0.8", "jaro_winkler 0.7")
"""So few matches cannot show which levels text needs, so it takes those that most does."""
UNORDERED_ROLES = ("personal_number", "contact")
"""The gap between two such numbers means nothing."""
LIKELY_PAIRS, LEAST_LIKELY = 4_000, 0.02
"""Every possible level is tested on about this many matches, which is slow. Less probable pairs would add little."""


class LevelLearner:
    """Holds the levels last learned for each field that the spec leaves open, until `with_learned_levels`."""

    def __init__(
        self, engine: Engine, data: PreparedTables, model: Model, left: Records, right: Records, seed: int
    ) -> None:
        self.engine, self.data, self.model, self.seed = engine, data, model, seed
        self.word_levels: dict[int, tuple[str, ...]] = {}
        self.word_pairs: dict[int, WordPairs] = {}
        self.spellings: dict[int, dict[str, str]] = {}
        self.tests = LevelTests(engine, data, model, left, right, seed)
        self.bands: dict[int, list[Band]] = {}
        self.similarities: dict[int, tuple[str, ...]] = {}
        for i, (field, profile) in enumerate(zip(model.fields, data.profiles, strict=True)):
            if profile.learns_bands and field.role not in UNORDERED_ROLES:
                self.bands[i] = []
            if profile.learns_alike:
                self.word_levels[i] = word_levels(data, i)
                self.similarities[i] = () if self.word_levels[i] else _starting_levels(field)
            if field.kind == "text" and (profile.learns_alike or reads_words(field)):
                self.spellings[i] = {}
        self.drifting = drifting_fields(data)
        for i in self.drifting & self.bands.keys():
            if model.fields[i].kind == "date":
                self.bands[i] = FIRST_DAYS
            else:
                self.similarities[i] = FIRST_RATIOS
        self.similarity_gain = dict.fromkeys(self.similarities, 0.0)

    def start(self, scorer: Scorer, agreeing: Mapping[int, float]) -> Scorer:
        """The records under a model with its first levels, and a plausible m where `agreeing` has none."""
        model, fields = scorer.model, list(scorer.model.fields)
        for i in self.similarities:
            fields[i] = replace(fields[i], bands=tuple(self.bands.get(i, ())), alike=self._all_similarities(i))
        agreeing = {**agreeing, **dict.fromkeys(self.drifting, FIRST_AGREEING)}
        scorer = with_levels(self.engine, scorer, replace(model, fields=tuple(fields)))
        if any("nickname" in tried for tried in self.tests.tried):
            scorer = with_nicknames(self.engine, scorer)
        self.tests.run(scorer, [i for i, field in enumerate(fields) if field.alike])
        self.word_pairs = count_word_pairs(self.engine, scorer, scorer.left, scorer.right)
        started = (self._with_contexts(i, field, min(agreeing.get(i, 1), STARTING_M)) for i, field in enumerate(fields))
        return scorer.under(replace(model, fields=tuple(started)))

    def learn_similarities(self, scorer: Scorer, sample: Table, candidates: Candidates) -> Scorer:
        """From the likely pairs of a sample of left records. Returns the records with the spellings that they show."""
        if not self.similarities and not self.spellings:
            return scorer
        likely = self._likely_pairs(sample, candidates)
        if self.spellings:
            scorer = self._learn_spellings(scorer, likely)
        has_few_matches = candidates.probability.sum() < FEW_MATCHES
        for i, passed in self.tests.run(scorer, list(self.similarities), likely).items():
            if has_few_matches and self.model.fields[i].kind == "text" and not self.word_levels[i]:
                self.similarities[i] = LEVELS_FOR_FEW
            elif len(passed.mass):
                self._choose_similarities(i, passed)
        return scorer

    def learn_bands(self, model: Model, candidates: Candidates) -> bool:
        """From the gaps of the likely pairs. Returns whether matches may lie beyond those searched."""
        grew = False
        for i, before in self.bands.items():
            field = model.fields[i]
            bands, gain = learn_bands(
                _gaps(model, i, candidates),
                self.tests.random_pairs[i],
                round_gaps=DAYS if field.kind == "date" else NUMBERS,
                may_lag=not model.relation.is_dedupe,  # neither of two duplicates comes first
            )
            # Gaps and typing errors overlap, so a field takes only the one that says more.
            if gain < self.similarity_gain.get(i, 0):
                bands = []
            self.bands[i] = bands
            if bands and bands[-1:] != before[-1:] and self._outermost_m(i, field) > FULL_MARGIN:
                grew = True
        return grew

    def with_learned_levels(self, model: Model, *, margins: bool) -> Model:
        """The model with the levels last learned, and with u counted for each value."""
        fields = list(model.fields)
        for i in self.bands.keys() | self.similarities.keys():
            field = fields[i]
            bands = self._all_bands(i, field, margins)
            similarities = () if bands else self._all_similarities(i)
            if (bands, similarities) != (field.bands, field.alike):
                agree = field.contexts[-1].m[AGREE]
                fields[i] = self._with_contexts(i, replace(field, bands=bands, alike=similarities), agree)
        for i, spellings in self.spellings.items():
            fields[i] = replace(fields[i], spellings=spellings if reads_words(replace(fields[i], spellings={})) else {})
        counted = (replace(field, own_u=len(field.levels) > 2 and not field.fixed_u) for field in fields)
        return replace(model, fields=tuple(counted))

    def with_categories(self, model: Model) -> Model:
        """The model, with the fields whose near misses meant nothing called what they are: categories."""
        fields = (
            replace(field, kind="category") if profile.may_be_category and len(field.levels) == 2 else field
            for field, profile in zip(model.fields, self.data.profiles, strict=True)
        )
        return replace(model, fields=tuple(fields))

    def _learn_spellings(self, scorer: Scorer, likely: Table) -> Scorer:
        learned = learn_spellings(self.engine, scorer, self.spellings, likely)
        fields = list(scorer.model.fields)
        for i, spellings in learned.items():
            if spellings != self.spellings[i]:
                self.tests.on_random.pop(i, None)
            fields[i] = replace(fields[i], spellings=spellings)
        self.spellings = learned
        return with_words(self.engine, scorer.under(replace(scorer.model, fields=tuple(fields))))

    def _likely_pairs(self, sample: Table, candidates: Candidates) -> Table:
        is_likely = candidates.probability > LEAST_LIKELY
        probable = self.engine.put(
            mass=candidates.probability[is_likely],
            left_record=candidates.left_record[is_likely].astype(np.int32),
            right_record=candidates.right_record[is_likely].astype(np.int32),
        )
        share = LIKELY_PAIRS / max(candidates.probability.sum(), 1)
        few = left_sample(self.engine, sample, self.data.by_values, share, self.seed + 1)
        return self.engine.table("stages/fit/likely", probable=probable, few=few)

    def _choose_similarities(self, i: int, matches: PassedLevels) -> None:
        tried = self.tests.tried[i]
        kinds = {k: parse_level(text).kind for k, text in enumerate(tried) if text != self._generation(i)}
        costs = {k: kind.cost for k, kind in kinds.items()}
        # The search can join on a first level only, and without that it never sees a match whose fields all err.
        typo = next((k for k, kind in kinds.items() if kind.is_typing_error), None)
        chosen, self.similarity_gain[i] = choose_levels(matches, self.tests.on_random[i], costs, first=typo)
        starting = () if self.word_levels[i] else STARTING_LEVELS.get(self.model.fields[i].kind, ())
        self.similarities[i] = tuple(tried[k] for k in chosen) or starting

    def _all_bands(self, i: int, field: Field, margins: bool) -> tuple[Band, ...]:
        """Those learned, in the field's own units, and those that are added to them."""
        learned, scale = self.bands.get(i, []), self.data.profiles[i].scale
        bands = tuple((low / scale, high / scale) for low, high in (with_margin(learned) if margins else learned))
        return with_generation(field, bands) if bands and self._generation(i) else bands

    def _all_similarities(self, i: int) -> tuple[str, ...]:
        """Those learned, and those that the field's role adds."""
        learned = self.similarities.get(i, ())
        junior = "junior" if has_suffixes(self.model.fields[i]) else None
        added = [level for level in (junior, self._swap(i), self._generation(i)) if level and level not in learned]
        return (*self.word_levels.get(i, ()), *learned, *added)

    def _swap(self, i: int) -> str | None:
        """Swapped names look like another person's until they have a level, so they could never be learned."""
        other_role = {"forename": "surname", "surname": "forename"}.get(self.model.fields[i].role)
        swaps = (f"swapped {field.name}" for field in self.model.fields if field.role == other_role)
        return next((level for level in swaps if level in self.tests.tried[i]), None)

    def _generation(self, i: int) -> str | None:
        level = generation_level(self.model.fields[i], self.data.profiles[i], self.model.fields)
        return level if level in self.tests.tried[i] else None

    def _outermost_m(self, i: int, field: Field) -> float:
        """The share of matches in the widest band that was learned, or all of them if there was none."""
        if not field.bands:
            return 1
        return field.contexts[-1].m[-3 if self._generation(i) else -2]

    def _with_contexts(self, i: int, field: Field, agree: float) -> Field:
        """The field with u for its levels, and with m to start from, in which the share `agree` of matches agree."""
        if field.fixed_m:
            return replace(field, contexts=(Context((field.fixed_m, 1 - field.fixed_m), (1.0,)),))
        chance, parent = self.data.profiles[i].u, self.model.parent(i)
        in_family, across_families = self._u(i, field)
        general = _starting_context(agree, chance, in_family, given=None)
        if field.word_levels:
            general = replace(general, m=first_m(field, self.word_pairs[i]))
        elif i in self.drifting and len(field.levels) > 2:
            general = replace(general, m=drifting_m(field, agree))
        if parent is None:
            return replace(field, contexts=(general,))
        # Near levels that hold most of a family say only which region a value is in, as the parent's own parent does.
        is_regional = self.model.fields[parent].parents and in_family[-1] < 0.5
        u = in_family if is_regional else across_families
        parent_disagrees = _starting_context(min(agree, STARTING_M_WITHOUT_PARENT), chance, u, field.parents[0])
        return replace(field, contexts=(parent_disagrees, general))

    def _u(self, i: int, field: Field) -> Floats:
        """How random pairs that do not agree divide among the field's levels: in a family, and across families."""
        if field.bands:
            return self.tests.random_pairs[i].shares(list(bands_in_codes(field.bands, self.data.profiles[i].scale)))
        if not field.alike:
            return np.ones((2, 1))
        others = [self.tests.tried[i].index(text) for text in field.alike if not parse_level(text).is_by_rare_words]
        u = self.tests.on_random[i].shares(others)
        word_u = self.word_pairs[i].u(self.word_pairs[i].guessed) if field.word_levels else ()
        for place, level in enumerate(field.word_levels):
            u = np.insert(u, level - 1, word_u[place], axis=1)
        return u


def _starting_levels(field: Field) -> tuple[str, ...]:
    if field.role == "birth_date" and field.kind == "date":
        return ("typo",)
    return STARTING_LEVELS.get(field.kind, ())


def _starting_context(agree: float, chance: float, u: Floats, given: str | None) -> Context:
    """The other levels start with equal m. But a field that agrees only by `chance` starts with no weight at any."""
    rest = u if agree <= chance else np.full(len(u), 1 / len(u))
    m = (max(agree, 1e-9), *map(rounded, max(1 - agree, 1e-6) * rest))
    return Context(m, tuple(map(rounded, u)), given)


def _gaps(model: Model, i: int, candidates: Candidates) -> Gaps:
    levels, parent = candidates.levels, model.parent(i)
    differ = levels[:, i] > AGREE
    parent_disagrees = np.zeros(len(candidates), bool) if parent is None else levels[:, parent] > AGREE
    agreeing = candidates.probability[levels[:, i] == AGREE].sum()
    return Gaps(candidates.gaps[i][differ], parent_disagrees[differ], candidates.probability[differ], agreeing)
