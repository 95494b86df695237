"""Find every pair that reaches a floor, without making all pairs."""

from linkdb.stages.search.joins import Joins
from linkdb.stages.search.plan import Budget
from linkdb.stages.search.search import NEGLIGIBLE_ODDS, Found, Search, negligible_weight, pair_budget

__all__ = ["NEGLIGIBLE_ODDS", "Budget", "Found", "Joins", "Search", "negligible_weight", "pair_budget"]
