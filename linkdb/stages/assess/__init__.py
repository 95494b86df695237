"""How far the links can be trusted."""

from linkdb.stages.assess.judge import fit_judge, judge_pairs
from linkdb.stages.assess.summary import Summary
from linkdb.stages.assess.verdict import assess

__all__ = ["Summary", "assess", "fit_judge", "judge_pairs"]
