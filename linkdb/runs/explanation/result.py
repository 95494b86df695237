"""An explanation, as the caller gets it."""

from collections.abc import Callable, Sequence

from linkdb.model.model import LookalikeName
from linkdb.model.spec import Value
from linkdb.notebook import html_table, page, weight_chart
from linkdb.terminal import counted, paragraphs, text_table

TableWriter = Callable[[Sequence[str], Sequence[Sequence[str]]], str]
MOST_LISTED = 10
"""Of a record's candidates, or of the members of its cluster."""


class FieldWeight(Value, frozen=True):
    field: str
    left: str | None
    right: str | None
    level: str
    weight: float


class Candidate(Value, frozen=True):
    right_id: str
    weight: float
    probability: float
    linked: bool
    taken_by: str | None
    """The other left record that it is linked to."""


class Explanation(Value, frozen=True):
    """One pair, field by field, and the left record's candidates. A pair that was no candidate has no probability."""

    left_id: str
    right_id: str
    linked: bool
    verdict: str
    weight: float
    probability: float | None
    fields: tuple[FieldWeight, ...]
    candidates: tuple[Candidate, ...]
    cluster: str | None = None
    members: tuple[str, ...] = ()
    """In a run of `dedupe`, where two records are linked if they are in one cluster."""
    lookalike: LookalikeName | None = None
    """The class that the two belong to, if they are not one person."""

    def __repr__(self) -> str:
        return paragraphs(*self._parts(text_table))

    def _repr_html_(self) -> str:
        verdict, fields, *candidates = self._parts(html_table)
        chart = weight_chart("What each field weighs, in bits", {each.field: [each.weight] for each in self.fields})
        return page(verdict, fields, chart, *candidates)

    def _parts(self, table: TableWriter) -> list[str]:
        parts = [self.verdict, self._fields(table)]
        if self.candidates:
            rows = [
                (each.right_id, _status(each), f"{each.probability:.4f}", f"{each.weight:+.2f}")
                for each in self.candidates[:MOST_LISTED]
            ]
            parts.append(table(("Candidate", "", "Probability", "Weight"), rows))
        if len(self.candidates) > MOST_LISTED:
            parts.append(f"and {counted(len(self.candidates) - MOST_LISTED, 'more candidate')}")
        return parts

    def _fields(self, table: TableWriter) -> str:
        left, right = ("Record", "Record") if self.members else ("Left", "Right")
        header = ("Field", f"{left} {self.left_id}", f"{right} {self.right_id}", "Level", "Weight")
        rows = [(f.field, f.left or "", f.right or "", f.level, f"{f.weight:+.2f}") for f in self.fields]
        discount = self.weight - sum(field.weight for field in self.fields)
        if abs(discount) >= 0.005:  # enough to show in two decimals
            rows.append(("Look-alikes", "", "", self.lookalike or "", f"{discount:+.2f}"))
        rows.append(("Total", "", "", "", f"{self.weight:+.2f}"))
        return table(header, rows)


def _status(candidate: Candidate) -> str:
    if candidate.linked:
        return "linked"
    return f"linked to left {candidate.taken_by}" if candidate.taken_by else ""
