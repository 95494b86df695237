"""The classes of look-alikes that the fields' roles allow, as a fit starts them.

Look-alikes are two different people who agree on much, as housemates and twins do. Unless the mixture has a class for
them, EM takes them for matches.
"""

from collections.abc import Collection, Iterator

import numpy as np
from msgspec.structs import replace

from linkdb.errors import InputError
from linkdb.model.model import Field, Lookalike, LookalikeName, Model, rounded
from linkdb.model.spec import IDENTIFYING, NAMES, Role, Spec
from linkdb.stages.fit.siblings import first_text_ratios, text_classes
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.patterns import stranger_shares
from linkdb.stages.score.weights import Floats

FIRST_RATES = {"housemates": 0.5, "twins": 0.01, "juniors": 0.01, "peers": 0.1}
"""The pairs of each class that a left record is in, at the start."""
FIRST_SHARED = {"place": 0.9, "surname": 0.8, "contact": 0.7, "none": 0.7}
"""How often the people of a household have a field of each role in common, at the start."""
FIRST_SHARED_OTHERWISE, FIRST_SHARED_BY_PEERS = 0.1, 0.5
MOVED = 0.02
"""At most this share of a household's pairs differ on their home. Matches may, which is what tells the two apart."""
NEVER = 1e-4
"""Stands for a share or a ratio of 0, which would be a veto."""
SPOUSE_RATIO, NARROW = 4.0, 0.05
"""Spouses are born a few years apart, so they take a birth date's narrow levels a few times as often as strangers."""
NEARLY_UNIQUE = 0.8
"""A field may be a system's own counter if it has this many values for each record."""
OFTEN_PRESENT = 0.25
"""A pair can be expected to have a personal field that this share of pairs has."""
TWO_VALUED_U = 0.4
"""A field that agrees this often by chance has about two values, as a sex does."""
LENIENCY = 0.3
"""A fit searches as if this share of the matches were strangers on each personal field."""


def personal_fields(data: PreparedTables, spec: Spec) -> set[int]:
    """The fields that tell the people of a household apart: as the spec lists them, or by their roles."""
    names = [field.name for field in data.fields]
    if spec.personal is None:
        return {i for i, field in enumerate(data.fields) if field.role in IDENTIFYING and not field.fixed_m}
    if unknown := [name for name in spec.personal if name not in names]:
        raise InputError(f"`personal` names {unknown[0]}, which is not compared. The fields are {', '.join(names)}.")
    return set(map(names.index, spec.personal))


def telling_count(data: PreparedTables, personal: Collection[int]) -> int:
    """How many of the personal fields a pair needs, to show two people: two, if pairs often have as many."""
    both_have = ((1 - data.profiles[i].left_missing) * (1 - data.profiles[i].right_missing) for i in personal)
    return min(sum(share > OFTEN_PRESENT for share in both_have), 2)


def first_lookalikes(model: Model, data: PreparedTables, personal: set[int]) -> tuple[Lookalike, ...]:
    """A class exists only if some field tells it from the matches, and another from strangers."""
    parts = _Parts(model, data, personal)
    classes = (*parts.households(), *parts.peers(), *_paperwork(model, data), *text_classes(model, data))
    return with_first_ratios(replace(model, lookalikes=classes), data, model.fields).lookalikes


class _Parts:
    """The fields' positions, by the part that each plays in the classes."""

    def __init__(self, model: Model, data: PreparedTables, personal: set[int]) -> None:
        self.fields, self.profiles, self.personal = model.fields, data.profiles, personal
        self.others = set(range(len(model.fields))) - personal
        self.births = self._having("birth_date") & personal
        self.years = {i for i in self.births if data.profiles[i].is_year}
        self.full_names = self._having("full_name") & personal
        self.names = (self._having("forename") & personal) | self.full_names
        self.numbers = personal - self.births - self.names
        self.surnames, self.sexes = self._having("surname") - personal, self._having("sex") - personal
        places = [i for i in data.by_values if i in self._having("place") - personal]
        self.homes = set(places[-1:])

    def households(self) -> Iterator[Lookalike]:
        unknown = self._having("none") - self.personal
        has_home = bool(self._having("place", "contact") - self.personal or unknown)
        whole_births = self.years | {i for i in self.births if self.fields[i].kind == "date"}
        # A field of no known role may be the sex, or a forename.
        two_valued = {i for i in unknown if self.profiles[i].u > TWO_VALUED_U}
        has_name = self.names or (self.sexes and any(self.fields[i].kind == "text" for i in unknown))
        if self.personal - self.years and (has_home or self.surnames):
            yield self._household("housemates", set(), whole_births | self.full_names | self.sexes | two_valued)
        if self.births - self.years and (self.numbers or (has_home and has_name)):
            yield self._household("twins", self.births | self.surnames, self.full_names)
        if self.names and whole_births and has_home:
            yield self._household("juniors", self.names | self.surnames | self.sexes, whole_births)
        for i in (i for i in sorted(self._having(*NAMES)) if "junior" in self.fields[i].alike):
            same = (self.names | self.surnames | self.sexes) - {i}
            yield self._household("juniors", same, {i})

    def peers(self) -> Iterator[Lookalike]:
        """A birth date can go with a country or a town, as when one office fills in the same for all it cannot date."""
        if self.births - self.years and self.names and (self.full_names or self.surnames):
            groups = {i for i in self.others - self.surnames if self.profiles[i].is_group}
            yield self._class(
                "peers", dict.fromkeys(groups, FIRST_SHARED_BY_PEERS) | dict.fromkeys(self.births, 1.0), set()
            )

    def _having(self, *roles: Role) -> set[int]:
        return {i for i, field in enumerate(self.fields) if field.role in roles}

    def _household(self, name: LookalikeName, same: set[int], own: set[int]) -> Lookalike:
        """They have their home and the fields `same` in common, and never the other personal fields."""
        shared = {
            i: FIRST_SHARED.get(self.fields[i].role, FIRST_SHARED_OTHERWISE) for i in self.others - self.sexes - own
        }
        return self._class(name, shared | dict.fromkeys(same | self.homes, 1.0), own | self.homes)

    def _class(self, name: LookalikeName, shared: dict[int, float], own: set[int]) -> Lookalike:
        named = {self.fields[i].name: share for i, share in sorted(shared.items())}
        return Lookalike(name, FIRST_RATES[name], named, {self.fields[i].name: () for i in sorted(own)})


def _paperwork(model: Model, data: PreparedTables) -> Iterator[Lookalike]:
    """Two systems that number their own rows agree on a rare value, in as many pairs as they have rows."""
    if model.relation.is_dedupe or len(model.fields) == 1:
        return
    for field, profile in zip(model.fields, data.profiles, strict=True):
        is_label = field.role == "none" and field.kind in ("number", "code") and profile.scale == 1
        is_unique = profile.right_distinct >= NEARLY_UNIQUE * data.right.rows * (1 - profile.right_missing)
        if is_label and is_unique and profile.chance and not (field.fixed_m or field.fixed_u):
            yield Lookalike("paperwork", rounded(profile.chance * data.right.rows), agrees=(field.name,))


def home(lookalike: Lookalike) -> str | None:
    """The field, if any, that the class has in common, but without those who have moved."""
    return next((name for name in lookalike.own if name in lookalike.shared), None)


def with_first_ratios(model: Model, data: PreparedTables, new: Collection[Field]) -> Model:
    """The model, with its classes started afresh on these fields, whose levels are new."""

    def started(lookalike: Lookalike) -> Lookalike:
        fields = (field for field in new if field.name in lookalike.own)
        own = {field.name: _first_ratios(model, data, lookalike, field) for field in fields}
        return replace(lookalike, own=lookalike.own | own)

    return replace(model, lookalikes=tuple(map(started, model.lookalikes)))


def _first_ratios(model: Model, data: PreparedTables, lookalike: Lookalike, field: Field) -> tuple[float, ...]:
    if lookalike.anchor:
        return first_text_ratios(model, data, lookalike, field)
    strangers = stranger_shares(field, data.profiles[model.index(field.name)].u)
    if field.name == home(lookalike):
        return staying(field, field.contexts[-1].m[-1])
    if lookalike.name == "juniors":  # a suffix tells them apart, or they are born a generation apart
        telling = field.alike.index("junior") + 1 if "junior" in field.alike else field.levels[-1]
        return tuple(rounded(1 / strangers[level]) if level == telling else NEVER for level in field.levels)
    if field.kind == "date":
        return (1.0, *(SPOUSE_RATIO if share < NARROW else 1.0 for share in strangers[1:]))
    return as_ratios(strangers + 1 / len(field.levels), strangers, field)


def staying(field: Field, moved: float) -> tuple[float, ...]:
    """The ratios that take away all but a few of those who have moved, who are this share of the matches."""
    kept = min(moved, MOVED)
    stayed_ratio = rounded((1 - kept) / max(1 - moved, NEVER))
    return (stayed_ratio,) * (len(field.levels) - 1) + (rounded(kept / moved),)


def as_ratios(counts: Floats, strangers: Floats, field: Field) -> tuple[float, ...]:
    """A class's counts at each level, against strangers. Two full names agree, or nearly so, only by chance."""
    free = list(field.levels)
    if field.role == "full_name":
        loose = (number for number, level in enumerate(field.similarities, 1) if level.passes_on_a_surname)
        free = [*loose, field.levels[-1]]
    ratios = np.ones(len(counts))
    ratios[free] = counts[free] / counts[free].sum() * strangers[free].sum() / strangers[free]
    return tuple(map(rounded, np.maximum(ratios, NEVER)))


def lenient(model: Model, data: PreparedTables, personal: set[int]) -> Model:
    """The model that a fit searches with. It forgives the fields on which look-alikes differ, so as to find them."""

    def forgiving(i: int, field: Field) -> Field:
        if not model.lookalikes or field.fixed_m or not (i in personal or field.role == "sex"):
            return field
        strangers = stranger_shares(field, data.profiles[i].u)
        contexts = (replace(c, m=tuple((1 - LENIENCY) * np.array(c.m) + LENIENCY * strangers)) for c in field.contexts)
        return replace(field, contexts=tuple(contexts))

    return replace(model, fields=tuple(forgiving(i, field) for i, field in enumerate(model.fields)))
