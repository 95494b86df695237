"""With no links yet, guess at pairs of columns from their headers and from samples of their values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from linkdb.model.spec import NAMES
from linkdb.stages.pair.ages import as_proposal, births_from, is_age, may_be_birth
from linkdb.stages.pair.columns import Column, Keys, joined
from linkdb.stages.pair.equal import ways_to_be_equal, with_whole_dates
from linkdb.stages.pair.evidence import equal_pairs
from linkdb.stages.pair.proposals import DERIVED, Proposal, one_each
from linkdb.stages.pair.words import ROWS, in_order, is_whole, of_parts, word_keys
from linkdb.stages.prepare.role_words import is_about_another, is_vague
from linkdb.stages.score.weights import Floats

MIN_LIKENESS, MIN_LIKENESS_OF_A_ROLE = 0.6, 0.2
ROLE_BONUS, WORD_BONUS = 1.0, 0.1
"""What akin headers add to a guess's likeness."""
SINGULAR = (*NAMES, "birth_date", "age", "sex")
"""A person has one of each, so the headers suffice."""
MIN_REPEATS = 20
"""With fewer pairs of equal values in a sample, only the values' forms can be compared."""
AS_GOOD, TELLING_BITS = 0.9, 5
"""A column that tells this much is also tried with any other whose likeness is this near to its best."""
MOST_GUESSES = 16
MIN_PART_LIKENESS, MIN_PART_BITS, MOST_PARTS = 0.5, 4, 4


class Guess(NamedTuple):
    proposal: Proposal
    likeness: float
    by_headers: bool
    """Whether the headers say so, in which case it stands if no links can check it."""

    @property
    def score(self) -> float:
        bonus = ROLE_BONUS if self.by_headers else WORD_BONUS * self.proposal.is_akin
        return (min(self.likeness, 1) + bonus) * (1 if self.proposal.form == "same" else DERIVED)


def guess_columns(left: Sequence[Column], right: Sequence[Column]) -> tuple[list[Proposal], list[Proposal]]:
    """The guesses to fit on, and those of them that the headers bear out."""
    guesses = [*_by_values(left, right), *_wholes(left, right), *_wholes(right, left)]
    guesses += [*_ages(left, right), *_ages(right, left)]
    guesses.sort(key=lambda guess: (-round(guess.score, 2), -guess.proposal.bits))
    scores = {id(guess.proposal): guess.score for guess in guesses}
    best = list(one_each(guess.proposal for guess in guesses))
    score_of = {use: scores[id(proposal)] for proposal in best for use in proposal.uses}

    close = [guess for guess in guesses if any(guess.score >= AS_GOOD * score_of.get(use, 9) for use in guess.proposal.uses)]
    rivals = Counter(use for guess in close for use in guess.proposal.uses)
    chosen = {id(proposal) for proposal in best}
    further = [
        guess.proposal
        for guess in close
        if id(guess.proposal) not in chosen and guess.proposal.bits >= TELLING_BITS and guess.proposal.form != "digits"
    ]
    by_headers = [guess.proposal for guess in guesses if guess.by_headers and id(guess.proposal) in chosen]

    def promise(proposal: Proposal) -> float:
        return proposal.bits * scores.get(id(proposal), 1) / max(rivals[use] or 1 for use in proposal.uses)

    tried = sorted([*with_whole_dates(best), *further], key=promise, reverse=True)[:MOST_GUESSES]
    return tried, list(with_whole_dates(by_headers))


def _by_values(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Guess]:
    for lefts, rights, form in ways_to_be_equal(left, right):
        if not lefts or not rights:
            continue
        for (i, j), likeness in np.ndenumerate(_likeness(lefts, rights)):
            one, other = lefts[i], rights[j]
            if form != "same" and not (one.is_derived or other.is_derived):
                continue
            proposal = Proposal(one, other, form)
            is_singular = one.role in SINGULAR and one.kind == other.kind and form == "same"
            are_own = not any(is_about_another(column.names[0]) for column in (one, other))
            by_headers = proposal.has_one_role and are_own and (is_singular or likeness >= MIN_LIKENESS_OF_A_ROLE)
            if by_headers or likeness >= MIN_LIKENESS:
                yield Guess(proposal, likeness, by_headers)


def _likeness(left: Sequence[Column], right: Sequence[Column]) -> Floats:
    """From 0 to about 1: the cosine of two columns' shares of each value or, if values seldom repeat, of each form."""
    by_values, repeats = _cosines(*([column.keys for column in columns] for columns in (left, right)))
    by_forms, _ = _cosines(*([_forms(column) for column in columns] for columns in (left, right)))
    return np.where(repeats >= MIN_REPEATS, by_values, np.maximum(AS_GOOD * by_forms, np.minimum(by_values, 1)))


def _cosines(left: Sequence[Keys], right: Sequence[Keys]) -> tuple[Floats, Floats]:
    """And for each two, the lesser number of equal pairs within one."""
    (left_sizes, left_repeats), (right_sizes, right_repeats) = (np.array(list(map(_repeats, own))).T for own in (left, right))
    left_u, right_u = (np.maximum(repeats, sizes / 10 / MIN_REPEATS) / np.maximum(sizes * (sizes - 1) / 2, 1) for sizes, repeats in ((left_sizes, left_repeats), (right_sizes, right_repeats)))
    across = equal_pairs(left, right) / np.maximum(np.outer(left_sizes, right_sizes), 1)
    return across / np.sqrt(np.maximum(np.outer(left_u, right_u), 1e-24)), np.maximum.outer(left_repeats, right_repeats)


def _repeats(keys: Keys) -> tuple[int, int]:
    """The values, and the pairs of them that are equal."""
    counts = np.unique(keys[keys != 0], return_counts=True)[1]
    return int(counts.sum()), int(counts @ (counts - 1)) // 2


def _forms(column: Column) -> Keys:
    """A date's year, a number's size and first digit, or a text's pattern of letters and digits."""
    if column.kind == "date":
        return np.nan_to_num(column.numbers // 365 + 10**6).astype(np.int64)
    texts = column.texts[:ROWS]
    if column.kind == "number" or all(text.isdigit() for text in texts if text):
        return np.array([hash((len(text), text[0])) if text else 0 for text in texts])
    return np.array([hash(re.sub(r"\d", "9", re.sub(r"[^\W\d]+", "a", text))) for text in texts])


def _wholes(wholes: Sequence[Column], others: Sequence[Column]) -> Iterator[Guess]:
    """A whole holds its parts' words about as often as they do themselves."""
    wholes = [column for column in wholes if is_whole(column)]
    parts = [column for column in others if column.words and (column.bits >= MIN_PART_BITS or column.role in NAMES)]
    if not wholes or not parts:
        return
    keys = [word_keys(part, "column") for part in parts]
    within = equal_pairs(keys, keys)
    repeats = within.diagonal() - [len(own) for own in keys]
    for whole, pairs in zip(wholes, equal_pairs([word_keys(whole, "column") for whole in wholes], keys), strict=True):
        likeness = pairs / _filled(whole) / np.maximum(repeats, MIN_REPEATS) * list(map(_filled, parts))
        is_name = whole.role == "full_name" or is_vague(whole.label, "full_name")
        named = [j for j, part in enumerate(parts) if is_name and part.role in NAMES and not is_about_another(part.label)]
        by_headers = len({parts[j].role for j in named}) > 1 or len(named) > 1
        held = [j for j, part in enumerate(parts) if likeness[j] >= MIN_PART_LIKENESS and _may_hold(whole, part)]
        chosen: list[int] = []
        for j in sorted(held, key=lambda j: (parts[j].kind != "text", -_filled(parts[j]))):
            if all(within[j, k] < MIN_PART_LIKENESS * np.sqrt(repeats[j] * repeats[k]) for k in chosen):
                chosen.append(j)
        chosen = (named if by_headers else chosen)[:MOST_PARTS]
        if len(chosen) > 1:
            own = [parts[j] for j in chosen]
            vocabularies = {part: frozenset[str]().union(*part.words) for part in own}
            together = joined(in_order(whole, own, partial(lambda known, part, _: known[part], vocabularies)))
            yield Guess(of_parts(whole, together, own, in_links=False), 1 if by_headers else likeness[chosen].min(), by_headers)


def _may_hold(whole: Column, part: Column) -> bool:
    """Streets have people's names too."""
    roles = {"full_name" if role in NAMES else role for role in (whole.role, part.role)} - {None}
    return len(roles) < 2 and (part.kind == "text" or "place" in roles)


def _filled(column: Column) -> int:
    return max(sum(map(bool, column.words[:ROWS])), 1)


def _ages(ours: Sequence[Column], theirs: Sequence[Column]) -> Iterator[Guess]:
    """By their headers. The age is taken at the date, or the one day, that puts the births where the others lie."""
    for age in (column for column in ours if column.role == "age" and is_age(column)):
        for birth in (column for column in theirs if column.role == "birth_date" and may_be_birth(column)):
            typical = replace(birth, numbers=np.full(len(age.numbers), birth.median))
            dates = [column for column in ours if column.role != "birth_date"]
            *at_dates, at_one_day = births_from(age, typical, dates)
            at_dates = [each for each in at_dates if len(each.values)]
            best = min(at_dates, key=lambda each: abs(each.median - birth.median), default=at_one_day)
            yield Guess(as_proposal(birth, best, in_links=False), 0, by_headers=bool(at_dates))
