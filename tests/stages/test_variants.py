"""One side saved in another ordinary way gives the clean file's links and weights, or a message with the cause."""

import csv
import random
import unicodedata
from datetime import date, timedelta

import openpyxl
import pandas as pd
import pytest

import linkdb

HEADER = ["id", "last_name", "code", "birth_date", "amount", "region"]
NAMES = [a + b for a in ("Mül", "O'Da", "Ash-Har", "van Hol") for b in ("ler", "ton", "by", "well", "ford")]


def make_rows():
    draw = random.Random(5)

    def person():
        born, code = date(1940, 1, 1) + timedelta(draw.randrange(22_000)), f"{draw.randrange(2000):05}"
        return [draw.choice(NAMES), code, born, draw.randrange(400_000) / 100, draw.choice(["north", "south"])]

    left = [person() for _ in range(60)]
    right = [[a if draw.random() > 0.1 else b for a, b in zip(row, person(), strict=True)] for row in left[:45]]
    return [
        [[f"{side}{n}", *(value if draw.random() > 0.06 else None for value in row)] for n, row in enumerate(rows)]
        for side, rows in (("a", left), ("b", right))
    ]


LEFT, RIGHT = make_rows()


def table(header=HEADER, missing=None, **changes):
    cells = (zip(HEADER, row, strict=True) for row in LEFT)
    return [header, *([missing if v is None else changes.get(k, lambda v: v)(v) for k, v in row] for row in cells)]


SAME = {
    "titles and gaps": [["Audit, 2020"], [], *table()[:9], [], *table()[9:], [None] * 6],
    "index and headers": [
        [n - 1 if n else None, *row, None]
        for n, row in enumerate(table(["ID", "Last Name ", "CODE", "Birth\ndate", "Amount", "Region"]))
    ],
    "R": table(missing="NA", code=int, birth_date=lambda day: f"{day} 00:00:00", region=" {} ".format),
    "SAS": table(missing=".", last_name=str.upper, birth_date=lambda day: f"{day:%d%b%Y}".upper()),
    "continental": table(
        birth_date="{:%d.%m.%Y}".format, amount=lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,"))
    ),
    "American": table(missing="#N/A", birth_date="{:%m/%d/%y}".format, amount="${:,.2f}".format),
    "serials": table(code=float, birth_date=lambda day: (day - date(1899, 12, 30)).days, amount="{:E}".format),
    "typeset": table(
        last_name=lambda name: unicodedata.normalize("NFD", name).replace("'", "\u2019").replace("-", "\u2013"),
        birth_date="{:%d %B %Y}".format,
        region="{}.".format,
    ),
}
REFUSED = {
    "lines 1 and 2 both look like a header": [["Record", "Family name", "GP", "Born on", "Paid", "Area"], *table()],
    "lines 2 and 3 both look like a header": [["Audit"], HEADER, [None] * 4 + ["£", None], *table()[1:]],
    "a note or a total": [*table(), ["Total", None, None, None, 1234.5, None]],
    "is not clear from the column": table(birth_date=lambda day: f"{day.day % 12 + 1}/{day:%m/%Y}"),
    "swapped day and month": table(
        birth_date=lambda day: f"{day:%d/%m/%Y}" if day.day > 12 else date(day.year, day.day, day.month)
    ),
}


def links(path, rows, **dialect):
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8-sig" if dialect else "utf-8") as file:
            csv.writer(file, **dialect).writerows(rows)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    return linkdb.link(path, pd.DataFrame(RIGHT, columns=HEADER), threads=1).links.fetchall()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = links(tmp_path_factory.mktemp("clean") / "a.csv", table())
    assert len(found) >= 40 and all(left[1:] == right[1:] for left, right, *_ in found)
    return found


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("variant", SAME)
def test_a_variant_gives_the_clean_links(tmp_path, clean, name, variant):
    dialect = {"delimiter": ";", "quoting": csv.QUOTE_ALL} if variant == "continental" else {}
    assert links(tmp_path / name, SAME[variant], **dialect) == clean


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("cause", REFUSED)
def test_an_ambiguous_variant_is_refused_with_its_cause(tmp_path, name, cause):
    with pytest.raises(linkdb.InputError, match=f"{name}.*{cause}"):
        links(tmp_path / name, REFUSED[cause])
