"""A profile, as rows, text, a page and a spec."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from linkdb.model.levels import STARTING_LEVELS
from linkdb.model.model import Field
from linkdb.model.pairings import Pairing
from linkdb.model.spec import Kind, Value
from linkdb.notebook import html_lines, html_table, page, weight_chart
from linkdb.present.profile.spec_text import spec_text
from linkdb.stages.blake import Quality
from linkdb.stages.pair import Paired
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.write import save, text_writer
from linkdb.terminal import figure, labelled_lines, paragraphs, text_table
lazy from linkdb.present.report import profile_page

ENDINGS = (".toml", ".html")
FEW_PAIRS = 100


class Row(Value, frozen=True):
    field: str
    kind: Kind
    distinct: int
    left_missing: float
    right_missing: float
    m: float | None
    """None, as are the weights, if too few pairs show it."""
    u: float
    agree: float | None
    differ: float | None
    difference: float | None
    selected: bool
    reason: str | None
    parents: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Survey:
    _data: PreparedTables
    _paired: Paired
    _fields: Sequence[Field]
    _qualities: Sequence[Quality]
    _inputs: Sequence[Path]

    @property
    def rows(self) -> list[Row]:
        """Table 1 of Blake et al., the most telling field first."""
        rows = map(self._row, self._fields, self._qualities, strict=True)
        return sorted(rows, key=lambda row: math.inf if row.difference is None else -row.difference)

    @property
    def pairings(self) -> tuple[Pairing, ...]:
        return self._paired.pairings

    def _row(self, field: Field, quality: Quality) -> Row:
        m, agree, differ, difference = (
            (quality.m, *quality.weights, quality.difference) if quality.has_m else (None, None, None, None)
        )
        return Row(
            field=field.name,
            kind=field.kind,
            distinct=quality.distinct,
            left_missing=quality.left_missing / self._data.left.rows,
            right_missing=quality.right_missing / self._data.right.rows,
            m=m,
            u=quality.u,
            agree=agree,
            differ=differ,
            difference=difference,
            selected=quality.fault is None,
            reason=quality.fault.value if quality.fault else None,
            parents=field.parents,
        )

    def save(self, *paths: str | Path) -> None:
        """Write a spec to edit (.toml), or the table with its chart (.html)."""
        spec = text_writer(lambda: spec_text(self._data, self._paired, self._fields, self._qualities))
        save(paths, dict(zip(ENDINGS, (spec, text_writer(self._page)), strict=True)), self._inputs)

    def __repr__(self) -> str:
        return paragraphs(text_table(*self._table()), labelled_lines(self._lines()))

    def _repr_html_(self) -> str:
        weights = {row.field: [row.differ or 0, row.agree or 0] for row in self.rows}
        chart = weight_chart("What each field weighs if it differs, and if it agrees, in bits", weights)
        return page(html_table(*self._table()), chart, html_lines(self._lines()))

    def _table(self) -> tuple[Sequence[str], list[tuple[str, ...]], range]:
        missing = ["Missing"] if self._data.is_one_table else ["Missing left", "Missing right"]
        header = "Field", "Kind", "Values", *missing, "m", "u", "Agrees", "Differs", "Difference"
        return header, [_cells(row, len(missing)) for row in self.rows], range(2, len(header))

    def _lines(self) -> list[tuple[str, str]]:
        return [*self._remarks(), *(("Note", note) for note in self._notes())]

    def _remarks(self) -> Iterator[tuple[str, str]]:
        rows, built = self.rows, [field for field in self._fields if field.without]
        dropped = {r.reason: ", ".join(s.field for s in rows if s.reason == r.reason) for r in rows if r.reason}
        for number, pairing in enumerate(self.pairings):
            yield "" if number else "Paired", str(pairing)
        yield "Selected", f"{', '.join(r.field for r in rows if r.selected) or 'none'}, by Blake's method"
        yield "Dropped", "; ".join(f"{names} ({reason})" for reason, names in dropped.items())
        yield "Depends", "; ".join(f"{r.field} on {', '.join(r.parents)}" for r in rows if r.parents) or "none does"
        yield "Left out", "; ".join(f"{name} ({why})" for name, why in self._paired.reasons(self._data).items())
        yield "Related", "; ".join(map(str, self._paired.suggestions))
        yield "Built", "; ".join(f"{f.name} is compared without {', '.join(f.without)}" for f in built)

    def _notes(self) -> Iterator[str]:
        yield "The default method uses every field in the table, and allows for their dependence."
        if near := ", ".join(field.name for field in self._fields if field.kind in STARTING_LEVELS or field.alike):
            yield f"Only exact agreement counts here. The default method also weighs near matches on {near}."
        if thin := ", ".join(
            quality.field for quality in self._qualities if quality.has_m and quality.pairs < FEW_PAIRS
        ):
            yield f"m is rough for {thin}: under {FEW_PAIRS} pairs agree on all other fields."
        yield from map(str, self._data.cautions)

    def _page(self) -> str:
        parents = {field.name: field.parents for field in self._fields}
        data, disclosure = self._data, self._paired.spec.disclosure
        return profile_page(self._qualities, parents, data.left.rows, data.right.rows, data.is_one_table, disclosure)


def _cells(row: Row, tables: int) -> tuple[str, ...]:
    return (
        row.field,
        row.kind,
        f"{row.distinct:,}",
        *(f"{share:.2%}" for share in (row.left_missing, row.right_missing)[:tables]),
        figure(row.m, ".3f"),
        f"{row.u:.3f}" if row.u >= 0.0005 else "<0.001",
        figure(row.agree, "+.2f"),
        figure(row.differ, "+.2f"),
        figure(row.difference, ".2f"),
    )
