"""The expected errors are near the true ones, however the links were made."""

import numpy as np
import oracle
import pandas as pd
import pytest

import linkdb


def people(size, seed=0, **values):
    """Each field takes this many values, at random."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"id": range(size)} | {name: rng.integers(n, size=size) for name, n in values.items()})


def true_errors(run, truth):
    links = oracle.links(run)
    return len(links - truth), len(truth - links)


def expected(run):
    return run.summary.expected_false, run.summary.expected_missed


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    left, right, truth, *_ = linkdb.synth("cohort", tmp_path_factory.mktemp("cohort"), scale=0.3)
    return left, right, set(pd.read_csv(truth).itertuples(index=False, name=None))


def test_blakes_links_are_judged_by_the_default_model_unless_his_is_saved(cohort):
    left, right, truth = cohort
    run = linkdb.link(left, right, method="blake")
    assert expected(run) == pytest.approx(true_errors(run, truth), rel=0.25, abs=5)

    again = linkdb.link(left, right, model=run.model)
    assert again.links.fetchall() == run.links.fetchall()
    assert again.summary.expected_false == pytest.approx(sum(1 - row[3] for row in run.links.fetchall()), abs=0.01)
    assert "expected errors unreliable" in " ".join(again.summary.notes)


@pytest.mark.parametrize("method", ["deterministic", "auto"])
def test_the_false_links_of_a_loose_rule_are_expected_from_one_fit(cohort, method, monkeypatch):
    monkeypatch.setattr("linkdb.stages.assess.judge.fit_link", None)
    left, right, truth = cohort
    run = linkdb.link(left, right, spec={"method": method, "rules": [{"agree": ["lsoa"]}]})
    false, missed = true_errors(run, truth)
    assert false > 30 and expected(run) == pytest.approx((false, missed), rel=0.2, abs=5)
    assert run.summary.false_by_rules == pytest.approx(false, rel=0.2)
    assert run.sql("select distinct probability from links where rank = 1").fetchall() == [(1,)]


def test_a_column_that_only_a_rule_names_vouches_for_its_links():
    everyone = people(1500, a=12, b=12, c=12, number=10**9)
    spec = {"method": "deterministic", "fields": ["a", "b", "c"], "rules": [{"agree": ["number"]}]}
    run = linkdb.link(everyone[:1000], everyone[500:], spec=spec)
    assert true_errors(run, {(k, k) for k in range(500, 1000)}) == (0, 0) and run.summary.expected_false < 1
    assert list(run.summary.fields) == ["a", "b", "c"]


@pytest.mark.parametrize("relation", ["one-to-one", "many-to-one"])
def test_a_saved_model_judges_the_rules_and_a_decision_stays_certain(relation):
    left = oracle.records(a="pqrs", b="wxyz", key=[1, 2, 3, 4])
    right = oracle.records(a="pqts", b="wvuz", key=[1, 2, 5, 6])
    model = oracle.fixed_model(a=(0.9, 0.1), b=(0.9, 0.1))
    # 3 and 4 are a match by decision, so 4 and 4 cannot be, unless a partner may be shared.
    decisions = pd.DataFrame({"left_id": [3], "right_id": [4], "decision": ["match"]})
    spec = {"method": "deterministic", "rules": [{"agree": ["key"]}], "relation": relation}
    run = linkdb.link(oracle.table(left), oracle.table(right), model=model, spec=spec, decisions=decisions)
    assert oracle.links(run) == {(1, 1), (2, 2), (3, 4)}

    exclusive = relation == "one-to-one"
    prior = 2 / 3 / (3 if exclusive else 4)
    odds = {pair: prior * 2 ** (bits / oracle.BIT) for pair, bits in oracle.weights(model, left, right).items()}
    free = {(i, j): r for (i, j), r in odds.items() if r > 0.01 and i != 3 and not (exclusive and j == 4)}
    chances = oracle.marginals(free, exclusive)
    assert run.summary.expected_false == pytest.approx(2 - chances[1, 1] - chances[2, 2], abs=0.001)
    assert run.summary.expected_missed == pytest.approx(chances.get((4, 4), 0), abs=0.05)


def test_links_that_the_judge_had_no_budget_to_reach_are_not_called_false():
    everyone = people(2000, a=8, b=8, c=8, d=8, e=8, f=8, g=8).assign(key=range(2000))
    model = oracle.fixed_model(1, **dict.fromkeys("abcdefg", (0.99, 0.125)))
    spec = {"method": "deterministic", "rules": [{"agree": ["key"]}], "max_pairs": 1}
    run = linkdb.link(everyone, everyone, model=model, spec=spec)
    assert run.summary.links == 2000 and sum(expected(run)) < 50


@pytest.fixture
def crowded(monkeypatch):
    """1,000 people, of whom the 500 with even ids share one value of every field. Their joins overrun the budget."""
    monkeypatch.setattr("linkdb.stages.search.search.LEAST_OVERRUN", 0)
    monkeypatch.setattr("linkdb.stages.search.tree.JOIN_COST", 100)
    return pd.DataFrame({"id": range(1000)} | {name: [f"p{n * (n % 2)}" for n in range(1000)] for name in "abcd"})


def test_matches_that_crowded_keys_lose_count_as_missed(crowded):
    model = oracle.fixed_model(1, **dict.fromkeys("abcd", (0.99, 0.01)))
    run = linkdb.link(crowded, crowded, model=model, spec={"threshold": 10, "max_pairs": 50_000})
    assert true_errors(run, {(k, k) for k in range(1000)}) == (0, 500)
    assert 450 < run.summary.expected_missed <= 500


def test_duplicates_that_crowded_keys_lose_count_as_missed(crowded):
    twice = pd.concat([crowded, crowded.assign(id=crowded.id + 1000)])
    model = oracle.fixed_model(1, **dict.fromkeys("abcd", (0.99, 0.001)))
    run = linkdb.dedupe(twice, model=model, spec={"max_pairs": 50_000, "personal": []})
    assert run.summary.links == 500
    assert run.summary.expected_missed == pytest.approx(500, rel=0.1)


@pytest.mark.parametrize("options", [{}, {"spec": {"rules": [{"agree": ["a", "b"]}]}}])
def test_strong_fields_that_link_nobody_leave_about_one_match_possible(options):
    everyone = people(1000, **dict.fromkeys("abcdef", 5000))
    run = linkdb.link(everyone[:500], everyone[500:], **options)
    assert run.summary.links == 0 and 1 <= round(run.summary.expected_missed, 2) < 2
    assert "could have gone unnoticed" in run.summary.notes[0]


def test_a_table_with_no_duplicates_leaves_about_one_possible():
    summary = linkdb.dedupe(people(500, **dict.fromkeys("abcdef", 5000))).summary
    assert summary.links == 0 and 1 <= round(summary.expected_missed, 2) < 2


@pytest.mark.parametrize("command", ["link", "dedupe"])
@pytest.mark.parametrize(("u", "unnoticed"), [(0.01, 1 / 0.5**3), (0.1, 200 / 2)])
def test_weaker_fields_leave_more_matches_possible(command, u, unnoticed):
    """One match in 40,000 pairs needs 15.3 bits. Three fields of 5.6 bits must all agree, and of 2.3 cannot do it."""
    everyone = pd.DataFrame(dict.fromkeys(["id", *"abc"], range(400)))
    tables = (everyone[:200], everyone[200:]) if command == "link" else (everyone[:200],)
    model = oracle.fixed_model(0, **dict.fromkeys("abc", (0.5, u)))
    summary = getattr(linkdb, command)(*tables, model=model).summary
    assert summary.links == 0 and summary.expected_missed == pytest.approx(unnoticed, rel=0.1)


def test_a_threshold_that_links_nobody_misses_what_the_model_expects():
    everyone = people(300, **dict.fromkeys("abcdef", 5000))
    summary = linkdb.link(everyone[:200], everyone[100:], threshold=500).summary
    assert summary.links == 0 and summary.expected_missed == pytest.approx(100, rel=0.05)
    assert "let none through" in summary.notes[0]
