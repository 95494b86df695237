"""What says nothing about who is who changes next to no links."""

import random
from collections import defaultdict
from itertools import combinations
from types import SimpleNamespace

import pandas as pd
import pytest
from situations import headed
from world import World

import linkdb


def named_link(_):
    world = World(7)
    tables = world.overlapping(world.people(1_200), 400, world.written, world.written)
    tables = headed(tables, "forename", "surname", "sex", "born", "town")
    return [table.drop(columns="person") for table in tables], {"born": "2099-12-31", "sex": "9", "surname": "X"}


def named_dedupe(_):
    world = World(8)
    (table,) = world.repeated(world.people(1_200, sizes=[1]), 0.25, world.written)
    table[["year", "month", "day"]] = table["born"].str.split("-", expand=True)
    return [table[["id", "forename", "surname", "year", "month", "day", "postcode"]]], {"day": "71", "year": "1066"}


def synthetic(kind, folder, scale):
    return [pd.read_csv(path, dtype="string") for path in linkdb.synth(kind, folder, scale=scale, seed=3)[:2]]


def nameless_link(folder):
    return synthetic("cohort", folder, 0.03), {"age": "770", "surgery_date": "1915-06-01"}


def nameless_dedupe(folder):
    return [pd.concat(synthetic("census", folder, 0.006), ignore_index=True)], {"bday": "811", "byear": "197"}


def linked_pairs(tables, **options):
    if len(tables) == 2:
        return {(str(left), str(right)) for left, right, *_ in linkdb.link(*tables, **options).links.fetchall()}
    clusters = defaultdict(list)
    for id_, cluster in linkdb.dedupe(*tables, **options).clusters.fetchall():
        clusters[cluster].append(str(id_))
    return {pair for ids in clusters.values() for pair in combinations(sorted(ids), 2)}


@pytest.fixture(scope="module", params=[named_link, named_dedupe, nameless_link, nameless_dedupe])
def plain(request, tmp_path_factory):
    """The tables, an impossible value for some of their columns, and the pairs linked with nothing added."""
    tables, strays = request.param(tmp_path_factory.mktemp("synthetic"))
    pairs = linked_pairs(tables)
    assert len(pairs) >= 200
    return SimpleNamespace(tables=tables, strays=strays, pairs=pairs)


def assert_nearly_same(before, after):
    """Pairs with a probability near one half may fall either way."""
    gained, lost = len(after - before), len(before - after)
    assert gained + lost <= 0.02 * len(before)


def test_a_row_counter_changes_next_to_no_links(plain):
    counted = [table.assign(line=range(1, len(table) + 1)) for table in plain.tables]
    assert_nearly_same(plain.pairs, linked_pairs(counted))


@pytest.mark.parametrize(
    "draw", [lambda rng: rng.randint(1, 5), lambda rng: round(rng.gauss(70, 12), 2)], ids=["answer", "measurement"]
)
def test_a_column_of_noise_changes_next_to_no_links(plain, draw):
    rng = random.Random(1)
    noisy = [table.assign(extra=[draw(rng) for _ in table.index]) for table in plain.tables]
    assert_nearly_same(plain.pairs, linked_pairs(noisy))


def test_a_few_stray_values_change_next_to_no_links(plain):
    """A spoiled record may lose its own links, but should gain none."""
    rng, tables, spoiled = random.Random(1), [table.copy() for table in plain.tables], []
    for table in tables:
        spoiled.append(set())
        for column, value in plain.strays.items():
            rows = rng.sample(range(len(table)), 4)
            table.loc[rows, column] = value
            spoiled[-1].update(table.loc[rows, "id"])
    excused = {(left, right) for left, right in plain.pairs if left in spoiled[0] or right in spoiled[-1]}
    assert_nearly_same(plain.pairs - excused, linked_pairs(tables) - excused)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_seed_changes_next_to_no_links(plain, seed):
    assert_nearly_same(plain.pairs, linked_pairs(plain.tables, seed=seed))
