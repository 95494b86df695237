"""The five figures of Haque and Mengersen."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from linkdb.present.report.release.macsim import MaCSim, Simulated
from linkdb.present.report.svg import BLUE, GREEN, GREY, INK, NUMBER, ORANGE, chart, legend_above

HEIGHT = 2.1
MEASURES = {
    "accuracy": ("Accuracy", BLUE, "-"),
    "fdr": ("FDR", ORANGE, "-"),
    "fdr_linked_only": ("FDR without the unlinked records", GREY, ":"),
    "fnr": ("FNR", GREEN, "-."),
}


def size_chart(macsim: MaCSim) -> Markup | None:
    if len(macsim.sizes) < 2:
        return None
    with chart("Accuracy by block size", HEIGHT) as drawn:
        _curve(drawn.axes, [size.shown for size in macsim.sizes], list(macsim.sizes.values()), "accuracy")
        drawn.axes.set(xlabel="Left records in the block", ylabel="Accuracy")
    return drawn.svg


def cutoff_chart(macsim: MaCSim, title: str, *measures: str) -> Markup | None:
    if len(macsim.cutoffs) < 2:
        return None
    with chart(f"{title} by cut-off", HEIGHT + 0.2) as drawn:
        axes, best = drawn.axes, macsim.recommended.cutoff
        for measure in measures:
            _curve(axes, [row.cutoff for row in macsim.cutoffs], [getattr(r, measure) for r in macsim.cutoffs], measure)
        axes.axvline(best, color=INK, linestyle="--", linewidth=1, label=f"Recommended, {NUMBER(best)}")
        axes.set(xlabel="Cut-off (bits of agree/disagree weight)", ylabel=title)
        legend_above(axes, columns=4)
    return drawn.svg


def _curve(axes: Axes, x: Sequence[float], shares: Sequence[Simulated], measure: str) -> None:
    name, colour, line = MEASURES[measure]
    low, high = np.array([each.ends if each.mean.known else (np.nan, np.nan) for each in shares]).T
    axes.fill_between(x, low, high, color=colour, alpha=0.2, lw=0)
    means = [each.mean.middle if each.mean.known else np.nan for each in shares]
    axes.plot(x, means, "o" + line, color=colour, markersize=2.5, label=name)
    axes.xaxis.set_major_formatter(NUMBER)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(True, axis="y")
