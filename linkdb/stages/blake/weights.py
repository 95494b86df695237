"""The paper's weights: graded levels for dates and ages, and m and u for each of a few categories."""

import numpy as np
from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.model.model import Context, Field, rounded
from linkdb.model.spec import Band, Spec
from linkdb.stages.blake.quality import FEW_CATEGORIES, SMOOTHING, Cells, Quality, smoothed
from linkdb.stages.fit.bands import LEAST_RATIO
from linkdb.stages.fit.random_pairs import RandomPairs
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.sample import left_sample, sample_records
from linkdb.stages.score.weights import Floats, bands_in_codes

GRADES = {"date": (3.0, 14.0), "number": (1.0, 5.0)}
"""The gaps at which a date's bands end, in days, and a number's."""
LEAST_CATEGORY_PAIRS = 30
"""A category that fewer pairs show takes the field's overall m."""
LEAST_MISSES = 3
"""A number is graded only if this many matches lie in its first band. Fewer may be luck."""

# The sizes of the samples that a band's m and u come from.
MOST_PAIRS, RECORDS = 20_000_000, 10_000


def with_m_and_u(engine: Engine, data: PreparedTables, cells: Cells, i: int, quality: Quality, spec: Spec) -> Field:
    """Field i, with its m and u. What the spec has fixed stays.

    A model is saved and shared, so it names no rare category, and its u does not give a rare flag's count.
    """
    field, profile = data.fields[i], data.profiles[i]
    rare = spec.disclosure.hide_under
    most_u = max(1 - 2 * rare / min(data.left.rows, data.right.rows), 0.5)
    m, u = field.fixed_m or rounded(quality.m), field.fixed_u or rounded(min(quality.u, most_u))
    bands = tuple((-gap, gap) for gap in GRADES[field.kind]) if profile.learns_bands else field.bands
    if bands:
        m_rest, u_rest = _graded(engine, data, cells, i, bands, quality.pairs, spec.seed)
        if field.bands or not profile.may_be_category or _is_quantity(quality, m_rest, u_rest):
            context = Context((m, *(rounded((1 - m) * share) for share in m_rest)), tuple(map(rounded, u_rest)))
            return replace(field, bands=bands, contexts=(context,), fixed_u=u)

    kind = "category" if profile.may_be_category else field.kind
    plain = replace(field, kind=kind, contexts=(Context((m, 1 - m), (1.0,)),))
    if profile.distinct > FEW_CATEGORIES or field.fixed_m or field.fixed_u:
        return replace(plain, fixed_u=u)
    return replace(plain, category_m=_category_m(engine, data, cells, i, rare))


def _is_quantity(quality: Quality, m_rest: Floats, u_rest: Floats) -> bool:
    """In a numeric code, near misses are no likelier than chance makes them."""
    near_misses = (quality.pairs - quality.agreeing) * m_rest[0]
    return bool(near_misses >= LEAST_MISSES and m_rest[0] / u_rest[0] > LEAST_RATIO * m_rest[-1] / u_rest[-1])


def _category_m(engine: Engine, data: PreparedTables, cells: Cells, i: int, least_holders: int) -> dict[str, float]:
    others = [j for j in range(len(data.fields)) if j != i]
    by_value = engine.rows("stages/blake/agreements", cells=cells, i=i, others=others, by_value=True)
    holders = dict(engine.rows("stages/blake/holders", data=data, i=i))
    own = {
        data.profiles[i].labels[code]: rounded(smoothed(agreeing, pairs))
        for code, pairs, agreeing in by_value
        if pairs >= LEAST_CATEGORY_PAIRS and holders[code] >= least_holders
    }
    return dict(sorted(own.items()))


def _graded(
    engine: Engine, data: PreparedTables, cells: Cells, i: int, bands: tuple[Band, ...], pairs: int, seed: int
) -> tuple[Floats, Floats]:
    """How matches, and random pairs, that do not agree divide among the levels."""
    fields, in_codes = range(len(data.fields)), bands_in_codes(bands, data.profiles[i].scale)
    others = [j for j in fields if j != i]
    sample = left_sample(engine, data.left_records, fields, MOST_PAIRS / max(pairs, 1), seed)
    seen = dict(engine.rows("stages/blake/levels", sample=sample, cells=cells, i=i, others=others, bands=in_codes))
    counts = np.array([seen.get(level, 0) + SMOOTHING for level in range(1, len(bands) + 2)])
    left, right = (
        sample_records(engine, side, data.records(side), fields, RECORDS, seed, [column])[column]
        for side, column in (("left", f"l{i}"), ("right", f"r{i}"))
    )
    chance = RandomPairs(left, right, np.zeros_like(left), np.zeros_like(right))
    return counts / counts.sum(), chance.shares(list(in_codes))[0]
