"""A census and a sample of it with errors, shaped on the files of Haque and Mengersen."""

import numpy as np
from numpy.random import Generator

from linkdb.datasets.generate.draws import Columns, chance, numbered, redraw, take, with_gaps

A_SIZE, B_SIZE, AREAS = 50_000, 400_000, 1_000
BLOCKS = 5  # mesh blocks in an area
ABROAD = 1 / np.arange(1, 301) ** 1.1
COUNTRIES = np.append(0.75, 0.25 * ABROAD / ABROAD.sum())

# m is a share of all true pairs, gaps included, so a value that is present is wrong at the rate 1 − m / (1 − g).
M = {"bday": 0.91, "byear": 0.95, "sex": 0.999, "eye": 0.80, "cob": 0.975}
GAPS = {"bday": 0.08, "eye": 0.10, "cob": 0.02}
WRONG_AREA, WRONG_BLOCK = 0.01, 0.03

LABELS = {"sa1": "10001 + sa1", "mb": "(10001 + sa1) * 100 + mb + 1"}


def generate(rng: Generator, scale: float, noise: float) -> dict[str, Columns]:
    a_size, b_size, areas = round(A_SIZE * scale), round(B_SIZE * scale), max(2, round(AREAS * scale))
    b = {
        "sa1": rng.integers(areas, size=b_size),
        "mb": rng.integers(BLOCKS, size=b_size),
        "bday": rng.integers(1, 367, b_size),
        "byear": rng.integers(1955, 2010, b_size),
        "sex": rng.integers(1, 3, b_size),
        "eye": rng.integers(1, 6, b_size),
        "cob": 1101 + rng.choice(len(COUNTRIES), b_size, p=COUNTRIES),
    }
    rows = rng.choice(b_size, a_size, replace=False)
    a = take(b, rows)
    moved = chance(rng, a_size, noise * WRONG_AREA)
    a["sa1"] = (a["sa1"] + moved * rng.integers(1, areas, a_size)) % areas
    a["mb"] = redraw(rng, a["mb"], noise * WRONG_BLOCK)
    for name, m in M.items():
        a[name] = redraw(rng, a[name], noise * (1 - m / (1 - GAPS.get(name, 0))))

    a_ids, b_ids, truth = numbered(rows, b_size)
    return {"a": {"id": a_ids} | with_gaps(rng, a, GAPS), "b": {"id": b_ids} | b, "truth": truth}
