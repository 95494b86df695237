"""Housemates and twins are told from matches, and near levels neither mislead nor overstate."""

import re
from datetime import timedelta

import pytest
from carry_over import World, trial
from situations import headed, later_occupants, relative, short_names, stray_days

import linkdb
from linkdb.model.model import AGREE, BIT, MISSING


@pytest.fixture(scope="module")
def families():
    """Households, in which one person in ten has a twin, and one record in five is a duplicate."""
    world = World(3)
    people = world.people(600)
    people += [relative(world, person, world.rng.choice("FM"), 0) for person in people[::10]]
    return world.repeated(people, 0.2, world.written)


@pytest.fixture(scope="module")
def run(families):
    run, counts = trial(families)
    assert counts["false"] + counts["missed"] <= 0.15 * counts["true"], counts
    return run


def test_the_summary_says_what_is_told_apart(run):
    assert {"housemates", "twins"} <= set(run.summary.lookalikes)
    assert re.search(r"^Told apart .*two people of one address.*twins", str(run.summary), re.MULTILINE)


def test_explain_says_that_a_pair_looks_like_twins(families, run):
    table = families[0].dropna()
    both = table.merge(table, on=["surname", "born", "address", "town", "postcode"])
    both = both[(both["forename_x"].str[0] != both["forename_y"].str[0]) & (both["sex_x"] != both["sex_y"])]
    assert_looks_like(run.explain(*both[["id_x", "id_y"]].iloc[0]), "twins", "twins")


def test_explain_says_that_a_later_occupant_looks_like_a_housemate():
    tables = later_occupants(World(1), 700)
    both = tables[0].dropna().merge(tables[1].dropna(), on=["meter", "supply_address", "postcode"])
    ids = both[both["person_x"] != both["person_y"]][["id_x", "id_y"]].iloc[0]
    assert_looks_like(trial(tables)[0].explain(*ids), "housemates", "two people of one address")


def assert_looks_like(told, name, words):
    assert (told.linked, told.lookalike) == (False, name) and f"look like {words}." in told.verdict
    assert told.weight < sum(field.weight for field in told.fields) - 1
    assert re.search(rf"Look-alikes +{name} +-\d", repr(told))


def test_the_review_page_says_what_a_pair_looks_like(run, open_page, tmp_path):
    shown = linkdb.review(run, tmp_path / "review.html").shown
    page, said = open_page(tmp_path / "review.html"), set()
    for _ in range(shown):
        if words := re.search(r"If not one person, they look like (.+?)\.", page.inner_text("#verdict")):
            said.add(words[1])
            assert words[1].capitalize() in page.inner_text(".lookalike")
        page.keyboard.press("ArrowRight")
    assert {"two people of one address", "twins"} <= said


@pytest.fixture(scope="module")
def mailing_list():
    """Households with no duplicates, under headers that say nothing."""
    world = World(2)
    table = world.table(enumerate(world.people(300, sizes=[2, 3])))
    return headed([table], forename="a", surname="b", address="c", town="d", postcode="e")


def test_personal_names_the_fields_that_tell_housemates_apart(mailing_list):
    run, counts = trial(mailing_list, spec={"personal": ["a"]})
    assert counts["false"] <= 8 and "housemates" in run.summary.lookalikes, counts


def test_with_no_personal_fields_households_are_the_clusters(mailing_list):
    (table,) = mailing_list
    households = table.assign(person=table["c"] + table["e"]).rename(columns={"a": "forename", "c": "address"})
    run, counts = trial([households], spec={"personal": []})
    assert counts["false"] + counts["missed"] <= 0.05 * counts["true"] and not run.summary.lookalikes, counts


def test_personal_must_name_fields(mailing_list):
    with pytest.raises(linkdb.InputError, match="`personal` names z, which is not compared"):
        trial(mailing_list, spec={"personal": ["z"]})


@pytest.mark.parametrize("as_year", [False, True], ids=["date", "year"])
def test_a_birth_gets_only_levels_that_a_person_would_recognise(as_year):
    world = World(5)

    def write(person):
        rng, born = world.rng, person["born"]
        born = rng.choice([born] * 7 + [born.replace(month=1, day=1), born + timedelta(rng.randint(-9_000, 9_000))])
        year = born.year + rng.choice([0] * 6 + [-1, 1])
        return world.written(person) | {"born": year if as_year else born}

    tables = world.overlapping(world.people(700, sizes=[1]), 500, write, write)
    run, _ = trial(headed(tables, "forename", "surname", "born", "postcode"))
    _, *near, _ = run.model.fields[run.model.index("born")].level_names
    days = r"within (\d\d?|[12]00) days?|within (a|\d\d?) years?|same (month|year)|day and month swapped"
    assert near and all(re.fullmatch(r"one typing error|" + (r"within \d\d?" if as_year else days), n) for n in near), (
        near
    )


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("make", [stray_days, short_names])
def test_no_record_gains_on_average_from_the_levels_of_a_field(make, seed):
    """Against the right records, 2^weight is m / u. If u is right for the left value, its mean is at most 1."""
    (table,) = make(World(seed), 1_000)
    run, _ = trial([table[:500], table[500:]])
    scorer, engine = run.scorer(), run.engine
    pairs = engine.store("every_pair", f"select left_record, right_record from {scorer.left}, {scorer.right}")
    weighed = engine.view("stages/score/compared", pairs=pairs, scorer=scorer)
    means = [
        f"avg(if(level{i} = {AGREE}, 0, pow(2, weight{i} / {BIT}))) filter (level{i} != {MISSING})"
        for i in range(len(run.model.fields))
    ]
    by_record = engine.execute(f"select {', '.join(means)} from {weighed} group by left_record")
    columns = zip(run.model.fields, zip(*by_record, strict=True), strict=True)
    worst = {field.name: max(filter(None, column)) for field, column in columns}
    assert len(by_record) == 500 and any(len(field.levels) > 2 for field in run.model.fields)
    assert max(worst.values()) <= 3, worst
