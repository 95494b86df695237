"""Why a record was, or was not, linked."""

from linkdb.runs.explanation.explaining import explain_pair
from linkdb.runs.explanation.reasons import REASONS
from linkdb.runs.explanation.result import Explanation

__all__ = ["REASONS", "Explanation", "explain_pair"]
