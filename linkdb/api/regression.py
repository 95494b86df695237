"""An analysis as users see it: printed, as a data frame, or as a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from linkdb.api.run import Run
from linkdb.model.findings import Analysis, Estimate, Fit
from linkdb.stages.write import save
from linkdb.terminal import paragraphs, text_table

ENDINGS = (".csv", ".html")
MEASURES = {"logistic": "Odds ratios", "cox": "Hazard ratios", "linear": "Differences"}
SIDE_BY_SIDE = 3
"""The linkages that fit in a terminal's width."""


@dataclass(frozen=True, repr=False)
class Regression:
    """One formula, fitted under each linkage."""

    analysis: Analysis
    run: Run
    inputs: Sequence[Path]

    @property
    def fits(self) -> tuple[Fit, ...]:
        return self.analysis.fits

    def df(self) -> pd.DataFrame:
        """One row for each term under each linkage.

        >>> list(linkdb.analyse("run.duckdb", "death_2y ~ age + sex").df().term)
        ['age', 'sex: M vs F']
        """
        about = {"formula": self.analysis.formula, "model": self.analysis.model}
        return pd.DataFrame(
            about
            | {"linkage": fit.linkage, "records": fit.records, "dropped": fit.dropped, "events": fit.events}
            | {"term": e.term, "estimate": e.estimate, "low": e.low, "high": e.high}
            for fit in self.fits
            for e in fit.estimates
        )

    def save(self, *paths: str | Path) -> None:
        """Write the estimates (.csv), or the run's report (.html).

        >>> linkdb.analyse("run.duckdb", "death_2y ~ age").save("table.csv")
        >>> duckdb.sql("select model, linkage, term from 'table.csv'").fetchall()
        [('logistic', 'this run', 'age')]
        """
        save(paths, {".csv": self._write_csv, ".html": self.run.save}, self.inputs)

    def __repr__(self) -> str:
        fullest_first = sorted(self.fits, key=lambda fit: -len(fit.estimates))
        terms = list(dict.fromkeys(e.term for fit in fullest_first for e in fit.estimates))
        groups = [self.fits[start : start + SIDE_BY_SIDE] for start in range(0, len(self.fits), SIDE_BY_SIDE)]
        tables = [
            text_table(["", *(fit.linkage for fit in fits)], _rows(fits, terms), range(1, len(fits) + 1))
            for fits in groups
        ]
        title = f"{MEASURES[self.analysis.model]} with 95% intervals, {self.analysis.model}: {self.analysis.formula}"
        return paragraphs(title, *tables)

    def _write_csv(self, path: Path) -> None:
        # A spreadsheet would run text that starts like a formula.
        self.df().replace(r"^([=+\-@\t\r])", r"'\1", regex=True).to_csv(path, index=False)


def _rows(fits: Sequence[Fit], terms: Sequence[str]) -> Iterator[list[str]]:
    found = [{estimate.term: _interval(estimate) for estimate in fit.estimates} for fit in fits]
    for term in terms:
        yield [term, *(intervals.get(term, "no records") for intervals in found)]
    yield []
    yield ["Records", *(f"{fit.records:,}" for fit in fits)]
    if fits[0].events is not None:
        yield ["Events", *(f"{fit.events:,}" for fit in fits)]
    yield ["Dropped for missing values", *(f"{fit.dropped:,}" for fit in fits)]


def _interval(e: Estimate) -> str:
    """With two decimals, or as many as show the interval's width and which side of zero it starts on."""
    decimals = next((d for d in range(2, 7) if e.high - e.low >= 5 * 10**-d and round(e.low, d)), None)
    style = f".{decimals}f" if decimals and max(-e.low, e.high) < 1e6 else ".6g"
    return f"{e.estimate:{style}} ({e.low:{style}} to {e.high:{style}})"
