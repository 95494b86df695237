"""A run of `link` against true pairs."""

from collections.abc import Iterator

from linkdb.engines import Table
from linkdb.evaluate.bias.columns import Names, named_columns
from linkdb.evaluate.bias.differences import balances
from linkdb.evaluate.bias.outcomes import measure
from linkdb.evaluate.validate.coverage import Coverage, coverage_of
from linkdb.evaluate.validate.results import ValidationResult, validation_result
from linkdb.model.findings import Agreement, AtThreshold, Bias, CalibrationBin, Pattern, Validation
from linkdb.runs.results import Results
from linkdb.stages.read import Source

EDGES = (0.0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1.0)
"""Of the bands of probability. They narrow at the ends, where most pairs lie."""


def compare_pairs(
    run: Results,
    reference: Source | Results,
    name: str,
    sample: bool | None,
    columns: Names,
    outcomes: Names,
    encoding: str | None,
) -> tuple[Validation, ValidationResult]:
    """What to keep in the run, and what to give the caller."""
    engine = run.engine
    compared, measured = named_columns(run, columns, "--columns"), named_columns(run, outcomes, "--outcomes")
    coverage = coverage_of(run, reference, sample, encoding)
    records = coverage.records
    rates = tuple(
        measure(engine, column, linkage, records, f"{linkage}_partner")
        for column in measured
        for linkage in ("run", "reference")
    )
    agreement = Agreement(*engine.rows("evaluate/validate/agreement", records=records)[0])
    found = Validation(
        name,
        agreement,
        tuple(_thresholds(run, records, agreement)),
        tuple(_calibration(run, records)),
        tuple(_patterns(run, records)),
        Bias("found", "missed", balances(run, records, "found", "reference_partner", compared)),
        rates,
        coverage.sample,
    )
    return found, validation_result(found, _notes(coverage, run.summary.left.records))


def _thresholds(run: Results, records: Table, overall: Agreement) -> Iterator[AtThreshold]:
    """At each whole bit, from the lightest pair's up to the first that links nothing."""
    rows = run.engine.rows("evaluate/validate/bits", sweep=run.sweep(), records=records, data=run.scorer().data)
    added = {bits: counts for bits, *counts in rows}
    if not added:
        return
    partnered, partnerless = overall.same + overall.different + overall.missed, overall.extra + overall.neither
    linked = [sum(counts) for counts in zip(*added.values(), strict=True)]
    for bits in range(min(added), max(added) + 2):
        same, different, extra = linked
        missed, neither = partnered - same - different, partnerless - extra
        yield AtThreshold(float(bits), Agreement(same, different, missed, extra, neither))
        linked = [count - lost for count, lost in zip(linked, added.get(bits, (0, 0, 0)), strict=True)]


def _calibration(run: Results, records: Table) -> Iterator[CalibrationBin]:
    rows = run.engine.rows("evaluate/validate/calibration", records=records, data=run.scorer().data, edges=EDGES[1:-1])
    for band, *counts in rows:
        yield CalibrationBin(EDGES[band], EDGES[band + 1], *counts)


def _patterns(run: Results, records: Table) -> Iterator[Pattern]:
    """Blake's Table 2, for each side. A record with different partners gives a pair to both."""
    for made_by in ("run", "reference"):
        rows = run.engine.rows("evaluate/validate/patterns", scorer=run.scorer(), records=records, made_by=made_by)
        for agrees, *figures in rows:
            names = tuple(field.name for field, agreed in zip(run.model.fields, agrees, strict=True) if agreed)
            yield Pattern(made_by, names, *figures)


def _notes(coverage: Coverage, records: int) -> tuple[str, ...]:
    unlisted = records - coverage.listed
    if not coverage.sample:
        note = f"The {unlisted:,} left records that the reference does not list count as having no partner."
        return (f"{note} If they were not checked, give --sample.",) if unlisted else ()
    note = f"The reference is a sample: the {unlisted:,} left records that it does not list are left out."
    caveat = "It lists no record without a partner, so specificity is unknown and the PPV may be too high."
    return (note,) if coverage.partnerless else (note, caveat)
