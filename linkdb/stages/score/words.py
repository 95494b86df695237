"""What the levels on words read: texts in their learned spellings, neighbours, and nicknames."""

import dataclasses

from linkdb.engines import Builder, Table
from linkdb.model.model import Field
from linkdb.model.spec import NAMES
from linkdb.stages.score.scorer import Scorer, Words
from linkdb.stages.words.neighbours import find_neighbours
from linkdb.stages.words.spelling import nickname_table, respelled


def with_words(engine: Builder, scorer: Scorer) -> Scorer:
    """The records with the words of each field that needs them, where those are not there under its spellings."""
    fields, data = scorer.model.fields, scorer.data
    if any(map(_reads_nicknames, fields)):
        scorer = with_nicknames(engine, scorer)
    new = [i for i, field in enumerate(fields) if reads_words(field) and not _is_ready(field, scorer.words.get(i))]
    if not new:
        return scorer

    def words_of(i: int) -> Words:
        texts = respelled(engine, data.vocabularies[i], fields[i])
        nicknames = scorer.nicknames if _reads_nicknames(fields[i]) else None
        neighbours = find_neighbours(engine, data, i, fields[i], texts, nicknames) if fields[i].word_levels else None
        return Words(fields[i].spellings, texts, neighbours)

    words = dict(zip(new, engine.each(words_of, new), strict=True))
    records = {"left": scorer.left, "right": scorer.right}

    def add(side: str) -> Table:
        texts, outdated = {i: words[i].texts for i in new}, [i for i in new if i in scorer.words]
        return engine.table(
            "stages/score/with_respelled", side=side, records=records[side], texts=texts, outdated=outdated
        )

    left, right = engine.each(add, records)
    return dataclasses.replace(scorer, left=left, right=right, words={**scorer.words, **words})


def with_nicknames(engine: Builder, scorer: Scorer) -> Scorer:
    return scorer if scorer.nicknames else dataclasses.replace(scorer, nicknames=nickname_table(engine))


def reads_words(field: Field) -> bool:
    return bool(field.spellings or field.word_levels) or any(level.kind.is_respelled for level in field.similarities)


def _reads_nicknames(field: Field) -> bool:
    is_a_name = field.role in NAMES and bool(field.word_levels)
    return is_a_name or any(level.kind.name == "nickname" for level in field.similarities)


def _is_ready(field: Field, words: Words | None) -> bool:
    return words is not None and words.spellings == field.spellings and bool(words.neighbours or not field.word_levels)
