"""Results as text for a terminal."""

import math
from collections.abc import Sequence

from linkdb.evaluate.rates import FLAG, Rate, Z
from linkdb.model.findings import Pattern
from linkdb.terminal import figure, paragraphs, text_table, wrapped
lazy from linkdb.evaluate.validate.results import BiasResult, OutcomeResult, Point, ValidationResult

SHOWN_THRESHOLDS, SHOWN_PATTERNS = 12, 5


def validation_text(result: ValidationResult) -> str:
    counts = result.agreement
    verdict = [
        ("Same partner", f"{counts.same:,}"),
        ("Different partner", f"{counts.different:,}"),
        ("Missed: linked by the reference alone", f"{counts.missed:,}"),
        ("Extra: linked by the run alone", f"{counts.extra:,}"),
        ("Linked by neither", f"{counts.neither:,}"),
    ]
    rates = [("Sensitivity", result.sensitivity), ("Specificity", result.specificity), ("PPV", result.ppv)]
    bands = [
        (f"{b.low:g} to {b.high:g}", f"{b.pairs:,}", _percent(b.mean_probability), _percent(b.confirmed / b.pairs))
        for b in result.calibration
    ]
    return paragraphs(
        _table((f"Against {result.reference}", "Left records"), verdict),
        _table(("Measure", "Estimate (95% interval)"), [(name, _interval(each, ".1%")) for name, each in rates]),
        "\n".join(map(wrapped, result.notes)),
        _thresholds(result.thresholds),
        _table(("Probability", "Candidate pairs", "Expected", "In the reference"), bands),
        _patterns(result.patterns, "run"),
        _patterns(result.patterns, "reference"),
        _differences(result.bias),
        _outcomes(result.outcomes, "Linkage"),
    )


def bias_text(result: BiasResult) -> str:
    return paragraphs(_differences(result), _outcomes(result.outcomes, "Group"))


def _thresholds(points: Sequence[Point]) -> str:
    step = next((step for step in (1, 2, 5, 10, 20, 50) if len(points) <= step * SHOWN_THRESHOLDS), 100)
    shown = {p.threshold: (p.sensitivity, p.specificity, p.ppv) for p in points if p.threshold % step == 0}
    rows = [(f"{bits:g}", *(_percent(r.value if r else None) for r in rates)) for bits, rates in shown.items()]
    return _table(("Threshold in bits", "Sensitivity", "Specificity", "PPV"), rows)


def _patterns(patterns: Sequence[Pattern], made_by: str) -> str:
    made = [each for each in patterns if each.made_by == made_by]
    rows = [
        (
            ", ".join(p.agrees) or "nothing",
            f"{p.pairs:,}",
            f"{p.mean_weight:.1f}",
            f"{p.least_weight:.1f} to {p.most_weight:.1f}",
        )
        for p in made[:SHOWN_PATTERNS]
    ]
    if rest := made[SHOWN_PATTERNS:]:
        rows.append((f"other patterns ({len(rest):,})", f"{sum(p.pairs for p in rest):,}", "", ""))
    return _table((f"Pairs of the {made_by} alone agree on", "Pairs", "Mean weight", "Range"), rows)


def _differences(result: BiasResult) -> str:
    if not result.differences:
        return f"No column has groups to compare between {result.first} and {result.second} records."
    rows = [
        (
            each.column if not number or result.differences[number - 1].column != each.column else "",
            "(missing)" if each.label is None else each.label,
            f"{each.first:,} {_percent(each.first_share):>6}",
            f"{each.second:,} {_percent(each.second_share):>6}",
            _percent(each.first / (each.first + each.second) if each.first + each.second else None),
            figure(each.standardised, "+.2f"),
            "*" if each.flagged else "",
        )
        for number, each in enumerate(result.differences)
    ]
    groups = result.first.capitalize(), result.second.capitalize()
    header = ("Column", "Value", *groups, f"Share {result.first}", "Std. difference", "")
    return paragraphs(_table(header, rows, words=2), wrapped(_balance(result)))


def _balance(result: BiasResult) -> str:
    one_column = [each for each in result.differences if each.column == result.differences[0].column]
    firsts, seconds = sum(each.first for each in one_column), sum(each.second for each in one_column)
    if not firsts or not seconds:
        return f"No record is {result.second if firsts else result.first}, so there is nothing to compare."
    flagged = ", ".join(dict.fromkeys(each.column for each in result.differences if each.flagged))
    verdict = f"* Standardised differences beyond {FLAG}: {flagged or 'none'}."
    chance = Z * math.sqrt(1 / firsts + 1 / seconds)  # a standardised difference has about this variance: 1/m + 1/n
    if flagged and chance > FLAG:
        verdict += f" In groups of {firsts:,} and {seconds:,}, chance alone takes one in twenty beyond {chance:.2f}."
    return verdict


def _outcomes(outcomes: Sequence[OutcomeResult], among: str) -> str:
    rows = [(o.column, o.linkage, f"{o.records:,}", _interval(o.estimate, _style(o))) for o in outcomes]
    return _table(("Outcome", among, "Records", "Rate or mean (95% interval)"), rows, words=2)


def _style(outcome: OutcomeResult) -> str:
    """A mean gets the decimals that show its interval's width to two figures."""
    if outcome.events is not None:
        return ".2%"
    width = outcome.estimate.high - outcome.estimate.low if outcome.estimate else 0
    return f",.{max(0, 1 - math.floor(math.log10(width)))}f" if width else "g"


def _interval(rate: Rate | None, style: str) -> str:
    return f"{rate.value:{style}} ({rate.low:{style}} to {rate.high:{style}})" if rate else "too few records"


def _percent(share: float | None) -> str:
    return figure(share, ".1%")


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]], words: int = 1) -> str:
    """The first columns hold `words`, and the rest figures. With no rows there is no table."""
    printable = [[cell if cell.isprintable() else repr(cell) for cell in row] for row in rows]
    return text_table(header, printable, range(words, len(header))) if rows else ""
