"""Ranked rules, hybrid linkage and a reviewer's decisions."""

import csv
import random
from collections import Counter
from importlib.resources import files as package_files

import pytest
from oracle import fixed_model, records, table

import linkdb

MODEL = fixed_model(a=(0.9, 0.1))


def by_rules(left, right, rules, exclusive):
    links = {}
    for rank, holds in enumerate(rules, 1):
        taken = {j for j, _ in links.values()} if exclusive else set()
        found = [
            (i, j)
            for i, a in enumerate(left, 1)
            for j, b in enumerate(right, 1)
            if i not in links and j not in taken and holds(a, b)
        ]
        lefts, rights = Counter(i for i, _ in found), Counter(j for _, j in found)
        links |= {i: (j, rank) for i, j in found if lefts[i] == 1 and (rights[j] == 1 or not exclusive)}
    return {(i, j, rank) for i, (j, rank) in links.items()}


@pytest.mark.parametrize("relation", ["one-to-one", "many-to-one"])
@pytest.mark.parametrize("seed", range(2))
def test_each_rule_links_the_free_records_that_have_exactly_one_partner(relation, seed):
    rng = random.Random(seed)
    left, right = (records(**{k: rng.choices([*range(7), None], k=60) for k in "abc"}) for _ in range(2))

    def agree(a, b, names):
        return all(a[name] is not None and a[name] == b[name] for name in names)

    rules = [
        ({"agree": ["a", "b", "c"]}, lambda a, b: agree(a, b, "abc")),
        (
            {"agree": ["a", "b"], "where": "l.c is null or r.c is null"},
            lambda a, b: agree(a, b, "ab") and None in (a["c"], b["c"]),
        ),
        ({"agree": ["c", "b"]}, lambda a, b: agree(a, b, "bc")),
    ]
    spec = {"method": "deterministic", "rules": [rule for rule, _ in rules], "relation": relation}
    run = linkdb.link(table(left), table(right), id="id", model=MODEL, spec=spec)
    expected = by_rules(left, right, [holds for _, holds in rules], relation == "one-to-one")
    assert set(run.sql("select left_id::int, right_id::int, rank from links").fetchall()) == expected
    assert [each.links for each in run.summary.rules] == [sum(r == n for *_, r in expected) for n in (1, 2, 3)]
    assert all(each.links for each in run.summary.rules)


def test_the_eight_ranks(write_csv):
    person = {"nhs_number": "", "birth_date": "1950-03-04", "sex": "F", "postcode": "", "communal": "no"}
    changes = [
        (1, {}, {}),
        (2, {}, {"postcode": "elsewhere"}),
        (3, {}, {"birth_date": "1950-04-03"}),
        (4, {}, {"birth_date": "1951-03-04", "postcode": ""}),
        (5, {}, {"birth_date": "1960-07-04"}),
        (6, {}, {"nhs_number": ""}),
        (7, {"communal": "yes"}, {"nhs_number": ""}),
        (8, {}, {"sex": "M", "postcode": "away"}),
        (None, {"birth_date": "1950-01-01"}, {"nhs_number": ""}),
        (None, {}, {"nhs_number": "999"}),
    ]
    left = [
        {"id": n, **person, "nhs_number": 100 + n, "postcode": f"P{n}", **both}
        for n, (_, both, _) in enumerate(changes)
    ]
    right = [row | changed for row, (*_, changed) in zip(left, changes, strict=True)]
    spec = package_files("linkdb.datasets.demo") / "nhs_ranks.toml"
    run = linkdb.link(write_csv("a.csv", left), write_csv("b.csv", right), spec=spec)
    expected = [(str(n), str(n), rank) for n, (rank, *_) in enumerate(changes) if rank]
    assert run.sql("select left_id, right_id, rank from links").fetchall() == expected


def test_hybrid_linkage_takes_the_rules_first_and_the_rest_by_weight(people, write_csv, pairs):
    for side in (people.left, people.right):
        for row in side:
            row["number"] = f"n{int(row['id']) % 100}" if int(row["id"]) % 100 <= 10 else ""
    people.left[0].update(dob="1930-01-01", area="X", code="Y", number=" N1")
    spec = {"fields": ["dob", "area", "code"], "rules": [{"agree": ["number"]}]}
    run = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", people.right), spec=spec)
    assert pairs(run) == people.truth
    assert run.sql("select pass, rank from links").fetchall() == [(0, 1)] * 10 + [(1, None)] * 20
    summary = " ".join(str(run.summary).split())
    assert "In 1 of the rules' links, the compared fields point to two" in summary
    assert run.explain(1).verdict == "1 is linked to 101 by a rule."


def test_matches_that_no_rule_finds_count_as_missed(people, write_csv):
    people.left[0]["code"] = people.left[1]["code"] = ""
    spec = {"method": "deterministic", "rules": [{"agree": ["code"]}]}
    run = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", people.right), spec=spec)
    assert run.summary.links == 28
    assert run.summary.expected_missed == pytest.approx(2, abs=0.5)
    assert run.sql("select left_id from unlinked where reason = 'no rule'").fetchall() == [("1",), ("2",)]


def test_a_rule_that_would_join_nearly_everything_is_refused():
    everyone = table(records(a=[1, 2] * 20_000))
    with pytest.raises(linkdb.InputError, match="rule 1: 800,000,000 pairs"):
        linkdb.link(everyone, everyone, model=MODEL, spec={"rules": [{"agree": ["a"]}]})


def decide(*rows):
    with open("decisions.csv", "w", newline="") as file:  # noqa: PTH123
        csv.writer(file).writerows([("left_id", "right_id", "decision"), *rows])
    return "decisions.csv"


@pytest.mark.parametrize("spec", [None, {"threshold": 5}, {"rules": [{"agree": ["code"]}]}])
def test_decisions_are_obeyed(files, people, pairs, spec):
    decisions = decide((1, 102, "Match"), (3, 103, "non-match"), (4, 104, "unsure"), (5, 999, ""), (1, 102, "match"))
    run = linkdb.link(*files, decisions=decisions, spec=spec)
    assert pairs(run) == [("1", "102"), *people.truth[3:]]
    assert run.summary.decided == 1
    run.save("run.duckdb")
    saved = linkdb.open_run("run.duckdb")
    assert saved.sql("from decisions").fetchall() == [("1", "102", "match"), ("3", "103", "non-match")]
    assert saved.explain(1).verdict == "1 is linked to 102 by a decision."
    assert "A decision ruled out 103" in saved.explain(3, 103).verdict


def test_a_file_with_no_decisions_changes_nothing(files, people, pairs):
    assert pairs(linkdb.link(*files, decisions=decide())) == people.truth


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, 101, "maybe")], "the decision maybe is neither"),
        ([(1, 7, "match")], "no right record has the id 7"),
        ([("", 101, "match")], "no left record has the id (empty)"),
        ([(1, 101, "match"), (1, 101, "non-match")], "the pair 1, 101 is both"),
        ([(1, 101, "match"), (1, 102, "match")], "the left record 1 has two matches"),
        ([(1, 101, "match"), (2, 101, "match")], "the right record 101 has two matches"),
    ],
)
def test_faulty_decisions_are_refused(files, refused, rows, message):
    assert message in refused("link", *files, "--fields", "code", "--decisions", decide(*rows))


def test_the_deterministic_method_needs_rules(files, refused):
    assert "needs `rules`" in refused("link", *files, "--method", "deterministic")
