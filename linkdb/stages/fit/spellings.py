"""Spellings: the words that likely matches often exchange, as Rd and Road, or add and drop, as Ltd."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise, product

from linkdb.engines import Engine, Table
from linkdb.model.levels import GENERATIONS
from linkdb.stages.prepare.encoding import NEARLY_ALL
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.words.neighbours import LONGEST_WITH_TRIGRAMS
from linkdb.stages.words.spelling import accents

LEAST_PROBABILITY = 0.5
LEAST_MATCHES = 10
"""So many people's matches must show a spelling. Then it is no accident, and a saved model holds no rare word."""
MOST_EXCHANGES = 9
"""A match that differs in more pairs of words does not show which stands for which."""
LEAST_OF_VARIANT, LEAST_OF_ABBREVIATION, LEAST_OF_USUAL = 0.6, 0.2, 0.1
"""Of the matches in which only one record has a word, the share that have the other word in its place. A variant needs
less if it starts as the usual form does, since the first matches found may be with names that lack both."""
OVER_CHANCE = 2
"""Two words must meet this many times as often as by chance, or a word that one table adds would stand for all."""
LEAST_DROPPED, MOST_KAPPA = 0.03, 0.3
"""A word is dropped if only one record has it in this share of the matches, and the two agree on it little more than by
chance, as Cohen's kappa measures. A colour that is often left out still tells two products apart."""
CODE = re.compile(rf"\d.*|[a-z]|{GENERATIONS}")
LEAST_CHANGE = 0.15
"""New spellings mean finding each value's neighbours again, so they must bear on this share of the matches."""

Spellings = Mapping[int, dict[str, str]]
"""For each field, the usual form of each variant."""
Words = frozenset[str]
Pairs = Sequence[tuple[Words, Words]]


def learn_spellings(engine: Engine, scorer: Scorer, known: Spellings, likely: Table) -> dict[int, dict[str, str]]:
    """The spellings of the same fields again. Those that are `known` stand, unless the new ones do much better."""
    varied = [j for j in scorer.data.by_values if not scorer.data.profiles[j].is_group]
    rows = engine.rows(
        "stages/fit/likely_texts",
        scorer=scorer,
        fields=list(known),
        free_texts=list(scorer.neighbours),
        varied=varied,
        pairs=likely,
        least_probability=LEAST_PROBABILITY,
        longest=LONGEST_WITH_TRIGRAMS,
        accents=accents(),
    )
    pairs, heard = defaultdict(list), set[tuple[object, ...]]()
    for i, left, right, *codes, right_record in rows:
        # One person's many records speak once. Their value is the same, and has several words or another beside it.
        beside = [(j, code) for j, code in zip(varied, codes, strict=True) if j != i and code is not None]
        voices = {(i, left, right, other) for other in (beside if beside and " " not in left else [None])}
        if heard.isdisjoint(speakers := {(i, right_record), *voices}):
            heard |= speakers
            pairs[i].append((_words(left, beside=right), _words(right, beside=left)))
    return {i: _better(before, spellings_in(pairs[i]), pairs[i]) for i, before in known.items()}


def _words(text: str, beside: str) -> Words:
    """Two words that the other text writes as one are one here too, or each would seem to have been dropped."""
    words, others = text.split(), set(beside.split())
    split = [(first, second) for first, second in pairwise(words) if first + second in others]
    return frozenset(words).difference(*split).union(map("".join, split))


def _better(before: dict[str, str], now: dict[str, str], pairs: Pairs) -> dict[str, str]:
    changed = set[str]().union(*set(map(frozenset, before.items())) ^ set(map(frozenset, now.items())))
    affected = sum(not changed.isdisjoint(left ^ right) for left, right in pairs)
    return now if not before or affected > LEAST_CHANGE * len(pairs) else before


def spellings_in(pairs: Pairs) -> dict[str, str]:
    """The commonest first."""
    exchanged = _exchanged(pairs)

    def usual(words: Words) -> Words:
        return frozenset(exchanged.get(word, word) for word in words)

    dropped = _dropped([(usual(left), usual(right)) for left, right in pairs])
    spellings = {word: "" if other in dropped else other for word, other in exchanged.items()}
    spellings |= dict.fromkeys(dropped, "")
    unshared = _unshared(pairs)
    return dict(sorted(spellings.items(), key=lambda item: (-unshared[item[0]], item[0])))


def _exchanged(pairs: Pairs) -> dict[str, str]:
    exchanges: Counter[tuple[str, ...]] = Counter()
    for left, right in pairs:
        if len(left - right) * len(right - left) <= MOST_EXCHANGES:
            exchanges.update(tuple(sorted(words)) for words in product(left - right, right - left))
    unshared, held = _unshared(pairs), _held(pairs)
    usual_forms: dict[str, str] = {}
    for words, matches in sorted(exchanges.items(), key=_surest_first):
        if matches < LEAST_MATCHES:
            continue
        variant, usual = sorted(words, key=lambda word: (held[word], len(word)))
        least_share = LEAST_OF_ABBREVIATION if variant[0] == usual[0] else LEAST_OF_VARIANT
        by_chance = unshared[variant] * unshared[usual] / len(pairs)
        is_typical = matches >= max(least_share * unshared[variant], LEAST_OF_USUAL * unshared[usual])
        is_free = variant not in (*usual_forms, *usual_forms.values())
        is_beyond_chance = matches >= min(OVER_CHANCE * by_chance, NEARLY_ALL * max(unshared[variant], unshared[usual]))
        if is_typical and is_beyond_chance and is_free and not _is_code(variant):
            usual_forms[variant] = usual_forms.get(usual, usual)
    return usual_forms


def _surest_first(exchange: tuple[tuple[str, ...], int]) -> tuple[bool, int, tuple[str, ...]]:
    """Where two words of one value change at once, each goes with the other that starts as it does."""
    words, matches = exchange
    return words[0][0] != words[1][0], -matches, words


def _dropped(pairs: Pairs) -> set[str]:
    """Two values that share no word show nothing that was added."""
    pairs = [(left, right) for left, right in pairs if left & right]
    on_left, on_right = (Counter(word for pair in pairs for word in pair[side]) for side in (0, 1))

    def kappa(word: str, unshared: int) -> float:
        by_chance = on_left[word] + on_right[word] - 2 * on_left[word] * on_right[word] / len(pairs)
        return 1 - unshared / by_chance

    least = max(LEAST_MATCHES, LEAST_DROPPED * len(pairs))
    unshared = _unshared(pairs).items()
    return {word for word, n in unshared if n >= least and kappa(word, n) <= MOST_KAPPA and not _is_code(word)}


def _is_code(word: str) -> bool:
    """Numbers, initials and suffixes such as Jr are never respelled."""
    return bool(CODE.fullmatch(word))


def _unshared(pairs: Pairs) -> Counter[str]:
    return Counter(word for left, right in pairs for word in left ^ right)


def _held(pairs: Pairs) -> Counter[str]:
    return Counter(word for left, right in pairs for word in left | right)
