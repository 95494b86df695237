"""Decide the links, pass by pass."""

from linkdb.resolve.decisions import take_decisions
from linkdb.resolve.passes import Outcome, PassCount, resolve
from linkdb.resolve.settled import RuleCount
from linkdb.resolve.thresholds import sweep

__all__ = ["Outcome", "PassCount", "RuleCount", "resolve", "sweep", "take_decisions"]
