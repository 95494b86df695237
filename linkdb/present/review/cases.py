"""The doubtful left records, with all that a reviewer needs to decide them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from linkdb.engines import Table
from linkdb.engines.templates import name
from linkdb.model.model import BIT, LOOKS_LIKE, MISSING
from linkdb.model.spec import KEY, Value
from linkdb.present.review.earlier import Earlier
from linkdb.present.review.identity import Identity, identify
from linkdb.runs.explanation import REASONS
from linkdb.runs.results import Results

LEAST_DOUBT = 0.01
THRESHOLD_MARGIN = 3.0
"""Bits on each side of a threshold."""
RIVAL_MARGIN = 5.0
"""Bits under a record's best candidate."""
MOST_CANDIDATES = 9
"""One for each number key."""
MOST_CLAIMS = 4
NEAREST = 3
"""Of a record's partners in its cluster, those that may vouch for its weaker pairs."""


class Candidate(Value, frozen=True):
    right: str
    weight: float
    probability: float | None
    """None for a pair that is on the page only because it is in a conflict."""
    linked: bool
    fair: bool
    """Whether a reviewer should see it before giving up on the record."""
    levels: list[str]
    weights: list[float]
    looks_like: str | None
    """What the two are, if they are not one person, and not strangers either."""


class Case(Value, frozen=True):
    left: str
    reason: str | None
    """Why the run did not link it."""
    found: int
    """Its candidates in the run, of which the page may hold only the best."""
    candidates: list[Candidate]


class Claim(Value, frozen=True):
    """A left record that has this right record among its candidates."""

    right: str
    found: int
    left: str
    weight: float
    probability: float
    linked: bool
    fixed: bool
    """Whether a rule or a decision made the link."""


class Records(Value, frozen=True):
    others: list[str]
    """The columns that are neither the id nor compared as they stand."""
    rows: list[tuple[str | None, ...]]
    """The id, each field's value, then the other columns."""


class Cases(Value, frozen=True):
    doubtful: int
    shown: int
    """Of the doubtful records. The other cases hold conflicts."""
    threshold: float | None
    fields: list[str]
    cases: list[Case]
    claims: list[Claim]
    left: Records
    right: Records
    identity: Identity


def find_cases(run: Results, limit: int, between: Sequence[float] | None, earlier: Earlier) -> Cases:
    """The records that earlier files decide have been seen before, so they do not count towards the limit."""
    engine, data, relation = run.engine, run.scorer().data, run.model.relation
    weights = None if between is None else [float(weight) for weight in between]
    pool, doubts = _doubts(run, earlier, weights)
    pairs = engine.table(
        "present/review/shown_pairs",
        pool=pool,
        doubts=doubts,
        limit=min(limit, doubts.size),
        least_doubt=LEAST_DOUBT,
        margin=RIVAL_MARGIN,
        most=MOST_CANDIDATES,
        duplicates=relation.is_dedupe,
    )
    shown = engine.rows("present/review/shown_records", pairs=pairs)[0][0]
    disputed = sorted({(each.left, each.right) for conflict in earlier.conflicts for each in conflict.decisions})
    if disputed:
        pairs = engine.table(
            "present/review/with_conflicts", data=data, shown=pairs, disputed=disputed, duplicates=relation.is_dedupe
        )
    rivals = engine.table(
        "present/review/rivals", pool=pool, shown=pairs, most=MOST_CLAIMS if relation.is_exclusive else 0
    )
    return Cases(
        doubtful=doubts.size,
        shown=shown,
        threshold=run.summary.threshold,
        fields=[field.name for field in run.model.fields],
        cases=list(_cases(run, pairs)),
        claims=[Claim(*row) for row in engine.rows("present/review/claims", rivals=rivals)],
        left=_records(run, "left", pairs, rivals),
        right=_records(run, "right", pairs, rivals),
        identity=identify(run, [pairs, rivals, earlier.decisions]),
    )


def _doubts(run: Results, earlier: Earlier, between: list[float] | None) -> tuple[Table, Table]:
    """The pairs that could be shown, and the doubtful records."""
    engine, data, threshold = run.engine, run.scorer().data, run.summary.threshold
    picking = {"least_doubt": LEAST_DOUBT, "between": between, "in_files": earlier.in_files, "scorer": run.scorer()}
    if run.model.relation.is_dedupe:
        several = run.summary.left.id == KEY
        pool = engine.table("present/review/cluster_pool", data=data, several=several, nearest=NEAREST, **picking)
        return pool, engine.table("present/review/cluster_doubts", pool=pool, **picking)
    pool = engine.table("present/review/link_pool", data=data, sweep=None if threshold is None else run.sweep())
    return pool, engine.table(
        "present/review/link_doubts", pool=pool, threshold=threshold, margin=THRESHOLD_MARGIN, **picking
    )


def _cases(run: Results, shown: Table) -> Iterator[Case]:
    names = [{MISSING: "missing", **dict(enumerate(field.level_names))} for field in run.model.fields]
    rows = run.engine.rows("present/review/pairs", scorer=run.scorer(), pairs=shown)
    for (left, reason, found), pairs in groupby(rows, itemgetter(0, 1, 2)):
        candidates = []
        for _, _, _, right, weight, probability, linked, fair, lookalike, *by_field in pairs:
            levels = [named[level] for named, level in zip(names, by_field[0::2], strict=True)]
            weights = [round(bits / BIT, 3) for bits in by_field[1::2]]
            looks_like = None if lookalike is None else LOOKS_LIKE[run.model.lookalikes[lookalike].name]
            candidates.append(Candidate(right, weight, probability, linked, fair, levels, weights, looks_like))
        yield Case(left, reason and REASONS[reason].format(floor=run.summary.floor), found, candidates)


def _records(run: Results, side: str, shown: Table, rivals: Table) -> Records:
    data = run.scorer().data
    id, expressions = getattr(data.ids, side), data.sources(side)
    ids = (KEY, "linkdb_source", "linkdb_id") if id == KEY else (id,)
    others = [column for column in getattr(data, side).types if column not in ids and name(column) not in expressions]
    rows = run.engine.rows(
        "present/review/records", side=side, shown=shown, rivals=rivals, id=id, expressions=expressions, columns=others
    )
    return Records(others, rows)
