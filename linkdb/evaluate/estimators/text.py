"""The estimates, for the terminal."""

from linkdb.model.findings import Check, Estimates, ReviewBand
from linkdb.terminal import labelled_lines, paragraphs, text_table


def estimates_text(estimates: Estimates) -> str:
    rows = (
        (row.estimator, "–", "–", f"Not given. {row.refused}")
        if row.refused
        else (row.estimator, f"{row.fdr:.2%}", f"{row.fnr:.2%}", row.assumes)
        for row in estimates.rows
    )
    lines = {
        "Check": _check_text(estimates.check) if estimates.check else "",
        "Cut-off": f"SimRate and Belin-Rubin cut at {estimates.cutoff:.1f} bits of the run's own weights.",
        "Band": f"Fellegi and Sunter's, for `review --band`: {band_text(estimates.band)}.",
    }
    table = text_table(("Estimator", "FDR", "FNR", "Assumes"), rows, (1, 2))
    return paragraphs("\n".join(map(str.rstrip, table.splitlines())), labelled_lines(lines.items()))


def band_text(band: ReviewBand) -> str:
    targets = f"(mu {band.mu:g}, lambda {band.lambda_:g})"
    if band.lower >= band.upper:
        return f"none, as any cut-off from {band.upper:.1f} to {band.lower:.1f} bits meets both targets {targets}"
    return f"reject under {band.lower:.1f} bits, link from {band.upper:.1f}, and review the rest {targets}"


def _check_text(check: Check) -> str:
    return (
        f"{check.records:,} left records have {check.seen:,} non-matches heavy enough to link, where the model expects"
        f" {check.expected:,.0f}. That makes {check.false:,.0f} false links, which "
        + ("DISAGREES with the model." if check.disagrees else "is near the model's own figure.")
    )
