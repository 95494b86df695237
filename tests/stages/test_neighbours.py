"""The join on rare words, against comparing every two values in Python."""

import math
import random
from collections import Counter
from itertools import product

import pandas as pd
import pytest
from rapidfuzz.distance import OSA

import linkdb
from linkdb.model.model import BIT, Context, Field, Model
from linkdb.stages.words import neighbours
from linkdb.stages.words.neighbours import Allowance, Limits

LEVELS = ("words 0.9", "words 0.2", "more_words 0.5", "other_words 0.6", "other_words 0.2", "contrasting_words 0.2")
NO_LIMITS = Limits(under_best=10**9, least_cosine=0)


def vocabulary(draw):
    """Words of six letters, so that none is two others, or abbreviates one. Some are one typing error apart."""
    words = ["".join(draw.choices("bcdfghjklmnpqrst", k=6)) for _ in range(10)]
    return [*words, *(word[:3] + "z" + word[4:] for word in words[:4]), "7", "12", "40"]


def texts(draw, words, size):
    """Each ends with its one number, if it has any."""
    chosen = (
        sorted(
            draw.sample(words[:-3], draw.randint(1, 3)) + draw.sample(words[-3:], draw.randint(0, 1)), key=str.isdigit
        )
        for _ in range(size)
    )
    return [" ".join(each) for each in chosen]


def trigrams(text):
    run = f"^{text.replace(' ', '')}$"
    return {run[n : n + 3] for n in range(len(run) - 2)}


def term_weights(left, right, terms_of):
    on_left, on_right = (Counter(term for text in set(side) for term in terms_of(text)) for side in (left, right))
    shares = {
        term: max((on_right[term] + 0.5) / (len(set(right)) + 20), (on_left[term] - 1) / (len(set(left)) + 20))
        for term in on_left | on_right
    }
    return {term: math.ceil(100 * math.log2(share) ** 2) for term, share in shares.items()}


def compare(a, b, of_words, of_trigrams):
    """The similarity and the difference of two texts."""
    shared, norms = trigrams(a) & trigrams(b), [sum(map(of_trigrams.get, trigrams(text))) for text in (a, b)]
    by_trigrams = sum(map(of_trigrams.get, shared)) / math.sqrt(norms[0] * norms[1])
    ours, theirs = set(a.split()), set(b.split())
    common, rests = sum(map(of_words.get, ours & theirs)), []
    for own, other in ((ours - theirs, theirs - ours), (theirs - ours, ours - theirs)):
        variants = {word: [each for each in other if word.isalpha() and OSA.distance(word, each) == 1] for word in own}
        common += sum(min(of_words[word], max(map(of_words.get, near))) for word, near in variants.items() if near) / 2
        rests.append([word for word, near in variants.items() if not near])
    extra = [sum(map(of_words.get, rest)) for rest in rests]
    by_words = common and common / math.sqrt((common + extra[0]) * (common + extra[1]))
    contrasts = all(any(map(str.isdigit, rest)) for rest in rests)
    return (by_words + by_trigrams) / 2, 3 if contrasts else sum(map(bool, rests))


def by_brute_force(left, right):
    weights = term_weights(left, right, lambda text: set(text.split())), term_weights(left, right, trigrams)
    pairs = {(a, b): compare(a, b, *weights) for a, b in product(set(left), set(right))}
    return {(a, b): found for (a, b), found in pairs.items() if found[0] >= 0.19995 and shares_a_term(a, b)}


def shares_a_term(a, b):
    return bool(trigrams(a) & trigrams(b) or set(a.split()) & set(b.split()))


def link(draw, left, right, threshold):
    """Under a random model, in which the texts are beside a category and an amount."""

    def shares(count):
        weights = [draw.random() + 0.01 for _ in range(count)]
        return tuple(weight / sum(weights) for weight in weights)

    def field(name, kind, levels):
        u = (*(draw.uniform(0.001, 0.1) for _ in levels), 0.9)
        return Field(name, name, name, kind, alike=levels, contexts=(Context(shares(len(levels) + 2), u),))

    def table(values):
        others = [(draw.choice(["x", "y", "z", None]), draw.choice([-1, 1, 1]) * draw.randrange(40)) for _ in values]
        return pd.DataFrame(others, columns=["group", "amount"]).assign(text=values, id=range(len(values)))

    amounts = ("less 0.1", "relative 0.2", "more 0.5")
    fields = field("text", "text", LEVELS), field("group", "category", ()), field("amount", "number", amounts)
    return linkdb.link(table(left), table(right), id="id", model=Model(fields, 0.5), threshold=threshold)


def leaves(trees, node):
    """Every split is kept, whether or not it pays."""
    return [leaf for child in node.children for leaf in leaves(trees, child)] or [node]


def found_neighbours(run):
    scorer = run.scorer()
    texts = scorer.data.vocabularies[0]
    rows = run.engine.execute(
        f"""select l.text, r.text, similarity, difference, rivals from {scorer.neighbours[0]}
        join {texts} as l on l.code = left_code join {texts} as r on r.code = right_code"""
    )
    return {(a, b): rest for a, b, *rest in rows}


@pytest.mark.parametrize("seed", range(6))
def test_the_join_and_the_search_find_what_comparing_every_pair_does(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "Limits", lambda: NO_LIMITS)
    for name, value in {"JOIN_COST": 2, "SCAN_COST": 0}.items():  # so that tiny tables get the plans of large ones
        monkeypatch.setattr(f"linkdb.stages.search.tree.{name}", value)
    monkeypatch.setattr("linkdb.stages.search.plan.MOST_SPLITS", 12)
    monkeypatch.setattr("linkdb.stages.search.plan._cheapest", leaves)
    draw = random.Random(seed)
    words, threshold = vocabulary(draw), draw.uniform(2, 5)
    left, right = texts(draw, words, 35), texts(draw, words, 45)
    run = link(draw, left, right, threshold)

    found, expected = found_neighbours(run), by_brute_force(left, right)
    assert found.keys() == expected.keys() and len({difference for _, difference in expected.values()}) == 4
    nearness = {pair: similarity - 1500 * difference for pair, (similarity, difference, _) in found.items()}
    for (a, b), (similarity, difference, rivals) in found.items():
        assert (similarity / 10_000, difference) == pytest.approx(expected[a, b], abs=1e-4)
        assert rivals == sum(nearness.get((a, other), -math.inf) >= nearness[a, b] for other in right)

    scorer = run.scorer()
    pairs = run.engine.store("pairs", f"select left_record, right_record from {scorer.left}, {scorer.right}")
    scored = run.engine.table("stages/score/compared", scorer=scorer, pairs=pairs)
    heavy = f"select left_record - 1, right_record - 1 from {scored} where weight >= {round(threshold * BIT)}"
    candidates = run.sql("select left_id, right_id from candidates").fetchall()
    assert run.summary.search_exact and len(run.plans[0].main.keys) > 1
    assert sorted(candidates) == sorted(run.engine.execute(heavy))


@pytest.mark.parametrize("seed", range(2))
def test_tight_limits_lose_only_pairs_that_share_no_rare_word_or_have_nearer_rivals(seed, monkeypatch):
    tight = Limits(met=Allowance(0, 12), kept=Allowance(0, 3), aligned=Allowance(0, 2))
    monkeypatch.setattr(neighbours, "Limits", lambda: tight)
    draw = random.Random(seed)
    words, rare = vocabulary(draw), ["".join(draw.choices("aeiouwy", k=6)) for _ in range(20)]
    left, right = ([f"{own} {text}" for own, text in zip(rare, texts(draw, words, 20), strict=True)] for _ in "ab")
    right += texts(draw, words, 30)
    found, expected = found_neighbours(link(draw, left, right, threshold=1)), by_brute_force(left, right)
    assert len(found) < len(expected)
    assert all(found[pair][0] / 10_000 == pytest.approx(expected[pair][0], abs=1e-4) for pair in found)
    assert found.keys() >= set(zip(left, right, strict=False)) & expected.keys()
