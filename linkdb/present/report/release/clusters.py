"""A run of `dedupe`: its clusters, their sizes and sources, and how they compare with a reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from linkdb.model.findings import ClusterValidation
from linkdb.model.spec import KEY
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, share, split
from linkdb.runs.results import Results

SIZES = (1, 2, 3, 4, 5, 6, 11, 21, 51, 101)
"""Where a range of sizes may start. They are fixed, so that no label is the size of one person's cluster."""


@dataclass(frozen=True)
class Sizes:
    """Exact. The numbers of duplicates and of links would give away the sizes of the few largest clusters."""

    counts: dict[int, int]
    """The clusters of each size."""
    cap: int
    """The largest size that is reached by enough clusters to be shown."""
    rare: list[int]
    """The sizes above it that are small counts themselves."""

    def total(self, each: Callable[[int], int]) -> int:
        return sum(each(size) * count for size, count in self.counts.items())

    def capped_total(self, each: Callable[[int], int]) -> int:
        return self.total(lambda size: each(self.cap if size in self.rare else size))

    @property
    def capped_clusters(self) -> int:
        return self.total(lambda size: size) - self.capped_total(lambda size: size - 1)


@dataclass(frozen=True)
class Size:
    label: str
    clusters: Count


@dataclass(frozen=True)
class Source:
    name: str
    records: Count
    shared: Count
    """The records that are in a cluster with one from another source."""
    unique: bool


@dataclass(frozen=True)
class Clusters:
    records: Count
    clusters: Count
    duplicates: Count
    alone: Count
    grouped: Count
    groups: Count
    """The records in clusters of two or more, and those clusters."""
    links: Count
    sizes: list[Size]
    sources: list[Source]
    """Empty for one table."""

    @property
    def duplicated(self) -> Share:
        return share(self.duplicates, self.records)


def cluster_sizes(run: Results, screen: Screen) -> Sizes:
    counts = dict(run.engine.rows("present/report/cluster_sizes"))
    cap, larger = 1, 0
    for size in sorted(counts, reverse=True):
        larger += counts[size]
        if not screen.is_small(larger):
            cap = size
            break
    return Sizes(counts, cap, [size for size in counts if size > cap and screen.is_small(size)])


def clusters(run: Results, screen: Screen, sizes: Sizes) -> Clusters:
    records = run.summary.left.records
    groups = screen.count(sizes.total(lambda size: size > 1))
    duplicates = _total(screen, sizes, lambda size: size - 1)
    grouped = _total(screen, sizes, lambda size: size * (size > 1))
    links = _total(screen, sizes, lambda size: size * (size - 1) // 2)
    if groups.hidden:  # either would tell how many there are
        grouped, links = screen.withheld(records), screen.withheld(records**2)
    sources = []
    if run.summary.left.id == KEY:
        for name, rows, joined in run.engine.rows("present/report/sources"):
            shared = grouped if groups.hidden else screen.rate(joined, rows - joined).part
            sources.append(Source(masking.file_name(name), screen.count(rows), shared, name in run.spec.unique))
    return Clusters(
        records=screen.count(records),
        clusters=_others(screen, records, duplicates, sizes.total(lambda size: size - 1)),
        duplicates=duplicates,
        alone=_others(screen, records, grouped, sizes.total(lambda size: size * (size > 1))),
        grouped=grouped,
        groups=groups,
        links=links,
        sizes=list(_sizes(screen, sizes.counts)),
        sources=sources,
    )


def _total(screen: Screen, sizes: Sizes, each: Callable[[int], int]) -> Count:
    """A sum over the clusters. If some have a rare size they count as smaller, and it is a lower bound."""
    plain = Screen(screen.rule)
    if not sizes.rare or screen.is_small(sizes.total(each)):
        return plain.count(sizes.total(each))
    least = plain.count(max(sizes.capped_total(each), screen.rule.hide_under))
    if screen.is_small(sizes.capped_clusters - sizes.total(lambda size: 1)):  # few records were taken out
        most = each(sizes.cap + screen.most_hidden) - each(sizes.cap) + screen.most_hidden * (sizes.cap == 1)
    else:
        most = screen.most_hidden * each(screen.most_hidden)
    return screen.at_least(least.shown, least.low, least.high + most)


def _others(screen: Screen, records: int, part: Count, exact: int) -> Count:
    """The records that are not in `part`."""
    if part.mark in ("", "<"):
        return screen.rate(records - exact, exact).part
    rest = screen.count(records) - part
    return part if part.hidden else screen.at_most(rest.shown, rest.low, rest.high)


def _sizes(screen: Screen, sizes: dict[int, int]) -> Iterator[Size]:
    """Those of several records. Ranges with few clusters are pooled, and the last has no upper end."""
    starts = dict.fromkeys(SIZES, 0)
    for size, count in sizes.items():
        starts[max(start for start in SIZES if start <= size)] += count
    del starts[1]
    groups = screen.pooled(starts, starts.__getitem__)
    for group, following in pairwise([*groups, []]):
        low = group[0]
        if not following:
            label = f"{low} or more"
        elif following[0] == low + 1:
            label = str(low)
        else:
            label = f"{low} to {following[0] - 1}"
        yield Size(label, screen.count(sum(starts[start] for start in group)))


@dataclass(frozen=True)
class Validation:
    reference: str
    sample: bool
    true: Count
    false: Count
    missed: Count
    recovered: Count
    split: Count
    merged: Count
    split_and_merged: Count

    @property
    def precision(self) -> Share:
        return split(self.true, self.false)

    @property
    def recall(self) -> Share:
        return split(self.true, self.missed)

    @property
    def f1(self) -> Share:
        return split(self.true + self.true, self.false + self.missed)


def cluster_validation(screen: Screen, found: ClusterValidation, shown: Clusters, links: int) -> Validation:
    """Where the run's `links` are shown as a bound, the pairs that the bound leaves out are not counted here either."""
    true, false = screen.parts([found.true_pairs, found.false_pairs])
    if shown.links.hidden:
        true = false = shown.links
    elif shown.links.is_bound and not true.hidden:
        least = screen.count(max(found.true_pairs - (links - shown.links.shown), screen.rule.hide_under))
        true = screen.at_least(least.shown, least.low - screen.rule.round_to, shown.links.high)
    entities = screen.parts([found.recovered, found.split, found.merged, found.split_and_merged])
    missed = screen.count(found.missed_pairs)
    return Validation(masking.file_name(found.reference), found.sample, true, false, missed, *entities)
