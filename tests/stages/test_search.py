"""The search finds exactly the pairs that scoring every pair would."""

import csv
import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

import duckdb
import oracle
import pytest
from oracle import BIT, table

import linkdb
from linkdb.model.model import Context, Field, Lookalike, Model, parse_model
from linkdb.model.relation import Relation
from linkdb.stages.search import Search

VALUES = {
    "category": lambda k: f"v{k}",
    "whole": lambda k: k,
    "tenths": lambda k: Decimal(k) / 10,
    "date": lambda k: date(1970, 1, 1) + timedelta(k),
    "text": lambda k: spelled(k),
}
SIMILARITIES = {
    "text": ["typo"] * 4 + ["prefix 2", "stem 1", "letters", "jaro_winkler 0.8", "edits 2", "tokens 0.5", "initial"],
    "whole": ["typo", "prefix 1", "stem 1", "relative 0.25", "gap 3"],
    "tenths": ["relative 0.25"],
    "date": ["typo", "prefix 7", "stem 1", "day_month", "month", "year", "years 1"],
}


def spelled(k):
    """Words of so few letters that many are alike."""
    rng = random.Random(k)
    return " ".join("".join(rng.choices("aéeж明", k=rng.randint(1, 4))) for _ in range(rng.choice([1, 1, 1, 2])))


@pytest.fixture
def shapes(monkeypatch):
    """Make joins so cheap that tiny tables get the plans of large ones, and count what those plans hold."""
    for name, value in {
        "tree.JOIN_COST": 2,
        "tree.SCAN_COST": 0,
        "search.SAMPLE_PER_OCTAVE": 2,
    }.items():
        monkeypatch.setattr(f"linkdb.stages.search.{name}", value)
    monkeypatch.setattr("linkdb.stages.search.plan.MOST_SPLITS", 30)
    monkeypatch.setattr("linkdb.stages.search.tree.Trees.setup", lambda trees, _: trees.overhead)
    seen, attempt = Counter(), Search._attempt

    def counted(search, eligible, plan):
        done = attempt(search, eligible, plan)
        slots = [slot for key in plan.keys for slot in key.region]
        seen["deep tree"] += len(plan.keys) >= 6
        fields = search.joins.scorer.model.fields * len(plan.keys)
        seen["band join"] += any(s.joined and s.worst and f.bands for f, s in zip(fields, slots, strict=True))
        seen["missing branch"] += any(slot.right_missing == "always" for slot in slots)
        seen["waiting"] += bool(done and done.waiting and done.waiting.size)
        return done

    monkeypatch.setattr(Search, "_attempt", counted)
    return seen


def random_bands(rng, unit):
    low = rng.randint(-4, 3)
    high, bands = low + rng.randint(low == 0, 3), []
    for _ in range(rng.randint(0, 3)):
        bands.append((low / unit, high / unit))
        low, high = low - rng.randint(0, 3), high + rng.randint(1, 3)
    return tuple(bands)


def random_shares(rng, count, last):
    """The last share, that of plain disagreement, is mostly `last` times the size of the others."""
    sizes = [rng.uniform(0.02, 1) for _ in range(count)]
    sizes[-1] *= rng.choice([1, last, last, last])
    return tuple(size / sum(sizes) for size in sizes)


def random_field(rng, name, form, earlier):
    kind = form if form in ("category", "date", "text") else "number"
    if rng.random() < 0.2:
        m, u = rng.choice([(0.9, 0.1), (0.99, 0.02)])
        return Field(name, name, name, kind, contexts=(Context((m, 1 - m), (1.0,)),), fixed_m=m, fixed_u=u)
    bands = alike = ()
    if kind == "text" or (kind != "category" and rng.random() < 0.3):
        alike = tuple(dict.fromkeys(rng.choices(SIMILARITIES[form], k=rng.randint(1, 3))))
    elif kind != "category":
        bands = random_bands(rng, rng.choice([1, 2] if form != "tenths" else [1, 10]))
    near = len(bands + alike)
    parents = rng.sample(earlier, rng.randint(0, min(2, len(earlier))))
    conditions = [(parent.name, 1) for parent in parents[:1] if rng.random() < 0.7]
    conditions += [(each.name, rng.choice(each.levels[1:])) for each in earlier if rng.random() < 0.3]
    contexts = tuple(
        Context(random_shares(rng, near + 2, 0.02), random_shares(rng, near + 1, 30), *condition)
        for condition in [*conditions, ()]
    )
    inherits = rng.random() < 0.8 and not any(parent.fixed_u for parent in parents)
    options = {"alike": alike, "inherits": inherits, "own_u": rng.random() < 0.6}
    return Field(name, name, name, kind, bands, tuple(parent.name for parent in parents), contexts, **options)


def random_lookalike(rng, name, fields):
    shared = {f.name: rng.choice([1.0, 0.7, 0.1]) for f in fields if rng.random() < 0.5}
    own = {f.name: tuple(2 ** rng.uniform(-6, 3) for _ in f.levels) for f in fields if rng.random() < 0.3}
    agrees = tuple(f.name for f in fields if not f.fixed_u and rng.random() < 0.1)
    return Lookalike(name, rng.choice([0.01, 0.5, 3]), shared, own, agrees)


def random_study(rng):
    """A model, and two tables in which some records are noisy copies."""
    forms, fields = {f"f{i}": rng.choice(list(VALUES)) for i in range(rng.randint(2, 5))}, []
    for name, form in forms.items():
        fields.append(random_field(rng, name, form, fields))
    rng.shuffle(fields)
    spans = {name: rng.choice([1, 4, 12, 40]) for name in forms}
    people = [{name: rng.randint(-span, span) for name, span in spans.items()} for _ in range(50)]

    def side(size):
        missing = {name: rng.choice([0, 0, 0.15, 0.5]) for name in forms}

        def value(name, k):
            return None if rng.random() < missing[name] else VALUES[forms[name]](k + rng.choice([0] * 12 + [-5, -1, 2]))

        chosen = zip(rng.sample(range(200), size), rng.choices(people, k=size), strict=True)
        return [{"id": id_, **{name: value(name, k) for name, k in person.items()}} for id_, person in chosen]

    relation = rng.choice(["one-to-one", "one-to-one", "many-to-one"])
    lookalikes = tuple(random_lookalike(rng, name, fields) for name in ("housemates", "twins") if rng.random() < 0.4)
    model = Model(tuple(fields), rng.uniform(0.1, 1), relation=Relation(relation), lookalikes=lookalikes)
    return parse_model(model.to_json(), "the random model"), side(rng.randint(20, 45)), side(rng.randint(20, 60))


def for_random_studies(count, check):
    """Plain seeds, since what Hypothesis draws also depends on the constants of whichever modules are loaded."""
    for seed in range(count):
        rng = random.Random(seed)
        check(rng, *random_study(rng))


def test_under_a_threshold_candidates_equal_brute_force_and_links_equal_sequential_greedy(shapes):
    def check(rng, model, left, right):
        weighed = oracle.weights(model, left, right)
        floor = sorted(weighed.values())[-rng.choice([5, 30, 100, 300])]  # so some pairs lie exactly on it
        run = linkdb.link(table(left), table(right), id="id", model=model, spec={"threshold": floor / BIT})
        reached = {pair: weight for pair, weight in weighed.items() if weight >= floor}
        assert run.summary.search_exact
        assert oracle.candidates(run) == reached
        assert oracle.links(run) == oracle.greedy(reached, model.relation == "one-to-one")

    for_random_studies(70, check)
    assert min(shapes.values()) >= 10, shapes


def test_without_a_threshold_candidates_are_the_pairs_above_the_floor_and_near_their_best(shapes):
    def check(_, model, left, right):
        run = linkdb.link(table(left), table(right), id="id", model=model)
        assert run.summary.search_exact
        assert oracle.candidates(run) == oracle.near_best(oracle.weights(model, left, right), run.summary.floor * BIT)

    for_random_studies(30, check)
    assert min(shapes.values()) >= 5, shapes


@pytest.fixture
def plans(shapes, monkeypatch):
    made, attempt = [], Search._attempt
    monkeypatch.setattr(Search, "_attempt", lambda search, left, plan: made.append(plan) or attempt(search, left, plan))
    return made


@pytest.mark.parametrize(
    ("form", "level"),
    [
        *(("text", level) for level in ("typo", "prefix 2", "stem 1", "letters")),
        *(("date", level) for level in ("typo", "month", "year")),
        ("whole", "typo"),
    ],
)
def test_a_join_on_a_similarity_level_loses_no_pair(plans, form, level):
    rng, kind = random.Random(0), "number" if form == "whole" else form
    contexts = (Context((0.6, 0.39, 0.009, 0.001), (0.01, 0.2, 0.79)),)
    model = Model(tuple(Field(n, n, n, kind, contexts=contexts, alike=(level, "edits 2")) for n in "xy"), 0.5)
    left, right = (
        oracle.records(**{name: [VALUES[form](rng.randint(80, 140)) for _ in range(70)] for name in "xy"}) for _ in "lr"
    )
    run = linkdb.link(table(left), table(right), id="id", model=model, threshold=3)
    assert any(slot.joined and slot.worst for plan in plans for key in plan.keys for slot in key.region)
    assert oracle.candidates(run) == {p: w for p, w in oracle.weights(model, left, right).items() if w >= 3 * BIT}


def test_a_search_over_its_budget_lists_once_each_pair_that_its_overlapping_keys_hold(plans):
    overlaps = []

    def check(_, model, left, right):
        plans.clear()
        weighed = oracle.weights(model, left, right)
        floor = sorted(weighed.values())[-300]
        spec = {"threshold": floor / BIT, "max_pairs": 250}
        run = linkdb.link(table(left), table(right), id="id", model=model, spec=spec)
        if len(plans) != 1 or plans[0].exact:
            return
        holders = Counter(
            (a["id"], b["id"])
            for a, b, key in product(left, right, plans[0].keys)
            if weighed[a["id"], b["id"]] >= plans[0].floor
            and all(
                0 <= oracle.level(field, a, b) <= slot.worst
                for field, slot in zip(model.fields, key.region, strict=True)
                if slot.joined
            )
        )
        assert not run.summary.search_exact
        assert oracle.candidates(run) == {pair: weighed[pair] for pair in holders}
        overlaps.append(max(holders.values(), default=0) > 1)

    for_random_studies(15, check)
    assert sum(overlaps) >= 4


@pytest.mark.parametrize("own", [True, False])
def test_joins_that_make_far_more_pairs_than_planned_leave_out_the_commonest_values(monkeypatch, own):
    monkeypatch.setattr("linkdb.stages.search.search.LEAST_OVERRUN", 0)
    monkeypatch.setattr("linkdb.stages.search.tree.JOIN_COST", 100)
    # Half of the records share one value of four fields, which the model takes to be independent.
    columns = {name: [f"p{n * (n % 2)}" for n in range(1000)] for name in "abcd"}
    columns |= {"own": [f"o{n}" for n in range(1000)]} if own else {}
    rows, model = table(oracle.records(**columns)), oracle.fixed_model(**dict.fromkeys(columns, (0.9, 0.01)))
    run = linkdb.link(rows, rows, id="id", model=model, spec={"threshold": 20, "max_pairs": 50_000})
    assert not run.summary.search_exact
    assert oracle.links(run) == {(n, n) for n in range(1, 1001) if own or n % 2 == 0}

    with duckdb.connect() as client:
        client.register("people", rows)
        client.execute(linkdb.sql(run, left="people", right="people"))
        assert set(client.execute("select left_id::int, right_id::int from links").fetchall()) == oracle.links(run)


def test_a_child_that_inherits_is_found_when_its_first_context_is_not_its_parent(shapes):
    usual = Context((0.99, 0.01), (1.0,))
    region, code = (Field(name, name, name, "category", contexts=(usual,)) for name in ("region", "code"))
    area = Field("area", "area", "area", "category", (), ("region",), (Context((0.5, 0.5), (1.0,), "code"), usual))
    model, people = Model((region, code, area), 0.5), range(60)
    shared = {"code": [k % 30 for k in people], "area": [k % 20 for k in people]}
    left = oracle.records(region=[None for _ in people], **shared)
    right = oracle.records(region=[k % 20 for k in people], **shared)
    run = linkdb.link(table(left), table(right), id="id", model=model, spec={"threshold": 8})
    assert oracle.links(run) == {(k + 1, k + 1) for k in people}


@pytest.mark.parametrize("given", [(), ("region",), ("region", "area"), ("area", "region"), ("code", "area")])
@pytest.mark.parametrize("parents", [("area",), ("area", "code"), ("code", "area")])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_child_that_takes_over_from_a_parent_that_differs_is_found(shapes, given, parents, missing):
    usual, rng = Context((0.9, 0.1), (1.0,)), random.Random(0)
    contexts = (*(Context((0.5, 0.5), (1.0,), name) for name in given), usual)
    lines = {"region": (), "code": (), "area": ("region",), "street": parents}
    fields = (
        Field(name, name, name, "category", (), line, contexts if name == "street" else (usual,), inherits=True)
        for name, line in lines.items()
    )
    model, sizes = Model(tuple(fields), 0.5), {"region": 3, "code": 4, "area": 30, "street": 60}

    def value(k, size):
        return None if rng.random() < missing else (k + (rng.random() < 0.2)) % size

    left, right = (
        oracle.records(**{n: [value(k, size) for k in range(60)] for n, size in sizes.items()}) for _ in "lr"
    )
    run = linkdb.link(table(left), table(right), id="id", model=model, threshold=2)
    assert oracle.candidates(run) == {p: w for p, w in oracle.weights(model, left, right).items() if w >= 2 * BIT}


@pytest.mark.parametrize("empty", [(-0.5, -0.5), (0.25, 0.5)])
def test_a_band_may_hold_no_whole_number(empty):
    contexts = (Context((0.6, 0.1, 0.29, 0.01), (0.01, 0.01, 0.98)),)
    model = Model((Field("x", "x", "x", "number", (empty, (-2, 2)), contexts=contexts, own_u=True),), 0.5)
    people = oracle.records(x=range(40))
    run = linkdb.link(table(people), table(people), id="id", model=model, threshold=1)
    assert oracle.candidates(run) == {p: w for p, w in oracle.weights(model, people, people).items() if w >= BIT}


def test_a_pair_that_several_keys_find_is_listed_once(shapes):
    people = oracle.records(a=range(40), b=range(40), c=range(40))
    model = oracle.fixed_model(a=(0.5, 0.01), b=(0.5, 0.01), c=(0.5, 0.01))
    run = linkdb.link(table(people), table(people), id="id", model=model, spec={"threshold": 3})
    assert set(oracle.candidates(run)) == {(k, k) for k in range(1, 41)}


def test_a_fitted_cohort_has_the_candidates_of_brute_force(tmp_path, monkeypatch):
    a, b, *_ = linkdb.synth("cohort", tmp_path, scale=0.015)
    model = linkdb.link(a, b).model
    monkeypatch.setattr("linkdb.stages.search.tree.JOIN_COST", 200)
    run = linkdb.link(a, b, model=model)

    def read(path, id_column):
        parse = {"date": date.fromisoformat, "number": Decimal}
        return [
            {"id": int(row[id_column])}
            | {f.name: parse.get(f.kind, str.lower)(row[f.name]) if row[f.name] else None for f in model.fields}
            for row in csv.DictReader(path.read_text().splitlines())
        ]

    left, right = read(a, run.summary.left.id), read(b, run.summary.right.id)
    assert run.summary.search_exact
    assert oracle.candidates(run) == oracle.near_best(oracle.weights(model, left, right), run.summary.floor * BIT)
