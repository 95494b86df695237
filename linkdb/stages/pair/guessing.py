"""With no links yet, guess at pairs of columns from their headers and from samples of their values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from linkdb.model.spec import NAMES
from linkdb.stages.pair.ages import as_proposal, births_from, is_age, may_be_birth
from linkdb.stages.pair.columns import Column, joined
from linkdb.stages.pair.equal import TRIMMINGS, ways_to_be_equal, with_whole_dates
from linkdb.stages.pair.evidence import equal_pairs
from linkdb.stages.pair.likeness import MIN_REPEATS, likeness
from linkdb.stages.pair.proposals import Names, Proposal, one_each
from linkdb.stages.pair.words import ROWS, in_order, is_whole, of_parts, word_keys
from linkdb.stages.prepare.role_words import header_words, is_about_another, is_vague

MIN_LIKENESS, MIN_LIKENESS_IF_AKIN = 0.6, 0.2
ROLE_BONUS, WORD_BONUS = 1.0, 0.1
"""What headers add to a guess's likeness, if they have one role or share a word."""
SINGULAR = (*NAMES, "birth_date", "age", "sex")
"""A person has one of each, so the headers suffice."""
AS_GOOD, TELLING_BITS = 0.9, 5
"""A column that tells this much is also tried with any other whose likeness is this near to its best."""
MIN_PART_LIKENESS, MIN_PART_BITS, MOST_PARTS = 0.5, 4, 4

# For speed.
MOST_GUESSES = 11
MOST_RIVALS, AMPLE_BITS = 3, 25
"""A column with more possible partners is not tried, if the others tell this much."""


class Guess(NamedTuple):
    proposal: Proposal
    likeness: float
    by_headers: bool
    """Whether the headers say so, in which case it stands if no links can check it."""

    @property
    def score(self) -> float:
        left, right = (set(header_words(column.names[0])) for column in (self.proposal.left, self.proposal.right))
        bonus = ROLE_BONUS if self.by_headers else WORD_BONUS * any(len(word) > 2 for word in left & right)
        return round((self.likeness + bonus) * self.proposal.plainness, 3)


def without_alike(
    left: Sequence[Column], right: Sequence[Column], namesakes: Sequence[Names]
) -> tuple[list[Column], list[Column]]:
    """The columns, less those of one name whose values are at all alike."""
    lefts, rights = ({column.label: column for column in columns} for columns in (left, right))
    for names in namesakes:
        one, other = lefts.get(names.left), rights.get(names.right)
        if one and other and likeness([one], [other])[0, 0] >= MIN_LIKENESS_IF_AKIN:
            del lefts[names.left], rights[names.right]
    return list(lefts.values()), list(rights.values())


def guess_columns(left: Sequence[Column], right: Sequence[Column]) -> tuple[list[Proposal], list[Proposal]]:
    """The guesses to fit on, the most promising first, and those that the headers bear out."""
    guesses = [*_by_values(left, right), *_wholes(left, right), *_wholes(right, left)]
    guesses += [*_ages(left, right), *_ages(right, left)]
    scores = {guess.proposal: guess.score for guess in guesses}
    best = list(one_each(sorted(scores, key=lambda proposal: (-scores[proposal], -proposal.bits))))
    to_reach = {use: AS_GOOD * scores[proposal] for proposal in best for use in proposal.uses}
    close = [each for each in scores if any(scores[each] >= to_reach[use] for use in each.uses & to_reach.keys())]
    rivals = Counter(use for proposal in close for use in proposal.uses)
    further = [each for each in close if each not in best and each.bits >= TELLING_BITS and each.form == "same"]

    def count_rivals(proposal: Proposal) -> int:
        return max(rivals[use] or 1 for use in proposal.uses)

    def promise(proposal: Proposal) -> float:
        return proposal.bits * scores.get(proposal, 1) / count_rivals(proposal)

    tried = sorted([*with_whole_dates(best), *further], key=promise, reverse=True)[:MOST_GUESSES]
    clear = [proposal for proposal in tried if count_rivals(proposal) <= MOST_RIVALS]
    tried = clear if sum(map(promise, clear)) >= AMPLE_BITS else tried
    by_headers = {guess.proposal for guess in guesses if guess.by_headers}
    return tried, list(with_whole_dates([proposal for proposal in best if proposal in by_headers]))


def quickened(tried: Sequence[Proposal]) -> list[Proposal]:
    """Most of a rough fit's time goes on near matches, and it seldom needs them to find some sure links."""

    def with_few_levels(proposal: Proposal) -> Proposal:
        levels = ("typo",) if is_whole(proposal.left) or proposal.left.role in NAMES else ()
        return replace(proposal, options=msgspec.structs.replace(proposal.options, levels=levels))

    return [proposal if proposal.options.within else with_few_levels(proposal) for proposal in tried]


def _by_values(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Guess]:
    for lefts, rights, form, trimming in ways_to_be_equal(left, right):
        if not lefts or not rights or trimming is TRIMMINGS[-1]:  # any two long numbers end alike
            continue
        for (i, j), alike in np.ndenumerate(likeness(lefts, rights, by_forms=not trimming)):
            one, other = lefts[i], rights[j]
            if alike < MIN_LIKENESS and (one.role is None or one.role != other.role):
                continue
            proposal = Proposal(one, other, form, steps=TRIMMINGS.index(trimming) if trimming else 0)
            is_singular = one.role in SINGULAR and one.kind == other.kind and form == "same"
            are_own = not any(is_about_another(column.names[0]) for column in (one, other))
            by_headers = proposal.has_one_role and are_own and (is_singular or alike >= MIN_LIKENESS_IF_AKIN)
            if (one.is_serial or other.is_serial) and not by_headers:  # a counter has values in common with anything
                continue
            if (by_headers or alike >= MIN_LIKENESS) and (form == "same" or one.is_derived or other.is_derived):
                yield Guess(proposal, alike, bool(by_headers))


def _wholes(ours: Sequence[Column], theirs: Sequence[Column]) -> Iterator[Guess]:
    """A whole holds each of its parts' words about as often as the part does."""
    wholes = list(filter(is_whole, ours))
    parts = [column for column in theirs if column.words and (column.bits >= MIN_PART_BITS or column.role in NAMES)]
    if not wholes or not parts:
        return
    parts.sort(key=lambda part: (part.kind != "text", -_filled(part)))
    keys = [word_keys(part, "column") for part in parts]
    within = equal_pairs(keys, keys)
    repeats = np.maximum(within.diagonal() - list(map(len, keys)), MIN_REPEATS)
    are_alike = within >= MIN_PART_LIKENESS * np.sqrt(np.outer(repeats, repeats))
    for whole, pairs in zip(wholes, equal_pairs([word_keys(whole, "column") for whole in wholes], keys), strict=True):
        if len(named := _named_parts(whole, parts)) > 1:
            yield Guess(_of_parts(whole, named), 1, by_headers=True)
            continue
        held = pairs / _filled(whole) / repeats * list(map(_filled, parts))
        chosen: list[int] = []
        for j, part in enumerate(parts):
            if held[j] >= MIN_PART_LIKENESS and _may_hold(whole, part) and not are_alike[j, chosen].any():
                chosen.append(j)
        if 1 < len(chosen) <= MOST_PARTS:
            yield Guess(_of_parts(whole, [parts[j] for j in chosen]), min(*held[chosen], 1), by_headers=False)


def _named_parts(whole: Column, parts: Sequence[Column]) -> list[Column]:
    """The parts of a person's name, if the headers say that this is one."""
    if whole.role != "full_name" and not is_vague(whole.label, "full_name"):
        return []
    names = (part for part in parts if part.role in NAMES or is_vague(part.label, "full_name"))
    return [part for part in names if not is_about_another(part.label)][:MOST_PARTS]


def _of_parts(whole: Column, parts: Sequence[Column]) -> Proposal:
    vocabularies = {part: frozenset[str]().union(*part.words) for part in parts}
    together = joined(in_order(whole, parts, lambda part, _: vocabularies[part]))
    return of_parts(whole, together, parts, in_links=False)


def _may_hold(whole: Column, part: Column) -> bool:
    """Streets have people's names too."""
    roles = {"full_name" if role in NAMES else role for role in (whole.role, part.role)} - {None}
    return len(roles) < 2 and (part.kind == "text" or "place" in roles)


def _filled(column: Column) -> int:
    return max(sum(map(bool, column.words[:ROWS])), 1)


def _ages(ours: Sequence[Column], theirs: Sequence[Column]) -> Iterator[Guess]:
    """By their headers. The age is at the date, or else the one day, that puts the births where the others lie."""
    others = [column for column in ours if column.role != "birth_date"]
    for age in (column for column in ours if column.role == "age" and is_age(column)):
        for birth in (column for column in theirs if column.role == "birth_date" and may_be_birth(column)):
            typical = replace(birth, numbers=np.full(len(age.numbers), birth.median))
            *at_dates, at_one_day = (each for each in births_from(age, typical, others) if len(each.values))
            gaps = {each: abs(each.median - birth.median) for each in at_dates}
            best = min(gaps, key=gaps.__getitem__, default=at_one_day)
            yield Guess(as_proposal(birth, best, in_links=False), 0, by_headers=bool(at_dates))
