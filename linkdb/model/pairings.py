"""Which columns of two tables were found to hold the same thing, and on what evidence."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from linkdb.model.spec import FieldSpec, Spec, Value

Form = Literal["same", "digits", "start", "codes", "units", "date_part", "age", "parts", "cut", "previous", "apart"]
"""How one side's columns become the other's."""
SHOWN_CODES, COMMON_CODE_LINKS = 4, 10


class Evidence(Value, frozen=True):
    links: int
    """Those that have both values."""
    agreeing: float
    chance: float
    """The share that agree, and the share of random pairs that do."""
    is_exact: bool = True
    """False if near numbers count as agreeing, or texts by the share of their words."""

    @property
    def kappa(self) -> float:
        """How far they agree, from 0 for chance to 1 for always."""
        return (self.agreeing - self.chance) / max(1 - self.chance, 1e-9)

    def __str__(self) -> str:
        chance = "under 1%" if self.chance < 0.01 else f"{self.chance:.0%}"
        verb = "agree" if self.is_exact else "are close"
        return f"{self.agreeing:.0%} of {self.links:,} sure links {verb}, {chance} by chance"


class Pairing(Value, frozen=True):
    field: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    """The columns that each side reads."""
    form: Form
    wording: str
    spec: FieldSpec
    """The field, as a spec would give it."""
    evidence: Evidence | None = None
    """None if there were too few sure links, so that it rests on the headers."""
    file: int | None = None
    """In `dedupe`, the position of the file that is on the right, from 0. The files before it are on the left."""
    common_codes: dict[str, str | int] = msgspec.field(default_factory=dict)
    """If it has only a few codes, those that COMMON_CODE_LINKS showed."""

    @property
    def codes(self) -> dict[str, str | int]:
        return self.spec.left_codes or self.spec.right_codes or self.spec.recode

    @property
    def with_codes(self) -> str:
        text = self.wording if self.file is None else f"File {self.file + 1}: {self.wording}"
        if not self.codes:
            return text
        shown = ", ".join(f"{code} is {meaning}" for code, meaning in islice(self.codes.items(), SHOWN_CODES))
        more = f", and {len(self.codes) - SHOWN_CODES:,} more" if len(self.codes) > SHOWN_CODES else ""
        side = "left" if self.spec.left_codes else "right" if self.spec.right_codes else None
        return f"{text}, where {f'on the {side} ' if side else ''}{shown}{more}"

    def __str__(self) -> str:
        unchecked = "" if self.form == "apart" else " (by their headers, with too few sure links to check)"
        return self.with_codes + (f" ({self.evidence})" if self.evidence else unchecked)


def with_pairings(spec: Spec, pairings: Iterable[Pairing]) -> Spec:
    """With their fields added. What the spec says of one holds, and stands in its place if it gives the columns too."""
    added = dict(spec.add)
    for pairing in pairings:
        if pairing.file is None and pairing.field not in spec.fields:
            name = next((name for name in added if name.casefold() == pairing.field.casefold()), pairing.field)
            given = added.get(name, FieldSpec())
            added[name] = given if given.has_columns else with_options(pairing.spec, given)
    return replace(spec, add=added)


def with_options(learned: FieldSpec, given: FieldSpec) -> FieldSpec:
    if given.fixes_comparison:
        learned = replace(learned, within=None, levels=None, kind=None if given.within else learned.kind)
    defaults = asdict(FieldSpec())
    return replace(learned, **{key: value for key, value in asdict(given).items() if value != defaults[key]})


class Suggestion(Value, frozen=True):
    """Two columns that go together among the sure links, but do not hold the same thing."""

    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.left} and {self.right}"
