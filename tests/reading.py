"""What linkdb reads from a file, and the codes that it gives to values."""

import random
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from linkdb.engines import DuckDB
from linkdb.model.spec import load_spec
from linkdb.stages.prepare import prepare
from linkdb.stages.read import read

DAYS = [date(1935, 1, 1) + timedelta(days) for days in random.Random(0).sample(range(29_000), 40)]
ENGINE = DuckDB()


def codes(left, right, **spec):
    """Each side's codes for one field, and the prepared data."""
    tables = (
        read(ENGINE, pd.DataFrame({"id": range(len(x)), "x": x}), s) for s, x in (("left", left), ("right", right))
    )
    data = prepare(ENGINE, *tables, load_spec(spec))
    sides = (ENGINE.execute(f"select {s[0]}0 from {data.records(s)} order by {s}_record") for s in ("left", "right"))
    return *([code for (code,) in side] for side in sides), data


def days_since_1970(days):
    return [(day - date(1970, 1, 1)).days for day in days]


def rows_of(source, text=None):
    if text is not None:
        Path(source).write_bytes(text.encode())
    table = read(engine := DuckDB(), source, "left")
    rows = engine.execute(f"from {table.table} order by 1")
    assert [row[0] for row in rows] == list(range(1, table.rows + 1))
    return [tuple(table.types), *(row[1:] for row in rows)]
