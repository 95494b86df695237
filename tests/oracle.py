"""The method in plain Python, pair by pair. Records are dicts with an `id`, and None for a missing value."""

import math
import unicodedata
from collections import Counter, defaultdict, namedtuple
from datetime import date
from decimal import Decimal
from itertools import permutations, product

import pandas as pd
from rapidfuzz.distance import OSA, JaroWinkler, Levenshtein

from linkdb.model.model import Context, Field, Model

BIT = 1_000_000
SLOTS, STEPS = 1_024, (1, 3, 9, 27, 81)
Rarity = namedtuple("Rarity", "same other alone")


def table(records):
    return pd.DataFrame([{k: v if v is None else str(v) for k, v in each.items()} for each in records], dtype="string")


def records(**columns):
    rows = zip(*columns.values(), strict=True)
    return [{"id": number, **dict(zip(columns, row, strict=True))} for number, row in enumerate(rows, 1)]


def fixed_model(match_rate=0.5, **fields):
    """A model of independent fields, each given as (m, u)."""
    made = (
        Field(name, name, name, "category", contexts=(Context((m, 1 - m), (1.0,)),), fixed_m=m, fixed_u=u)
        for name, (m, u) in fields.items()
    )
    return Model(tuple(made), match_rate)


def links(run):
    return {(int(left), int(right)) for left, right in run.sql("select left_id, right_id from links").fetchall()}


def candidates(run):
    """Each candidate's weight in millionths of a bit. None may be listed twice."""
    rows = run.sql("select left_id, right_id, weight from candidates").fetchall()
    found = {(int(left), int(right)): round(weight * BIT) for left, right, weight in rows}
    assert len(found) == len(rows)
    return found


def millionths(ratio):
    return round(BIT * math.log2(ratio))


def good_turing(counts):
    cells = Counter(counts.values())
    smooth = {c: (c + 1) * max(cells[c + 1], 1) / cells[c] if c < 8 and cells[c] >= 50 else c for c in list(cells)}
    return {key: smooth[count] for key, count in counts.items()}


class Shares:
    """The chance that a right record with a left record's parents holds its value."""

    def __init__(self, right, name, parents):
        self.name, self.parents, self.rows = name, parents, len(right)
        present = [record for record in right if record[name] is not None]
        cells = Counter((self.family(record), record[name]) for record in present)
        self.families = Counter(map(self.family, present))
        smooth_families = good_turing(self.families)
        self.shares = {cell: min(n / smooth_families[cell[0]], 1) for cell, n in good_turing(cells).items()}
        self.by_value = defaultdict(list)
        for record in present:
            self.by_value[record[name]].append(self.shares[self.family(record), record[name]])

    def family(self, record):
        return tuple(record[parent] for parent in self.parents)

    def of(self, record):
        """The chance of agreeing, and of not agreeing."""
        family, value = self.family(record), record[self.name]
        if None not in family and (family, value) in self.shares:
            p, size = self.shares[family, value], self.families[family]
        elif elsewhere := self.by_value.get(value):
            p, size = sum(elsewhere) / len(elsewhere), self.rows
        else:
            p, size = 1 / (self.rows + 1), self.rows
        return p, max(1 - p, 1 / (size + 2))


def letters(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if unicodedata.category(c)[0] in "LN")


def kilometres(a, b):
    """From the chord between two points on a sphere."""
    angles = ([math.radians(float(part)) for part in point.split()] for point in (a, b))
    ends = [(math.cos(y) * math.cos(x), math.cos(y) * math.sin(x), math.sin(y)) for y, x in angles]
    return 2 * 6371 * math.asin(min(math.dist(*ends) / 2, 1))


def passes(text, name, left, right):
    """Whether two records' values, which differ, pass the level that a spec writes as `text`."""
    (test, _, argument), values = text.partition(" "), (left[name], right[name])
    (a, b), number = map(str, values), float(argument) if argument[:1].isdigit() else 0
    return {
        "typo": lambda: OSA.distance(a, b) == 1 and max(len(a), len(b)) > 2,
        "edits": lambda: Levenshtein.distance(a, b) <= number,
        "jaro_winkler": lambda: JaroWinkler.similarity(a, b) >= number - 1e-9,
        "letters": lambda: letters(a) == letters(b) != "",
        "initial": lambda: a == b[0] or b == a[0],
        "contains": lambda: min(len(a), len(b)) > 2 and (a in b or b in a),
        "tokens": lambda: len({*a.split()} & {*b.split()}) / max(len(a.split()), len(b.split())) >= number,
        "prefix": lambda: a[: int(number)] == b[: int(number)],
        "stem": lambda: a[: -int(number)] == b[: -int(number)] != "",
        "mailbox": lambda: a.split("@")[0] == b.split("@")[0],
        "swapped": lambda: a == right[argument] or b == left[argument],
        "day_month": lambda: values[0].timetuple()[:3] == (values[1].year, values[1].day, values[1].month),
        "month": lambda: values[0].timetuple()[:2] == values[1].timetuple()[:2],
        "year": lambda: values[0].year == values[1].year,
        "years": lambda: abs(values[0] - values[1]).days <= math.ceil(number * 365.25),
        "gap": lambda: abs(values[0] - values[1]) <= number,
        "relative": lambda: abs(values[0] - values[1]) <= Decimal(argument) * max(map(abs, values)),
        "km": lambda: kilometres(a, b) <= number,
    }[test]()


def level(field, left, right):
    a, b = left[field.name], right[field.name]
    if a is None or b is None:
        return -1
    if a == b:
        return 0
    for number, (low, high) in enumerate(field.bands, 1):
        if Decimal(str(low)) <= ((b - a).days if isinstance(a, date) else b - a) <= Decimal(str(high)):
            return number
    passed = (number for number, text in enumerate(field.alike, 1) if passes(text, field.name, left, right))
    return next(passed, field.levels[-1])


def in_order(value):
    """Text that is a number comes first, by its value."""
    if isinstance(value, str):
        return (0, Decimal(value), value) if value.isdecimal() else (1, 0, value)
    return value


def in_bands(field, counts, values):
    """For each left value and band, the share of right records there, less one that may be the partner."""
    hits = Counter()
    for a, b in product(values, counts):
        hits[a, level(field, {field.name: a}, {field.name: b})] += counts[b]
    return {cell: (n - 1) / counts.total() for cell, n in hits.items()}


def in_similarities(field, counts, values):
    """The same for each similarity level: from a few right values near it in order, or from all that are common."""
    counted = [(n, text) for n, text in enumerate(field.alike, 1) if text.split()[0] not in ("swapped", "sql")]
    common = {value for value, n in counts.items() if n >= max(counts.total() // 256, 3)}
    slots, spans, passed = [], {}, 0
    for value in sorted({*values, *counts}, key=in_order):
        passed, first = passed + counts[value], len(slots)
        slots += [value] * (passed * SLOTS // max(counts.total(), 1) - first)
        spans[value] = first, len(slots) - 1

    def first_passed(a, b):
        return next((n for n, text in counted if passes(text, "x", {"x": a}, {"x": b})), None)

    steps, shares = defaultdict(list), Counter()
    for a, step in product(values, STEPS):
        for slot in (spans[a][0] - step, spans[a][1] + step):
            if 0 <= slot < len(slots):
                steps[a, first_passed(a, slots[slot])].append(step)
    for a, b in permutations(common, 2):
        shares[a, first_passed(a, b)] += counts[b] / counts.total()
    return shares | Counter({cell: (sum(hits) - max(hits)) / SLOTS for cell, hits in steps.items()})


class Scorer:
    """A model, and what it counts on two tables. Rarities and weights are in millionths of a bit."""

    def __init__(self, model, left, right):
        self.model, self.fields, self.rows = model, {f.name: f for f in model.fields}, len(right)
        self.own = {f.name: Shares(right, f.name, f.parents) for f in model.fields}
        self.alone = {name: Shares(right, name, ()) for name in self.fields}
        self.counts = {name: Counter(b[name] for b in right if b[name] is not None) for name in self.fields}
        self.near = {
            f.name: (in_similarities if f.alike else in_bands)(
                f, self.counts[f.name], {a[f.name] for a in left} - {None}
            )
            for f in model.fields
            if f.own_u
        }

    def rarities(self, a):
        """By field: of the record's value beside its parents, of any other value there, and of the value alone."""
        chances = {name: (*self.own[name].of(a), self.alone[name].of(a)[0]) for name in self.fields}
        return {name: Rarity(*(-millionths(p) for p in each)) for name, each in chances.items()}

    def weight(self, a, b, rarities):
        levels = {name: level(field, a, b) for name, field in self.fields.items()}
        bits = {name: self.weigh(f, levels, a[name], b[name], rarities) for name, f in self.fields.items()}
        odds = sum(self.odds(each, levels, bits, rarities) for each in self.model.lookalikes)
        return sum(bits.values()) - millionths(1 + odds)

    def weigh(self, field, levels, ours, tchildren, rarities):
        at, rarity, counts = levels[field.name], rarities[field.name], self.counts[field.name]
        if at < 0:
            return 0
        context = next(c for c in field.contexts if c.given is None or levels[c.given] >= c.level)
        m_bits = millionths(context.m[at])
        if field.fixed_u:
            bits = millionths(context.m[at] / (1 - field.fixed_u if at else field.fixed_u))
        elif at == 0:
            bits = m_bits + self.agreement(field, levels, rarities)
        else:
            rest = 0 if context.given in field.parents[:1] else rarity.other
            bits = millionths(context.m[at] / context.u[at - 1]) + rest
        if field.alike and 0 < at < field.levels[-1]:  # a near miss is no rarer than either of its values
            bits = min(bits, m_bits + min(rarity.same, millionths(counts.total() / counts[tchildren])))
        if field.own_u and 0 < at < field.levels[-1] and (share := self.near[field.name].get((ours, at), 0)) > 0:
            bits = min(bits, m_bits - millionths(share))
        return min(bits, 0) if at == field.levels[-1] else bits

    def agreement(self, field, levels, rarities):
        """How rare a value is that agrees. One child takes over the weight that its ancestors have not counted."""
        rarity = rarities[field.name]
        children = [f.name for f in self.model.fields if f.parents[:1] == field.parents[:1] and not f.fixed_u]
        if not field.parents or field.name != min((name for name in children if levels[name] == 0), key=str.casefold):
            return rarity.same
        if all(levels[name] < 0 for name in self.ancestors(field, 1)):
            return rarity.alone
        above = self.ancestors(field)
        alike = {name for name in above if 0 <= levels[name] < self.fields[name].levels[-1]}
        if all(self.fields[name].inherits for name in {field.name, *above}) and not alike.issuperset(field.parents):
            return max(rarity.same, rarity.alone - sum(rarities[name].alone for name in alike))
        return rarity.same

    def ancestors(self, field, each=None):
        """Through all of each field's parents, or only its first few."""
        parents = field.parents[:each]
        return set(parents).union(*(self.ancestors(self.fields[name], each) for name in parents))

    def odds(self, lookalike, levels, bits, rarities):
        """Of a class against strangers."""
        if any(levels[name] != 0 for name in lookalike.agrees):
            return 0
        own = (millionths(ratios[levels[name]]) for name, ratios in lookalike.own.items() if levels[name] >= 0)
        agreed = (rarities[name].same for name in lookalike.agrees)
        fixed = millionths(lookalike.rate) - millionths(self.rows) + sum(own) + sum(agreed)
        shared = (share * 2 ** (bits[name] / BIT) + (1 - share) for name, share in lookalike.shared.items())
        return 2 ** (fixed / BIT) * math.prod(shared)


def weights(model, left, right):
    """The weight of every pair, in millionths of a bit."""
    scorer, found = Scorer(model, left, right), {}
    for a in left:
        rarities = scorer.rarities(a)
        found |= {(a["id"], b["id"]): scorer.weight(a, b, rarities) for b in right}
    return found


def near_best(weighed, floor):
    """The pairs that reach the floor and are within 10 bits of their left record's best."""
    best = defaultdict(lambda: -math.inf)
    for (left, _), weight in weighed.items():
        best[left] = max(best[left], weight)
    return {pair: weight for pair, weight in weighed.items() if weight >= max(floor, best[pair[0]] - 10 * BIT)}


def greedy(weighed, exclusive=True):
    """Take the pairs one by one, heaviest first, with ties by id."""
    made, taken = {}, set()
    for left, right in sorted(weighed, key=lambda pair: (-weighed[pair], pair)):
        if left not in made and not (exclusive and right in taken):
            made[left] = right
            taken.add(right)
    return set(made.items())


def marginals(odds, exclusive=True):
    """Each edge's probability, by listing every matching. Exact if the odds are integers or fractions."""
    matchings = [()]
    for left, right in odds:
        matchings += [
            (*each, (left, right))
            for each in matchings
            if not any(i == left or (exclusive and j == right) for i, j in each)
        ]
    mass = {each: math.prod(odds[edge] for edge in each) for each in matchings}
    return {edge: float(sum(mass[each] for each in mass if edge in each) / sum(mass.values())) for edge in odds}
