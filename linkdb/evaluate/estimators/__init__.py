"""Estimates of a run's errors, to set beside the model's own."""

from linkdb.evaluate.estimators.check import check_model
from linkdb.evaluate.estimators.simrate import WeightDistribution, check_targets
from linkdb.evaluate.estimators.table import estimate_errors, own_rows
from linkdb.evaluate.estimators.text import band_text, estimates_text

__all__ = [
    "WeightDistribution",
    "band_text",
    "check_model",
    "check_targets",
    "estimate_errors",
    "estimates_text",
    "own_rows",
]
