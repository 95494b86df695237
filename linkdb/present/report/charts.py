"""The figures. Each gives nothing if too little was released to draw it."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, MultipleLocator, PercentFormatter

from linkdb.present.report.figures import Share
from linkdb.present.report.release.analysis import Analysis
from linkdb.present.report.release.overview import Errors
from linkdb.present.report.release.quality import FieldQuality
from linkdb.present.report.release.sweep import Sweep
from linkdb.present.report.release.validation import Agreement, Validation
from linkdb.present.report.svg import BLUE, GREEN, GREY, INK, NUMBER, ORANGE, PURPLE, WIDTH, chart, labels, legend_above
from linkdb.stages.score.weights import Floats

WIDEST = 0.1
"""A share that hidden counts leave vaguer than this is not drawn."""
NARROW = 0.005
"""A curve is a band where it is vaguer than this."""
PANEL = WIDTH / 3
COLOURS, MARKERS = (BLUE, ORANGE, GREEN, PURPLE, INK), "osD^vP"


def drawable(fields: Sequence[FieldQuality]) -> list[FieldQuality]:
    return [field for field in fields if _is_sharp(field.m, field.u)]


def quality_chart(fields: Sequence[FieldQuality], selecting: bool) -> Markup | None:
    """The paper's Figure 1."""
    fields = sorted(drawable(fields), key=lambda f: (f.m.middle, -f.u.middle))
    if not fields:
        return None
    with chart("Data quality against chance agreement", max(3.0, 0.6 + 0.17 * len(fields))) as drawn:
        axes = drawn.axes
        x, y = np.array([(f.u.rest.middle, f.m.middle) for f in fields]).T
        bottom = max(np.floor(y.min() * 10 - 0.2) / 10, -0.02)
        top = 1 + 0.04 * (1 - bottom)
        axes.set(xlim=(max(np.floor(x.min() * 10 - 0.2) / 10, -0.02), 1.02), ylim=(bottom, top))
        fills = ["white" if selecting and field.fault else BLUE for field in fields]
        axes.scatter(x, y, 28, fills, edgecolors=BLUE, zorder=4)
        _name_points(axes, labels([field.name for field in fields]), x, y)
        axes.set(xlabel="1 − u (other pairs differ)", ylabel="m (matches agree)")
    return drawn.svg


def _name_points(axes: Axes, names: list[str], x: Floats, y: Floats) -> None:
    """A name goes left of its point if there is room, and else in a column on the right. Points are in rising order."""
    across, up = axes.transLimits.transform(np.column_stack([x, y])).T
    step, crowded = min(0.06, 1 / len(names)), []
    for i, name in enumerate(names):
        reach = 0.04 + 0.014 * len(name)
        near = (abs(up - up[i]) < step) & (abs(across - across[i]) < reach)
        if near.sum() == 1 and reach < across[i] < 0.9:
            axes.annotate(name, (x[i], y[i]), (-6, 0), textcoords="offset points", ha="right", va="center")
        else:
            crowded.append(i)
    steps = step * np.arange(len(crowded))
    heights = np.minimum(np.maximum.accumulate(up[crowded] - steps), 1 - step * (len(crowded) - 0.5)) + steps
    for i, height in zip(crowded, heights, strict=True):
        axes.plot((across[i], 1.06), (up[i], height), color=GREY, lw=0.5, transform=axes.transAxes, clip_on=False)
        axes.text(1.07, height, names[i], va="center", transform=axes.transAxes)


def weight_chart(sweep: Sweep, threshold: float | None, counted: str = "Left records") -> Markup | None:
    """The paper's Figure 2."""
    if not sweep.bars:
        return None
    with chart("Histogram of match weights", 2.7) as drawn:
        axes, below = drawn.axes, np.zeros(len(sweep.bars))
        lows, width = [bar.low for bar in sweep.bars], sweep.bars[0].high - sweep.bars[0].low
        linked, unlinked = np.array([(bar.linked.shown, bar.unlinked.shown) for bar in sweep.bars]).T
        for name, heights, colour in (("Linked", linked, BLUE), ("Not linked", unlinked, GREY)):
            if heights.any():
                axes.bar(lows, heights, width, below, align="edge", color=colour, edgecolor="white", lw=0.4, label=name)
                below = below + heights
        axes.set(xlabel="Match weight (bits)", ylabel=counted, ylim=(0, 1.05 * below.max()))
        _finish_sweep(axes, threshold)
    return drawn.svg


def error_chart(errors: Mapping[float, Errors], threshold: float | None) -> Markup | None:
    with chart("Expected errors by threshold", 2.7) as drawn:
        axes = drawn.axes
        false, missed = np.array([(each.false.shown, each.missed.shown) for each in errors.values()]).T
        axes.plot(list(errors), false, "o-", color=ORANGE, markersize=3, label="False links")
        axes.plot(list(errors), missed, "s-.", color=BLUE, markersize=3, label="Missed links")
        top = 1.05 * max(false.max(), missed.max(), 20)
        axes.set(xlabel="Threshold (bits)", ylabel="Expected links", ylim=(-0.02 * top, top))
        _finish_sweep(axes, threshold)
    return drawn.svg


def _finish_sweep(axes: Axes, threshold: float | None) -> None:
    if threshold is not None:
        axes.axvline(threshold, color=INK, linestyle="--", linewidth=1, label=f"Threshold, {threshold:g} bits")
    axes.yaxis.set(major_locator=MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]), major_formatter=NUMBER)
    axes.grid(axis="y")
    legend_above(axes)


def roc_chart(validation: Validation) -> Markup | None:
    """The paper's Figure 3."""
    points = [(each.specificity.share.rest, each.sensitivity.share) for each in _agreements(validation)]
    return _curve("ROC curve", "1 − specificity", "Sensitivity", points)


def precision_chart(validation: Validation) -> Markup | None:
    points = [(each.sensitivity.share, each.ppv.share) for each in _agreements(validation)]
    return _curve("Precision and recall", "Recall (sensitivity)", "Precision (PPV)", points)


def _agreements(validation: Validation) -> list[Agreement]:
    """The run's own, then those of the thresholds that find at least half as much."""
    own = validation.agreement
    return [own, *(each for each in validation.thresholds if 2 * each.same.shown >= own.same.shown)]


def _curve(title: str, across: str, up: str, points: list[tuple[Share, Share]]) -> Markup | None:
    """The first point is the run's own."""
    sharp = [(x.middle, *y.ends) for x, y in points[1:] if _is_sharp(x, y)]
    if len(sharp) < 2:
        return None
    x, low, high = np.array(sharp).T
    with chart(title, 2.4, PANEL) as drawn:
        axes = drawn.axes
        axes.fill_between(x, low, high, color=BLUE, alpha=0.2, linewidth=0)
        axes.plot(x, np.where(high - low <= NARROW, (low + high) / 2, np.nan), color=BLUE)
        if _is_sharp(*points[0]):
            axes.plot(points[0][0].middle, points[0][1].middle, "o", color=ORANGE, markersize=6, clip_on=False)
        _finish_panel(axes, title, across, up)
    return drawn.svg


def calibration_chart(validation: Validation) -> Markup | None:
    if not validation.calibration:
        return None
    with chart("Calibration", 2.4, PANEL) as drawn:
        axes = drawn.axes
        axes.plot((0, 1), (0, 1), color=GREY, linewidth=0.8, linestyle="--")
        for each in validation.calibration:
            found = each.confirmed.share
            axes.plot([each.mean_probability] * 2, each.confirmed.interval, color=BLUE, linewidth=1)
            if _is_sharp(found):
                axes.plot(each.mean_probability, found.middle, "o", color=BLUE)
        _finish_panel(axes, "Calibration", "Probability given", "Confirmed")
    return drawn.svg


def _finish_panel(axes: Axes, title: str, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up)
    axes.set_title(title, fontsize=9, loc="left", fontweight="bold")
    for axis, limit in ((axes.xaxis, axes.set_xlim), (axes.yaxis, axes.set_ylim)):
        low, high = axis.get_data_interval()
        low, high = max(min(low, high - 0.05), 0), min(max(high, low + 0.05), 1)
        limit(low - 0.05 * (high - low), high + 0.05 * (high - low))
        ticks = MultipleLocator(0.25) if high - low > 0.75 else MaxNLocator(6, steps=[1, 2, 5, 10])
        axis.set(major_locator=ticks, major_formatter=PercentFormatter(1, decimals=0))
    axes.tick_params(labelsize=7.5)
    axes.grid()


def forest_chart(analysis: Analysis) -> Markup | None:
    """The paper's Figure 4."""
    if not analysis.terms:
        return None
    fits, is_ratio = len(analysis.fits), analysis.model != "linear"
    with chart("Forest plot", 1 + 0.06 * fits + len(analysis.terms) * (0.12 + 0.08 * fits)) as drawn:
        axes, handles = drawn.axes, []
        axes.axvline(1 if is_ratio else 0, color=GREY, linewidth=0.8)
        for i, colour, marker in zip(range(fits), cycle(COLOURS), cycle(MARKERS), strict=False):
            shift = 0.7 * ((i + 0.5) / fits - 0.5)
            rows = [
                (row + shift, e.value, e.low, e.high) for row, t in enumerate(analysis.terms) if (e := t.estimates[i])
            ]
            y, value, low, high = np.array(rows).reshape(-1, 4).T
            axes.hlines(y, low, high, color=colour, linewidth=1.1)
            handles += axes.plot(value, y, marker, color=colour, markersize=4)
        if is_ratio:
            axes.set_xscale("log")
            span = np.divide(*axes.get_xlim()[::-1])
            ticks = MaxNLocator(7) if span < 4 else LogLocator(subs=(1, 2, 5) if span < 1000 else (1,))
            axes.xaxis.set_major_locator(ticks)
            axes.minorticks_off()
        axes.xaxis.set_major_formatter(NUMBER)
        axes.set_yticks(range(len(analysis.terms)), labels([term.name for term in analysis.terms]))
        axes.set(ylim=(len(analysis.terms) - 0.5, -0.5), xlabel=f"{analysis.measure} (95% CI)")
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        names = labels([fit.linkage for fit in analysis.fits])
        axes.figure.legend(handles, names, loc="outside upper center", ncols=fits if fits <= 3 else 2)
    return drawn.svg


def _is_sharp(*shares: Share) -> bool:
    return all(not share.is_bound or share.high - share.low <= WIDEST for share in shares)
