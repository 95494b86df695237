"""Linked against unlinked records, against plain Python."""

import datetime
import json
import random
import re
import statistics
from collections import Counter

import duckdb
import pandas as pd
import pytest

import linkdb

SPEC = {"fields": {"code": {"m": 0.99, "u": 0.0001}}, "threshold": 5}
SIZE, LINKED = 300, 200


@pytest.fixture(scope="module")
def left():
    draw, start = random.Random(3), datetime.date(2014, 2, 3)
    return [
        {
            "id": str(n),
            "code": f"K{n}",
            "episode_id": str(n * 7),
            "age": draw.choice([str(draw.randint(18, 97))] * 9 + ["NA"]),
            "seen": str(start + datetime.timedelta(draw.randrange(2000))),
            "a\"b'": draw.choice(["F", " F", "M'", "", None] if n < LINKED else ["M'", "[red]"]),
            "grade": str(draw.choice([2, 10, 1])),
            "town": f"T{int(draw.expovariate(0.1))}",
            "died": draw.choice(["yes", "No", "NA"]),
            "same": "x",
        }
        for n in range(SIZE)
    ]


def link(left):
    right = pd.DataFrame({"id": range(LINKED), "code": [f"K{n}" for n in range(LINKED)], "stay": range(LINKED)})
    return linkdb.link(left, right, spec=SPEC)


@pytest.fixture(scope="module")
def run(left):
    return link(pd.DataFrame(left))


def groups(result, column):
    return {each.label: (each.first, each.second) for each in result.differences if each.column == column}


def tally(labels):
    linked, unlinked = Counter(labels[:LINKED]), Counter(labels[LINKED:])
    return {label: (linked[label], unlinked[label]) for label in labels}


def range_of(value, labels, parse):
    """The one label whose words hold the value."""

    def holds(label):
        low, high = re.match(r"(\S+) (?:to|or) ", label), re.search(r"(?:under|before) (\S+)$", label)
        return (not low or parse(low[1]) <= parse(value)) and (not high or parse(value) < parse(high[1]))

    (label,) = filter(holds, filter(None, labels))
    return label


def test_the_default_columns_are_counted_by_value_or_range(run, left):
    result = linkdb.bias(run)
    assert {each.column for each in result.differences} == {"age", "seen", "a\"b'", "grade", "died"}
    assert groups(result, "a\"b'") == tally([(row["a\"b'"] or "").strip() or None for row in left])
    assert list(groups(result, "grade")) == ["1", "2", "10"]
    for column, parse in (("age", float), ("seen", str)):
        found = groups(result, column)
        assert 4 <= len(found) <= 6
        assert found == tally([None if row[column] == "NA" else range_of(row[column], found, parse) for row in left])
    assert all(each.flagged for each in result.differences if each.label in ("F", "[red]"))
    assert "[red]" in repr(result)


def test_ranges_hold_their_records_and_show_no_extreme():
    draw = random.Random(5)
    columns = {
        f"x{n}": [round(shape() * 10 ** (n % 7 - 2), 6) for _ in range(SIZE)]
        for n, shape in enumerate(
            [
                lambda: draw.gauss(0, 1),
                lambda: draw.lognormvariate(0, 3),
                lambda: draw.randint(0, 11),
                lambda: draw.randint(1, 99) * (draw.random() < 0.15),
            ]
            * 3
        )
    }
    result = linkdb.bias(link(pd.DataFrame({"id": range(SIZE), "code": [f"K{n}" for n in range(SIZE)], **columns})))
    for column, values in columns.items():
        found = groups(result, column)
        assert 3 <= len(found) <= 5 and found == tally([range_of(value, found, float) for value in values])
        ends = {float(word) for label in found for word in label.split() if word[-1].isdigit()}
        assert not ends & {min(values), max(values)}


def test_named_text_shows_its_commonest_values(run, left):
    counts = Counter(row["town"] for row in left)
    commonest = sorted(counts, key=lambda town: (-counts[town], town))[:10]
    found = groups(linkdb.bias(run, columns="TOWN"), "town")
    assert found == tally([row["town"] if row["town"] in commonest else "other" for row in left])
    assert list(found)[-1] == "other"


def test_odd_columns_count_every_record():
    odd = {
        "flag": "i % 2 = 0",
        "nothing": "null::varchar",
        "unreal": "['nan', 'inf', '1e308', i::varchar][i % 4 + 1]::double",
        "list": "[i % 2]",
        "nested": "{'a': i % 3}",
        "bytes": "'\\xff'::blob",
        "span": "to_days(i::integer)",
        "endless": "['infinity', '9999-12-31', '0001-01-01', '2020-01-01'][i % 4 + 1]::date",
        "moment": "timestamptz '2020-01-01' + to_hours(30 * i)",
        "price": "(i / 7)::decimal(9, 2)",
        "one_day": "date '2020-01-01'",
    }
    columns = ", ".join(f"{sql} as {name}" for name, sql in odd.items())
    run = link(duckdb.sql(f"select i as id, 'K' || i as code, {columns} from range({SIZE}) as t(i)"))
    assert {"flag", "moment", "price"} <= {each.column for each in linkdb.bias(run).differences}
    result = linkdb.bias(run, columns=list(odd))
    for column in odd:
        assert [sum(side) for side in zip(*groups(result, column).values(), strict=True)] == [LINKED, SIZE - LINKED]


def test_outcomes(run, left):
    died_linked, died_unlinked, stay = linkdb.bias(run, outcomes="died,stay").outcomes
    for found, rows in ((died_linked, left[:LINKED]), (died_unlinked, left[LINKED:])):
        counts = Counter(row["died"] for row in rows)
        assert (found.events, found.records) == (counts["yes"], counts["yes"] + counts["No"])
    assert (stay.linkage, stay.estimate.value) == ("linked", statistics.mean(range(LINKED)))


def test_the_command_keeps_its_result_and_refuses_bad_columns(run, cli, refused, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run.save("run.duckdb")
    printed = json.loads(cli("bias", "run.duckdb", "--columns", "grade", "--json").out)["differences"]
    stored = linkdb.open_run("run.duckdb").sql("select value, linked, unlinked from bias").fetchall()
    assert sorted(stored) == sorted((each["label"], each["first"], each["second"]) for each in printed)
    assert len(stored) == 3
    assert "has a column height" in refused("bias", "run.duckdb", "--columns", "height")
    assert "right table" in refused("bias", "run.duckdb", "--columns", "stay")
    assert "neither binary nor numeric" in refused("bias", "run.duckdb", "--outcomes", "town")
    assert ".html" in refused("bias", "run.duckdb", "-o", "links.csv")
