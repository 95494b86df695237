"""`simulate`, `blocks` and `--max-fdr`, as users call them."""

import csv
import json
from collections import Counter, defaultdict
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from oracle import fixed_model, records, table

import linkdb

QUICK = {"simulations": 40}


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    return linkdb.synth("census", tmp_path_factory.mktemp("census"), scale=0.01)


@pytest.fixture(scope="module")
def run(census):
    return linkdb.link(*census[:2])


@pytest.fixture(scope="module")
def small_run(shared_people):
    return linkdb.link(pd.DataFrame(shared_people.left), pd.DataFrame(shared_people.right))


def by_id(path):
    return {row["id"]: row for row in csv.DictReader(path.read_text().splitlines())}


def test_m_u_and_g_are_those_of_the_pairs_in_blocks(census, run):
    left, right = by_id(census[0]), by_id(census[1])
    links, areas = set(run.links.select("left_id, right_id").fetchall()), defaultdict(list)
    for b in right.values():
        areas[b["sa1"]].append(b)
    pairs = [(a, b, (a["id"], b["id"]) in links) for a in left.values() for b in areas[a["sa1"]]]
    found = linkdb.simulate(run, block="SA1", **QUICK).simulation
    assert [each.field for each in found.fields] == ["mb", "bday", "byear", "sex", "eye", "cob"]
    assert found.linked == sum(linked for *_, linked in pairs) == len(links) - found.outside
    for each in found.fields:
        cells = Counter(
            (linked, a[each.field] == b[each.field]) for a, b, linked in pairs if a[each.field] and b[each.field]
        )
        assert each.g == pytest.approx(1 - cells.total() / len(pairs))
        for linked, share in ((True, each.m), (False, each.u)):
            agreeing = (cells[linked, True] + 0.5) / (cells[linked, True] + cells[linked, False] + 1)
            assert share == pytest.approx(agreeing * (1 - each.g))


def test_the_command_stores_its_results_and_repeats_with_its_seed(run, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    run.save("run.duckdb")
    call = "simulate", "run.duckdb", "--block", "sa1", "--simulations", "40", "--cutoffs", "-15..20", "--json"
    other, first = cli(*call, "--seed", "1"), cli(*call, "-o", "relinks.csv", "-o", "report.html")
    assert first.out == cli(*call).out != other.out
    assert "paper's agree/disagree" in " ".join(first.err.split()) and "MaCSim" in Path("report.html").read_text(
        "utf-8"
    )
    found = json.loads(first.out)["simulation"]
    assert found["recommended"]["errors"] == min(row["errors"] for row in found["cutoffs"])
    rows = list(csv.DictReader(Path("relinks.csv").read_text().splitlines()))
    assert [(row["left_id"], row["right_id"]) for row in rows] == run.links.select("left_id, right_id").fetchall()
    with duckdb.connect("run.duckdb", read_only=True) as stored:
        assert stored.sql("select count(*) from simulation").fetchall() == [(36,)]
        assert stored.sql("select count(*) from simulation_sizes").fetchall() == [(10,)]
        mean, accuracy = stored.sql(
            "select avg(relinked), (select accuracy from simulation where recommended) from relinks where in_block"
        ).fetchall()[0]
    assert mean == pytest.approx(accuracy, abs=1e-6)


def test_keys_are_compared_by_their_pairs_and_the_links_they_lose(census, run):
    left, right = by_id(census[0]), by_id(census[1])
    compared = linkdb.blocks(run, ["sa1", "bday", "byear+sex"], simulations=20)
    for found in compared.keys:

        def key(row, names=found.key.split("+")):  # noqa: B008
            return tuple(row[name] for name in names) if all(row[name] for name in names) else None

        a, b = (Counter(filter(None, map(key, side.values()))) for side in (left, right))
        links = run.links.select("left_id, right_id").fetchall()
        assert found.pairs == sum(a[k] * b[k] for k in a)
        assert found.largest_left * found.largest_right == max(a[k] * b[k] for k in a)
        assert found.lost == sum(not key(left[i]) or key(left[i]) != key(right[j]) for i, j in links)
        assert 0.9 < found.accuracy / (1 - found.lost / len(links)) <= 1
    assert compared.recommended.key == "sa1"
    assert run.sql("select key from blocking_keys where recommended").fetchall() == [("sa1",)]


@pytest.mark.parametrize("options", [{}, {"block": "code"}, {"block": "sex", "sampler": "chain"}, {"cutoffs": [900]}])
def test_blocks_of_one_record_and_fields_with_no_errors_give_numbers(small_run, options):
    result = linkdb.simulate(small_run, **QUICK, **options)
    assert "nan" not in str(result).lower()
    assert result.simulation.recommended.accuracy.mean == pytest.approx(0 if "cutoffs" in options else 1, abs=0.02)


def test_unlinked_records_add_to_only_one_fdr(small_run):
    row = linkdb.simulate(small_run, cutoffs=[-100], **QUICK).simulation.recommended
    assert row.fdr_linked_only.mean < 0.01 and row.fdr.mean == pytest.approx(5 / 35, abs=0.01)


@pytest.mark.parametrize(
    ("link", "options", "message"),
    [
        (["--threshold", "900"], [], "no links"),
        (["--relation", "many-to-one"], [], "one to one"),
        ([], ["--block", "street"], "no column street"),
        ([], ["--block", "id"], "No link has both records in one block"),
        ([], ["--cutoffs", "1,x"], "--cutoffs cannot be"),
        ([], ["--simulations", "3"], "--simulations cannot be"),
        ([], ["-o", "a.duckdb"], "must end in"),
    ],
)
def test_a_faulty_call_leaves_the_run_as_it_was(files, small_run, cli, refused, link, options, message):
    if link:
        cli("link", *files, "-o", "run.duckdb", *link)
    else:
        small_run.save("run.duckdb")
    assert message in refused("simulate", "run.duckdb", *options)


@pytest.mark.parametrize("rate", [0.001, 0.005, 0.03])
def test_max_fdr_links_as_many_as_the_probabilities_allow(census, run, rate):
    taken, order = set(), []
    query = "from candidates select left_id, -right_id::int, probability order by 3 desc, left_id::int, 2 desc"
    for left, right, probability in run.sql(query).fetchall():
        if not taken & {left, right}:
            taken |= {left, right}
            order.append(1 - probability)
    most = max(n for n in range(len(order) + 1) if sum(order[:n]) <= rate * n)
    capped = linkdb.link(*census[:2], model=run.model, max_fdr=rate).summary
    assert capped.links == most and capped.fdr <= rate


def test_max_fdr_holds_over_all_passes():
    people = table(records(key="abcdefgh", x="ppppqqqq"))
    spec = {"passes": [{"block": "l.x = 'p'"}, {}]}
    run = linkdb.link(people, people, id="id", model=fixed_model(key=(0.99, 0.1)), spec=spec, max_fdr=0.0)
    assert run.summary.links == 0
    assert run.sql("select distinct reason from unlinked").fetchall() == [("over the FDR",)]
