"""A registry and a hospital's extract with names and addresses, which share no header or code."""

import numpy as np
from numpy.random import Generator

from linkdb.datasets.generate.draws import Column, Columns, chance, numbered, redraw, signs, take, with_gaps

A_SIZE, B_SIZE, OVERLAP = 4_000, 8_000, 0.8
PEOPLE_IN_A_HOME, HOMES_IN_A_STREET = 2, 15
MOVED, MISTYPED, WRONG_BIRTH, WRONG_SEX = 0.1, 0.05, 0.03, 0.003
FIRST_BIRTH, LAST_BIRTH = -14_610, 12_783  # 1930 to 2004, in days from 1970

FORENAMES = """James Mary John Susan David Sarah Peter Helen Paul Emma Mark Laura Daniel Anna Thomas Karen Omar Aisha
George Julie Andrew Claire Robert Grace Samuel Priya Joseph Alice Edward Ruth Martin Fiona Adam Megan Ravi Nadia
Simon Carol Colin Irene"""
"""Men's and women's in turn."""
STEMS = """Ash Brad Carl Dal Elm Fair Glen Hart Kirk Lang Mar New Oak Pem Red Stan Thorn Wake Whit York
Black Cran Dun Fern Green Hol King Mill North Pres"""
ENDINGS = "ton ley field wood ford well more by worth ham croft bury wick shaw stead"
STREET_KINDS = "Road Street Lane Avenue"
SLIPS = 1_000_000
"""A surname's number is raised by this for each place along it at which a letter was dropped."""


def _word(words: str, number: str) -> str:
    return f"string_split('{' '.join(words.split())}', ' ')[({number}) % {len(words.split())} + 1]"


def _place_name(number: str) -> str:
    return f"{_word(STEMS, number)} || {_word(ENDINGS, f'({number}) // {len(STEMS.split())}')}"


def _surname(number: str) -> str:
    name, slip = _place_name(f"{number} % {SLIPS}"), f"{number} // {SLIPS}"
    return f"case when {slip} = 0 then {name} else left({name}, {slip}) || substring({name}, {slip} + 2) end"


def _street(number: str) -> str:
    return f"{_place_name(f'({number}) * 7')} || ' ' || {_word(STREET_KINDS, f'({number}) // 3')}"


def _postcode(street: str) -> str:
    letters = f"chr(65 + ({street} % 26)::integer) || chr(65 + ({street} // 26 % 26)::integer)"
    return f"'ZZ' || (1 + {street} // 676) || ' ' || (1 + {street} % 9) || {letters}"


def _date(days: str) -> str:
    return f"date '1970-01-01' + {days}::integer"


LABELS = {
    "Forename": _word(FORENAMES, "Forename"),
    "Surname": _surname("Surname"),
    "DOB": f"strftime({_date('DOB')}, '%d/%m/%Y')",
    "Sex": "Sex + 1",
    "Street": _street("Street"),
    "Postcode": _postcode("Postcode"),
    "patient": f"upper({_surname('(patient // 100)')}) || ', ' || {_word(FORENAMES, 'patient % 100')}",
    "born": _date("born"),
    "gender": _word("Male Female", "gender"),
    "address": f"(address % 100) || ' ' || {_street('address // 100')}",
    "pcode": _postcode("pcode"),
}


def generate(rng: Generator, scale: float, noise: float) -> dict[str, Columns]:
    a_size, b_size = round(A_SIZE * scale), round(B_SIZE * scale)
    partnered = round(OVERLAP * a_size)
    people = _people(rng, b_size + a_size - partnered)
    rows = rng.permutation(
        np.append(rng.choice(b_size, partnered, replace=False), np.arange(b_size, len(people["sex"])))
    )
    a_ids, b_ids, truth = numbered(rows, b_size)
    a, b = take(people, rows), _recorded(rng, take(people, slice(b_size)), noise)
    registry = {
        "id": a_ids,
        "Forename": a["forename"],
        "Surname": a["surname"],
        "DOB": a["born"],
        "Sex": a["sex"],
        "House": a["address"] % 100,
        "Street": a["address"] // 100,
        "Postcode": a["address"] // 100,
        "Stage": a["stage"],
    }
    hospital = {
        "id": b_ids,
        "patient": b["surname"] * 100 + b["forename"],
        "born": b["born"],
        "gender": b["sex"],
        "address": b["address"],
        "pcode": b["address"] // 100,
        "survival_days": rng.exponential(3_000 / b["stage"] ** 1.5).astype(np.int64),
    }
    return {
        "a": with_gaps(rng, registry, {"Postcode": 0.03}),
        "b": with_gaps(rng, hospital, {"born": 0.02}),
        "truth": truth,
    }


def _people(rng: Generator, size: int) -> Columns:
    """The people of one home share its address and a surname."""
    homes = max(size // PEOPLE_IN_A_HOME, 1)
    home, sex = rng.integers(homes, size=size), rng.integers(2, size=size)
    addresses = rng.integers(homes // HOMES_IN_A_STREET + 1, size=homes) * 100 + rng.integers(1, 100, homes)
    return {
        "forename": 2 * _skewed(rng, len(FORENAMES.split()) // 2, size) + sex,
        "surname": _skewed(rng, len(STEMS.split()) * len(ENDINGS.split()), homes)[home],
        "born": rng.integers(FIRST_BIRTH, LAST_BIRTH, size),
        "sex": sex,
        "address": addresses[home],
        "stage": rng.integers(1, 5, size),
    }


def _recorded(rng: Generator, people: Columns, noise: float) -> Columns:
    size = len(people["sex"])
    return people | {
        "surname": people["surname"] + SLIPS * rng.integers(1, 5, size) * chance(rng, size, noise * MISTYPED),
        "born": people["born"] + signs(rng, size) * chance(rng, size, noise * WRONG_BIRTH),
        "sex": redraw(rng, people["sex"], noise * WRONG_SEX),
        "address": redraw(rng, people["address"], noise * MOVED),
    }


def _skewed(rng: Generator, names: int, size: int) -> Column:
    shares = 1 / (np.arange(names) + 10)
    return rng.choice(names, size, p=shares / shares.sum())
