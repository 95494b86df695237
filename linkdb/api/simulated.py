"""A simulation as users see it: printed, as a table, or as a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from linkdb.api.run import Run
from linkdb.evaluate.estimators import estimates_text
from linkdb.model.findings import AtCutoff, Estimates, Interval, Simulation
from linkdb.stages.write import save, table_writer, text_writer
from linkdb.terminal import labelled_lines, paragraphs, text_table

ENDINGS = (".csv", ".parquet", ".xlsx", ".html")
MEANING = (
    "MaCSim grades the paper's method for records like these. It is not the probability that a link is right, and it"
    " cannot see dependent fields or the matches that the run missed."
)


@dataclass(frozen=True, repr=False)
class Simulated:
    simulation: Simulation
    estimates: Estimates
    _run: Run
    _inputs: Sequence[Path]

    @property
    def relinks(self) -> duckdb.DuckDBPyRelation:
        """Each link's correct re-link proportion at the recommended cut-off."""
        return self._run.sql("select * from relinks")

    def save(self, *paths: str | Path) -> None:
        """Write the re-link proportions (.csv, .parquet, .xlsx), or the run's report (.html)."""
        relinks = table_writer(self._run.engine, "relinks")
        writers = relinks, relinks, relinks, text_writer(self._run.report)
        save(paths, dict(zip(ENDINGS, writers, strict=True)), self._inputs)

    def __repr__(self) -> str:
        found, best = self.simulation, self.simulation.recommended
        rows = (_cells(row, row == best) for row in found.cutoffs)
        blocking = f"in {found.blocks:,} blocks of {found.block}" if found.block else "with no blocks"
        lines = {
            "MaCSim": f"{found.simulations:,} simulations of {found.linked:,} links"
            f" and {found.unlinked:,} unlinked rivals, {blocking}",
            "Outside": f"{found.outside:,} links join two blocks, and are not counted" if found.outside else "",
            "Cut-off": f"{best.cutoff:g} makes the fewest false plus missed links. It is for the paper's agree/disagree"
            " weights, not for the run's.",
            "Block size": ", ".join(f"{each.left_records}: {each.accuracy.mean:.2%}" for each in found.sizes),
            "Note": MEANING,
        }
        table = text_table(("Cut-off", "Accuracy, %", "FNR, %", "FDR, %", "FDR without unlinked, %"), rows, range(5))
        return paragraphs(table, labelled_lines(lines.items()), estimates_text(self.estimates))


def _cells(row: AtCutoff, is_best: bool) -> tuple[str, ...]:
    cutoff = f"* {row.cutoff:g}" if is_best else f"{row.cutoff:g}"
    return cutoff, *map(_percent, (row.accuracy, row.fnr, row.fdr, row.fdr_linked_only))


def _percent(share: Interval) -> str:
    return f"{100 * share.mean:.3f} ± {100 * max(share.high - share.mean, share.mean - share.low):.3f}"
