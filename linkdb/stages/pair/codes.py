"""Two codings of one thing, such as 1 and 2 against Male and Female."""

import math
from collections import Counter
from dataclasses import replace

from linkdb.model.pairings import COMMON_CODE_LINKS, SHOWN_CODES
from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.columns import Column
from linkdb.stages.pair.evidence import of_keys
from linkdb.stages.pair.proposals import Proposal

MIN_LINKS = 3
"""So many links must show a code's translation. Fewer could be errors, and the code could be one person's."""
MIN_TRANSLATED = 0.3
"""The share of the links whose codes are common enough for that."""
MIN_GAIN = 0.05
"""This share of the links must agree only in translation."""
MIN_MERGED_SHARE = 0.8
"""A further code takes a translation that another already has if this share of its links show that."""


def translation(left: Column, right: Column) -> Proposal | None:
    """The side that has more codes takes the other's. Its evidence counts only one code for each translation."""
    if "date" in (left.kind, right.kind):
        return None
    coded, meant = (left, right) if _count_codes(left) > _count_codes(right) else (right, left)
    cells = Counter(pair for pair in zip(coded.texts, meant.texts, strict=True) if all(pair))
    totals: Counter[str] = Counter()
    for (code, _), links in cells.items():
        totals[code] += links
    common = {code for code, links in totals.items() if links >= MIN_LINKS}
    if sum(totals[code] for code in common) < MIN_TRANSLATED * totals.total():
        return None

    one_to_one, merged = _match_codes(cells, totals)
    meanings = one_to_one | merged
    as_they_are = sum(links for (code, meaning), links in cells.items() if code == meaning)
    if len(one_to_one) < 2 or sum(map(cells.__getitem__, meanings.items())) < as_they_are + MIN_GAIN * cells.total():
        return None
    texts = [one_to_one.get(code, "no translation") if code in common else "" for code in coded.texts]
    evidence = of_keys(replace(coded, texts=texts).keys, meant.keys)
    codes = {coded.written[code].strip(): meant.written[meaning].strip() for code, meaning in meanings.items()}
    shown = [
        own for own, cell in zip(codes.items(), meanings.items(), strict=False) if cells[cell] >= COMMON_CODE_LINKS
    ]
    options = FieldSpec(kind="category", **{f"{coded.side}_codes": codes})  # type: ignore[arg-type]
    return Proposal(
        left,
        right,
        "codes",
        evidence,
        options,
        tuning=len(one_to_one) * math.log(len(meant.shares)),
        steps=1,
        common_codes=tuple(shown[:SHOWN_CODES]),
    )


def _count_codes(column: Column) -> int:
    return int((column.shares * (column.keys != 0).sum() >= MIN_LINKS - 0.5).sum())


def _match_codes(cells: Counter[tuple[str, str]], totals: Counter[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The fullest cells first: those whose translation is still free, and then those that share one."""
    one_to_one: dict[str, str] = {}
    taken: set[str] = set()
    full = sorted((cell for cell, links in cells.items() if links >= MIN_LINKS), key=lambda cell: (-cells[cell], cell))
    is_few = len(totals) <= 10
    for code, meaning in full:
        # Where a rare code's links are mostly errors, it takes the one translation that is left.
        is_likely = is_few or cells[code, meaning] >= totals[code] / 4
        if code not in one_to_one and meaning not in taken and is_likely:
            one_to_one[code] = meaning
            taken.add(meaning)
    merged = {code: meaning for code, meaning in full if cells[code, meaning] >= MIN_MERGED_SHARE * totals[code]}
    return one_to_one, merged
