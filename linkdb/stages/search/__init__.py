"""Find every pair that reaches a floor, without making all pairs."""

from linkdb.stages.search.pairs import Found, Search, negligible_weight, pair_budget
from linkdb.stages.search.plan import Budget

__all__ = ["Budget", "Found", "Search", "negligible_weight", "pair_budget"]
