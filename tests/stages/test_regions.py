"""A code whose first characters name its region must not count that region a second time."""

import random

import pandas as pd
import pytest

import linkdb

REGIONS = ["ABD", "CFG", "HKL", "MNP", "QRS", "TUV", "WXY", "ZEJ"]


def two_censuses(people=1_500, movers=0.25):
    """Each postcode lies in a district, and each district in a region. Movers stay within their region."""
    draw = random.Random(1)
    homes = {region: [] for region in REGIONS}
    for number, region in enumerate(REGIONS):
        for district in draw.sample(range(1000, 10_000), 6):
            for _ in range(12):
                postcode = f"{region}{draw.randrange(10_000, 100_000)}"
                homes[region].append({"region": f"R{number}", "district": f"D{district}", "postcode": postcode})
    left, right = [], []
    for id in range(people):
        nearby = homes[draw.choice(REGIONS)]
        person, home = {"id": id, "ticket": draw.randrange(10**6), "plot": draw.randrange(500)}, draw.choice(nearby)
        left.append(person | home)
        right.append(person | (draw.choice(nearby) if draw.random() < movers else home))
    return pd.DataFrame(left[: people * 2 // 3]), pd.DataFrame(right[people // 10 :])


def test_a_move_within_a_region_earns_the_regions_weight_once():
    left, right = two_censuses()
    run = linkdb.link(left, right)
    fields = {field.name: field for field in run.model.fields}
    assert (fields["district"].parents, fields["postcode"].parents) == (("region",), ("district",))

    both = left.merge(right, on="id")
    mover = both[both.district_x != both.district_y].id.iloc[0]
    region, _, postcode = (each for each in run.explain(mover, mover).fields if each.field not in ("ticket", "plot"))
    assert postcode.level not in ("agrees", "differs")
    assert region.weight == pytest.approx(3, abs=0.3)  # one region in eight
    assert postcode.weight == pytest.approx(0, abs=0.3)
