"""Made-up people, and tables of their records."""

import random
from datetime import date, timedelta
from itertools import accumulate

import pandas as pd

LATIN = "b br ch d f g h j k l m n p r s sh st t v w z", "a e i o u ai ea ou an el er in on ar"
CYRILLIC = "б в г д ж з к л м н п р с т ф х ч ш бр ст кр", "а е и о у ы я ю ан ел ер ин он ар"  # noqa: RUF001


class World:
    """Names, places and households, with the skew of real ones, and the ways in which clerks get them wrong."""

    def __init__(self, seed, script=LATIN):
        self.rng, self.script = random.Random(seed), [sounds.split() for sounds in script]
        self.forename = {sex: self.skewed(300, 2, 3) for sex in "FM"}
        self.surname, self.street = self.skewed(4_000, 2, 4), self.skewed(1_500, 2, 3)
        self.town, self.trade = self.skewed(60, 3, 4), self.skewed(80, 2, 4)

    def word(self, least, most):
        return "".join(self.rng.choice(part) for _ in range(self.rng.randint(least, most)) for part in self.script)

    def skewed(self, count, least, most):
        """Draws from `count` words, by Zipf and Mandelbrot's law."""
        words = [self.word(least, most).title() for _ in range(count)]
        weights = list(accumulate(1 / (rank + 4) for rank in range(count)))
        return lambda: self.rng.choices(words, cum_weights=weights)[0]

    def people(self, count, sizes=(1, 1, 2, 2, 3, 4)):
        """A household shares its address, and most of it a surname."""
        rng, people = self.rng, []
        while len(people) < count:
            town, surname, head = self.town(), self.surname(), rng.randint(0, 14_000)
            home = {
                "address": f"{rng.randint(1, 120)} {self.street()} {rng.choice(['Road', 'Street', 'Lane'])}",
                "town": town,
                "postcode": f"{town[:2].upper()}{rng.randint(1, 9)} {rng.randint(1, 9)}{self.word(1, 1)[:2].upper()}",
            }
            for place in range(rng.choice(sizes)):
                sex, born = rng.choice("FM"), head + rng.randint(-1_500, 1_500) + 10_000 * (place > 1)
                own = {"forename": self.forename[sex](), "surname": surname if rng.random() < 0.85 else self.surname()}
                people.append(own | {"sex": sex, "born": date(1940, 1, 1) + timedelta(born)} | home)
        return people[:count]

    def mistyped(self, text):
        at = self.rng.randrange(max(len(text) - 1, 1))
        letter = self.rng.choice("0123456789" if text[at].isdigit() else self.script[0])[0]
        old = text[at : at + 2]
        return text[:at] + self.rng.choice([letter + old[1:], letter + old, old[1:], old[::-1]]) + text[at + 2 :]

    def written(self, person, noise=1.0):
        """One record of a person."""
        record, rng = dict(person), self.rng

        def happens(chance):
            return rng.random() < chance * noise

        if happens(0.04):
            record["forename"] = rng.choice([person["forename"][:3] + self.script[1][2], person["forename"][0]])
        if happens(0.015):
            record["forename"], record["surname"] = record["surname"], record["forename"]
        if "born" in record and happens(0.04):
            record["born"] += timedelta(rng.choice([-365, -30, -10, -1, 1, 10, 30, 365]))
        if "address" in record and happens(0.05):
            record |= {key: value for key, value in self.people(1)[0].items() if key in ("address", "town", "postcode")}
        for key in ("forename", "surname", "address", "postcode", "email", "parish"):
            if key in record and happens(0.05):
                record[key] = self.mistyped(record[key])
        return {key: None if happens(0.03) else value for key, value in record.items()}

    def table(self, records):
        """From pairs of a person and a record. The column `person` is the truth."""
        self.rng.shuffle(records := list(records))
        return pd.DataFrame(
            [{"id": n, "person": who, **record} for n, (who, record) in enumerate(records, 1)], dtype="string"
        )

    def repeated(self, people, share, write):
        """Each person has a record, and each record a chance `share` of being followed by another."""
        records = []
        for who, person in enumerate(people):
            records.append((who, write(person)))
            while self.rng.random() < share:
                records.append((who, write(person)))
        return (self.table(records),)

    def overlapping(self, people, both, left, right):
        """Two tables of equal size, which have `both` people in common."""
        size, numbered = (len(people) + both) // 2, list(enumerate(people))
        return tuple(
            self.table((who, write(person)) for who, person in some)
            for some, write in ((numbered[:size], left), (numbered[-size:], right))
        )
