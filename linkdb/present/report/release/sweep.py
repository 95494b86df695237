"""The weights of the links and of the runners-up, and the errors expected at other thresholds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from linkdb.engines import Table
from linkdb.model.summary import Summary
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count
from linkdb.present.report.release.overview import Errors
from linkdb.runs.results import Results

WIDTHS = (1, 2, 5, 10, 20, 50, 100)
MOST_BARS, LEAST_SHOWN = 80, 0.9
FAR = 8
"""A threshold is not worth showing if it misses this many times what the best one gets wrong."""


class _Bit(NamedTuple):
    above: int
    """Whole bits above the threshold, or above 0 if there is none."""
    linked: bool
    pairs: int
    matches: float


@dataclass(frozen=True)
class Bar:
    low: float
    high: float
    linked: Count
    unlinked: Count


@dataclass(frozen=True)
class Sweep:
    bars: list[Bar]
    errors: dict[float, Errors]
    """By threshold, from the lowest. No two are a small count of links apart."""

    @property
    def choices(self) -> dict[float, Errors]:
        """Those errors, without the high thresholds that miss far more than the best one gets wrong."""
        if not self.errors:
            return {}
        rows = list(self.errors.values())
        fewest_errors = min(each.false.high + each.missed.high for each in rows)
        most_missed = max(FAR * fewest_errors, rows[0].false.high)
        kept = 1 + sum(each.missed.high <= most_missed for each in rows)
        return dict(list(self.errors.items())[:kept])


def sweep(run: Results, screen: Screen) -> Sweep:
    summary, origin = run.summary, run.summary.threshold or 0.0
    bars, bits = _histogram(screen, _bits(run, run.sweep(), origin), origin)
    return Sweep(bars, dict(sorted(_errors(screen, bits, summary))))


def candidate_weights(run: Results, screen: Screen, candidates: Table) -> Sweep:
    """For a run of `dedupe`, which has no threshold to vary."""
    return Sweep(_histogram(screen, _bits(run, candidates, 0.0), 0.0)[0], {})


def _bits(run: Results, pairs: Table, origin: float) -> list[_Bit]:
    return [_Bit(*row) for row in run.engine.rows("present/report/weight_counts", pairs=pairs, origin=float(origin))]


def _errors(screen: Screen, bits: list[_Bit], summary: Summary) -> Iterator[tuple[float, Errors]]:
    """From the highest threshold down. Rows are a large count of links from each other, and from the run itself."""
    own_links = sum(bit.pairs for bit in bits if bit.linked)
    expected = summary.expected_matches + own_links - summary.links
    total = sum(bit.pairs for bit in bits)
    links, matches, before = 0, 0.0, 0
    for above in sorted({bit.above for bit in bits}, reverse=True):
        added = sum(bit.pairs for bit in bits if bit.above == above)
        links += added
        matches += sum(bit.matches for bit in bits if bit.above == above)
        # The lowest row would give the least weight away, unless many pairs share it.
        step = links - before if links < total else added
        apart = abs(links - own_links)
        if not screen.is_small(step) and not (apart and screen.is_small(apart)):
            before = links
            shown = screen.count(links if apart else summary.links)
            false, missed = screen.count(max(links - matches, 0)), screen.count(max(expected - matches, 0))
            yield (summary.threshold or 0.0) + above, Errors(shown, false, missed)


def _histogram(screen: Screen, exact: list[_Bit], origin: float) -> tuple[list[Bar], list[_Bit]]:
    """The narrowest bars that leave little hidden, and the pairs as those bars place them."""
    total = screen.count(sum(bit.pairs for bit in exact)).shown
    for width in WIDTHS:
        links, others = (_pooled(screen, [bit for bit in exact if bit.linked == kind], width) for kind in (True, False))
        linked, unlinked = _heights(links, width), _heights(others, width)
        bars = [
            Bar(origin + low, origin + low + width, screen.count(linked[low]), screen.count(unlinked[low]))
            for low in sorted(linked | unlinked)
        ]
        bars = [bar for bar in bars if bar.linked.shown or bar.unlinked.shown]
        shown = sum(bar.linked.shown + bar.unlinked.shown for bar in bars)
        if bars and shown >= LEAST_SHOWN * total and bars[-1].high - bars[0].low <= MOST_BARS * width:
            break
    return bars, links + others


def _pooled(screen: Screen, bits: list[_Bit], width: int) -> list[_Bit]:
    """A small count of pairs outside the drawn bars joins the commonest weight, and so does the gap to a total."""
    heights = _heights(bits, width)
    if not bits or screen.is_small(heights.total()):
        return bits if any(bit.linked for bit in bits) else []
    hidden = [bit for bit in bits if screen.is_small(heights[bit.above // width * width])]
    commonest = max(bits, key=lambda bit: (bit not in hidden, bit.pairs))
    if screen.is_small(sum(bit.pairs for bit in hidden)):
        bits = [bit._replace(above=commonest.above) if bit in hidden else bit for bit in bits]
    gap = screen.gap(heights.total())
    return [*bits, commonest._replace(pairs=gap, matches=gap)]


def _heights(bits: list[_Bit], width: int) -> Counter[int]:
    heights: Counter[int] = Counter()
    for bit in bits:
        heights[bit.above // width * width] += bit.pairs
    return heights
