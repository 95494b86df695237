"""Weights, and the value shares behind them."""

import math
import random

import oracle
import pytest
from msgspec.structs import replace
from oracle import BIT, records, table

import linkdb
from linkdb.model.model import Context, Field, Model, parse_model

USUAL, PARTED = Context((0.9, 0.1), (1.0,)), Context((0.2, 0.8), (1.0,), "region")
REGION = Field("region", "region", "region", "category", contexts=(USUAL,))
AREA = Field("area", "area", "area", "category", parents=("region",), contexts=(PARTED, USUAL))


def weigh(left, right, *fields, threshold=-100):
    model = Model(fields, 0.5)
    return linkdb.link(table(left), table(right), id="id", model=model, spec={"threshold": threshold})


def bits(run, left, right):
    return oracle.candidates(run)[left, right] / BIT


def test_thin_counts_take_their_good_turing_estimate():
    # 60 values are held once and 15 twice, so a count of 1 stands for 2 × 15 / 60. 15 cells are too few to smooth.
    right = records(region=[*range(60), *range(100, 115), *range(100, 115)])
    run = weigh(records(region=[0, 100]), right, REGION)
    assert bits(run, 1, 1) == pytest.approx(math.log2(0.9 / (0.5 / 90)), abs=1e-5)
    assert bits(run, 2, 61) == pytest.approx(math.log2(0.9 / (2 / 90)), abs=1e-5)
    assert bits(run, 2, 1) == pytest.approx(math.log2(0.1 / (88 / 90)), abs=1e-5)


def test_shares_within_thin_families_equal_plain_python():
    rng = random.Random(1)

    def side(size):
        columns = {"region": 300, "area": 3}
        return records(**{k: rng.choices([None, *range(n)], [n / 8] + [1] * n, k=size) for k, n in columns.items()})

    left, right = side(40), side(600)
    expected = oracle.weights(Model((REGION, AREA), 0.5), left, right)
    assert oracle.candidates(weigh(left, right, REGION, AREA)) == expected


def test_a_common_value_weighs_less_than_the_average_and_a_rare_one_more():
    people = records(region=["common"] * 16 + ["usual"] * 3 + ["rare"])
    run = weigh(people, people, REGION)
    [(average,)] = run.sql("select weight from weights where level = 'agrees'").fetchall()
    assert bits(run, 1, 1) < average < bits(run, 20, 20)


def test_a_child_counts_within_its_parent_and_inherits_its_weight_where_it_is_missing():
    right = records(region=[k // 2 for k in range(16)], area=range(16))
    run = weigh(records(region=[0, None], area=[0, 0]), right, REGION, AREA)
    assert bits(run, 1, 1) == pytest.approx(math.log2(0.9 * 8) + math.log2(0.9 * 2), abs=1e-5)
    assert bits(run, 2, 1) == pytest.approx(math.log2(0.9 * 16), abs=1e-5)


def test_plain_disagreement_never_weighs_above_zero():
    run = weigh(records(region=["a"]), records(region=["a"] * 30 + ["b"]), REGION)
    assert bits(run, 1, 31) == 0


def test_a_record_weighs_the_same_alone_and_in_a_batch():
    right = records(region=[k // 3 for k in range(30)], area=[k % 7 for k in range(30)])
    left = records(region=[0, None, 99, 0, 1], area=[1, 2, 3, 1, None])
    together, alone = oracle.candidates(weigh(left, right, REGION, AREA)), {}
    for record in left:
        alone |= oracle.candidates(weigh([record], right, REGION, AREA))
    assert alone == together


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ((REGION, REGION), "two fields are called region"),
        ((REGION, replace(AREA, contexts=(replace(PARTED, level=0), USUAL))), "a level that the other field lacks"),
        ((REGION, replace(AREA, contexts=(replace(PARTED, level=5), USUAL))), "a level that the other field lacks"),
        ((replace(REGION, parents=("area",)), AREA), "cycle"),
        ((AREA,), "region"),
    ],
)
def test_a_model_whose_weights_are_undefined_is_refused(fields, fault):
    with pytest.raises(linkdb.InputError, match=fault):
        parse_model(Model(fields, 0.5).to_json(), "model.json")
