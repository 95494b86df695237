"""Fit one design on one linkage's records."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit
from statsmodels.discrete.discrete_model import Logit
from statsmodels.regression.linear_model import OLS

from linkdb.errors import InputError
from linkdb.evaluate.analyse.cox import Cox
from linkdb.evaluate.analyse.design import Design, ModelName, as_numbers
from linkdb.evaluate.analyse.matrix import Regressor, regressors
from linkdb.evaluate.analyse.records import Records
from linkdb.model.findings import Estimate, Fit
from linkdb.stages.score.weights import Floats

LARGEST_LOG_RATIO = 700
"""exp overflows a little above this."""


@dataclass(frozen=True)
class Coefficients:
    """One model's terms, without the intercept. Ratios are on the log scale."""

    terms: list[str]
    values: Floats
    covariance: Floats
    freedom: float
    """The degrees of freedom of the intervals' t distribution. Infinite for a likelihood model."""
    smallest_cells: list[int]


class _Unfit(Exception):
    """Why these records cannot be fitted, and the remedy."""


def fit_design(design: Design, records: Records) -> Fit:
    outcome = as_numbers(design.formula.outcome.evaluate(records.values))
    terms = tuple(e for model in regress(design, records) for e in estimates(model, design.model))
    events = None if design.model == "linear" else int(outcome.sum())
    return Fit(records.linkage, len(outcome), events, terms, records.dropped)


def regress(design: Design, records: Records) -> list[Coefficients]:
    """One model, or one for each covariate if the design is crude."""
    formula = design.formula
    outcome = as_numbers(formula.outcome.evaluate(records.values))
    time = formula.time.evaluate(records.values).astype(float) if formula.time else None
    models = [(term,) for term in formula.terms] if design.crude else [formula.terms]
    try:
        if np.ptp(outcome) == 0 and not (design.model == "cox" and outcome[0]):
            raise _Unfit(f"the outcome {formula.outcome.label} is the same in every record. Choose another")
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return [_regress(design.model, outcome, time, regressors(design, terms, records)) for terms in models]
    except _Unfit as error:
        raise InputError(f"Under {records.linkage}, {error}.") from None


def _regress(model: ModelName, outcome: Floats, time: Floats | None, columns: Sequence[Regressor]) -> Coefficients:
    """The fit is on an orthonormal basis of the columns, so that their units and correlations cannot stall it."""
    smallest_cells = [_smallest_cell(model, outcome, column) for column in columns]
    basis, back, spread = _orthonormal(columns)
    if time is None:
        basis = np.column_stack([np.ones(len(basis)), basis])
    slopes = slice(-len(columns), None)
    if model == "linear":
        result = OLS(outcome, basis, hasconst=True).fit()
    else:
        likelihood = Logit(outcome, basis, check_rank=False) if time is None else Cox(time, outcome, basis)
        start = np.zeros(basis.shape[1])
        if not (result := _newton(likelihood, start)):  # it can overshoot on a rare, strong covariate
            start = likelihood.fit(start, method="bfgs", maxiter=200, disp=False, skip_hessian=True).params
            result = _newton(likelihood, start)
        if not result:
            runaway = columns[int(np.abs(back @ start[slopes] * spread).argmax())].label
            raise _Unfit(
                f"the model does not converge, probably because {runaway} predicts the outcome perfectly, alone or"
                " with other covariates (separation). Leave it out"
            )
    values = back @ result.params[slopes]
    freedom = result.df_resid if model == "linear" else np.inf
    covariance = back @ result.cov_params()[slopes, slopes] @ back.T
    return Coefficients([column.label for column in columns], values, covariance, freedom, smallest_cells)


def _smallest_cell(model: ModelName, outcome: Floats, column: Regressor) -> int:
    binary = model != "linear" or np.isin(outcome, (0, 1)).all()
    counts = []
    for name, cell in column.cells.items():
        size, events = int(cell.sum()), int(outcome @ cell)
        counts += [events, size - events] if binary else [size]
        separated = (not events and model != "linear") or (events == size and model == "logistic")
        if separated and not column.interaction:
            raise _Unfit(
                f"{'all' if events else 'none'} of the {size:,} records where {name} had the event, so its ratio has"
                " no finite estimate (separation). Merge that category with another, or leave the covariate out"
            )
    return min(counts)


def _orthonormal(columns: Sequence[Regressor]) -> tuple[Floats, Floats, Floats]:
    """The basis, the matrix that takes its coefficients back to the columns', and the columns' deviations."""
    rows = len(columns[0].values)
    if rows <= len(columns) + 1:
        raise _Unfit(f"{rows:,} complete records are too few for {len(columns) + 1} coefficients. Use fewer covariates")
    matrix = np.array([column.values for column in columns], float).T
    size = np.sqrt((matrix**2).mean(axis=0))
    matrix -= matrix.mean(axis=0)
    triangle = np.linalg.qr(matrix, mode="r") / np.sqrt(rows)
    is_independent = np.abs(triangle.diagonal()) > 1e-9 * size
    if not is_independent.all():
        dependent = columns[is_independent.argmin()].label
        raise _Unfit(
            f"the design is singular: {dependent} follows from the terms before it, or has no"
            " records. Leave out one of the covariates that overlap"
        )
    back = np.asarray(np.linalg.inv(triangle), float)
    return matrix @ back, back, matrix.std(axis=0)


def _newton(likelihood: Any, start: Floats) -> Any:
    """statsmodels' result, or None if it did not reach a maximum."""
    try:
        result = likelihood.fit(start, method="newton", maxiter=25, disp=False)
    except np.linalg.LinAlgError:
        return None
    reached = result.mle_retvals["converged"] and result.normalized_cov_params is not None
    return result if reached and np.isfinite(result.params).all() else None


def estimates(fitted: Coefficients, model: ModelName) -> Iterator[Estimate]:
    margins = stdtrit(fitted.freedom, 0.975) * np.sqrt(fitted.covariance.diagonal().clip(0))
    for term, value, margin, cell in zip(fitted.terms, fitted.values, margins, fitted.smallest_cells, strict=True):
        if not abs(value) + margin < (np.inf if model == "linear" else LARGEST_LOG_RATIO):
            fault = "its unit is too large, or the records say almost nothing about it"
            raise InputError(f"The interval for {term} is too wide to compute: {fault}. Rescale it, or leave it out.")
        bounds = np.array([value, value - margin, value + margin])
        estimate, low, high = (bounds if model == "linear" else np.exp(bounds)).tolist()
        yield Estimate(term, estimate, low, high, cell)
