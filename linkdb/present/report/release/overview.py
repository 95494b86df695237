"""What the run did: its inputs, steps, links and expected errors."""

from dataclasses import dataclass
from itertools import accumulate

from linkdb.model.model import LOOKS_LIKE
from linkdb.model.relation import Relation
from linkdb.model.spec import ROW, Method
from linkdb.model.summary import Input, Summary
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, share, split
from linkdb.runs.results import Results


@dataclass(frozen=True)
class Source:
    name: str
    records: Count
    id: str | None
    sha256: str | None


@dataclass(frozen=True)
class Step:
    name: str
    condition: str
    links: Count
    remaining: Count | None
    """None where it would give a hidden step's links away."""


@dataclass(frozen=True)
class Errors:
    links: Count
    false: Count
    missed: Count

    @property
    def fdr(self) -> Share:
        return share(self.false, self.links)

    @property
    def fnr(self) -> Share:
        return split(self.missed, self.links - self.false) if self.links.shown else Share()


@dataclass(frozen=True)
class Overview:
    left: Source
    right: Source
    errors: Errors
    unlinked: Count
    reasons: dict[str, Count]
    steps: list[Step]
    method: Method
    relation: Relation
    by_person: bool
    """Whether a table repeats people, in which case every count is of people."""
    fitted: bool
    threshold: float | None
    max_fdr: float | None
    threshold_found: bool
    """Blake's method chose it, not the user."""
    search_exact: bool
    floor: float | None
    """None if the prior odds, which set it, rest on a hidden count."""
    has_decisions: bool
    rules: list[str]
    blocks: list[str | None]
    fields: dict[str, str]
    pairings: list[str]
    graded: list[str]
    """The fields that have similarity levels."""
    parts: dict[str, tuple[str, ...]]
    """For a field that is built from others, those whose words are taken out of it."""
    judged: bool
    doubted: bool
    """If so, the first note says why."""
    lookalikes: list[str]
    """The classes of pairs that the model tells from matches, in words."""
    given: list[str]
    """The fields whose m or u the spec fixed."""
    left_out: dict[str, list[str]]
    """Columns, by the reason for leaving them out."""
    notes: list[str]
    versions: dict[str, str]

    @property
    def linked(self) -> Share:
        return share(self.errors.links, self.left.records)


def overview(run: Results, screen: Screen, links: Count) -> Overview:
    summary = run.summary
    rules = [
        f"agree on {', '.join(rule.agree)}" + (f", where {masking.sql(screen, rule.where)}" if rule.where else "")
        for rule in run.spec.rules
    ]
    blocks = [each.block and masking.sql(screen, each.block) for each in summary.passes]
    has_decisions = bool(run.engine.rows("present/report/decisions")[0][0])

    made = [("Clerical decisions", "", summary.decided)] if has_decisions else []
    made += [(f"Rank {i + 1}", rules[i], each.links) for i, each in enumerate(summary.rules)]
    made += [(f"Pass {i + 1}", blocks[i] or "no block", each.links) for i, each in enumerate(summary.passes)]
    reasons = dict(run.engine.rows("present/report/reasons"))

    return Overview(
        left=_source(screen, summary.left),
        right=_source(screen, summary.right),
        errors=Errors(links, screen.count(summary.expected_false), screen.count(summary.expected_missed)),
        unlinked=screen.count(summary.left.records - summary.links),
        reasons=dict(zip(reasons, screen.parts(list(reasons.values())), strict=True)),
        steps=_steps(screen, made, summary.left.records, links),
        method=summary.method,
        relation=run.model.relation,
        by_person=bool(summary.people),
        fitted=summary.fitted,
        threshold=summary.threshold,
        max_fdr=summary.max_fdr,
        threshold_found=summary.method == "blake" and summary.threshold == run.model.threshold,
        search_exact=summary.search_exact,
        floor=None if hides_prior(screen, summary, links) else float(round(summary.floor)),
        has_decisions=has_decisions,
        rules=rules,
        blocks=blocks,
        fields=summary.fields,
        pairings=[masking.pairing(screen, pairing) for pairing in summary.pairings],
        graded=[field.name for field in run.model.fields if field.alike],
        parts={field.name: field.without for field in run.model.fields if field.without},
        judged=summary.judged,
        doubted=summary.doubted,
        lookalikes=[LOOKS_LIKE[each.name] for each in run.model.lookalikes],
        given=[name for name, field in run.spec.named_fields.items() if field.m or field.u],
        left_out=summary.left_out_by_reason,
        notes=masking.notes(screen, summary.note_details),
        versions=summary.versions,
    )


def hides_prior(screen: Screen, summary: Summary, links: Count) -> bool:
    """The prior odds follow from the links, and from the records of each table that have none."""
    unlinked = (abs(table.records - summary.links) for table in (summary.left, summary.right))
    return links.is_bound or (summary.command == "link" and any(map(screen.is_small, unlinked)))


def _steps(screen: Screen, made: list[tuple[str, str, int]], records: int, links: Count) -> list[Step]:
    exact = [count for _, _, count in made]
    released = [links] if len(made) == 1 else screen.parts(exact)
    is_plain = not any(count.is_bound for count in (links, *released))
    remaining = [screen.count(records - linked) for linked in accumulate(exact)]
    return [
        Step(name, condition, count, left if is_plain or number == len(made) else None)
        for number, ((name, condition, _), count, left) in enumerate(zip(made, released, remaining, strict=True), 1)
    ]


def _source(screen: Screen, table: Input) -> Source:
    id_column = None if table.id == ROW else table.id
    return Source(masking.file_name(table.name), screen.count(table.records), id_column, table.sha256)
