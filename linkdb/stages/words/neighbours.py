"""A value's neighbours: the values of the right table that share its rare words and trigrams."""

from typing import NamedTuple

from linkdb.engines import Builder, Table
from linkdb.model.model import Field
from linkdb.stages.prepare import PreparedTables

WORD_SHARE = 0.3
"""Of the similarity. The trigrams have the rest, as they also count the words that are nearly the same."""
LONGEST_WITH_TRIGRAMS = 300
"""A longer text has enough words to lose a few to typing errors, and nearly every common trigram."""
SHORTEST_RUN = 5
"""Shorter words could be two others by chance, as 12 is 1 and 2."""


class Limits(NamedTuple):
    """These keep the time linear. A pair of values that they leave out takes one of the field's other levels."""

    meetings: int = 5_000_000
    least_met: int = 100
    most_met: int = 2_000
    """A left value meets its share of the `meetings` with right values, within these two."""
    kept: int = 30
    """It is compared with so many of them, and with any that holds half the weight of its keys."""
    rare: int = 10
    paired_words: int = 4
    """Words that more than `rare` right values hold are keys in pairs too, up to so many words of a value."""


def find_neighbours(engine: Builder, data: PreparedTables, i: int, field: Field, texts: Table) -> Table:
    """From the respelled `texts` of field i."""
    is_list, limits = field.kind == "list", Limits()
    holders = engine.table("stages/words/holders", data=data, i=i)
    words = engine.table("stages/words/words", texts=texts, shortest_run=SHORTEST_RUN)
    longest = 0 if is_list else LONGEST_WITH_TRIGRAMS
    terms = engine.table("stages/words/terms", texts=texts, words=words, holders=holders, longest=longest)
    rarities = engine.table("stages/words/rarities", terms=terms, holders=holders)
    norms = engine.table("stages/words/norms", words=words, terms=terms, rarities=rarities, is_list=is_list)
    keys = engine.table("stages/words/keys", terms=terms, rarities=rarities, limits=limits)
    met = engine.table("stages/words/met", keys=keys, holders=holders, norms=norms, limits=limits)
    return engine.table(
        "stages/words/neighbours",
        met=met,
        terms=terms,
        rarities=rarities,
        norms=norms,
        holders=holders,
        word_share=WORD_SHARE,
        least=field.least_similarity,
        own_records=int(data.is_one_table),
    )
