"""How far the links can be trusted."""

from linkdb.stages.assess.judge import Judge, judge_pairs, judging_model
from linkdb.stages.assess.summary import Summary
from linkdb.stages.assess.verdict import assess

__all__ = ["Judge", "Summary", "assess", "judge_pairs", "judging_model"]
