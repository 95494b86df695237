"""The stored counts, with the rates that follow from them, as the caller gets them."""

from collections.abc import Iterator, Sequence

from linkdb.evaluate.rates import FLAG, Rate, outcome_estimate, ppv, sensitivity, specificity, standardised_difference
from linkdb.evaluate.validate.text import bias_text, validation_text
from linkdb.model.findings import Agreement, Bias, CalibrationBin, Outcome, Pattern, Validation
from linkdb.model.spec import Value


class Point(Value, frozen=True):
    """A point of the ROC and the precision-recall curves."""

    threshold: float
    agreement: Agreement
    sensitivity: Rate | None
    specificity: Rate | None
    ppv: Rate | None


class Difference(Value, frozen=True):
    """The two groups' records with one value, or range of values. A label of None stands for missing."""

    column: str
    label: str | None
    first: int
    second: int
    first_share: float | None
    second_share: float | None
    standardised: float | None
    flagged: bool


class OutcomeResult(Value, frozen=True):
    column: str
    linkage: str
    records: int
    events: int | None
    estimate: Rate | None


class BiasResult(Value, frozen=True):
    first: str
    second: str
    differences: tuple[Difference, ...]
    outcomes: tuple[OutcomeResult, ...]

    def __repr__(self) -> str:
        return bias_text(self)


class ValidationResult(Value, frozen=True):
    reference: str
    sample: bool
    agreement: Agreement
    sensitivity: Rate | None
    specificity: Rate | None
    ppv: Rate | None
    thresholds: tuple[Point, ...]
    calibration: tuple[CalibrationBin, ...]
    patterns: tuple[Pattern, ...]
    bias: BiasResult
    outcomes: tuple[OutcomeResult, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return validation_text(self)


def validation_result(found: Validation, notes: tuple[str, ...]) -> ValidationResult:
    return ValidationResult(
        found.reference,
        found.sample,
        found.agreement,
        *_rates(found.agreement),
        tuple(Point(each.threshold, each.agreement, *_rates(each.agreement)) for each in found.thresholds),
        found.calibration,
        found.patterns,
        bias_result(found.bias),
        _outcomes(found.outcomes),
        notes,
    )


def bias_result(found: Bias) -> BiasResult:
    return BiasResult(found.first, found.second, tuple(_differences(found)), _outcomes(found.outcomes))


def _rates(counts: Agreement) -> tuple[Rate | None, Rate | None, Rate | None]:
    return sensitivity(counts), specificity(counts), ppv(counts)


def _differences(found: Bias) -> Iterator[Difference]:
    for balance in found.columns:
        firsts = sum(group.first for group in balance.groups)
        seconds = sum(group.second for group in balance.groups)
        for group in balance.groups:
            standardised = standardised_difference(group.first, firsts, group.second, seconds)
            yield Difference(
                column=balance.column,
                label=group.label,
                first=group.first,
                second=group.second,
                first_share=group.first / firsts if firsts else None,
                second_share=group.second / seconds if seconds else None,
                standardised=standardised,
                flagged=standardised is not None and abs(standardised) > FLAG,
            )


def _outcomes(outcomes: Sequence[Outcome]) -> tuple[OutcomeResult, ...]:
    return tuple(OutcomeResult(o.column, o.linkage, o.records, o.events, outcome_estimate(o)) for o in outcomes)
