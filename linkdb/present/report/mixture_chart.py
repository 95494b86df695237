"""How well Belin and Rubin's mixture fits."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from linkdb.present.report.release.estimates import FittedBar
from linkdb.present.report.svg import BLUE, GREY, NUMBER, ORANGE, chart, legend_above


def mixture_chart(fit: Sequence[FittedBar]) -> Markup | None:
    if len(fit) < 2:
        return None
    with chart("Belin and Rubin's mixture over the weights", 2.5) as drawn:
        axes, width = drawn.axes, fit[0].bar.high - fit[0].bar.low
        middles = np.array([each.bar.low for each in fit]) + width / 2
        seen = [each.bar.linked.shown + each.bar.unlinked.shown for each in fit]
        axes.bar(middles, seen, width, color=GREY, edgecolor="white", lw=0.4, label="Best pairs")
        axes.plot(middles, [each.true.shown for each in fit], "o-", color=BLUE, markersize=2.5, label="Fitted, true")
        axes.plot(
            middles, [each.false.shown for each in fit], "s-.", color=ORANGE, markersize=2.5, label="Fitted, false"
        )
        axes.set(xlabel="Match weight (bits)", ylabel="Left records")
        axes.xaxis.set_major_formatter(NUMBER)
        axes.yaxis.set_major_formatter(NUMBER)
        axes.grid(axis="y")
        legend_above(axes)
    return drawn.svg
