"""Cox's partial likelihood with Breslow's ties, for statsmodels to maximise.

statsmodels' own PHReg gives the same answers, but loops in Python over records and over distinct times.
"""

import numpy as np
from statsmodels.base.model import LikelihoodModel

from linkdb.stages.score.weights import Floats


class Cox(LikelihoodModel):  # type: ignore[misc]
    """Records are held latest first, so that a sum over those at risk is a cumulative sum."""

    def __init__(self, time: Floats, event: Floats, covariates: Floats) -> None:
        order = np.argsort(-time, kind="stable")
        super().__init__(event[order], covariates[order], hasconst=False)
        falling = -time[order]
        self.last_at_risk = np.searchsorted(falling, falling[self.endog == 1], side="right") - 1

    def loglike(self, params: Floats) -> float:
        log_risk = self.exog @ params
        return float(self.endog @ log_risk - np.logaddexp.accumulate(log_risk)[self.last_at_risk].sum())

    def score(self, params: Floats) -> Floats:
        *_, expected = self._risks(params)
        return np.asarray((self.endog - expected) @ self.exog)

    def hessian(self, params: Floats) -> Floats:
        risk, at_risk, expected = self._risks(params)
        means = np.cumsum(risk[:, None] * self.exog, axis=0)[self.last_at_risk] / at_risk[:, None]
        return np.asarray(means.T @ means - (self.exog.T * expected) @ self.exog)

    def _risks(self, params: Floats) -> tuple[Floats, Floats, Floats]:
        """Each record's relative risk, their sum at each event, and each record's expected number of events."""
        log_risk = self.exog @ params
        risk = np.exp(log_risk - log_risk.max())
        at_risk = np.cumsum(risk)[self.last_at_risk]
        hazard = np.bincount(self.last_at_risk, 1 / at_risk, len(risk))
        return risk, at_risk, risk * np.cumsum(hazard[::-1])[::-1]
