"""Regressions, without the terms that rest on few records."""

import math
from dataclasses import dataclass

import linkdb.model.findings as findings
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, signed

MEASURES = {"logistic": "Odds ratio", "cox": "Hazard ratio", "linear": "Difference"}


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    digits: int

    def __str__(self) -> str:
        value, low, high = (
            signed(number, self.digits) if abs(number) < 1e6 else f"{number:.1e}"
            for number in (self.value, self.low, self.high)
        )
        return f"{value} ({low} to {high})"


@dataclass(frozen=True)
class Fit:
    linkage: str
    records: Count
    events: Count | None
    dropped: Count | None


@dataclass(frozen=True)
class Term:
    name: str
    estimates: list[Estimate | None]
    """One for each fit."""


@dataclass(frozen=True)
class Analysis:
    formula: str
    model: str
    fits: list[Fit]
    terms: list[Term]
    has_hidden_terms: bool

    @property
    def measure(self) -> str:
        return MEASURES[self.model]


def analysis(screen: Screen, found: findings.Analysis) -> Analysis:
    safe = [
        {
            each.term: _estimate(each)
            for each in fit.estimates
            if not screen.is_small(min(each.smallest_cell, fit.records))
        }
        for fit in found.fits
    ]
    names = dict.fromkeys(name for estimates in safe for name in estimates)
    terms = masking.told_apart([masking.term(screen, name) for name in names])
    linkages = masking.told_apart([masking.file_name(fit.linkage) for fit in found.fits])
    return Analysis(
        masking.formula(screen, found.formula),
        found.model,
        [_fit(screen, linkage, fit) for linkage, fit in zip(linkages, found.fits, strict=True)],
        [Term(term, [estimates.get(name) for estimates in safe]) for term, name in zip(terms, names, strict=True)],
        any(len(estimates) < len(fit.estimates) for estimates, fit in zip(safe, found.fits, strict=True)),
    )


def _estimate(found: findings.Estimate) -> Estimate:
    """Shortened to the digits that its interval supports, so that the chart shows no more than the table."""
    width = found.high - found.low
    digits = min(max(-math.floor(math.log10(width)) + 1, 2), 6) if 0 < width < 0.05 else 2
    # A ratio is drawn on a logarithmic scale, so it cannot be rounded to 0.
    value, low, high = (round(x, digits) or float(f"{x:.1g}") for x in (found.estimate, found.low, found.high))
    return Estimate(value, low, high, digits)


def _fit(screen: Screen, linkage: str, fit: findings.Fit) -> Fit:
    records, dropped = screen.parts([fit.records, fit.dropped]) if fit.dropped else (screen.count(fit.records), None)
    events = None if fit.events is None else screen.rate(fit.events, fit.records - fit.events).part
    return Fit(linkage, records, events, screen.count(0) if fit.dropped == 0 else dropped)
