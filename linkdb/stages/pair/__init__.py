"""Find the columns of two tables that hold the same thing, and how one's values become the other's."""

from linkdb.stages.pair.choice import Paired
from linkdb.stages.pair.rounds import pair_tables

__all__ = ["Paired", "pair_tables"]
