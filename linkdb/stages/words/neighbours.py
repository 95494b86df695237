"""A value's neighbours: the values of the right table that share its rare words and trigrams."""

from typing import NamedTuple

from linkdb.engines import Builder, Table
from linkdb.model.levels import SIMILARITY
from linkdb.model.model import Field
from linkdb.stages.prepare import PreparedTables

LONGEST_WITH_TRIGRAMS = 300
"""A longer text has enough words to lose a few to typing errors, and nearly every common trigram."""
SHORTEST_RUN = 5
"""Shorter words could be two others by chance, as 12 is 1 and 2."""
SHORTEST_INSIDE = 4
"""A shorter word could lie inside another by chance."""
LONGEST_ABBREVIATION = 6
"""Of a word that has lost letters from its middle, as Svcs has."""
NUMERALS = ("i 1", "ii 2", "iii 3", "iv 4", "v 5", "vi 6", "vii 7", "viii 8", "ix 9", "x 10")
LEAST_COSINE = 0.05
"""Aligning words is slow, and two short values whose trigrams have less in common share next to nothing."""
DIFFERENCE_COST = 0.15
"""Among rivals, each step from the same words to other numbers counts as this much less similarity."""


class Limits(NamedTuple):
    """These keep the time linear. A pair of values that they leave out takes one of the field's other levels."""

    meetings: int = 5_000_000
    least_met: int = 100
    most_met: int = 2_000
    """A left value meets its share of the `meetings` with right values, within these two."""
    kept: int = 20
    """It is compared with so many of them, and with any that holds half the weight of its keys."""
    rare: int = 10
    paired_words: int = 4
    """Words that more than `rare` right values hold are keys in pairs too, up to so many words of a value."""


def find_neighbours(engine: Builder, data: PreparedTables, i: int, field: Field, texts: Table, nicknames: Table | None) -> Table:
    """From the respelled `texts` of field i. A word is aligned with its `nicknames`, if they are given."""
    is_list, limits = field.kind == "list", Limits()
    holders = engine.table("stages/words/holders", data=data, i=i)
    words = engine.table("stages/words/words", texts=texts, shortest_run=SHORTEST_RUN)
    longest = 0 if is_list else LONGEST_WITH_TRIGRAMS
    terms = engine.table("stages/words/terms", texts=texts, words=words, holders=holders, longest=longest)
    rarities = engine.table("stages/words/rarities", terms=terms, holders=holders)
    norms = engine.table("stages/words/norms", texts=texts, terms=terms, rarities=rarities)
    keys = engine.table("stages/words/keys", terms=terms, rarities=rarities, limits=limits)
    met = engine.table("stages/words/met", keys=keys, holders=holders, norms=norms, limits=limits)
    weighed = {"terms": terms, "rarities": rarities}
    cosines = engine.table("stages/words/cosines", met=met, norms=norms, least_cosine=LEAST_COSINE, **weighed)
    aligned = engine.table(
        "stages/words/aligned",
        cosines=cosines,
        nicknames=nicknames,
        numerals=NUMERALS,
        shortest_inside=SHORTEST_INSIDE,
        longest_abbreviation=LONGEST_ABBREVIATION,
        **weighed,
    )
    return engine.table(
        "stages/words/neighbours",
        cosines=cosines,
        aligned=aligned,
        holders=holders,
        least=field.least_similarity,
        difference_cost=round(DIFFERENCE_COST * SIMILARITY),
        own_records=int(data.is_one_table),
    )
