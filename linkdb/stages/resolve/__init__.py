"""Decide the links, pass by pass."""

from linkdb.stages.resolve.decisions import take_decisions
from linkdb.stages.resolve.outcome import Outcome
from linkdb.stages.resolve.passes import resolve
from linkdb.stages.resolve.thresholds import sweep

__all__ = ["Outcome", "resolve", "sweep", "take_decisions"]
