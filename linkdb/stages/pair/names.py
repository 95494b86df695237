"""A full name that is always written one way is cut in two, so that a shared forename is not a shared surname."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from linkdb.model.spec import FieldSpec, Role
from linkdb.stages.pair.columns import Column, joined
from linkdb.stages.pair.evidence import of_words
from linkdb.stages.pair.proposals import Proposal, by_side
from linkdb.stages.pair.sampling import words_in
from linkdb.stages.pair.words import ROWS
from linkdb.stages.prepare.role_words import listed_words

CUTS = (
    "^([^,]*),(.*)$",
    "^([^ ]+) (.*)$",
    "^(.*) ([^ ]+)$",
    "^([^ ]+ +[^ ]+) (.*)$",
    "^(.*) ([^ ]+ +[^ ]+)$",
)
"""At a comma, after the first word or two, or before the last."""
MOST_MISPLACED = 0.08
"""The share of the links in which a cut may put a word on the wrong side."""
MIN_BITS = 3.5
"""A part with less variety is a title or a particle, such as van."""
MIN_FAMILIAR = 0.03
"""Of the words of a part with no telling header, for it to be the forename."""


def with_names_cut(proposals: Sequence[Proposal], by_name: Mapping[str, Mapping[str, Column]]) -> Iterator[Proposal]:
    for proposal in proposals:
        whole, together = sorted((proposal.left, proposal.right), key=lambda column: len(column.names))
        if proposal.form == "parts" and whole.kind == "text" and proposal.options.role != "place":
            yield from _cut(whole, [by_name[together.side][name] for name in together.names]) or [proposal]
        else:
            yield proposal


def _cut(whole: Column, parts: Sequence[Column]) -> list[Proposal]:
    halves = [(_together(parts[:n]), _together(parts[n:])) for n in range(1, len(parts))]
    pieces = [_pieces(whole, pattern) for pattern in CUTS]
    options = [(own, cut, roles) for own in halves if (roles := _roles(*own)) for cut in pieces]
    if not options:
        return []
    own, cut, roles = min(options, key=lambda option: _misplaced(whole, *option[:2]))
    if _misplaced(whole, own, cut) > MOST_MISPLACED:
        return []
    proposals = []
    for half, piece, role in zip(own, cut, roles, strict=True):
        piece = replace(piece, label=f"the {role} in {whole.label}")
        proposals.append(Proposal(*by_side(half, piece), "cut", of_words(half, piece), FieldSpec(role=role)))
    return proposals


def _together(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    roles = {part.role for part in parts} - {None}
    return replace(joined(parts), role=roles.pop() if len(roles) == 1 else "full_name" if roles else None)


def _pieces(whole: Column, pattern: str) -> tuple[Column, Column]:
    found = [re.match(pattern, text) for text in whole.texts]

    def piece(group: int) -> Column:
        texts = [match[group].strip() if match else "" for match in found]
        sql = f"regexp_extract({whole.sql}, '{pattern}', {group})"
        return replace(whole, sql=sql, texts=texts, words=[frozenset(words_in(text)) for text in texts])

    return piece(1), piece(2)


def _misplaced(whole: Column, halves: tuple[Column, Column], pieces: tuple[Column, Column]) -> float:
    rows = [row for row, words in enumerate(whole.words[:ROWS]) if words]
    lost = (
        any(half.words[row] & whole.words[row] - piece.words[row] for half, piece in zip(halves, pieces, strict=True))
        for row in rows
    )
    return sum(lost) / max(len(rows), 1)


def _roles(first: Column, second: Column) -> tuple[Role, Role] | None:
    """By their headers, or else by the well-known forenames among their words."""
    if min(first.bits, second.bits) < MIN_BITS:
        return None
    orders: list[tuple[Role, Role]] = [("forename", "surname"), ("surname", "forename")]
    fitting = [order for order in orders if first.role in (None, order[0]) and second.role in (None, order[1])]
    if len(fitting) < len(orders):
        return next(iter(fitting), None)
    known = listed_words("forename", "values")
    shares = [sum(bool(words & known) for words in half.words) / len(half.words) for half in (first, second)]
    if max(shares) < max(MIN_FAMILIAR, 3 * min(shares)):
        return None
    return orders[shares[1] > shares[0]]
