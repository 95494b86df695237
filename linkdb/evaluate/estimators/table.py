"""Every estimator's rates, side by side."""

from linkdb.engines import Table
from linkdb.evaluate.estimators.check import check_model
from linkdb.evaluate.estimators.simrate import WeightDistribution, check_targets, run_cutoff
from linkdb.model.findings import AtCutoff, Check, ErrorEstimate, Estimates, Estimator
from linkdb.model.summary import Summary, error_rates
from linkdb.runs.results import Results
lazy from linkdb.evaluate.estimators.belin_rubin import belin_rubin

ASSUMES: dict[Estimator, str] = {
    "Model": "The model's m and u are right.",
    "Check": "m is right, and u is out by a factor that depends only on the weight.",
    "SimRate": "m and u are right, and every pair that reaches the cut-off is linked, whatever its rivals.",
    "Belin-Rubin": "Each record's best weight is one of two transformed normals, and a partner is always the best.",
    "MaCSim": "The links are true and the fields independent. It grades the paper's method, at its best cut-off.",
}
BY_RULES = "Rules made the links, and weights played no part."

Rates = tuple[float, float] | str
"""FDR and FNR, or why there are none."""


def estimate_errors(
    run: Results, macsim: AtCutoff | None, *, mu: float | None, lambda_: float | None, labels: Table | None, seed: int
) -> Estimates:
    """`labels` are the records of a `Coverage`."""
    check_targets(mu, lambda_)
    weights = WeightDistribution.of(run, seed)
    cutoff = run_cutoff(run)
    check = check_model(run, seed)
    by_weight = run.summary.method != "deterministic"
    mixture_rates: Rates = "It needs a labelled sample: give --labels." if by_weight else BY_RULES
    mixture = None
    if labels and by_weight:
        mixture_rates, mixture = belin_rubin(run, labels, cutoff)
    rows = (
        *own_rows(run.summary, check),
        _row("SimRate", weights.rates(cutoff) if by_weight else BY_RULES),
        _row("Belin-Rubin", mixture_rates),
        _row("MaCSim", (macsim.fdr.mean, macsim.fnr.mean) if macsim else "It was not run."),
    )
    return Estimates(rows, cutoff, weights.band(mu, lambda_), check, mixture)


def own_rows(summary: Summary, check: Check | None) -> tuple[ErrorEstimate, ErrorEstimate]:
    """The model's figures, and the check's."""
    unchecked = BY_RULES if summary.method == "deterministic" else "The model made no links."
    checked = error_rates(summary.links, check.false, check.missed) if check else unchecked
    return _row("Model", (summary.fdr, summary.fnr)), _row("Check", checked)


def _row(estimator: Estimator, rates: Rates) -> ErrorEstimate:
    if isinstance(rates, str):
        return ErrorEstimate(estimator, ASSUMES[estimator], refused=rates)
    return ErrorEstimate(estimator, ASSUMES[estimator], round(rates[0], 6), round(rates[1], 6))
