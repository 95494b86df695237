"""A sample of a table's columns, in memory, and the columns that can be derived from those."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from linkdb.model.spec import Role
from linkdb.stages.score.weights import Floats

Keys = NDArray[np.int64]
"""A hash of each value, or 0 for none."""
DatePart = Literal["year", "month", "day"]
Kind = Literal["text", "number", "date"]
DENSE = 0.02
"""Tables that fill this share of a range of numbers have many of them in common, whoever they are about."""
SERIAL = 0.5, 1.2
DATE_PARTS: tuple[DatePart, ...] = ("year", "month", "day")


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    side: str
    names: tuple[str, ...]
    """The table's columns that it is made from."""
    sql: str
    label: str
    kind: Kind
    texts: Sequence[str]
    """Each row's value, as every table spells it. A missing one is empty."""
    numbers: Floats
    """The numbers, or the dates in days. A missing one is NaN."""
    words: Sequence[frozenset[str]] = ()
    written: dict[str, str] = field(default_factory=dict)
    """How the table writes each text."""
    role: Role | None = None
    """By its header."""
    part: DatePart | None = None
    density: float = 0
    """If its values are numbered, the table's rows for each number that they span."""

    @property
    def is_dense(self) -> bool:
        return self.density >= DENSE

    @property
    def is_serial(self) -> bool:
        """Whether it looks as if it counted the rows."""
        is_unique = len(self.shares) == int(np.count_nonzero(self.keys))
        return self.kind != "date" and is_unique and SERIAL[0] <= self.density <= SERIAL[1]

    @property
    def is_derived(self) -> bool:
        return self.label != self.names[0]

    @property
    def source(self) -> str:
        """As a spec's `left` or `right` has it."""
        return self.sql if self.is_derived else self.names[0]

    @cached_property
    def keys(self) -> Keys:
        return np.fromiter(map(hash, self.texts), np.int64, len(self.texts))

    @cached_property
    def shares(self) -> Floats:
        """Of its values, among the rows that have one."""
        counts = np.unique(self.keys[self.keys != 0], return_counts=True)[1]
        return np.asarray(counts / counts.sum())

    @cached_property
    def bits(self) -> float:
        """Its entropy."""
        return float(self.shares @ -np.log2(self.shares))

    @cached_property
    def values(self) -> Floats:
        """The numbers that are present."""
        return self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def median(self) -> float:
        return float(np.median(self.values))

    @cached_property
    def spread(self) -> float:
        """The standard deviation, were the middle four fifths of the numbers those of a normal distribution."""
        low, high = np.quantile(self.values, [0.1, 0.9])
        return float(high - low) / 2.56

    def computed(self, sql: str, label: str, numbers: Floats, kind: Literal["number", "date"] = "number") -> Self:
        return replace(
            self, sql=sql, label=label, kind=kind, texts=as_texts(numbers, kind), numbers=numbers, words=(), written={}
        )


def as_texts(numbers: Floats, kind: str) -> list[str]:
    """A date is never equal to a number."""
    mark = "day " if kind == "date" else ""
    distinct, positions = np.unique(numbers, return_inverse=True)
    texts = ["" if math.isnan(number) else f"{mark}{number:.15g}" for number in distinct.tolist()]
    return [texts[position] for position in positions.tolist()]


def date_parts(date: Column) -> list[Column]:
    is_missing = np.isnan(date.numbers)
    days = np.where(is_missing, 0, date.numbers).astype("datetime64[D]")
    years, months = days.astype("datetime64[Y]"), days.astype("datetime64[M]")
    counts = years.astype(float) + 1970, (months - years).astype(float) + 1, (days - months).astype(float) + 1
    return [
        replace(
            date.computed(f"{part}({date.sql})", f"the {part} of {date.label}", np.where(is_missing, np.nan, count)),
            part=part,
        )
        for part, count in zip(DATE_PARTS, counts, strict=True)
    ]


def joined(parts: Sequence[Column]) -> Column:
    """Several columns as one text, as a name or an address is written."""
    texts = [" ".join(filter(None, row)) for row in zip(*(part.texts for part in parts), strict=True)]
    return Column(
        side=parts[0].side,
        names=tuple(part.names[0] for part in parts),
        sql=f"concat_ws(' ', {', '.join(part.sql for part in parts)})",
        label=" + ".join(part.label for part in parts),
        kind="text",
        texts=texts,
        numbers=np.full(len(texts), np.nan),
        words=[frozenset().union(*row) for row in zip(*(part.words for part in parts), strict=True)],
    )
