"""Columns that share words: two spellings of one text, or a whole such as a name or an address against its parts."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import numpy as np

from linkdb.model.spec import NAMES, FieldSpec, Role
from linkdb.stages.pair.columns import Column, Keys, joined
from linkdb.stages.pair.evidence import equal_pairs, of_words, shared_words
from linkdb.stages.pair.proposals import Proposal, by_side
from linkdb.stages.pair.sampling import words_in
from linkdb.stages.score.weights import Floats

MIN_HELD = 0.25
"""The share of a column's words that the other must have beyond chance, for the two to be looked at."""
MIN_GAIN = 0.02
"""A further part must add this much to the share of words that the whole and its parts have in common."""
MIN_WORDS = 1.3
"""A whole has at least so many words on average."""

# For speed.
ROWS = 600


def alike_in_links(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Proposal]:
    lefts, rights = ([column for column in columns if column.words] for columns in (left, right))
    if not any(column.kind == "text" for column in (*lefts, *rights)) or not lefts or not rights:
        return
    rows = min(len(lefts[0].words), ROWS)
    shared = equal_pairs(*([word_keys(column, "row") for column in columns] for columns in (lefts, rights)))
    shared -= equal_pairs(*([word_keys(column, "column") for column in columns] for columns in (lefts, rights))) / rows
    for wholes, parts, in_common in ((lefts, rights, shared), (rights, lefts, shared.T)):
        sizes = np.array([max(sum(map(len, part.words[:ROWS])), 1) for part in parts])
        for whole, counts in zip(wholes, in_common, strict=True):
            if whole.kind != "text":
                continue
            held = [parts[j] for j in np.argsort(-counts, kind="stable") if counts[j] >= MIN_HELD * sizes[j] / 2]
            for part in held:
                if part.kind == "text":
                    yield Proposal(*by_side(whole, part), "same", of_words(whole, part))
            if is_whole(whole) and len(chosen := _parts_that_add(whole, held)) > 1:
                together = joined(in_order(whole, chosen, lambda part, row: part.words[row]))
                yield of_parts(whole, together, chosen, in_links=True)


def of_parts(whole: Column, together: Column, parts: Sequence[Column], in_links: bool) -> Proposal:
    evidence = of_words(whole, together) if in_links else None
    return Proposal(*by_side(whole, together), "parts", evidence, FieldSpec(role=_role(whole, parts)))


def is_whole(column: Column) -> bool:
    texts = list(filter(None, column.texts[:ROWS]))
    return column.kind == "text" and sum(len(re.findall(r"[^ ,/-]+", text)) for text in texts) >= MIN_WORDS * len(texts)


def word_keys(column: Column, within: Literal["row", "column"]) -> Keys:
    """Equal words have equal keys within the same row, or anywhere in the column."""
    rows = enumerate(column.words[:ROWS])
    return np.array([hash((within == "row" and row, word)) for row, words in rows for word in words], np.int64)


def in_order(whole: Column, parts: Sequence[Column], words_of: Callable[[Column, int], frozenset[str]]) -> list[Column]:
    """By where their words stand in the whole."""
    rows = [words_in(text) for text in whole.texts[:ROWS]]

    def position(part: Column) -> float:
        places = [n for row, words in enumerate(rows) for n, word in enumerate(words) if word in words_of(part, row)]
        return sum(places) / max(len(places), 1)

    return sorted(parts, key=position)


def _parts_that_add(whole: Column, held: Sequence[Column]) -> list[Column]:
    chosen: list[Column] = []
    words, best = [frozenset[str]()] * min(len(whole.words), ROWS), 0.0
    for part in held:
        more = [own | new for own, new in zip(words, part.words, strict=False)]
        share = _mean(shared_words(whole.words[:ROWS], more))
        if share >= best + MIN_GAIN and not any(_are_alternatives(whole, part, other) for other in chosen):
            chosen, words, best = [*chosen, part], more, share
    return chosen


def _are_alternatives(whole: Column, part: Column, other: Column) -> bool:
    """Whether the whole holds one or the other, as it does a current and a previous address, and seldom both."""
    rows = [row for row in zip(whole.words[:ROWS], part.words, other.words, strict=False) if all(row)]
    held = [(len(words & own) > len(own) / 2, len(words & theirs) > len(theirs) / 2) for words, own, theirs in rows]
    return bool(held) and sum(map(all, held)) <= min(sum(own for own, _ in held), sum(theirs for _, theirs in held)) / 2


def _role(whole: Column, parts: Sequence[Column]) -> Role | None:
    """Left to itself, a field would take the role of one of its parts."""
    roles = {whole.role, *(part.role for part in parts)}
    return "place" if "place" in roles else "full_name" if roles & set(NAMES) else None


def _mean(shares: Floats) -> float:
    return float(np.nan_to_num(shares).mean())
