"""From links between people to links between their records."""

import dataclasses
import math

from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.summary import People, Summary, expected_errors
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.scorer import Scorer

STRAY_ODDS = 0.05
"""That a cluster with no partner is a stray part of a person who has one."""


def to_records(engine: Engine, scorer: Scorer, outcome: Outcome, summary: Summary) -> tuple[Scorer, Outcome, Summary]:
    """Every pair of records of two linked people is a link. The summary keeps the people's own figures."""
    data, model = scorer.data, scorer.model
    strays = {side: _strays(engine, scorer, outcome, side) for side in data.people}
    people = {
        side: engine.table("stages/people/joined", people=data.people[side], strays=strays[side]) for side in strays
    }
    data = data.with_people(engine, people)
    scorer = count_values(engine, data, model)

    pairs = engine.table("stages/people/pairs", people=people, strays=strays, outcome=outcome)
    candidates = engine.table("stages/people/record_pairs", people=people, pairs=pairs, scorer=scorer)
    links = engine.table("stages/people/links", candidates=candidates)
    reasons = engine.view("stages/people/unlinked", data=data, unlinked=outcome.unlinked)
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


def _strays(engine: Engine, scorer: Scorer, outcome: Outcome, side: str) -> Table:
    """Clustering can leave out a record that the other table's values place beyond doubt."""
    others = scorer.data.sizes[side == "left"]
    return engine.table("stages/people/strays", side=side, outcome=outcome, prior=math.log2(STRAY_ODDS / others))
