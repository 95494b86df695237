"""Each page is a template, filled with released values and the functions that chart them."""

import math
from collections.abc import Mapping, Sequence
from itertools import count

from linkdb.stages.blake import Quality, qualities
from linkdb.evaluate.compare.bias import linked_against_unlinked
from linkdb.evaluate.rates import FLAG
from linkdb.runs.results import Results
from linkdb.present.pages import render_page
from linkdb.present.report import charts, macsim_charts
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.mixture_chart import mixture_chart
from linkdb.present.report.release.analysis import analysis
from linkdb.present.report.release.bias import bias
from linkdb.present.report.release.clusters import cluster_sizes, cluster_validation, clusters
from linkdb.present.report.release.estimates import estimates
from linkdb.present.report.release.levels import levels
from linkdb.present.report.release.macsim import keys, macsim
from linkdb.present.report.release.overview import overview
from linkdb.present.report.release.quality import field_qualities
from linkdb.present.report.release.spec import spec_text
from linkdb.present.report.release.sweep import candidate_weights, sweep
from linkdb.present.report.release.validation import validation
from linkdb.model.spec import Disclosure


def report_page(linkage: Results, disclosure: Disclosure) -> str:
    """A run's report, as HTML.

    >>> html = report_page(linkdb.link("a.csv", "b.csv"), Disclosure())
    """
    template = "report/report.html" if linkage.summary.command == "link" else "report/dedupe/report.html"
    return _page(template, disclosure, **released(linkage, Screen(disclosure)))


def released(linkage: Results, screen: Screen) -> dict[str, object]:
    """All that the report knows of a run."""
    summary = linkage.summary
    screen = screen.beside(summary.left.records, summary.right.records)
    return _of_link(linkage, screen) if summary.command == "link" else _of_dedupe(linkage, screen)


def _of_link(linkage: Results, screen: Screen) -> dict[str, object]:
    summary, findings = linkage.summary, linkage.findings
    links = screen.count(summary.links)
    if screen.is_small(unlinked := summary.left.records - summary.links):
        links = screen.rate(summary.links, unlinked).part
    if not links.is_bound:
        screen = screen.beside(summary.links)
    run, swept = overview(linkage, screen, links), sweep(linkage, screen)
    return _of_fields(linkage, screen, math.inf) | {
        "run": run,
        "sweep": swept,
        "estimates": estimates(linkage, screen, run.errors, swept.bars),
        "bias": bias(screen, findings.bias or linked_against_unlinked(linkage)),
        "validations": [validation(screen, each) for each in findings.validations],
        "analyses": [analysis(screen, each) for each in findings.analyses],
        "macsim": macsim(screen, findings.simulation),
        "keys": keys(screen, findings.keys, summary),
    }


def _of_dedupe(linkage: Results, screen: Screen) -> dict[str, object]:
    sizes = cluster_sizes(linkage, screen)
    found, validations = clusters(linkage, screen, sizes), linkage.findings.cluster_validations
    screen = screen.beside(sizes.capped_clusters)  # a field has about as many values
    return _of_fields(linkage, screen, found.links.shown if found.links.is_bound else math.inf) | {
        "run": overview(linkage, screen, found.links),
        "clusters": found,
        "sweep": candidate_weights(linkage, screen, sizes.rare),
        "validations": [cluster_validation(screen, each, found, linkage.summary.links) for each in validations],
    }


def _of_fields(linkage: Results, screen: Screen, most_links: float) -> dict[str, object]:
    summary, engine, data = linkage.summary, linkage.engine, linkage.prepared()
    with engine.working():
        table = qualities(engine, data, duplicates=summary.command == "dedupe")
        engine.drop("cells")
    return {
        "qualities": field_qualities(screen, table, summary.left.records, summary.right.records, most_links),
        "parents": {field.name: field.parents for field in linkage.model.fields},
        "levels": levels(linkage, screen, most_links),
        "spec": spec_text(linkage, screen),
    }


def profile_page(
    qualities: Sequence[Quality],
    parents: Mapping[str, Sequence[str]],
    left_rows: int,
    right_rows: int,
    disclosure: Disclosure,
) -> str:
    """The paper's Table 1 and Figure 1, and which fields depend on which, as HTML.

    >>> html = profile_page([Quality("sex", 2, 0, 0, 900, 880, 0.5)], {}, 1000, 5000, Disclosure())
    """
    screen = Screen(disclosure).beside(left_rows, right_rows)
    return _page(
        "report/profile.html",
        disclosure,
        qualities=field_qualities(screen, qualities, left_rows, right_rows),
        parents=parents,
        left=screen.count(left_rows),
        right=screen.count(right_rows),
    )


def _page(template: str, disclosure: Disclosure, **values: object) -> str:
    numbers = {"Table": count(1).__next__, "Figure": count(1).__next__}
    drawing = {"charts": charts, "macsim_charts": macsim_charts, "mixture_chart": mixture_chart}
    return render_page(template, rule=disclosure, numbers=numbers, flag=FLAG, **drawing, **values)
