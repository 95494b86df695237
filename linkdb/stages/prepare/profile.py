"""What a field's values look like in the two tables."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from linkdb.model.notes import NoteKind
from linkdb.model.spec import Kind

GROUP_AGREEMENT = 0.02
"""If more pairs than this agree on a field, it has the effect of under 50 values, and each names a large group."""
LONG_TEXT = 100
"""Values of this mean length are compared only by their words, as comparing their characters is slow."""
MIN_PHRASE_SHARE, MIN_VARIETY = 0.5, 0.1
"""Free text has several words in this share of a table's values. It has this many distinct ones for each record, or
they are labels from a list."""


class Common(NamedTuple):
    """One of a field's commonest values."""

    code: int
    text: str
    written: str
    records: int
    """In the table that has most."""


@dataclass(frozen=True)
class Profile:
    """What a field's values look like in these two tables."""

    scale: int
    """Codes for each unit of the value."""
    distinct: int
    right_distinct: int
    left_missing: float
    right_missing: float
    chance: float
    """The share of all pairs that agree."""
    unreadable: int
    """The records whose value is not of the field's kind, and so counts as missing."""
    learns_bands: bool
    learns_alike: bool
    """Whether a fit may choose such levels for it."""
    may_be_category: bool
    """Only the look of its values suggests that it has near misses."""
    form: Literal["text", "number", "date"]
    """What its codes stand for."""
    no_code: int
    """A number that is no value's code, of the codes' own type."""
    labels: dict[int, str]
    """The values behind the commonest codes, if they were asked for."""
    values: int
    """The records that have a value, in the table that has most."""
    mean: float
    spread: float
    """The mean and standard deviation of numbers, or of dates in days."""
    longest: int
    mean_length: float
    phrase_share: float
    numbered_share: float
    """In the table where each is greatest: the values' lengths, the share with several words, and the share in which
    one of those is a number or a suffix."""
    commonest: tuple[Common, ...] = ()
    caution: NoteKind | None = None
    """How the values may have been read otherwise than the user meant."""

    @property
    def u(self) -> float:
        """The share that agree, of the pairs with both values."""
        return self.chance / max((1 - self.left_missing) * (1 - self.right_missing), 1e-12)

    @property
    def may_be_missing(self) -> bool:
        return bool(self.left_missing or self.right_missing)

    @property
    def is_group(self) -> bool:
        """Whether its values are shared by large groups, as a country is."""
        return self.u > GROUP_AGREEMENT

    @property
    def is_long(self) -> bool:
        return self.mean_length >= LONG_TEXT

    def is_free_text(self, kind: Kind) -> bool:
        is_worded = kind == "list" or (kind == "text" and self.phrase_share >= MIN_PHRASE_SHARE)
        return is_worded and (self.is_long or (self.distinct >= MIN_VARIETY * self.values and not self.is_group))

    @property
    def is_year(self) -> bool:
        """Whether its values are whole numbers that lie where calendar years do."""
        return self.form == "number" and self.scale == 1 and 1700 < self.mean < 2100 and self.spread < 200

    @property
    def useless(self) -> str | None:
        """Why the field cannot tell records apart, if it cannot."""
        if 1 in (self.left_missing, self.right_missing):
            return f"all missing in the {'left' if self.left_missing == 1 else 'right'} table"
        return "constant" if self.distinct == 1 else None
