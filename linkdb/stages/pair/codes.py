"""Two codings of one thing, such as 1 and 2 against Male and Female."""

import math
from collections import Counter
from dataclasses import replace

from linkdb.model.pairings import COMMON_CODE_LINKS
from linkdb.model.spec import IDENTIFYING, FieldSpec
from linkdb.stages.pair.columns import Column
from linkdb.stages.pair.evidence import of_keys
from linkdb.stages.pair.proposals import Proposal
from linkdb.stages.prepare.role_words import listed_words
from linkdb.stages.prepare.roles import MIN_FAMILIAR_SHARE
from linkdb.stages.prepare.values import FEW_VALUES

MIN_LINKS = 3
"""So many links must show a code's translation. Fewer could be errors, and the code could be one person's."""
MIN_TRANSLATED = 0.3
"""The share of the links whose codes are common enough for that."""
MIN_GAIN = 0.05
"""This share of the links must agree only in translation."""
MIN_LIKELY_SHARE, MIN_MERGED_SHARE = 0.25, 0.8
"""Of a code's links, for it to take a translation that is free, and one that another code already has."""
MIN_SHARED = 0.1
"""If this share of the links agree as they are, the tables have one coding, in which a few values are respelled."""

Cells = Counter[tuple[str, str]]
"""The links that show each code with each meaning."""


def translation(left: Column, right: Column) -> Proposal | None:
    """The side that has more codes takes the other's. Its evidence counts only one code for each translation."""
    if "date" in (left.kind, right.kind) or _is_personal(left) or _is_personal(right):
        return None
    meant, coded = sorted((left, right), key=lambda column: (not column.is_derived, _count_codes(column)))
    cells = Counter(pair for pair in zip(coded.texts, meant.texts, strict=True) if all(pair))
    totals = Counter(code for code, _ in cells.elements())
    one_to_one, merged = _match_codes(cells, totals)
    meanings = one_to_one | merged
    as_they_are = sum(links for (code, meaning), links in cells.items() if code == meaning) / max(cells.total(), 1)
    translated = sum(cells[cell] for cell in meanings.items()) / max(cells.total(), 1)
    changed = {code: meaning for code, meaning in meanings.items() if code != meaning}
    if sum(cells[cell] for cell in changed.items()) <= MIN_GAIN * cells.total():
        return None

    if as_they_are >= MIN_SHARED and changed.keys().isdisjoint(meant.texts):
        meanings, options = changed, FieldSpec(recode=_as_written(changed, coded, meant))
        texts = [changed.get(code, code) for code in coded.texts]
    elif len(one_to_one) > 1 and translated >= max(MIN_TRANSLATED, as_they_are + MIN_GAIN):
        codes = _as_written(meanings, coded, meant)
        options = FieldSpec(
            kind="category", left_codes=codes if coded is left else {}, right_codes=codes if coded is right else {}
        )
        texts = [one_to_one.get(code, "no translation") if totals[code] >= MIN_LINKS else "" for code in coded.texts]
    else:
        return None
    evidence = of_keys(replace(coded, texts=texts).keys, meant.keys)
    common = {code: meaning for code, meaning in meanings.items() if cells[code, meaning] >= COMMON_CODE_LINKS}
    return Proposal(
        left,
        right,
        "codes",
        evidence,
        options,
        tuning=len(meanings) * math.log(len(meant.shares)),
        steps=1,
        common_codes=_as_written(common, coded, meant) if len(meanings) <= FEW_VALUES else {},
    )


def _is_personal(column: Column) -> bool:
    """A table of names and their pseudonyms is no coding. It must not end up in a model."""
    if column.role in (*IDENTIFYING, "surname", "contact"):
        return True
    names = listed_words("forename", "values") | listed_words("surname", "values")
    commonest = [text for text, _ in Counter(filter(None, column.texts)).most_common(40)]
    return len(commonest) > FEW_VALUES and sum(text in names for text in commonest) >= MIN_FAMILIAR_SHARE * len(
        commonest
    )


def _count_codes(column: Column) -> int:
    return sum(count >= MIN_LINKS for count in Counter(filter(None, column.texts)).values())


def _match_codes(cells: Cells, totals: Counter[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The fullest cells first: those whose translation is still free, and then those that share one."""
    one_to_one: dict[str, str] = {}
    taken: set[str] = set()
    full = sorted((cell for cell, links in cells.items() if links >= MIN_LINKS), key=lambda cell: (-cells[cell], cell))
    for code, meaning in full:
        # Among a few codes, a rare one whose links are mostly errors takes the translation that is left.
        is_likely = len(totals) <= FEW_VALUES or cells[code, meaning] >= MIN_LIKELY_SHARE * totals[code]
        if code not in one_to_one and meaning not in taken and is_likely:
            one_to_one[code] = meaning
            taken.add(meaning)
    merged = {code: meaning for code, meaning in full if cells[code, meaning] >= MIN_MERGED_SHARE * totals[code]}
    return one_to_one, merged


def _as_written(meanings: dict[str, str], coded: Column, meant: Column) -> dict[str, str | int]:
    in_order = sorted(meanings, key=lambda code: (len(code) * (coded.kind == "number"), code))
    return {coded.written[code]: meant.written.get(meanings[code], meanings[code]) for code in in_order}
