"""A value's neighbours: the values of the right table that share its rare words and trigrams."""

from typing import NamedTuple

from linkdb.engines import Builder, Table
from linkdb.model.levels import SIMILARITY
from linkdb.model.model import Field
from linkdb.model.spec import NAMES
from linkdb.stages.prepare import PreparedTables

LONGEST_WITH_TRIGRAMS = 300
"""A longer text has enough words to lose a few to typing errors, and nearly every common trigram."""
SHORTEST_RUN = 5
"""Shorter words could be two others by chance, as 12 is 1 and 2."""
SHORTEST_INSIDE = 4
"""A shorter word could lie inside another by chance."""
LONGEST_ABBREVIATION = 6
"""Of a word that has lost letters from its middle, as Svcs has."""
COMMON_SHARE, COMMON_HOLDERS = 0.01, 20
"""A word is common if this share of each table's values hold it, and this many right ones. One such word in place
of another tells two things apart, as Red and Blue do, although it weighs little."""
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
NUMERALS = [pair for n, roman in enumerate(ROMAN, 1) for pair in (f"{roman} {n}", f"{n} {roman}")]
DIFFERENCE_COST = 0.15
"""Among rivals, each step from the same words to contrasting ones counts as this much less similarity."""


class Allowance(NamedTuple):
    """Each left value gets its share of `in_all` right values, and at least `each`."""

    in_all: int
    each: int


class Limits(NamedTuple):
    """These keep the time linear. A pair of values that they leave out takes one of the field's other levels."""

    met: Allowance = Allowance(1_500_000, 100)
    """The right values that are met through keys."""
    under_best: int = 12
    """Those that share so many times less of the keys' weight than the best does are passed over."""
    kept: Allowance = Allowance(150_000, 20)
    """Those whose trigrams are then compared, besides any that shares half of that weight."""
    aligned: Allowance = Allowance(80_000, 8)
    least_cosine: float = 0.08
    sure_cosine: float = 0.4
    """Those whose words are then aligned, if they reach the first cosine, besides any that reaches the second."""
    most: int = 2_000
    """No allowance is greater."""
    words_in_a_value: int = 40
    rare: int = 10
    paired_words: int = 4
    """Words that more than `rare` right values hold are keys in pairs too, up to so many words of a value."""


def find_neighbours(
    engine: Builder, data: PreparedTables, i: int, field: Field, texts: Table, nicknames: Table | None
) -> Table:
    """From the respelled `texts` of field i. A word is aligned with its `nicknames`, if they are given."""
    is_list, limits = field.kind == "list", Limits()
    holders = engine.table("stages/words/holders", data=data, i=i)
    words = engine.table("stages/words/words", texts=texts, shortest_run=SHORTEST_RUN)
    allowance = engine.table("stages/words/allowance", holders=holders, words=words, limits=limits)
    longest = 0 if is_list else LONGEST_WITH_TRIGRAMS
    runs = engine.table("stages/words/runs", texts=texts, holders=holders, longest=longest)
    terms = engine.table("stages/words/terms", runs=runs, words=words)
    rarities = engine.table("stages/words/rarities", terms=terms, allowance=allowance)
    norms = engine.table("stages/words/norms", runs=runs, terms=terms, rarities=rarities)
    keys = engine.table("stages/words/keys", terms=terms, rarities=rarities, limits=limits)
    met = engine.table("stages/words/met", keys=keys, allowance=allowance, norms=norms, limits=limits)
    weighed = {"terms": terms, "rarities": rarities}
    cosines = engine.table(
        "stages/words/cosines", met=met, words=words, norms=norms, allowance=allowance, limits=limits, **weighed
    )
    aligned = engine.table(
        "stages/words/aligned",
        cosines=cosines,
        nicknames=nicknames,
        numerals=NUMERALS,
        allowance=allowance,
        common_share=COMMON_SHARE,
        common_holders=COMMON_HOLDERS,
        shortest_inside=SHORTEST_INSIDE,
        longest_abbreviation=LONGEST_ABBREVIATION,
        **weighed,
    )
    return engine.table(
        "stages/words/neighbours",
        cosines=cosines,
        aligned=aligned,
        runs=runs,
        is_name=field.role in NAMES,
        holders=holders,
        least=field.least_similarity,
        difference_cost=round(DIFFERENCE_COST * SIMILARITY),
        own_records=int(data.is_one_table),
    )
