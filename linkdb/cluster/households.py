"""People of one household agree on most of what a record holds, as duplicates do. These fields tell the two apart."""

from linkdb.engine import Engine
from linkdb.errors import InputError
from linkdb.model import Model
from linkdb.prepare import Data
from linkdb.spec import Spec

LEAST_SPREAD = 5 * 365
"""Dates of birth spread over decades, and those of events seldom do."""
EVEN, LEAST_PAIRS, NEAR_CHANCE = 0.6, 5, 0.4
UNCLEAR_PAIRS, UNCLEAR_TIMES = 20, 2
HOUSEHOLDS = (
    "these tell apart people who share a household. Two records that differ there, with no near match, were not paired."
)


def personal_fields(engine: Engine, data: Data, spec: Spec, model: Model | None) -> list[int]:
    """The fields of many values on which the table `lookalikes` shows several people in one household, if it does.

    Someone who has moved keeps their date of birth and sex. So lookalikes are different people if, where one of those
    differs, the other and some name agree little more than by chance.
    """
    if spec.personal is not None:
        return _positions(data, spec.personal)
    chances = [profile.u for profile in data.profiles]
    halves = {i for i, p in enumerate(data.profiles) if p.distinct <= 4 and 0.4 < chances[i] < EVEN}
    birth = _birth_date(engine, data)
    if (trait := min(halves, default=None) if birth is None else birth) is None:
        if not model:
            _refuse_if_unclear(engine, data)
        return _positions(data, model.personal if model else ())

    def by_chance(agree: bool) -> tuple[int, set[int]]:
        pairs, *shares = engine.rows("cluster/agreements", trait=trait, agree=agree, fields=len(chances))[0]
        return pairs, {i for i, chance in enumerate(chances) if shares[i] - chance < NEAR_CHANCE * (1 - chance)}

    (pairs, own), (agreeing, changing) = by_chance(False), by_chance(True)
    if birth is not None and agreeing > pairs:  # those are not twins, so what differs among them describes an event
        own -= changing
    has_name = any(data.fields[i].kind == "text" for i in own)
    has_sex = halves <= own if birth is None else not halves or bool(halves & own)
    return [i for i in sorted(own) if chances[i] < 0.1] if pairs >= LEAST_PAIRS and has_name and has_sex else []


def _positions(data: Data, names: tuple[str, ...]) -> list[int]:
    known = [field.name for field in data.fields]
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"`personal` names {unknown[0]}, which is not compared. The fields are {', '.join(known)}.")
    return sorted({known.index(name) for name in names})


def _refuse_if_unclear(engine: Engine, data: Data) -> None:
    """With no date of birth or sex, a household's forenames look just like one customer's purchases."""
    for i in (i for i, field in enumerate(data.fields) if field.kind == "text"):
        (differing, *shares), (agreeing, *_) = (
            engine.rows("cluster/agreements", trait=i, agree=agree, fields=len(data.fields))[0]
            for agree in (False, True)
        )
        others = shares[:i] + shares[i + 1 :]
        if differing >= max(UNCLEAR_PAIRS, UNCLEAR_TIMES * agreeing) and min(others, default=0) > EVEN:
            name = data.fields[i].name
            raise InputError(
                f"{data.left.label}: most records that look alike differ only in {name}, so they may be people of one"
                f' household. If {name} tells people apart, put personal = ["{name}"] in a spec, or else personal = [].'
            )


def _birth_date(engine: Engine, data: Data) -> int | None:
    if not (dates := [i for i, field in enumerate(data.fields) if field.kind == "date"]):
        return None
    spread, widest = max(zip(engine.rows("cluster/spreads", fields=dates)[0], dates, strict=True))
    return widest if spread >= LEAST_SPREAD else None
