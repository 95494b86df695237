"""A table in which people repeat, and the clusters of a run."""

import datetime
import random
from collections import defaultdict

SYLLABLES = [consonant + vowel for consonant in "bdklmnrst" for vowel in "aeiou"]


def make_records(people=170, seed=3):
    """Copies of people, with typing errors and gaps. Returns the rows, and each id's person."""
    draw, rows, truth = random.Random(seed), [], {}
    words = ["".join(draw.choices(SYLLABLES, k=3)) for _ in range(200)]

    def spoilt(value):
        chance, at = draw.random(), draw.randrange(len(value))
        typo = value[:at] + "x" + value[at + 1 :] if value.isalpha() else value
        return "" if chance < 0.22 else typo if chance < 0.42 else value

    for person in range(people):
        born = datetime.date(1950, 1, 1) + datetime.timedelta(draw.randrange(900))
        values = draw.choice(words[:40]), draw.choice(words[40:]), str(born), f"T{draw.randrange(30)}"
        for copy in range(draw.choice((1, 1, 2, 2, 3, 5))):
            id = str(9_000_000 + len(rows))
            row = zip(("forename", "surname", "born", "town"), map(spoilt, values) if copy else values, strict=True)
            rows.append({"id": id, **dict(row)})
            truth[id] = f"p{person}"
    draw.shuffle(rows)
    return rows, truth


ROWS, TRUTH = make_records()


def labels(run):
    return {id: cluster for id, cluster, *_ in run.clusters.fetchall()}


def groups(label):
    members = defaultdict(set)
    for id, cluster in label.items():
        members[cluster].add(id)
    return list(members.values())
