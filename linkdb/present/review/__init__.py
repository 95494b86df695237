"""A local page on which a person decides the doubtful pairs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from linkdb.errors import InputError
from linkdb.evaluate.estimators import WeightLaw, band_text
from linkdb.model.findings import ReviewBand
from linkdb.model.spec import Value
from linkdb.present.review.cases import find_cases
from linkdb.present.review.earlier import earlier_decisions
from linkdb.present.review.page import review_page
from linkdb.runs.results import Results, as_results, of_link
from linkdb.stages.score.weights import BIT
from linkdb.stages.write import check_outputs, input_files, save, text_writer
from linkdb.terminal import counted, labelled

OWNER_ONLY = 0o600


class Review(Value, frozen=True, omit_defaults=False):
    """What went on the page."""

    output: str
    doubtful: int
    shown: int
    earlier: int
    """Pairs carried in from a file of decisions, or from those that the run obeyed."""
    band: ReviewBand | None = None
    command: Literal["link", "dedupe"] = "link"
    """The one that made the run, and that takes the decisions."""
    conflicts: int = 0
    """Sets of earlier decisions that cannot all hold."""
    other_data: tuple[str, ...] = ()
    """The files of decisions that were saved from a run on other records."""

    def __repr__(self) -> str:
        record = "left record" if self.command == "link" else "record"
        if not self.doubtful and self.conflicts:
            found = f"no {record}"
        elif not self.doubtful:
            found = f"no {record}, so there is nothing to decide. --between LOW HIGH picks records by weight"
        elif self.shown < self.doubtful:
            found = f"{self.doubtful:,} {record}s. The page has the {self.shown:,} most doubtful: see --limit"
        else:
            found = f"{self.doubtful:,} {record}{'s' if self.doubtful > 1 else ''}"
        lines = [("Band", band_text(self.band))] if self.band else []
        lines.append(("Doubtful", found))
        if self.earlier:
            lines.append(("Earlier", f"{self.earlier:,} decided pairs, which the page saves again with the new ones"))
        if self.conflicts:
            lines.append(("To settle", f"{counted(self.conflicts, 'conflict')} among those. The page opens there"))
        for file in self.other_data:
            lines.append(("Warning", f"{file} was saved from other data. Check that its ids mean the same records."))
        lines.append(("Wrote", self.output))
        if self.shown or self.earlier:
            lines.append(("Caution", "The page holds records. Keep it where the data is kept."))
        if self.shown or self.conflicts:
            lines.append(
                ("Next", f"Open it in a browser, save your decisions, and {self.command} again with --decisions FILE.")
            )
        return "\n".join(labelled(label, text) for label, text in lines)


def review(
    run: Results | str | Path,
    output: str | Path = "review.html",
    *,
    limit: int = 500,
    between: Sequence[float] | None = None,
    band: bool = False,
    decisions: str | Path | Sequence[str | Path] | None = None,
) -> Review:
    """Write a page for deciding a run's doubtful pairs. It holds records, so only its owner may read it.

    `decisions` is a file of earlier decisions, or several to merge.

    >>> linkdb.review("run.duckdb", "review.html", limit=50)
    """
    if limit < 1:
        raise InputError(f"The limit cannot be {limit}. Give 1 or more.")
    if between is not None and not (len(between) == 2 and between[0] <= between[1]):
        raise InputError("--between needs two weights, the lower first, as in --between 15 25.")
    if band and between is not None:
        raise InputError("--band and --between both pick the records by weight. Give only one.")
    run = of_link(as_results(run), "--band") if band else as_results(run)
    files = [decisions] if isinstance(decisions, str | os.PathLike) else list(dict.fromkeys(decisions or ()))
    inputs = [*run.inputs, *input_files(*files)]
    check_outputs([output], [".html"], inputs)

    earlier = earlier_decisions(run, files)
    cuts = _band(run) if band else None
    if cuts:
        between = cuts.lower, cuts.upper - 0.5 / BIT  # a pair at the upper cut-off is a link
    cases = find_cases(run, limit, between, earlier)

    def write(draft: Path) -> None:
        text_writer(lambda: review_page(run, cases, earlier.sheets))(draft)
        for file in filter(Path.exists, (draft, Path(output).expanduser())):  # a file that is replaced keeps its mode
            file.chmod(OWNER_ONLY)

    save([output], {".html": write}, inputs)
    other_data = tuple(sheet.file for sheet in earlier.sheets if sheet.file and sheet.stamps() - {cases.identity.stamp})
    counts = cases.doubtful, cases.shown, earlier.pairs
    return Review(str(output), *counts, cuts, run.summary.command, len(earlier.conflicts), other_data)


def _band(run: Results) -> ReviewBand:
    """That of the last `simulate`, or else that of the default targets."""
    return run.findings.estimates.band if run.findings.estimates else WeightLaw.of(run, seed=0).band()
