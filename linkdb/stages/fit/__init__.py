"""Learn a model from the two tables, with no labels."""

from linkdb.stages.fit.check import Check
from linkdb.stages.fit.learning import Fitted, Start, apply, fit, fit_link, start_link

__all__ = ["Check", "Fitted", "Start", "apply", "fit", "fit_link", "start_link"]
