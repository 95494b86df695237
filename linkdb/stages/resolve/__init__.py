"""Decide the links, pass by pass."""

from linkdb.stages.resolve.decisions import take_decisions
from linkdb.stages.resolve.passes import Outcome, PassCount, resolve
from linkdb.stages.resolve.settled import RuleCount
from linkdb.stages.resolve.thresholds import sweep

__all__ = ["Outcome", "PassCount", "RuleCount", "resolve", "sweep", "take_decisions"]
