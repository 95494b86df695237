"""What a reviewer's right answers do to the clusters of `dedupe`."""

import random
from collections import Counter
from itertools import combinations

import pandas as pd
import pytest
from carry_over import World
from duplicates import groups, labels, make_records
from reviewer import COLUMNS

import linkdb


def syllables(seed):
    rows, truth = make_records(400, seed)
    return pd.DataFrame(rows).replace("", None), truth


def written(seed, people, share, noise, fields=None):
    world = World(seed)

    def write(person):
        return world.written({field: person[field] for field in fields or person}, noise)

    (table,) = world.repeated(world.people(people), share, write)
    return table.drop(columns="person"), dict(zip(table["id"], table["person"], strict=True))


def households(seed):
    return written(seed, 600, 0.6, 2)


def few_noisy_fields(seed):
    return written(seed, 400, 0.7, 4, ("forename", "surname", "born", "town"))


def together(label):
    return {pair for cluster in groups(label) for pair in combinations(sorted(cluster), 2)}


def answered(table, run, pairs, truth):
    rows = [(a, b, "match" if truth[a] == truth[b] else "non-match") for a, b in pairs]
    return labels(linkdb.dedupe(table, model=run.model, decisions=pd.DataFrame(rows, columns=COLUMNS)))


@pytest.mark.parametrize(("make", "seed"), [(syllables, 3), (syllables, 5), (households, 2), (few_noisy_fields, 6)])
def test_right_answers_never_make_the_clusters_worse(make, seed):
    table, truth = make(seed)
    run, draw = linkdb.dedupe(table), random.Random(seed)
    label, true = labels(run), together(truth)
    before, people = together(label), Counter(cluster for cluster, _ in {(label[id], truth[id]) for id in label})
    candidates = run.sql("select least(left_id, right_id), greatest(left_id, right_id), probability from candidates")
    pairs = {(a, b): probability for a, b, probability in candidates.fetchall()}
    sure = {pair for pair in pairs if pairs[pair] > 0.99}
    missed, false = sorted(true - before), sorted(before - true)
    assert missed and false

    confirmed = draw.sample([pair for pair in pairs if (pair in true) == (pair in before)], 200)
    assert answered(table, run, confirmed, truth) == label

    # These matches are about different clusters, so each can be judged alone.
    matches, taken = [], set()
    for a, b in draw.sample(missed, len(missed)):
        if taken.isdisjoint(clusters := {label[a], label[b]}):
            matches.append((a, b))
            taken |= clusters
    after = together(answered(table, run, matches, truth))
    assert len(after ^ true) < len(before ^ true) and not (before - after) & sure
    assert all(label[a] in taken for a, _ in after ^ before)
    for a, b in matches:
        if people[label[a]] == people[label[b]] == 1:
            errors = [sum(label[id] in (label[a], label[b]) for id, _ in found ^ true) for found in (before, after)]
            assert errors[1] <= errors[0]

    # A non-match joins nobody, and cuts only its own cluster, in two.
    one_each = list({label[a]: (a, b) for a, b in draw.sample(false, len(false))}.values())
    parted = answered(table, run, one_each, truth)
    assert together(parted) < before and len(groups(parted)) == len(groups(label)) + len(one_each)
    assert len(together(parted) ^ true) < len(before ^ true)

    wrong = [pair for pair in pairs if (pair in true) != (pair in before)]
    after = together(answered(table, run, wrong, truth))
    assert len(after - true) < len(false) and len(true - after) < len(missed)


@pytest.fixture(scope="module")
def others():
    table, _ = syllables(3)
    return table, linkdb.dedupe(table).model


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5, 6, 7])
def test_matching_the_best_pair_joins_a_cluster_of_ten_to_one_of_four(others, seed):
    """One person under two names, with gaps in her records."""
    (table, model), draw = others, random.Random(seed)
    maiden = {"forename": "zuleika", "surname": "quince", "born": "1951-05-06", "town": "T1"}
    married = {"forename": "zuleika", "surname": "oxford", "born": "1952-01-30", "town": "T2"}
    copies = pd.DataFrame(
        {"id": f"c{n}"} | person | dict.fromkeys(draw.sample(sorted(person), draw.choice([0, 1, 2, 2])))
        for n, person in enumerate([maiden] * 10 + [married] * 4)
    )
    table = pd.concat([table, copies])
    run = linkdb.dedupe(table, model=model)
    between = "left_id like 'c%' and right_id like 'c%' and not linked"
    best = run.sql(f"select left_id, right_id from candidates where {between} order by -weight, 1, 2").fetchall()[0]

    def sizes(label):
        return sorted(Counter(label[id] for id in copies["id"]).values())

    assert sizes(labels(run)) == [4, 10]
    assert sizes(answered(table, run, [best], dict.fromkeys(best, "her"))) == [14]
