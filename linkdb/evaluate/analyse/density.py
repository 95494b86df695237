"""How likely each row's outcome is, under a model fitted on some of the rows."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, log_expit

from linkdb.evaluate.analyse.design import Design
from linkdb.evaluate.analyse.matrix import regressors
from linkdb.evaluate.analyse.records import Mask, Records
from linkdb.evaluate.analyse.regression import regress
from linkdb.stages.score.weights import Floats


class Density:
    """The rows hold `outcome`, and for Cox `time`, as numbers. A design with no terms gives f(y)."""

    def __init__(self, design: Design, rows: Records) -> None:
        self.design, self.rows = design, rows
        self.columns = {column.label: column.values for column in regressors(design, design.formula.terms, rows)}

    def log(self, fitted: Mask, random: np.random.Generator | None = None) -> Floats:
        """log f(y | x), but for terms that all models share. With `random`, the parameters are a posterior draw."""
        outcome, count = self.rows.values["outcome"], int(fitted.sum())
        score = self._score(fitted, random)
        if self.design.model == "cox":
            return _cox(self.rows.values["time"], outcome, score, fitted)
        noise = random.normal() if random else 0.0
        if self.design.model == "linear":
            residuals = outcome - score
            residuals -= residuals[fitted].mean()
            squares = max((residuals[fitted] ** 2).sum(), 1e-12 * count * outcome.var())
            variance = squares / (random.chisquare(count - 1) if random else count - 1)
            residuals += noise * np.sqrt(variance / count)
            return np.asarray(-(residuals**2 / variance + np.log(variance)) / 2)
        known, events = score[fitted], outcome[fitted].sum()
        bound = np.abs(score).max() + 40  # beyond it, every risk is 0 or 1
        intercept = brentq(lambda a: expit(a + known).sum() - events, -bound, bound, xtol=1e-6)
        risk = expit(intercept + known)
        intercept += noise / np.sqrt(risk @ (1 - risk))
        return np.asarray(log_expit((2 * outcome - 1) * (intercept + score)))

    def _score(self, fitted: Mask, random: np.random.Generator | None) -> Floats:
        """The linear predictor, centred."""
        score = np.zeros(len(fitted))
        if self.columns:
            (model,) = regress(self.design, self.rows.only(fitted))
            slopes = model.values
            if random:
                slopes = random.multivariate_normal(slopes, model.covariance, check_valid="ignore")
            for term, slope in zip(model.terms, slopes, strict=True):
                score += slope * self.columns[term]
        return np.asarray(score - score[fitted].mean())


def _cox(time: Floats, event: Floats, score: Floats, fitted: Mask) -> Floats:
    """With Breslow's baseline hazard, whose step at t is the events then over the summed risk of those at risk."""
    risk = np.exp(score.clip(-100, 100))
    times, place = np.unique(time[fitted], return_inverse=True)
    at_risk = np.cumsum(np.bincount(place, risk[fitted])[::-1])[::-1]
    hazard = np.append(0, np.cumsum(np.bincount(place, event[fitted]) / at_risk))
    risk_set = at_risk[np.searchsorted(times, time).clip(max=len(times) - 1)]
    return np.asarray(event * np.log(risk / risk_set) - risk * hazard[np.searchsorted(times, time, side="right")])
