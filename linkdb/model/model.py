"""The model: what was learned. It holds no ids or value frequencies, and of the values only some common ones."""

import math
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from linkdb.errors import InputError
from linkdb.model.levels import Level, parse_level
from linkdb.model.pairings import Pairing
from linkdb.model.relation import Relation
from linkdb.model.spec import Band, InLatin, Kind, Probability, Role, Spelling, Threshold, Value, check_bands
from linkdb.model.vitals import Vital

BIT = 1_000_000
"""Weights are whole millionths of a bit, so that their sum does not depend on its order."""
MOST_BITS = 900
"""Odds are kept between 2^-900 and 2^900, so that a double can hold their sums."""
LIKELY = 0.500001
"""More likely than not. The margin keeps rounding from choosing between two equal partners."""
YEAR = 365.25
LEAST_MATCHES = 1e-3
"""Even a model that found no matches expects this many, so that its prior odds are finite."""
MOST_RATE = 10**6
"""The most pairs of one kind that a record can be expected to be in."""
MISSING, AGREE = -1, 0
"""Levels are numbered: missing, exact agreement, one for each band or similarity level, then plain disagreement."""

HOLDS_WORDS = "This model holds words from the records, as learned spellings. Ten or more matches showed each."
HOLDS_CODES = "This model holds codes from the records, with their translations."

Share = Annotated[float, msgspec.Meta(gt=0, le=1)]
Ratio = Annotated[float, msgspec.Meta(gt=0, le=10**12)]


class Context(Value, frozen=True):
    """A field's m and u on the pairs where the field `given` is at `level` or beyond, or else on all other pairs."""

    m: tuple[Share, ...]
    """The share of matches at each level."""
    u: tuple[Share, ...]
    """How random pairs that do not agree divide among the levels after agreement."""
    given: str | None = None
    level: int = 1


class Field(Value, frozen=True):
    name: str
    left: str
    right: str
    kind: Kind
    bands: tuple[Band, ...] = ()
    parents: tuple[str, ...] = ()
    """The fields that say much about this one, as a region does about an area. u is counted within their values."""
    contexts: tuple[Context, ...] = ()
    """A pair takes the first that holds for it. The last is given nothing, so it always holds.

    The others are given the first parent, or a companion: a field whose errors come together with this one's.
    """
    fixed_m: Probability | None = None
    fixed_u: Probability | None = None
    spelling: Spelling = Spelling()
    alike: tuple[str, ...] = ()
    """Its similarity levels, as a spec writes them. A field has these or bands, and not both."""
    without: tuple[str, ...] = ()
    """The fields whose words are taken out of this one."""
    category_m: dict[str, Probability] = msgspec.field(default_factory=dict)
    """Blake's m for agreement, by the left record's value. Other values take that of the context."""
    role: Role = "none"
    placeholders: tuple[str, ...] = ()
    """Values that were found to mean missing."""
    inherits: bool = False
    """Whether agreement takes over the weight of parents that differ."""
    own_u: bool = False
    """Whether the right records at each near level are counted for the left value."""
    flag: bool = False
    """Whether a blank is a value."""
    latin: InLatin = False
    """Whether other scripts are written in Latin letters, and whether all text then loses its vowels."""
    exclusive: bool = False
    """Whether two plainly different values are never one person's."""
    exact_numbers: bool = False
    """Whether two texts are similar only if they hold the same numbers."""
    spellings: dict[str, str] = msgspec.field(default_factory=dict)
    """Common words that matches often exchange, each with its usual form, which is empty if they add or drop it."""

    @property
    def levels(self) -> range:
        return range(len(self.bands) + len(self.alike) + 2)

    @property
    def similarities(self) -> tuple[Level, ...]:
        return tuple(map(parse_level, self.alike))

    @property
    def word_levels(self) -> list[int]:
        """The levels that go by rare words. Their u is that of a pair with no rival."""
        return [number for number, level in enumerate(self.similarities, 1) if level.is_by_rare_words]

    @property
    def slips(self) -> list[int]:
        """The levels at which two values are not plainly different."""
        kinds = enumerate((level.kind for level in self.similarities), 1)
        return [MISSING, AGREE, *(number for number, kind in kinds if kind.is_typing_error or kind.name == "letters")]

    @property
    def least_similarity(self) -> float:
        """The argument of the loosest of those."""
        return min(level.number for level in self.similarities if level.is_by_rare_words)

    @property
    def level_names(self) -> list[str]:
        bands = (_band_name(low, high, self.kind == "date") for low, high in self.bands)
        similarities = (
            f"{level.wording} {number}" if level.condition else level.wording
            for number, level in enumerate(self.similarities, 1)
        )
        return ["agrees", *bands, *similarities, "differs"]

    def is_given_parent(self, context: Context) -> bool:
        """Whether the context is that of the pairs whose first parent does not agree."""
        return context.given in self.parents[:1]


LookalikeName = Literal["housemates", "twins", "juniors", "peers", "paperwork", "siblings", "associates", "editions"]
LOOKS_LIKE: dict[LookalikeName, str] = {
    "housemates": "two people of one address",
    "twins": "twins",
    "juniors": "a parent and child of one name",
    "peers": "strangers who were born on the same day",
    "paperwork": "strangers who were given the same number",
    "siblings": "two things with similar names",
    "associates": "two things with only their details in common",
    "editions": "two things of one name",
}


class Lookalike(Value, frozen=True):
    """A class of pairs of two different people who agree on much, such as housemates.

    It is a third class in the mixture, beside matches and strangers. On a field that it does not list, its pairs
    compare as strangers do.
    """

    name: LookalikeName
    rate: Annotated[float, msgspec.Meta(gt=0, le=MOST_RATE)]
    """The mean number of such pairs that a left record is in."""
    shared: dict[str, Share] = msgspec.field(default_factory=dict)
    """For each field, the share of them that has it in common, and so compares on it as a match does."""
    own: dict[str, tuple[Ratio, ...]] = msgspec.field(default_factory=dict)
    """For each field, how many times likelier each level is than that would make it."""
    agrees: tuple[str, ...] = ()
    """The fields on which they always agree."""

    @property
    def anchor(self) -> str | None:
        """The free text in which its pairs are alike, if it is a class of that kind."""
        return next(iter(self.own), None) if self.name in ("siblings", "associates") else None


class Model(Value, frozen=True, omit_defaults=False):
    fields: Annotated[tuple[Field, ...], msgspec.Meta(min_length=1)]
    match_rate: Annotated[float, msgspec.Meta(ge=0, le=MOST_RATE)]
    """The mean number of partners that a left record has."""
    unseen: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    """The share of matches that weigh too little to be searched for."""
    relation: Relation = Relation.ONE_TO_ONE
    repeats: tuple[Literal["left", "right"], ...] = ()
    """The sides whose records are clustered into people. The relation and the match rate are then the people's."""
    comparable: Share = 1.0
    """Among duplicates, the share of pairs that are not within a source that is free of them."""
    lookalikes: tuple[Lookalike, ...] = ()
    rounds: Annotated[int, msgspec.Meta(ge=0, le=1000)] = 10
    """Rounds of belief propagation behind the final probabilities."""
    method: Literal["auto", "blake"] = "auto"
    threshold: Threshold | None = None
    """Blake's threshold, which holds unless the spec gives one."""
    strict_copies: bool = False
    """Whether `dedupe` takes fewer records for plain copies when it counts values, as models of format 1 expect."""
    pairings: tuple[Pairing, ...] = ()
    layouts: tuple[tuple[str, ...], ...] = ()
    """The columns of each file that `dedupe` paired."""
    vitals: tuple[Vital, ...] = ()
    """Those of each field in the run that fitted it."""
    notice: str | None = None
    """For whoever is given the model, if it holds words from the records."""
    format: Literal[2] = 2

    @property
    def personal(self) -> tuple[str, ...]:
        """The fields that its housemates do not share."""
        housemates = [each for each in self.lookalikes if each.name == "housemates"]
        return tuple(field.name for each in housemates for field in self.fields if field.name not in each.shared)

    def expected_matches(self, left_rows: int, right_rows: int) -> float:
        return min(max(self.match_rate * left_rows, LEAST_MATCHES), self.relation.most_matches(left_rows, right_rows))

    def prior_bits(self, left_rows: int, right_rows: int) -> float:
        matches = self.expected_matches(left_rows, right_rows)
        return self.relation.prior_bits(left_rows, right_rows, matches, self.unseen, self.comparable)

    def index(self, name: str) -> int:
        for i, field in enumerate(self.fields):
            if field.name == name:
                return i
        raise ValueError(f"there is no field {name}")

    def parent(self, i: int) -> int | None:
        """The position of field i's first parent."""
        return next(map(self.index, self.fields[i].parents), None)

    def parent_chain(self, i: int) -> tuple[int, ...]:
        """The positions of field i's first parent, of that one's first parent, and so on."""
        parent = self.parent(i)
        return () if parent is None else (parent, *self.parent_chain(parent))

    def ancestors(self, i: int) -> list[int]:
        """The positions of field i's parents, of theirs, and so on."""
        found: set[int] = set()
        waiting = [i]
        while waiting:
            parents = set(map(self.index, self.fields[waiting.pop()].parents)) - found
            found |= parents
            waiting += parents
        return sorted(found)

    def in_order(self) -> list[int]:
        """The fields' positions, each after those that its m and u depend on."""
        given = {f.name: [*f.parents[:1], *(c.given for c in f.contexts if c.given is not None)] for f in self.fields}
        return [self.index(name) for name in TopologicalSorter(given).static_order()]

    def with_pairings(self, pairings: tuple[Pairing, ...], layouts: tuple[tuple[str, ...], ...]) -> Model:
        has_codes = any(each.codes for each in pairings) or any(
            f.spelling.codes(side) for f in self.fields for side in ("left", "right")
        )
        notice = " ".join(filter(None, [self.notice, HOLDS_CODES * has_codes]))
        return msgspec.structs.replace(self, pairings=pairings, layouts=layouts, notice=notice or None)

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"


def parse_model(text: str | bytes, where: str) -> Model:
    try:
        model = _upgraded(msgspec.json.decode(text, type=dict[str, Any]))
        model.in_order()
        for field in model.fields:
            _check(field, model)
        for lookalike in model.lookalikes:
            _check_lookalike(lookalike, model)
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{where} is not a linkdb model: {error}. Save one with -o model.json.") from None
    return model


def load_model(path: str | Path) -> Model:
    try:
        return parse_model(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path of the model.") from None
    except TypeError:
        raise InputError(f"The model cannot be a {type(path).__name__}. Give a path, or `run.model`.") from None


def rounded(share: float) -> float:
    """Five figures, so that the order in which threads added up does not show in the model."""
    return float(f"{share:.5g}")


def _upgraded(stored: dict[str, Any]) -> Model:
    """Format 1 had no classes, and listed the `personal` fields on which housemates differ.

    A pair that differed on one, and was alike on none, had no chance. Housemates with extreme ratios have that effect.
    """
    if stored.get("format", 1) != 1:
        return msgspec.convert(stored, Model)
    personal = msgspec.convert(stored.pop("personal", ()), set[str])
    model = msgspec.convert(stored | {"format": 2, "strict_copies": True}, Model)
    shared = {field.name: 1.0 for field in model.fields if field.name not in personal}
    if len(shared) + len(personal) != len(model.fields):
        raise ValueError("`personal` names something that is not a field")
    own = {field.name: _veto(field) for field in model.fields if field.name in personal}
    housemates = Lookalike("housemates", model.match_rate * 1e-6, shared, own)
    return msgspec.structs.replace(model, lookalikes=(housemates,) if personal and model.match_rate else ())


def _veto(field: Field) -> tuple[float, ...]:
    """A shared surname is enough to pass for a swap of names, so that level counts as differing."""
    swaps = [number for number, level in enumerate(field.similarities, 1) if level.other_field]
    return tuple(1e12 if level in (*swaps, field.levels[-1]) else 1e-60 for level in field.levels)


def _band_name(low: float, high: float, in_days: bool) -> str:
    if low != -high:
        return f"gap {low:+g} to {high:+g}{' days' if in_days else ''}"
    if not in_days:
        return f"within {high:g}"
    years = round(high / YEAR)
    if high == math.ceil(years * YEAR):
        return "within a year" if years == 1 else f"within {years} years"
    return "within 1 day" if high == 1 else f"within {high:g} days"


def _check_lookalike(lookalike: Lookalike, model: Model) -> None:
    levels = {field.name: len(field.levels) for field in model.fields}
    counted = {field.name for field in model.fields if not field.fixed_u}
    fits = all(len(ratios) == levels.get(name) for name, ratios in lookalike.own.items())
    if not (fits and lookalike.shared.keys() <= levels.keys() and set(lookalike.agrees) <= counted):
        raise ValueError(f"the class {lookalike.name} does not fit the fields and their levels")


def _check(field: Field, model: Model) -> None:
    check_bands(field.bands)
    others = {other.name: other for other in model.fields if other is not field}
    if field.name in others:
        raise ValueError(f"two fields are called {field.name}")
    if any(c.given is not None and c.level not in others[c.given].levels[1:] for c in field.contexts):
        raise ValueError(f"a context of {field.name} is given a level that the other field lacks")
    if not {*field.parents, *field.without} <= others.keys():
        raise ValueError(f"a parent or part of {field.name} is not another field")
    if field.similarities and (field.bands or field.fixed_u):
        raise ValueError(f"{field.name} has similarity levels, and bands or a fixed u too")
    if not field.contexts or [c for c in field.contexts if c.given is None] != [field.contexts[-1]]:
        raise ValueError(f"only the last context of {field.name} must be given nothing")
    if field.category_m and (field.fixed_u or field.bands or len(field.contexts) > 1 or field.contexts[0].m[0] == 1):
        raise ValueError(f"{field.name} has m for each category, so it can only agree or differ")
    if any(not len(c.m) == len(c.u) + 1 == len(field.levels) for c in field.contexts):
        raise ValueError(f"m and u of {field.name} do not fit its levels")
