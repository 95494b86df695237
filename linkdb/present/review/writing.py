"""Pick a run's doubtful pairs, and write their page."""

import os
from collections.abc import Sequence
from pathlib import Path

from linkdb.errors import InputError
from linkdb.evaluate.estimators import WeightDistribution
from linkdb.model.findings import ReviewBand
from linkdb.model.model import BIT
from linkdb.present.review.cases import find_cases
from linkdb.present.review.earlier import earlier_decisions
from linkdb.present.review.page import review_page
from linkdb.present.review.result import Review
from linkdb.runs.results import Results, as_results, of_link
from linkdb.stages.write import check_outputs, input_files, save, text_writer

OWNER_ONLY = 0o600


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

    >>> linkdb.review("run.duckdb", "review.html", limit=5).shown
    5
    """
    if limit < 1:
        raise InputError(f"The limit cannot be {limit}. Give 1 or more.")
    if between is not None and not (len(between) == 2 and between[0] <= between[1]):
        raise InputError("--between needs two weights, the lower first, as in --between 15 25.")
    if band and between is not None:
        raise InputError("--band and --between both pick the records by weight. Give only one.")
    run = as_results(run)
    if band:
        run = of_link(run, "--band")
    files = [decisions] if isinstance(decisions, str | os.PathLike) else list(dict.fromkeys(decisions or ()))
    inputs = [*run.inputs, *input_files(*files)]
    check_outputs([output], [".html"], inputs)

    earlier = earlier_decisions(run, files)
    cutoffs = _band(run) if band else None
    if cutoffs:
        between = cutoffs.lower, cutoffs.upper - 0.5 / BIT  # a pair at the upper cut-off is a link
    cases = find_cases(run, limit, between, earlier)

    def write(draft: Path) -> None:
        text_writer(lambda: review_page(run, cases, earlier.sheets))(draft)
        for file in filter(Path.exists, (draft, Path(output).expanduser())):  # a file that is replaced keeps its mode
            file.chmod(OWNER_ONLY)

    save([output], {".html": write}, inputs)
    other_data = tuple(sheet.file for sheet in earlier.sheets if sheet.file and sheet.stamps() - {cases.identity.stamp})
    return Review(
        output=str(output),
        doubtful=cases.doubtful,
        shown=cases.shown,
        earlier=earlier.pairs,
        band=cutoffs,
        command=run.summary.command,
        conflicts=len(earlier.conflicts),
        other_data=other_data,
    )


def _band(run: Results) -> ReviewBand:
    """That of the last `simulate`, or else that of the default targets."""
    if run.findings.estimates:
        return run.findings.estimates.band
    return WeightDistribution.of(run, seed=0).band()
