"""MaCSim and the blocking keys. A simulated share is a mean count of real records, so it is screened too."""

from dataclasses import dataclass

import linkdb.model.findings as findings
from linkdb.model.summary import Summary
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, share


@dataclass(frozen=True)
class Simulated:
    mean: Share
    interval: tuple[float, float] | None
    """The 95% Monte Carlo interval."""

    @property
    def ends(self) -> tuple[float, float]:
        return self.interval or self.mean.ends

    def plus(self, other: Share) -> Simulated:
        return Simulated(self.mean + other, None)

    def __str__(self) -> str:
        if not self.interval:
            return str(self.mean)
        return f"{self.mean.percent(2)} ({100 * self.interval[0]:.2f} to {100 * self.interval[1]:.2f})"


@dataclass(frozen=True)
class AtCutoff:
    cutoff: float
    accuracy: Simulated
    fnr: Simulated
    fdr: Simulated
    fdr_linked_only: Simulated


@dataclass(frozen=True)
class MaCSim:
    block: str | None
    sampler: str
    simulations: str
    linked: Count
    unlinked: Count
    outside: Count
    fields: list[str]
    cutoffs: list[AtCutoff]
    recommended: AtCutoff
    sizes: dict[Count, Simulated]
    right_records: Count


@dataclass(frozen=True)
class Key:
    key: str
    pairs: Count
    largest: tuple[Count, Count]
    lost: Count
    accuracy: Share
    recommended: bool


def macsim(screen: Screen, found: findings.Simulation | None) -> MaCSim | None:
    if not found or screen.is_small(found.linked):
        return None
    sizes = {screen.count(at.left_records): _simulated(screen, at.accuracy, at.left_records) for at in found.sizes}
    return MaCSim(
        block=found.block,
        sampler=found.sampler,
        simulations=f"{found.simulations:,}",
        linked=screen.count(found.linked),
        unlinked=screen.count(found.unlinked),
        outside=screen.count(found.outside),
        fields=[each.field for each in found.fields],
        cutoffs=[_at_cutoff(screen, row, found) for row in found.cutoffs],
        recommended=_at_cutoff(screen, found.recommended, found),
        sizes={size: accuracy for size, accuracy in sizes.items() if not size.hidden},
        right_records=screen.count(found.sizes_right_records),
    )


def keys(screen: Screen, found: tuple[findings.Key, ...], summary: Summary) -> list[Key]:
    return [_key(screen, each, summary.left.records, summary.right.records, summary.links) for each in found]


def _key(screen: Screen, key: findings.Key, left: int, right: int, links: int) -> Key:
    largest = screen.rate(key.largest_left, left - key.largest_left).part
    other = screen.rate(key.largest_right, right - key.largest_right).part
    # The exact pairs of a few large blocks would give their sizes. The right records in an average block do not.
    right_per_left = (
        other if largest.is_bound and other.is_bound and not other.hidden else screen.count(key.pairs / left)
    )
    is_exact = screen.is_open or right_per_left.hidden
    pairs = Screen(screen.rule).count(key.pairs if is_exact else right_per_left.shown * screen.count(left).shown)
    lost = screen.rate(key.lost, links - key.lost).part
    return Key(key.key, pairs, (largest, other), lost, screen.proportion(key.accuracy, links), key.recommended)


def _at_cutoff(screen: Screen, row: findings.AtCutoff, simulation: findings.Simulation) -> AtCutoff:
    missed = row.fnr.mean * simulation.linked
    linked = simulation.linked + screen.gap(simulation.linked)
    correct, false = linked - missed, max(row.errors - missed, 0)
    odds = row.fdr_linked_only.mean / max(1 - row.fdr_linked_only.mean, 1e-9)
    swapped = min(odds * correct, false)
    fdr_linked_only = _simulated(screen, row.fdr_linked_only, correct + swapped)
    false_links_of_unlinked = min(false - swapped, simulation.unlinked)
    if screen.hides and screen.is_small(false_links_of_unlinked):
        fdr = fdr_linked_only.plus(share(screen.count(0), screen.count(correct + swapped)))
    else:
        fdr = _simulated(screen, row.fdr, correct + false)
    accuracy, fnr = (_simulated(screen, each, simulation.linked) for each in (row.accuracy, row.fnr))
    return AtCutoff(row.cutoff, accuracy, fnr, fdr, fdr_linked_only)


def _simulated(screen: Screen, interval: findings.Interval, of: float) -> Simulated:
    """If counts are screened, the interval is narrower than their rounding, and would only undo it."""
    mean = screen.proportion(interval.mean, of)
    return Simulated(mean, (interval.low, interval.high) if screen.is_open else None)
