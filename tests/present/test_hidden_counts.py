"""Whatever a hidden count is, from 1 to 9, the page is the same to the byte: its text, and every mark on its charts."""

import random
import re
from functools import cache

import pandas as pd
import pytest

import linkdb
from linkdb.model.spec import Disclosure
from linkdb.present.report import charts, macsim_charts, report_page
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.release.levels import levels

RECORDS = 300


def remembering(draw):
    calls = []

    def remembered(*arguments, **options):
        for earlier, svg in calls:
            if earlier == (arguments, options):
                return svg
        calls.append(((arguments, options), draw(*arguments, **options)))
        return calls[-1][1]

    return remembered


@pytest.fixture(scope="module", autouse=True)
def each_chart_is_drawn_once():
    """Drawing is slow, and a chart depends only on its arguments. Any change in those draws it afresh."""
    with pytest.MonkeyPatch.context() as patch:
        for module in (charts, macsim_charts):
            for name in [name for name in vars(module) if name.endswith("_chart")]:
                patch.setattr(module, name, remembering(getattr(module, name)))
        yield


def people(count=RECORDS, seed=0):
    """Each has values of their own, so that who is linked is never in doubt."""
    draw = random.Random(seed)
    codes = [draw.sample(range(10**7, 10**8), count) for _ in range(3)]
    return pd.DataFrame(
        {
            "id": range(count),
            **{name: [f"{name}{code}" for code in column] for name, column in zip("abc", codes, strict=True)},
            "ward": [("east", "east", "west")[n % 3] for n in range(count)],
            "flag": "no",
        }
    )


def link(left, right, **options):
    spec = {"fields": {name: {"kind": "category"} for name in ("a", "b", "c", "ward", "flag")}}
    return linkdb.link(left, right.assign(id=right["id"] + 1000), spec=spec, **options)


def with_flags(count):
    table = people()
    table.loc[table.index[::3][:count], "flag"] = "yes"
    return table


def strangers(table, rows):
    """The table with other people in these rows."""
    table = table.copy()
    table.loc[rows, ["a", "b", "c"]] = people(len(table), seed=1).loc[rows, ["a", "b", "c"]]
    return table


def rare_category(hidden, _):
    table = with_flags(hidden)
    run = link(table, strangers(table, range(250, 300)))
    linkdb.blocks(run, keys=["flag", "ward"], simulations=20)
    return run.report()


def rare_category_by_blakes_method(hidden, _):
    table = with_flags(hidden)
    return link(table, strangers(table, range(250, 300)), method="blake", threshold=10).report()


def rare_category_in_a_profile(hidden, folder):
    table = with_flags(hidden).drop(columns="id")
    linkdb.profile(table, table).save(folder / "profile.html")
    return (folder / "profile.html").read_text("utf-8")


def rare_category_among_duplicates(hidden, _):
    table = with_flags(hidden)
    return dedupe(pd.concat([table, table[100:160]]))


def unlinked_records(hidden, _):
    table = with_flags(30)
    run = link(table, strangers(table, table.index[::3][-hidden:]))
    linkdb.simulate(run, simulations=20)
    return run.report()


def dedupe(table):
    spec = {"fields": {name: {"kind": "category"} for name in ("a", "b", "c", "ward", "flag")}}
    return linkdb.dedupe(table.assign(id=range(len(table))), spec=spec).report()


def one_larger_cluster(hidden, _):
    """Its size runs from 3, where it first stands out among the pairs.

    Every pair's weight shifts by a fraction of a bit with the number of people, and may cross into the next bar.
    """
    table, size = with_flags(30), max(hidden, 3)
    rows = [*range(RECORDS), *range(100, 160)]
    rows[270 : 270 + 3 * (size - 1) : 3] = [297] * (size - 1)
    return re.sub(r'(?s)<svg role="img" aria-label="Histogram.*?</svg>', "", dedupe(table.iloc[rows]))


def few_clusters(hidden, _):
    rows = list(range(RECORDS))
    rows[270 : 270 + 3 * hidden : 3] = range(150, 150 + 3 * hidden, 3)
    return dedupe(with_flags(30).iloc[rows])


def outcome_of_the_unlinked(hidden, _):
    table = with_flags(30)
    died = [n < 40 or RECORDS - n <= hidden for n in range(RECORDS)]
    run = link(table.assign(died=died), strangers(table, range(250, 300)))
    linkdb.bias(run, columns="ward", outcomes="died")
    return run.report()


@cache
def run_with_250_links():
    table = with_flags(30)
    return link(table, strangers(table, range(250, 300)))


def missed_links(hidden, _):
    run = run_with_250_links()  # each validation replaces the one before
    truth = pd.DataFrame({"left": range(250 + hidden), "right": range(1000, 1250 + hidden)})
    linkdb.validate(run, reference=truth, outcomes="flag")
    return run.report()


@pytest.mark.parametrize(
    "page",
    [
        rare_category,
        rare_category_by_blakes_method,
        rare_category_in_a_profile,
        rare_category_among_duplicates,
        unlinked_records,
        one_larger_cluster,
        few_clusters,
        outcome_of_the_unlinked,
        missed_links,
    ],
)
def test_no_page_tells_one_hidden_count_from_another(page, tmp_path):
    first = page(1, tmp_path)
    assert "&lt;10" in first or "≤" in first
    for hidden in (3, 5, 9):  # with 1, they round to 0, 5 and 10
        assert page(hidden, tmp_path).splitlines() == first.splitlines(), hidden
    if page in (rare_category, unlinked_records, few_clusters, outcome_of_the_unlinked):
        assert page(10, tmp_path) != first, "a count that is not hidden shows"


@pytest.mark.parametrize("options", [{}, {"method": "blake", "threshold": 0, "fields": "ward,flag,day"}])
def test_a_model_and_its_script_hold_no_id_rare_value_or_exact_size(options):
    left = people(317).assign(id=lambda table: "id_" + table["a"], day=[f"d{n % 7}" for n in range(317)])
    left.loc[:2, "flag"] = "seldom"
    run = linkdb.link(left, strangers(left, range(250, 317)).assign(id=lambda table: "id_" + table["b"]), **options)
    for text in (run.model.to_json(), linkdb.sql(run, left="audit", right="hospital")):
        assert not re.search(r"seldom|[abc]\d{8}|\b317\b", text)
        assert bool(re.search(r"\beast\b", text)) == ("method" in options)


def test_blakes_u_does_not_give_the_count_of_a_rare_flag():
    spec = {"fields": {"a": {}, "b": {}, "flag": {"m": 0.99}}, "method": "blake", "threshold": 5}
    models = [linkdb.link(with_flags(hidden), with_flags(hidden), spec=spec).model for hidden in (1, 5, 9)]
    assert len({model.fields[2].fixed_u for model in models}) == 1


def test_the_curves_do_not_show_a_hidden_count_of_missed_links(tmp_path):
    a, b, *_ = linkdb.synth("cohort", tmp_path, scale=0.06)
    columns = ["id", "lsoa", "trust", "surgery_date", "age", "sex"]
    run = linkdb.link(*(pd.read_csv(path, dtype=str, usecols=columns) for path in (a, b)))
    found = run.links.df()[["left_id", "right_id"]]
    unlinked = run.sql("select left_id from unlinked where reason = 'no candidate'").df()["left_id"]
    spare = run.sql("select id from right_rows where id not in (select right_id from candidates)").df()["id"]
    assert min(len(unlinked), len(spare)) >= 9
    curves = set()
    for hidden in (1, 5, 9):
        more = pd.DataFrame({"left_id": unlinked[:hidden], "right_id": spare[:hidden]})
        linkdb.validate(run, reference=pd.concat([found, more]))
        curves.add(re.search(r'(?s)aria-label="Precision and recall".*?</svg>', run.report())[0])
    assert len(curves) == 1


def test_one_persons_many_records_do_not_change_the_weights_shown():
    table = with_flags(30).iloc[[*range(RECORDS), *range(100, 160), *[7] * 40]]
    run = linkdb.dedupe(table.assign(id=range(len(table))), fields="a,b,c,ward")
    shown = levels(run, Screen(Disclosure()), run.engine.public("candidates"))
    ((exact,),) = run.sql("select max(u) from weights where field = 'a' and level = 'agrees'").fetchall()
    highs = [level.u.high for level in shown if (level.field, level.name) == ("a", "agrees")]
    assert highs and max(highs) < max(3 * exact, 0.001)


def test_rounding_alone_gives_a_page_for_a_tiny_table():
    table = people(3).iloc[[0, 1, 2] * 3].assign(id=range(9))
    assert "nan" not in report_page(linkdb.dedupe(table), Disclosure(hide_under=0)).split("<body>")[1].split()
