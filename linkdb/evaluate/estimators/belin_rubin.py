"""Belin and Rubin's mixture of two transformed normals, fitted to each record's best weight."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import boxcox, ndtr, softmax

from linkdb.engines import Table
from linkdb.model.findings import FittedBit, Mixture
from linkdb.runs.results import Results
from linkdb.stages.score.weights import Floats

STEPS = 100
"""Weights are counted to this many parts of a bit."""
LEAST_LABELLED = 10
"""Of true pairs, and of false ones."""
MOST_DISTANCE = 0.05
"""Kolmogorov's, between the fit and the weights."""
POWERS = (-4, 4)
"""The range in which Box and Cox's power is sought."""
ROUNDS, TOLERANCE = 2_000, 1e-9
LEAST_VARIANCE = 1e-12


@dataclass(frozen=True)
class Normals:
    """Each array has a row for the true pairs, and one for the false."""

    origin: float
    unit: float
    powers: Floats
    shares: Floats
    means: Floats
    variances: Floats

    def above(self, weights: Floats) -> Floats:
        """The share of all pairs that are of each kind, and weigh more than each of these."""
        transformed = boxcox(np.maximum(weights - self.origin, 1e-9) / self.unit, self.powers)
        return np.asarray(self.shares * ndtr((self.means - transformed) / np.sqrt(self.variances)))

    def rates(self, cutoff: float) -> tuple[float, float]:
        true, false = self.above(np.array([cutoff])).ravel()
        fdr = false / (true + false) if false else 0.0
        fnr = 1 - true / self.shares[0, 0]
        return float(fdr), float(fnr)


def belin_rubin(run: Results, labels: Table, cutoff: float) -> tuple[tuple[float, float] | str, Mixture | None]:
    """FDR and FNR or why there are none, and the fit. `labels` are the records of a `Coverage`."""
    data = run.scorer().data
    counts = run.engine.arrays(
        "evaluate/estimators/best_weights", sweep=run.sweep(), records=labels, data=data, steps=STEPS
    )
    weights, pairs, labelled = counts["weight"], counts["pairs"], np.stack([counts["matches"], counts["others"]])
    for kind, row in zip(("true", "false"), labelled, strict=True):
        if row.sum() < LEAST_LABELLED:
            return f"Too few labelled records have a {kind} best pair. It needs {LEAST_LABELLED}.", None
        if np.count_nonzero(row) < 3:
            return f"The labelled {kind} pairs take too few different weights.", None
    normals = fit_normals(weights, pairs, labelled)
    mixture = _compared(normals, weights, pairs, run.summary.threshold or 0.0)
    if mixture.distance > MOST_DISTANCE:
        return f"Two normals do not fit the weights: they are out by over {MOST_DISTANCE:.0%} of the pairs.", mixture
    return normals.rates(cutoff), mixture


def fit_normals(weights: Floats, pairs: Floats, labelled: Floats) -> Normals:
    """The labelled pairs give the transforms and the ratio of the variances. EM on all pairs gives the rest."""
    origin = float(weights.min()) - 1  # Box and Cox's transform needs positive numbers
    unit = float(np.average(weights - origin, weights=pairs))
    x = (weights - origin) / unit
    powers = np.array([[_power(x, counts)] for counts in labelled])
    y, log_jacobian = boxcox(x, powers), (powers - 1) * np.log(x)
    shares, means, variances = _moments(y, labelled)
    ratios = variances / variances[0]
    for _ in range(ROUNDS):
        log_density = log_jacobian - (np.log(variances) + (y - means) ** 2 / variances) / 2
        before = shares
        shares, means, free = _moments(y, pairs * softmax(np.log(shares) + log_density, axis=0) + LEAST_VARIANCE)
        variances = ratios * (shares * free / ratios).sum()
        if abs(shares - before).max() < TOLERANCE:
            break
    return Normals(origin, unit, powers, shares, means, variances)


def _power(x: Floats, counts: Floats) -> float:
    """The transform under which the counted values are likeliest to be normal."""
    mean_log = np.average(np.log(x), weights=counts)

    def loss(power: float) -> float:
        _, _, variance = _moments(boxcox(x, power)[None], counts[None])
        return float(np.log(variance.item()) / 2 - (power - 1) * mean_log)

    return float(minimize_scalar(loss, bounds=POWERS, method="bounded").x)


def _moments(y: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    sizes = counts.sum(axis=1, keepdims=True)
    means = (counts * y).sum(axis=1, keepdims=True) / sizes
    variances = (counts * (y - means) ** 2).sum(axis=1, keepdims=True) / sizes
    return sizes / sizes.sum(), means, np.maximum(variances, LEAST_VARIANCE)


def _compared(normals: Normals, weights: Floats, pairs: Floats, origin: float) -> Mixture:
    """Kolmogorov's distance, and the fit for each whole bit from `origin`."""
    total = pairs.sum()
    fitted, above = normals.above(weights).sum(axis=0), 1 - pairs.cumsum() / total
    distance = np.maximum(abs(fitted - above), abs(fitted - above - pairs / total)).max()
    edges = origin + np.arange(np.floor(weights[0] - origin), np.floor(weights[-1] - origin) + 2)
    seen, _ = np.histogram(weights, edges, weights=pairs)
    true, false = -total * np.diff(normals.above(edges))
    rows = zip(
        edges[:-1].tolist(), seen.astype(int).tolist(), true.round(2).tolist(), false.round(2).tolist(), strict=True
    )
    return Mixture(tuple(FittedBit(*row) for row in rows), round(float(distance), 4))
