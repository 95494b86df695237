"""Small versions of the benchmarks' made-up sets, linked with no options, and specs that link within a family."""

from datetime import date, timedelta

import pytest
from carry_over import SETS, World, trial
from situations import families, headed


@pytest.mark.parametrize(
    ("name", "size", "most_false", "most_missed"),
    [
        ("historical", 3_000, 0.08, 0.2),
        ("households", 3_000, 0.15, 0.3),
        ("small", 10_000, 0.03, 0.15),
        ("cyrillic", 1_000, 0.05, 0.15),
        ("payments", 1_000, 0.02, 0.02),
        ("contacts", 1_000, 0.03, 0.03),
        ("placeholder", 200, 0.05, 0.2),
    ],
)
def test_errors_are_a_small_share_of_the_true_pairs(name, size, most_false, most_missed):
    _, counts = trial(SETS[name](World(1), size))
    assert counts["false"] <= most_false * counts["true"] and counts["missed"] <= most_missed * counts["true"], counts
    assert counts["largest"] <= 8


def test_a_persons_visits_are_not_taken_for_a_household():
    world = World(4)

    def visit(person):
        seen = date(2020, 1, 1) + timedelta(world.rng.randrange(900))
        return world.written(person | {"seen": seen, "ward": world.trade(), "urgent": world.rng.choice("YN")})

    _, counts = trial(world.repeated(world.people(500), 0.5, visit))
    assert counts["false"] + counts["missed"] <= 0.2 * counts["true"], counts


def few_households(world, size):
    return world.repeated(world.people(size, sizes=[1] * 20 + [2]), 0.2, world.written)


def only_housemates(world, size):
    table = world.table(enumerate(world.people(size, sizes=[2, 3, 4])))
    return headed([table], "forename", "surname", "address", "town", "postcode")


CASES = SETS | {make.__name__: make for make in (few_households, only_housemates)}


# Beside each limit is roughly how many pairs the data cannot settle. Most limits leave room for as many again, or more.
@pytest.mark.parametrize(
    ("name", "size", "most_errors"),
    [
        ("row_numbers", 2_000, 15),  # 5 with two of the four fields spoiled
        ("drifting_counter", 2_000, 30),  # 15 with two of the three strong fields spoiled
        ("shared_number", 2_000, 30),  # 12 with a new number
        ("anonymous", 2_000, 15),  # 2, and a few anonymous clients with one birth date
        ("questionnaire", 1_000, 10),  # 2
        ("measurements", 800, 25),  # 5
        ("visits", 2_000, 30),  # 12
        ("regular", 2_000, 600),  # next to none, but each of the regular's records is in 284 pairs
        ("later_occupants", 2_000, 10),  # 1
        ("relatives", 2_000, 35),  # 15: sons, and some spouses, where a birth date is missing
        ("couples", 2_000, 15),  # 2 with no tax number, and the forename and birth date spoiled
        ("twins", 2_000, 45),  # 25: twins of one sex and duplicates, where a forename is missing
        ("nameless_households", 2_000, 60),  # 30 where a birth date is missing
        ("households_with_ages", 2_000, 80),  # 35: housemates of like age, where a forename is missing
        ("mailing_list", 2_000, 125),  # a classifier that is trained on the truth makes 129 errors or more
        ("stray_days", 2_000, 16),  # 4
        ("short_names", 2_000, 130),  # 12, but the model makes about 80 within the community
        ("few_households", 3_000, 45),  # 15
        ("only_housemates", 600, 30),  # 5 with the same forename
    ],
)
def test_misleading_files_give_few_errors_and_the_summary_expects_them(name, size, most_errors):
    run, counts = trial(CASES[name](World(1), size))
    errors, expected = counts["false"] + counts["missed"], run.summary.expected_false + run.summary.expected_missed
    assert errors <= most_errors, counts
    assert errors <= 3 * expected + 10, counts


def test_a_spec_links_babies_to_their_mothers():
    world = World(2)
    rng, mothers, babies = world.rng, [], []
    for who, person in enumerate(world.people(900, sizes=[1])):
        day = date(2023, 1, 1) + timedelta(rng.randrange(365))
        if who < 800:
            mothers.append((who, world.written(person | {"sex": "F", "delivered": day})))
        for _ in range(rng.choice([1] * 11 + [2]) if who >= 100 else 0):
            sex, surname = rng.choice("FM"), person["surname"] if rng.random() < 0.75 else world.surname()
            baby = {"forename": world.forename[sex](), "surname": surname, "sex": sex, "born": day}
            babies.append((who, world.written(person | baby)))

    fields = {"surname": {}, "address": {}, "postcode": {}, "birth": {"left": "born", "right": "delivered"}}
    _, counts = trial([world.table(babies), world.table(mothers)], spec={"relation": "many-to-one", "fields": fields})
    # One pair in 25 has both another home and another surname.
    assert counts["false"] <= 0.02 * counts["true"] and counts["missed"] <= 0.08 * counts["true"], counts


def test_a_spec_links_households_whoever_answered_for_them():
    world = World(2)

    def write(household):
        return world.written(world.rng.choice(household))

    tables = world.overlapping(families(world, 1_000, sizes=[1, 2, 3, 4]), 600, write, write)
    _, counts = trial(tables, spec={"fields": ["address", "postcode", "surname", "phone"]})
    assert counts["false"] <= 0.02 * counts["true"] and counts["missed"] <= 0.03 * counts["true"], counts
