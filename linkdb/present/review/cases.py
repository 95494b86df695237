"""The doubtful left records, with all that a reviewer needs to decide them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from linkdb.stages.cluster import KEY
from linkdb.engines.templates import name
from linkdb.runs.explanation import REASONS
from linkdb.runs.results import Results
from linkdb.model.model import LOOKS_LIKE, MISSING
from linkdb.stages.resolve.contradictions import Contradiction
from linkdb.present.review.identity import Identity, identify
from linkdb.stages.score.weights import BIT, scoring
from linkdb.model.spec import Value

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
    levels: list[str]
    weights: list[float]
    looks_like: str | None
    """What the two are, if they are not one person, and not strangers either."""


class Case(Value, frozen=True):
    left: str
    reason: str | None
    """Why the run did not link it."""
    found: int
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


def find_cases(run: Results, limit: int, between: Sequence[float] | None, conflicts: list[Contradiction]) -> Cases:
    """The records in `review_rulings` have been seen before, so they do not count towards the limit."""
    engine, threshold = run.engine, run.summary.threshold
    run.prepared()
    try:
        doubtful = _doubts(run, None if between is None else [float(weight) for weight in between])
        engine.table(
            "present/review/review_pairs",
            limit=min(limit, doubtful),
            least_doubt=LEAST_DOUBT,
            margin=RIVAL_MARGIN,
            most=MOST_CANDIDATES,
        )
        shown = engine.execute("select count(distinct left_record) from review_pairs")[0][0]
        if disputed := sorted({(each.left, each.right) for conflict in conflicts for each in conflict.decisions}):
            duplicates = run.model.relation == "duplicates"
            engine.table("present/review/with_conflicts", "review_pairs", disputed=disputed, duplicates=duplicates)
        engine.table("present/review/review_claims", most=MOST_CLAIMS if run.model.relation == "one-to-one" else 0)
        claims = [Claim(*row) for row in engine.rows("present/review/claims")]
        fields = [field.name for field in run.model.fields]
        records = _records(run, "left"), _records(run, "right")
        return Cases(doubtful, shown, threshold, fields, list(_cases(run)), claims, *records, identify(run))
    finally:
        engine.drop("review_pool", "review_doubts", "review_pairs", "review_claims")


def _doubts(run: Results, between: list[float] | None) -> int:
    """Make `review_pool` and `review_doubts`, and count the doubtful records."""
    engine, threshold, picking = run.engine, run.summary.threshold, {"least_doubt": LEAST_DOUBT, "between": between}
    if run.model.relation == "duplicates":
        several = run.summary.left.id == KEY
        engine.table("present/review/cluster_pool", "review_pool", several=several, nearest=NEAREST, **picking)
        return engine.table("present/review/cluster_doubts", "review_doubts")
    swept = threshold is not None
    if swept:
        run.swept()
    engine.table("present/review/review_pool", swept=swept)
    return engine.table("present/review/review_doubts", threshold=threshold, margin=THRESHOLD_MARGIN, **picking)


def _cases(run: Results) -> Iterator[Case]:
    names = [{MISSING: "missing", **dict(enumerate(field.level_names))} for field in run.model.fields]
    rows = run.engine.rows("present/review/pairs", pairs="review_pairs", **scoring(run.model, run.prepared()))
    for (left, reason, found), pairs in groupby(rows, itemgetter(0, 1, 2)):
        candidates = []
        for _, _, _, right, weight, probability, linked, fair, lookalike, *by_field in pairs:
            levels = [named[level] for named, level in zip(names, by_field[0::2], strict=True)]
            weights = [round(bits / BIT, 3) for bits in by_field[1::2]]
            looks_like = None if lookalike is None else LOOKS_LIKE[run.model.lookalikes[lookalike].name]
            candidates.append(Candidate(right, weight, probability, linked, fair, levels, weights, looks_like))
        yield Case(left, reason and REASONS[reason].format(floor=run.summary.floor), found, candidates)


def _records(run: Results, side: str) -> Records:
    data = run.prepared()
    id, expressions = getattr(data.ids, side), data.sources[side]
    ids = (KEY, "linkdb_source", "linkdb_id") if id == KEY else (id,)
    others = [column for column in getattr(data, side).types if column not in ids and name(column) not in expressions]
    return Records(others, run.engine.rows("present/review/records", side=side, id=id, expressions=expressions, columns=others))
