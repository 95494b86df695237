"""Classes of look-alikes for free text: two different things that are alike in one field of it, the class's anchor.

Such pairs tend to agree on other fields too, as two flats do on their postcode and two volumes on their author. So
each class learns how often it has each other field in common, and that field then says little in favour of a match.
"""

from collections.abc import Iterator
from statistics import fmean

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.model.model import AGREE, Field, Lookalike, Model, rounded
from linkdb.stages.fit.free_text import is_address, is_unlike_title, title_of
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.patterns import stranger_shares
from linkdb.stages.score.weights import Floats

MOST_ANCHORS = 4
"""Each class takes time. The fields with most values get one."""
FIRST_MEMBERS, FIRST_SHARED = 0.9, 0.8
"""At the start: the share of strangers at the anchor's levels that are in the class, and that share a field.
Both are high, or EM's first rounds would give the class's pairs to the matches, which would keep them."""
FIRST_EDITIONS, FIRST_SHARED_BY_EDITIONS = 0.2, 0.3
"""The same for things of one title: their pairs for each match, and the share that have a field in common."""
MOST_SHARED_BY_EDITIONS = 0.02
"""After the start, they differ as strangers do on all but two fields."""
LEAST_DETAILS = 3
"""With fewer fields to differ on at once, they could not be told from matches that have errors."""
AS_MATCHES = 0.9
"""A class that has the average field in common this often cannot be told from the matches by those fields."""
NO_MEMBERS = 1e-4
"""The ratio at a level that the class never takes."""


def text_classes(model: Model, data: PreparedTables) -> Iterator[Lookalike]:
    """Siblings are alike in the title, and associates in another field, with titles that are not."""
    title = title_of(data)
    if title is None:
        return
    names = [field.name for field in model.fields]
    if sum(field.role == "none" for field in model.fields) >= LEAST_DETAILS:
        shared = dict.fromkeys(names, FIRST_SHARED_BY_EDITIONS) | {names[title]: 1.0}
        yield Lookalike("editions", rounded(FIRST_EDITIONS * model.match_rate), shared)
    others = [i for i in reversed(data.by_values) if model.fields[i].word_levels and i != title]
    for anchor in [title, *others][:MOST_ANCHORS]:
        own: dict[str, tuple[float, ...]] = dict.fromkeys((names[anchor], names[title]), ())
        if shared := {name: FIRST_SHARED for name in names if name not in own}:
            lookalike = Lookalike("siblings" if anchor == title else "associates", 1, shared, own)
            strangers = stranger_shares(model.fields[anchor], data.profiles[anchor].u)
            members = FIRST_MEMBERS * strangers[_levels(model, data, lookalike)].sum()
            yield replace(lookalike, rate=rounded(members * data.right.rows))


def as_editions(shared: dict[str, float]) -> dict[str, float]:
    """They may have the title and its maker in common. If they could share more, they would take the noisy matches."""
    title, maker = sorted(shared, key=lambda name: -shared[name])[:2]
    if shared[maker] < 2 * FIRST_SHARED_BY_EDITIONS:  # none has shown yet
        return shared
    return {
        name: share if name in (title, maker) else min(share, MOST_SHARED_BY_EDITIONS) for name, share in shared.items()
    }


def anchor_ratios(model: Model, data: PreparedTables, lookalike: Lookalike, ratios: Floats) -> tuple[float, ...]:
    """These ratios, at those levels of its anchor that the class can take."""
    return tuple(map(rounded, np.clip(ratios * _levels(model, data, lookalike), NO_MEMBERS, 1e12)))


def first_text_ratios(model: Model, data: PreparedTables, lookalike: Lookalike, field: Field) -> tuple[float, ...]:
    """Those on its anchor, or on the title of associates, which stay as they are."""
    if field.name != lookalike.anchor:
        return (NO_MEMBERS, *(1.0 if is_unlike_title(level) else NO_MEMBERS for level in field.similarities), 1.0)
    strangers = stranger_shares(field, data.profiles[model.index(field.name)].u)
    ratios = np.full(len(strangers), 1 / strangers[_levels(model, data, lookalike)].sum())
    return anchor_ratios(model, data, lookalike, ratios)


def _levels(model: Model, data: PreparedTables, lookalike: Lookalike) -> NDArray[np.bool_]:
    """Those of its anchor that the class can take.

    Among duplicates, only its other fields could tell a sibling with a like title from a match with a noisy one.
    """
    anchor = model.index(lookalike.anchor or "")
    field = model.fields[anchor]
    if lookalike.name == "associates":
        return np.isin(field.levels, [AGREE, *field.word_levels])
    kinds = ["contrasting_words"]
    if not model.relation.is_dedupe or is_address(data, anchor):
        kinds += ["other_words", "more_words"]
    elif fmean(lookalike.shared.values()) < AS_MATCHES:
        kinds += ["other_words"]
    return np.array([False, *(level.kind.name in kinds for level in field.similarities), False])
