"""From links between people to links between their records."""

import dataclasses
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Builder, Engine, Table
from linkdb.model.summary import People, Summary, expected_errors
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer

STRAY_ODDS = 0.05
"""That a cluster with no partner is a stray part of a person who has one."""


class OnRecords(NamedTuple):
    scorer: Scorer
    people_pairs: Table
    """The candidates among the people who are left, once the strays have joined theirs."""
    links: Table
    candidates: Table
    unlinked: Table


def between_records(engine: Builder, scorer: Scorer, links: Table, candidates: Table, unlinked: Table) -> OnRecords:
    """Every pair of records of two linked people is a link.

    Clustering can leave out a record that the other table's values place beyond doubt, so such strays join first.
    """
    data, outcome = scorer.data, {"links": links, "candidates": candidates}
    strays, people = {}, {}
    for side, table in data.people.items():
        others = data.one_each("right" if side == "left" else "left")
        strays[side] = engine.table("stages/people/strays", side=side, odds=STRAY_ODDS, others=others, **outcome)
        people[side] = engine.table("stages/people/joined", people=table, strays=strays[side])
    scorer = count_values(engine, data.with_people(engine, people), scorer.model)

    pairs = engine.table("stages/people/pairs", people=people, strays=strays, **outcome)
    candidates = engine.table("stages/people/record_pairs", people=people, pairs=pairs, scorer=scorer)
    links = engine.table("stages/people/links", candidates=candidates)
    unlinked = engine.view("stages/people/unlinked", data=scorer.data, unlinked=unlinked)
    return OnRecords(scorer, pairs, links, candidates, unlinked)


def to_records(engine: Engine, scorer: Scorer, outcome: Outcome, summary: Summary) -> tuple[Scorer, Outcome, Summary]:
    """The summary keeps the people's own figures."""
    scorer, pairs, links, candidates, reasons = between_records(
        engine, scorer, outcome.links, outcome.candidates, outcome.unlinked
    )
    data, people = scorer.data, scorer.data.people
    counts = engine.rows("stages/people/expected_errors", people=people, pairs=pairs, links=links)
    false, missed, false_people, missed_people = counts[0]

    # What the self-check, the rules or the search add is spread evenly over the people.
    each = links.size / max(summary.links, 1)
    false += each * max(summary.expected_false - false_people, 0)
    missed += max(each, 1) * max(summary.expected_missed - missed_people, 0)
    of_people = People(*data.sizes, summary.links, summary.expected_false, summary.expected_missed)
    keys = ("links", "expected_false", "expected_missed", "fdr", "fnr")
    summary = replace(
        summary, people=of_people, **dict(zip(keys, expected_errors(links.size, false, missed), strict=True))
    )
    return scorer, dataclasses.replace(outcome, links=links, candidates=candidates, unlinked=reasons), summary
