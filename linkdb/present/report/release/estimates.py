"""The other estimates. Each rate is taken back to a count of this run's links or matches, and screened."""

from dataclasses import dataclass

from msgspec.structs import replace

import linkdb.model.findings as findings
from linkdb.evaluate.estimators import check_model, own_rows
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share
from linkdb.present.report.release.overview import Errors, hides_prior
from linkdb.present.report.release.sweep import Bar
from linkdb.runs.results import Results


@dataclass(frozen=True)
class Row:
    estimator: str
    assumes: str
    refused: str | None
    fdr: Share
    fnr: Share


@dataclass(frozen=True)
class Check:
    records: Count
    seen: Count
    expected: Count
    false: Count
    disagrees: bool
    higher: bool
    """Whether it expects more false links than the model."""


@dataclass(frozen=True)
class FittedBar:
    bar: Bar
    true: Count
    false: Count


@dataclass(frozen=True)
class Estimates:
    rows: list[Row]
    check: Check | None
    cutoff: float | None = None
    band: findings.ReviewBand | None = None
    """Neither is given where it follows from prior odds that rest on a hidden count."""
    fit: tuple[FittedBar, ...] = ()


def estimates(run: Results, screen: Screen, errors: Errors, bars: list[Bar]) -> Estimates | None:
    """Without stored estimates, the check is made now. The fit is drawn over `bars`, so it shows no new histogram."""
    summary, found = run.summary, run.findings.estimates
    if not errors.links.shown or summary.method == "deterministic":
        return None
    check = found.check if found else check_model(run, run.spec.seed)
    matches = summary.expected_matches
    counted = {"Model": errors}
    if check:
        counted["Check"] = Errors(errors.links, screen.count(check.false), screen.count(check.missed))

    def row(each: findings.ErrorEstimate) -> Row:
        if own := counted.get(each.estimator):
            rates = own.fdr, own.fnr
        else:
            rates = screen.proportion(each.fdr or 0, summary.links), screen.proportion(each.fnr or 0, matches)
        return Row(each.estimator, each.assumes, each.refused, *rates)

    rows = [row(each) for each in (found.rows if found else own_rows(summary, check))]
    checked = None
    if check:
        checked = Check(
            records=screen.count(check.records),
            seen=screen.count(check.seen),
            expected=screen.count(check.expected),
            false=counted["Check"].false,
            disagrees=check.disagrees,
            higher=check.false > summary.expected_false,
        )
    if not found:
        return Estimates(rows, checked)
    cutoff, band = summary.threshold, None
    if not hides_prior(screen, summary, errors.links):
        cutoff = float(round(found.cutoff)) if cutoff is None else cutoff
        band = replace(found.band, lower=float(round(found.band.lower)), upper=float(round(found.band.upper)))
    fit = tuple(_fitted(screen, found.mixture, bar) for bar in bars) if found.mixture else ()
    return Estimates(rows, checked, cutoff, band, fit)


def _fitted(screen: Screen, mixture: findings.Mixture, bar: Bar) -> FittedBar:
    bits = [bit for bit in mixture.bits if bar.low < bit.low + 0.5 < bar.high]
    return FittedBar(bar, screen.count(sum(bit.true for bit in bits)), screen.count(sum(bit.false for bit in bits)))
