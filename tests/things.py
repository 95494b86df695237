"""Seeded tables of things that are known by free text. A record's id is its table's letter and its thing's number."""

import datetime
import random

import pandas as pd

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
TRADES = ["Bakery", "Haulage", "Joinery", "Textiles", "Software", "Catering", "Printing", "Holdings"]
STREETS = {"Road": "Rd", "Street": "St", "Gardens": "Gdns"}


def word(draw, syllables=3):
    return "".join(draw.choices(SYLLABLES, k=syllables)).title()


def mistyped(draw, text, chance):
    places = [n for n in range(1, len(text) - 1) if text[n - 1 : n + 2].isalpha()]
    at = draw.choice(places)
    return text[:at] + text[at + 1 :] if draw.random() < chance else text


def two_tables(draw, things, left, right, share=0.7):
    """Each table has this share of the things, as its own function writes them."""
    return [
        pd.DataFrame([{"id": f"{letter}{n}", **write(each)} for n, each in enumerate(things) if draw.random() < share])
        for letter, write in (("a", left), ("b", right))
    ]


def errors(run, left, right):
    """The false and the missed links."""
    true = {id[1:] for id in left["id"]} & {id[1:] for id in right["id"]}
    links = [(a[1:], b[1:]) for a, b, *_ in run.links.fetchall()]
    found = sum(a == b for a, b in links)
    return len(links) - found, len(true) - found


def cluster_errors(run, records):
    """The false and the missed pairs, against the column `entity`."""
    clusters = records["id"].map(dict(run.clusters.select("id, cluster").fetchall()))
    found, true, both = (
        int((sizes * (sizes - 1) // 2).sum())
        for keys in ([clusters], ["entity"], [clusters, "entity"])
        for sizes in [records.groupby(keys).size()]
    )
    return found - both, true - both


def one_table(draw, things, write):
    """A third of the things have a second record."""
    rows = [{"entity": n, **write(each)} for n, each in enumerate(things) for _ in range(draw.choice([1, 1, 2]))]
    return pd.DataFrame(rows).assign(id=range(len(rows)))


def firms(seed, size=500):
    """A ledger abbreviates, and a register adds the legal form. Founders have several firms."""
    draw = random.Random(seed)
    founders = [word(draw) for _ in range(size // 2)]
    names = {f"{draw.choice(founders)} {draw.choice(TRADES)}{draw.choice(['', ' Brothers'])}" for _ in range(size)}

    def in_ledger(name):
        return {"name": mistyped(draw, name.replace("Brothers", draw.choice(["Bros", "Brothers"])), 0.1)}

    return two_tables(draw, sorted(names), in_ledger, lambda name: {"name": f"{name} {draw.choice(['Ltd', 'PLC'])}"})


def flats(seed, buildings=70):
    draw = random.Random(seed)
    homes = []
    for _ in range(buildings):
        building = draw.randint(1, 90), word(draw), draw.choice(list(STREETS)), f"K{draw.randrange(9000)}"
        homes += [(f"Flat {floor}{door}", *building) for floor in "78" for door in "ABC"]

    def written(flat, number, street, kind, postcode):
        return {"address": f"{flat}, {number} {street} {kind}", "postcode": postcode}

    def abbreviated(home):
        flat, number, street, kind, postcode = home
        return written(flat, number, mistyped(draw, street, 0.1), draw.choice([kind, STREETS[kind]]), postcode)

    return two_tables(draw, homes, lambda home: written(*home), abbreviated)


def payments(seed, size=600):
    """Each arrives 2 to 5 days later, less a fee, so that no amount or date agrees."""
    draw, start = random.Random(seed), datetime.date(2025, 1, 1)
    sales = [(f"M{draw.randrange(20)}", 10 ** draw.uniform(1, 4), draw.randrange(365)) for _ in range(size)]

    def written(shop, amount, day):
        return {"shop": shop, "amount": f"{amount:.2f}", "day": str(start + datetime.timedelta(day))}

    def paid(sale):
        shop, amount, day = sale
        return written(shop, amount * draw.uniform(0.975, 0.99), day + draw.randint(2, 5))

    return two_tables(draw, sales, lambda sale: written(*sale), paid)


def citations(seed, papers=60, slips=0.0):
    """One table, with each record's paper in `entity`. Half of the titles were published twice, years apart."""
    draw, rows = random.Random(seed), []
    authors, journals = [f"{word(draw)} {word(draw)}" for _ in range(25)], [word(draw, 4) for _ in range(30)]
    for n in range(papers):
        same = {"title": " ".join(word(draw) for _ in range(4)), "author": draw.choice(authors)}
        for edition in range(1 + n % 2):
            own = {
                "journal": draw.choice(journals),
                "volume": f"V{draw.randrange(90)}",
                "page": f"P{draw.randrange(900)}",
            }
            for _ in range(draw.randint(2, 5)):
                typed = {"title": mistyped(draw, same["title"], 0.3)}
                typed |= {key: draw.choice([None, value + "0"]) for key, value in own.items() if draw.random() < slips}
                rows.append({"id": f"r{len(rows)}", "entity": f"{n}.{edition}", **same, **own, **typed})
    return pd.DataFrame(rows)
