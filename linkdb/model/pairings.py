"""Which columns of two tables were found to hold the same thing, and on what evidence."""

from itertools import islice
from typing import Literal

from linkdb.model.spec import FieldSpec, Value

Form = Literal["same", "digits", "start", "codes", "units", "date_part", "age", "parts", "cut", "previous"]
"""How one side's columns become the other's."""
SHOWN_CODES, COMMON_CODE_LINKS = 4, 10


class Evidence(Value, frozen=True):
    links: int
    """Those that have both values."""
    agreeing: float
    chance: float
    """The share that agree, and the share of random pairs that do."""

    @property
    def kappa(self) -> float:
        """How far they agree, from 0 for chance to 1 for always."""
        return (self.agreeing - self.chance) / max(1 - self.chance, 1e-9)

    def __str__(self) -> str:
        chance = "under 1%" if self.chance < 0.01 else f"{self.chance:.0%}"
        return f"{self.agreeing:.0%} of {self.links:,} sure links agree, {chance} by chance"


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
    file: int = 0
    """In `dedupe`, the position of the file that is on the right. The files before it are on the left."""
    common_codes: tuple[tuple[str, str], ...] = ()
    """The first few codes with their translations, if COMMON_CODE_LINKS showed each."""

    @property
    def codes(self) -> dict[str, str | int]:
        return self.spec.left_codes or self.spec.right_codes

    @property
    def with_codes(self) -> str:
        shown = [f"{code} is {meaning}" for code, meaning in islice(self.codes.items(), SHOWN_CODES)]
        more = f", and {len(self.codes) - SHOWN_CODES:,} more" if len(self.codes) > SHOWN_CODES else ""
        coded = self.left if self.spec.left_codes else self.right
        return self.wording + (f", where in {coded[0]} {', '.join(shown)}{more}" if shown else "")

    def __str__(self) -> str:
        return f"{self.with_codes} ({self.evidence or 'by their headers, with too few sure links to check'})"


class Suggestion(Value, frozen=True):
    """Two columns that go together among the sure links, but do not hold the same thing."""

    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.left} and {self.right}"
