"""A cancer audit (a) and hospital records (b), shaped on Table 1 of Blake et al."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linkdb.datasets.generate.draws import (
    MISSING,
    Column,
    Columns,
    Rate,
    chance,
    numbered,
    redraw,
    signs,
    take,
    with_gaps,
)

A_SIZE, B_SIZE, PARTNERED = 10_566, 69_759, 0.845
ALLIANCES, TRUSTS = 20, 145
AREAS = 31_000  # b then shows about the paper's 27,582
FIRST_DAY, DAYS = 16_039, 1_400  # from 30 November 2013, in days since 1970
POSTCODES = 20  # in an area; the first is communal

CASELOADS = np.array([0.8**place for place in range(23)])  # of a trust's surgeons
PROCEDURES = np.array([38, 22, 12, 9, 7, 4, 3, 2.5, 1.5, 1])
SITE_OF_PROCEDURE = np.array([0, 0, 0, 2, 0, 1, 2, 0, 2, 0])

# Table 1
M = {
    "lsoa": 0.953,
    "trust": 0.999,
    "surgery_date": 0.858,
    "surgeon": 0.672,
    "age": 0.973,
    "sex": 0.997,
    "procedure": 0.893,
    "site": 0.939,
    "approach": 0.858,
    "emergency": 0.741,
    "metastases": 0.628,
}
A_GAPS = {
    "lsoa": 0.0013,
    "surgeon": 0.0038,
    "sex": 0.0004,
    "approach": 0.0128,
    "emergency": 0.0115,
    "metastases": 0.253,
}
B_GAPS = {"lsoa": 0.0069, "surgeon": 0.0032, "age": 0.0032, "sex": 0.0001, "emergency": 0.0013}
OTHER_OPERATION = 0.035

SHARED = ["lsoa", "trust", "alliance", *list(M)[2:]]
A_ONLY = ["asa", "performance_status", "stage"]
B_ONLY = ["comorbidities", "death_90d", "survival_days", "death_2y", "length_of_stay"]
IDENTIFIERS = ["nhs_number", "birth_date", "sex", "postcode"]

LABELS = {
    "lsoa": "printf('E%08d', 1000000 + lsoa)",
    "trust": "printf('T%04d', trust)",
    "alliance": "printf('CA%03d', alliance)",
    "surgery_date": "date '1970-01-01' + surgery_date::int",
    "surgeon": "printf('C%07d', surgeon)",
    "sex": "['F', 'M'][sex + 1]",
    "procedure": "printf('H%02d', procedure + 4)",
    "site": "['colon', 'rectosigmoid', 'rectum'][site + 1]",
    "approach": "['open', 'laparoscopic'][approach + 1]",
    "emergency": "['no', 'yes'][emergency + 1]",
    "metastases": "['no', 'yes'][metastases + 1]",
    "birth_date": "date '1970-01-01' + birth_date::int",
    # ZZ begins no real postcode.
    "postcode": "printf('ZZ%d %d%c%c', postcode // 6760 + 1, postcode // 676 % 10,"
    " 65 + postcode // 26 % 26, 65 + postcode % 26)",
    "communal": "['no', 'yes'][communal + 1]",
}


@dataclass(frozen=True)
class Geography:
    """Areas and trusts lie in order on a ring, so close numbers are neighbours. An alliance is a run of trusts."""

    areas: int
    trusts: int
    alliances: int

    def nearby_trust(self, rng: Generator, trust: Column, moves: NDArray[np.bool_]) -> Column:
        return (trust + moves * signs(rng, len(trust)) * rng.integers(1, 3, len(trust))) % self.trusts

    def providers(self, trust: Column, place_in_team: Column) -> Columns:
        return {
            "trust": trust,
            "alliance": trust * self.alliances // self.trusts,
            "surgeon": trust * len(CASELOADS) + place_in_team,
        }


def generate(rng: Generator, scale: float, noise: float) -> dict[str, Columns]:
    a_size, b_size = round(A_SIZE * scale), round(B_SIZE * scale)
    pairs = round(PARTNERED * a_size)
    size = b_size + a_size - pairs
    geography = Geography(round(AREAS * scale), max(4, round(TRUSTS * scale)), max(2, round(ALLIANCES * scale)))
    people = patients(rng, size, geography)
    people |= outcomes(rng, people) | identifiers(rng, people)

    rows = rng.permutation(np.append(rng.choice(b_size, pairs, replace=False), np.arange(b_size, size)))
    audited = take(people, rows)
    a = audited | audit_errors(rng, audited, geography, noise)
    a_identifiers = identifier_errors(rng, audited, a["lsoa"], noise)
    b = take(people, slice(b_size))
    # The audit derives metastases from its own staging, so here it is the hospital that errs.
    b["metastases"] = redraw(rng, b["metastases"], noise * (1 - M["metastases"]))

    a_ids, b_ids, truth = numbered(rows, b_size)
    return {
        "a": published(rng, a_ids, a, SHARED + A_ONLY, A_GAPS),
        "b": published(rng, b_ids, b, SHARED + B_ONLY, B_GAPS),
        "truth": truth,
        "a_identifiers": with_communal(
            published(rng, a_ids, a_identifiers, IDENTIFIERS, {"nhs_number": 0.008, "sex": 0.0004, "postcode": 0.005})
        ),
        "b_identifiers": with_communal(published(rng, b_ids, b, IDENTIFIERS, {"nhs_number": 0.002, "postcode": 0.007})),
    }


def patients(rng: Generator, size: int, geography: Geography) -> Columns:
    lsoa = rng.integers(geography.areas, size=size)
    catchments = rng.gamma(4, size=geography.trusts).cumsum()
    local_trust = np.searchsorted(catchments, lsoa / geography.areas * catchments[-1])
    trust = geography.nearby_trust(rng, local_trust, chance(rng, size, 0.2))
    age = (105 - rng.gamma(9, 3.85, size)).clip(18, 105).round().astype(np.int64)
    procedure = pick(rng, PROCEDURES, size)
    stage = 1 + pick(rng, np.array([5.0, 30, 37, 28]), size)
    frailty = 0.035 * (age - 70) + rng.normal(0, 0.7, size)
    return geography.providers(trust, pick(rng, CASELOADS, size)) | {
        "lsoa": lsoa,
        "surgery_date": FIRST_DAY + rng.integers(DAYS, size=size),
        "age": age,
        "sex": rng.binomial(1, 0.55, size),
        "procedure": procedure,
        "site": redraw(rng, SITE_OF_PROCEDURE[procedure], 0.09),
        "approach": rng.binomial(1, 0.48, size),
        "emergency": rng.binomial(1, 0.45, size),
        "metastases": (stage == 4).astype(np.int64),
        "stage": stage,
        "asa": 1 + np.digitize(frailty + rng.normal(0, 0.6, size), [-1.2, 0.2, 1.4, 2.6]),
        "performance_status": np.digitize(frailty + rng.normal(0, 0.6, size), [-0.3, 0.6, 1.4, 2.2]),
        "comorbidities": rng.poisson(0.6 * np.exp(0.5 * frailty)).clip(max=3),
    }


def outcomes(rng: Generator, people: Columns) -> Columns:
    """Proportional hazards and a linear mean stay. The baselines give the paper's 12.4%, 39.6% and 15.4 days."""
    effects = [  # a covariate, its log hazard ratio, and the days it adds to the stay
        (people["age"] - 70, 0.025, 0.08),
        (people["comorbidities"], 0.15, 1.5),
        (people["asa"] - 2, 0.40, 2.0),
        (people["stage"] - 3, 0.55, 0.3),
        (people["emergency"], 0.30, 2.5),
        (people["approach"], -0.35, -3.5),
        (people["site"] == 2, -0.10, 2.0),
    ]
    hazard = np.exp(np.sum([values * log_ratio for values, log_ratio, _ in effects], axis=0))
    mean_stay = 13.9 + np.sum([values * days for values, _, days in effects], axis=0)
    # Weibull, with a shape under 1: the risk is highest just after surgery.
    days = np.ceil(2_750 * (rng.exponential(size=len(hazard)) / hazard) ** (1 / 0.71))
    return {
        "death_90d": (days <= 90).astype(np.int64),
        "survival_days": days.clip(1, 730).astype(np.int64),
        "death_2y": (days <= 730).astype(np.int64),
        "length_of_stay": rng.gamma(1.5, mean_stay / 1.5).round().astype(np.int64),
    }


def identifiers(rng: Generator, people: Columns) -> Columns:
    size = len(people["age"])
    return {
        "nhs_number": 9 * 10**9 + rng.choice(10**9, size, replace=False),
        "birth_date": people["surgery_date"] - people["age"] * 1461 // 4 - rng.integers(2, 363, size),
        "postcode": people["lsoa"] * POSTCODES + rng.integers(POSTCODES, size=size),
    }


def audit_errors(rng: Generator, true: Columns, geography: Geography, noise: float) -> Columns:
    """The shared fields as the audit records them."""
    size = len(true["age"])
    proneness = np.exp(-0.012 * (true["age"] - 70) + 0.2 * true["emergency"])
    proneness *= noise / proneness.mean()

    def rate(name: str, explained: float = 0) -> Rate:
        """What brings the field down to its m, when a share `explained` is wrong already."""
        return proneness * (1 - M[name] / (1 - explained))

    other_operation = chance(rng, size, proneness * OTHER_OPERATION)
    other_trust = chance(rng, size, rate("trust"))
    other_surgeon = other_operation | chance(rng, size, rate("surgeon", OTHER_OPERATION))
    other_procedure = other_operation | chance(rng, size, rate("procedure", OTHER_OPERATION))
    slip = chance(rng, size, rate("surgery_date", OTHER_OPERATION)) * rng.geometric(0.42, size)
    days = np.where(other_operation, rng.integers(15, 366, size), slip)
    years = chance(rng, size, rate("age")) * np.where(chance(rng, size, 0.88), 1, rng.integers(2, 11, size))
    years *= np.where(true["age"] - years < 18, 1, signs(rng, size))
    move = chance(rng, size, rate("lsoa")) * rng.integers(1, min(geography.areas, 200), size)

    place_in_team = another(rng, true["surgeon"] % len(CASELOADS), CASELOADS, other_surgeon)
    return (
        geography.providers(geography.nearby_trust(rng, true["trust"], other_trust), place_in_team)
        | {name: redraw(rng, true[name], rate(name)) for name in ("sex", "site", "approach", "emergency")}
        | {
            "lsoa": (true["lsoa"] + signs(rng, size) * move) % geography.areas,
            "surgery_date": true["surgery_date"] + signs(rng, size) * days,
            "age": true["age"] + years,
            "procedure": another(rng, true["procedure"], PROCEDURES, other_procedure),
        }
    )


def identifier_errors(rng: Generator, true: Columns, recorded_lsoa: Column, noise: float) -> Columns:
    size = len(recorded_lsoa)
    nhs_number, place = true["nhs_number"], 10 ** rng.integers(9, size=size)
    digit = nhs_number // place % 10
    typo = ((digit + rng.integers(1, 10, size)) % 10 - digit) * place

    born = true["birth_date"].astype("M8[D]")
    month_start, year_start = born.astype("M8[M]"), born.astype("M8[Y]")
    day, month = (born - month_start).astype(np.int64), (month_start - year_start).astype(np.int64)
    swapped = (year_start.astype("M8[M]") + day.astype("m8[M]")).astype("M8[D]") + month.astype("m8[D]")
    other_day = month_start + ((day + rng.integers(1, 28, size)) % 28).astype("m8[D]")
    born = np.where(chance(rng, size, noise * 0.008), np.where((day < 12) & (day != month), swapped, other_day), born)
    born = np.where(chance(rng, size, noise * 0.003), year_start, born)

    recorded = {
        "nhs_number": nhs_number + chance(rng, size, noise * 0.01) * typo,
        "birth_date": redraw(rng, born.astype(np.int64), noise * 0.003),
        "postcode": recorded_lsoa * POSTCODES + redraw(rng, true["postcode"] % POSTCODES, noise * 0.03),
    }
    withheld = chance(rng, size, 0.009)
    recorded = {name: np.where(withheld, MISSING, column) for name, column in recorded.items()}
    return recorded | {"sex": redraw(rng, true["sex"], noise * (1 - M["sex"]))}


def published(rng: Generator, ids: Column, table: Columns, columns: list[str], gaps: dict[str, float]) -> Columns:
    return {"id": ids} | with_gaps(rng, {name: table[name] for name in columns}, gaps)


def with_communal(table: Columns) -> Columns:
    return table | {"communal": np.where(table["postcode"] == MISSING, MISSING, table["postcode"] % POSTCODES == 0)}


def pick(rng: Generator, weights: NDArray[np.float64], size: int) -> Column:
    return rng.choice(len(weights), size, p=weights / weights.sum())


def another(rng: Generator, values: Column, weights: NDArray[np.float64], changes: NDArray[np.bool_]) -> Column:
    """Where `changes`, a different value: a draw from the cumulative weights that steps over the record's own."""
    ends = weights.cumsum()
    own = weights[values]
    point = rng.random(len(values)) * (ends[-1] - own)
    point += own * (point >= ends[values] - own)
    return np.where(changes, np.searchsorted(ends[:-1], point, side="right"), values)
