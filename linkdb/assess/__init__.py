"""How far the links can be trusted."""

from linkdb.assess.judge import fit_judge, judge_pairs
from linkdb.assess.summary import Summary
from linkdb.assess.verdict import assess

__all__ = ["Summary", "assess", "fit_judge", "judge_pairs"]
