"""A monthly pair of tables, and the ways in which one may go wrong."""

import numpy as np
import pandas as pd


def feed(seed, size=500):
    """Four in five of the left records are on the right, under the same id, with a few errors."""
    draw, everyone = np.random.default_rng(seed), size * 6 // 5

    def people():
        return pd.DataFrame(
            {
                "born": (np.datetime64("1950-01-01") + draw.integers(6000, size=everyone).astype("m8[D]")).astype(str),
                "area": [f"E{n}" for n in draw.integers(300, size=everyone)],
                "doctor": [f"D{n}" for n in draw.integers(200, size=everyone)],
                "ward": [f"W{n}" for n in draw.integers(20, size=everyone)],
                "sex": draw.choice(["F", "M"], everyone),
            }
        )

    true, ids = people(), [f"p{n}" for n in range(everyone)]
    seen = true.mask(draw.random(true.shape) < 0.04, people())
    return true.assign(id=ids).head(size), seen.assign(id=ids).tail(size)


FAULTS = {
    "doubled": (lambda table: pd.concat([table, table.assign(id="again" + table.id)]), "1000 records in the right"),
    "halved": (lambda table: table.iloc[::2], "250 records in the right"),
    "dates cut": (lambda table: table.assign(born=table.born.str[:8] + "01"), "born is far less varied"),
    "recoded": (lambda table: table.replace({"sex": {"M": "1"}}), "sex agrees in"),
    "half blank": (lambda table: table.assign(area=table.area.iloc[::2]), "area is missing in 50%"),
    "swapped": (lambda table: table.rename(columns={"area": "doctor", "doctor": "area"}), "area has far fewer values"),
}
"""Each with a part of what must be said of it."""
