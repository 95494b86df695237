"""Invented patients, whose records are told apart beyond doubt."""

import random

import numpy as np
import pandas as pd

SOUNDS = ["an", "be", "cho", "du", "el", "fa", "gri", "ho", "ist", "jo", "ka", "lo", "mar", "ne", "pu", "ris", "tem"]


def patient(number):
    draw = random.Random(number)
    return {
        "forename": "".join(draw.choices(SOUNDS, k=4)).title(),
        "surname": "".join(draw.choices(SOUNDS, k=4)).title(),
        "born": str(np.datetime64("1935-01-02") + np.timedelta64(draw.randrange(30_000), "D")),
        "sex": draw.choice("FM"),
        "postcode": f"K{draw.randrange(10**5)}X",
    }


def records(numbers, first_id=1, slips=0.0, seed=0):
    """A record of each of these patients. A share `slips` have a mistyped name or another postcode."""
    draw, rows = random.Random(seed), []
    for id, number in enumerate(numbers, first_id):
        row = {"id": str(id), **patient(number)}
        if draw.random() < slips:
            field = draw.choice(["forename", "surname", "postcode"])
            row[field] = f"K{draw.randrange(10**5)}X" if field == "postcode" else row[field][:-1]
        rows.append(row)
    return pd.DataFrame(rows)


def repeated(people, most=3):
    """The first patient once, the next twice, and so on round."""
    return [number for number in people for _ in range(1 + number % most)]
