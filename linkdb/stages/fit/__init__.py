"""Learn a model from the two tables, with no labels."""

from linkdb.stages.fit.check import Check
from linkdb.stages.fit.learning import Fitted, Rough, Start, apply, fit, fit_link, rough_fit, start_link

__all__ = ["Check", "Fitted", "Rough", "Start", "apply", "fit", "fit_link", "rough_fit", "start_link"]
