"""Weigh only the new records, and cluster again only the people whom they touch or who lose a record."""

import dataclasses
from typing import NamedTuple

from linkdb.engines import Table
from linkdb.model.model import BIT
from linkdb.runs.index.batch import Batch
from linkdb.runs.index.newcomers import weighing
from linkdb.runs.index.stored import Index, at_todays_rate
from linkdb.runs.results import Results
from linkdb.stages.cluster.counting import mirrored
from linkdb.stages.cluster.merging import apply_decisions, duplicate_search, merge, outside_the_search
from linkdb.stages.cluster.regrouping import Places
from linkdb.stages.read import describe
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.search import Found
from linkdb.stages.search.plan import Budget
from linkdb.stages.search.search import LEAST_EXACT_PAIRS

PAIRS_OF_A_NEW_RECORD = 4
"""As a multiple of a record's share of a whole run's search, in which it is the earlier record of half of its pairs."""


class Reclustered(NamedTuple):
    scorer: Scorer | None
    pairs: Table
    """The new records, if there are any, and their candidates."""
    touched: Table
    """The index's rows for the people who were clustered again."""
    groups: Table
    """The id and the cluster of each of those records that stays, and of each new one."""
    more_false: float
    more_missed: float


class _Clusters(NamedTuple):
    members: Table
    false: float
    missed: float


def can_recluster(run: Results, batch: Batch) -> bool:
    """What the user knows can reach any two records, so it takes a whole run to apply."""
    spec = run.spec
    if spec.rules or spec.entity or spec.max_fdr is not None or any(field.exclusive for field in run.model.fields):
        return False
    return not run.engine.rows("runs/index/decided_and_gone", gone=batch.gone)


def recluster(run: Results, index: Index, batch: Batch) -> Reclustered:
    engine = run.engine
    with engine.working():
        scorer, found, pairs = None, None, engine.table("runs/index/no_pairs")
        if batch.rows.size:
            scorer, found = _weigh(run, index, batch)
            scored = probabilities(engine, found.pairs, scorer.model, scorer.prior)
            pairs = engine.table("stages/cluster/candidates", scored=scored, decisions=None)
        touched = engine.table("runs/index/touched", index=index, pairs=pairs, gone=batch.gone)
        known = engine.table("runs/index/known_pairs", touched=touched)
        records = engine.table("runs/index/records_after", touched=touched, gone=batch.gone, scorer=scorer)
        candidates = engine.table("runs/index/pairs_after", known=known, pairs=pairs, gone=batch.gone)
        before, after = engine.each(lambda each: _cluster(run, *each, found), [(touched, known), (records, candidates)])
        groups = engine.table("runs/index/groups", members=after.members, records=records)
    return Reclustered(scorer, pairs, touched, groups, after.false - before.false, after.missed - before.missed)


def _weigh(run: Results, index: Index, batch: Batch) -> tuple[Scorer, Found]:

    engine, summary = run.engine, run.summary
    scorer = weighing(run, index, describe(engine, "left", "the batch", batch.rows), summary.left.id, batch.gone)
    scorer = scorer.under(at_todays_rate(run))
    search = duplicate_search(engine, scorer, run.spec, _floor(run))
    share = min(PAIRS_OF_A_NEW_RECORD * batch.rows.size / scorer.data.right.rows, 1)
    budget = Budget(*(max(share * pairs, min(pairs, LEAST_EXACT_PAIRS)) for pairs in search.budget))
    return scorer, dataclasses.replace(search, budget=budget).everything()


def _cluster(run: Results, records: Table, candidates: Table, found: Found | None) -> _Clusters:
    engine, floor = run.engine, _floor(run)
    data = Places(records, mirrored(engine, records, ["left_record", "left_place"]))
    undecided = engine.view("runs/index/undecided", candidates=candidates, floor=floor)
    members, ties = merge(engine, data, undecided, floor, bool(run.spec.unique))
    if engine.published("decisions").size:
        members, ties = apply_decisions(engine, data, candidates, members, floor)
    ((_, of_two, _, false, between),) = engine.rows("stages/cluster/expected_errors", members=members, ties=ties)
    return _Clusters(members, false or 0.0, between + (outside_the_search(found, between + of_two) if found else 0))


def _floor(run: Results) -> int:
    return round(run.summary.floor * BIT)
