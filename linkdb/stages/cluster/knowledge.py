"""What the user knows of duplicates. Rules give matches, and exclusive fields give non-matches."""

from linkdb.engines import Engine, Table
from linkdb.model.summary import RuleCount
from linkdb.stages.prepare import Rules
from linkdb.stages.score.scorer import Scorer

MAX_SHARERS = 20
"""A rule passes over values that more clusters hold. A switchboard's number is nobody's own."""


def rule_matches(engine: Engine, rules: Rules, members: Table, decisions: Table) -> tuple[Table, tuple[RuleCount, ...]]:
    """The decisions, with a match for each two clusters that a rule joins."""
    counts = []
    for rule in rules.ranked:
        before = decisions.size
        decisions = engine.table(
            "stages/cluster/rule_matches",
            rules=rules,
            rule=rule,
            members=members,
            decisions=decisions,
            most=MAX_SHARERS,
        )
        counts.append(RuleCount(rule.text, decisions.size - before))
    return decisions, tuple(counts)


def with_conflicts(engine: Engine, scorer: Scorer, members: Table, decisions: Table) -> Table:
    """The decisions, with a non-match for each two records of a cluster that plainly differ on an exclusive field."""
    for i, field in enumerate(scorer.model.fields):
        if field.exclusive:
            decisions = engine.table(
                "stages/cluster/conflicts", scorer=scorer, i=i, members=members, decisions=decisions
            )
    return decisions
