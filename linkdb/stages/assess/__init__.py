"""How far the links can be trusted."""

from linkdb.stages.assess.judge import Judge, judge_pairs, judging_model
from linkdb.stages.assess.verdict import assess

__all__ = ["Judge", "assess", "judge_pairs", "judging_model"]
