"""Each page is a template, filled with released values and the functions that chart them."""

from collections.abc import Mapping, Sequence
from itertools import count

from linkdb.engines import Table
from linkdb.evaluate.bias.differences import linked_against_unlinked
from linkdb.evaluate.rates import FLAG
from linkdb.model.spec import KEY, Disclosure
from linkdb.present.pages.rendering import render_page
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
from linkdb.runs.by_person import by_person
from linkdb.runs.results import Results
from linkdb.stages.blake import Quality, qualities
from linkdb.stages.blake.quality import Cells, cells_of


def report_page(run: Results, disclosure: Disclosure) -> str:
    """A run's report, as HTML."""
    template = "report/report.html" if run.summary.command == "link" else "report/dedupe/report.html"
    return _page(template, disclosure, **released(run, Screen(disclosure)))


def released(run: Results, screen: Screen) -> dict[str, object]:
    """All that the report knows of a run."""
    with by_person(run) as people:
        summary = people.summary
        screen = screen.beside(summary.left.records, summary.right.records)
        return _of_link(people, screen) if summary.command == "link" else _of_dedupe(people, screen)


def _of_link(run: Results, screen: Screen) -> dict[str, object]:
    summary, findings = run.summary, run.findings
    links = screen.count(summary.links)
    unlinked = summary.left.records - summary.links
    if screen.is_small(unlinked):
        links = screen.rate(summary.links, unlinked).part
    if not links.is_bound:
        screen = screen.beside(summary.links)
    shown, swept = overview(run, screen, links), sweep(run, screen)
    return _of_fields(run, screen, run.engine.public("candidates")) | {
        "run": shown,
        "sweep": swept,
        "estimates": estimates(run, screen, shown.errors, swept.bars),
        "bias": bias(screen, findings.bias or linked_against_unlinked(run)),
        "validations": [validation(screen, each) for each in findings.validations],
        "analyses": [analysis(screen, each) for each in findings.analyses],
        "macsim": macsim(screen, findings.simulation),
        "keys": keys(screen, findings.keys, summary),
    }


def _of_dedupe(run: Results, screen: Screen) -> dict[str, object]:
    sizes = cluster_sizes(run, screen)
    found, validations = clusters(run, screen, sizes), run.findings.cluster_validations
    screen = screen.beside(sizes.capped_clusters)  # a field has about as many values
    data = run.scorer().data
    # The pairs of a rare size of cluster would give that size away, in a bar or as the denominator of a bound.
    left_out = run.engine.table(
        "present/report/rare_members", data=data, sizes=sizes.rare, several=data.ids.left == KEY
    )
    pairs = run.engine.view("present/report/other_candidates", left_out=left_out)
    left, right = (
        run.engine.view("present/report/other_records", data=data, side=side, left_out=left_out)
        for side in ("left", "right")
    )
    return _of_fields(run, screen, pairs, cells_of(run.engine, left, right, len(data.fields))) | {
        "run": overview(run, screen, found.links),
        "clusters": found,
        "sweep": candidate_weights(run, screen, pairs),
        "validations": [cluster_validation(screen, each, found, run.summary.links) for each in validations],
    }


def _of_fields(run: Results, screen: Screen, candidates: Table, cells: Cells | None = None) -> dict[str, object]:
    data = run.scorer().data
    with run.engine.working():
        table = qualities(run.engine, data, cells)
    return {
        "qualities": field_qualities(screen, table, data.left.rows, data.right.rows),
        "parents": {field.name: field.parents for field in run.model.fields},
        "levels": levels(run, screen, candidates),
        "spec": spec_text(run, screen),
    }


def profile_page(
    qualities: Sequence[Quality],
    parents: Mapping[str, Sequence[str]],
    left_rows: int,
    right_rows: int,
    is_one_table: bool,
    disclosure: Disclosure,
) -> str:
    """The paper's Table 1 and Figure 1, and which fields depend on which, as HTML."""
    screen = Screen(disclosure).beside(left_rows, right_rows)
    return _page(
        "report/profile.html",
        disclosure,
        qualities=field_qualities(screen, qualities, left_rows, right_rows),
        parents=parents,
        left=screen.count(left_rows),
        right=None if is_one_table else screen.count(right_rows),
    )


def _page(template: str, disclosure: Disclosure, **values: object) -> str:
    numbers = {"Table": count(1).__next__, "Figure": count(1).__next__}
    drawing = {"charts": charts, "macsim_charts": macsim_charts, "mixture_chart": mixture_chart}
    return render_page(template, rule=disclosure, numbers=numbers, flag=FLAG, **drawing, **values)
