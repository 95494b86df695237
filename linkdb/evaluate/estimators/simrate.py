"""What matches and non-matches weigh under the model: SimRate, and Fellegi and Sunter's two cut-offs."""

from dataclasses import dataclass

import numpy as np

from linkdb.errors import InputError
from linkdb.model.findings import ReviewBand
from linkdb.model.model import BIT
from linkdb.runs.results import Results
from linkdb.stages.score.matches import simulate_matches, typical_records
from linkdb.stages.score.weights import Floats

ROUNDS = 20
TARGET = 0.005
"""By default each kind of error may number this share of the matches."""


def run_prior(run: Results) -> float:
    return run.model.prior_bits(run.summary.left.records, run.summary.right.records)


def run_cutoff(run: Results) -> float:
    """The run's threshold, or else the weight at which a pair with no rival has even odds."""
    return -run_prior(run) if run.summary.threshold is None else run.summary.threshold


def chance_shares(weights: Floats, shares: Floats) -> Floats:
    """A weight is log2 of a likelihood ratio, so non-matches take it 2^-weight times as often as matches."""
    return shares * np.exp2(np.minimum(-weights / BIT, 900))  # the cap keeps it finite


def check_targets(mu: float | None, lambda_: float | None) -> None:
    for option, target, example in (("--mu", mu, "1e-7"), ("--lambda", lambda_, "0.005")):
        if target is not None and not (isinstance(target, int | float) and 0 < target < 1):
            raise InputError(f"{option} cannot be {target}. Give a share between 0 and 1, such as {example}.")


@dataclass(frozen=True)
class WeightDistribution:
    """The error rates of a cut-off at each of `cuts`, which rise and end above every weight."""

    cuts: Floats
    mu: Floats
    """The share of non-matches that weigh this much or more."""
    lambda_: Floats
    """The share of matches that weigh less."""
    matches: float
    non_matches: float

    @classmethod
    def of(cls, run: Results, seed: int) -> WeightDistribution:
        scorer = run.scorer()
        data, model = scorer.data, scorer.model
        with run.engine.working():
            records = typical_records(run.engine, scorer, seed)
        draws = [simulate_matches(scorer, records, seed * ROUNDS + number) for number in range(ROUNDS)]
        weights, position = np.unique(np.concatenate([each.weights for each in draws]), return_inverse=True)
        shares = np.bincount(position, np.concatenate([each.shares for each in draws])) / ROUNDS
        matches = model.expected_matches(data.left.rows, data.right.rows)
        non_matches_at_or_above = chance_shares(weights, shares)[::-1].cumsum()[::-1]
        return cls(
            cuts=np.append(weights, weights[-1] + 1) / BIT,
            mu=np.append(non_matches_at_or_above, 0).clip(max=1),
            lambda_=np.append(0, shares.cumsum()).clip(max=1),
            matches=matches,
            non_matches=max(data.left.rows * data.right.rows - matches, 1),
        )

    def at(self, cutoff: float) -> tuple[float, float]:
        """Mu and lambda."""
        place = np.searchsorted(self.cuts[:-1], cutoff)
        return float(self.mu[place]), float(self.lambda_[place])

    def rates(self, cutoff: float) -> tuple[float, float]:
        """FDR and FNR, if every pair at the cut-off or above were linked."""
        mu, lambda_ = self.at(cutoff)
        false = mu * self.non_matches
        true = (1 - lambda_) * self.matches
        fdr = false / (false + true) if false else 0.0
        return fdr, lambda_

    def band(self, mu: float | None = None, lambda_: float | None = None) -> ReviewBand:
        """Fellegi and Sunter's two cut-offs, for these target rates."""
        if not mu:
            mu = float(f"{TARGET * self.matches / self.non_matches:.2g}")
        if not lambda_:
            lambda_ = TARGET
        lower = self.cuts[self.lambda_ <= lambda_][-1]
        upper = self.cuts[self.mu <= mu][0]
        return ReviewBand(mu, lambda_, float(lower), float(upper))
