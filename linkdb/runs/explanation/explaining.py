"""Weigh one pair, and say what the run did with its left record."""

from typing import NamedTuple

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import BIT, LOOKS_LIKE, MISSING, LookalikeName
from linkdb.model.spec import KEY, ROW
from linkdb.runs.explanation.reasons import REASONS, REASONS_ALONE
from linkdb.runs.explanation.result import MOST_LISTED, Candidate, Explanation, FieldWeight
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.scorer import Scorer

SURE = 0.99
"""A link that is less probable than this is told what else its two records could be."""


class _Record(NamedTuple):
    number: int
    id: str
    values: list[str | None]
    """One for each field."""


class _Pair(NamedTuple):
    right_id: str
    weight: float
    fields: tuple[FieldWeight, ...]
    lookalike: LookalikeName | None


def explain_pair(engine: Engine, scorer: Scorer, floor: float, left_id: str, right_id: str | None) -> Explanation:
    """Without a `right_id`, explain the link, else the best candidate, else the right record that weighs most."""
    data, duplicates = scorer.data, scorer.model.relation.is_dedupe
    left = _record(engine, data, "left", duplicates, id=left_id)
    if duplicates and right_id == left_id:
        raise InputError(f"Both ids are {left_id}. Give two different records, or only one.")
    rows = engine.rows("runs/explanation/rivals", id=left_id, duplicates=duplicates)
    candidates = tuple(Candidate(*row) for row in rows)
    if right_id is None and candidates:
        right_id = candidates[0].right_id
    right = None if right_id is None else _record(engine, data, "right", duplicates, id=right_id)
    pair = _weighed(engine, scorer, left, right)
    candidate = next((each for each in candidates if each.right_id == pair.right_id), None)
    cluster, members = _cluster(engine, data, left_id) if duplicates else (None, ())
    linked = candidate.linked if candidate else pair.right_id in members
    probability = candidate.probability if candidate else None

    unlinked = engine.rows("runs/explanation/reason", id=left_id)
    ((link_pass, decided_match, decision),) = engine.rows(
        "runs/explanation/decision", id=left_id, right_id=pair.right_id, duplicates=duplicates
    )
    if unlinked:
        sentences = [_why_not(left_id, unlinked[0][0], floor, duplicates)]
    elif duplicates:
        sentences = [f"{left_id} is in the cluster {cluster}, with {_listed([id for id in members if id != left_id])}."]
        if decided_match in members:
            sentences.append(f"A decision joined it to {decided_match}.")
        if pair.right_id not in members:
            sentences.append(f"{pair.right_id} is not in that cluster.")
    elif link_pass == 0:  # rules and decisions come before the first pass
        sentences = [f"{left_id} is linked to {candidates[0].right_id} by a {'decision' if decided_match else 'rule'}."]
    else:
        link = candidates[0]
        sentences = [f"{left_id} is linked to {link.right_id}, with probability {link.probability:.4f}."]

    if decision == "non-match":
        sentences.append(f"A decision ruled out {pair.right_id}.")
    elif right is None:
        sentences.append(f"{pair.right_id} weighs most, but was not one of its candidates.")
    elif candidate is None:
        sentences.append(f"{pair.right_id} was not one of its candidates.")

    if pair.lookalike and not linked:
        sentences.append(f"{left_id} and {pair.right_id} look like {LOOKS_LIKE[pair.lookalike]}.")
    elif pair.lookalike and probability is not None and probability < SURE:
        sentences.append(f"{left_id} and {pair.right_id} could also be {LOOKS_LIKE[pair.lookalike]}.")

    return Explanation(
        left_id=left_id,
        right_id=pair.right_id,
        linked=linked,
        verdict=" ".join(sentences),
        weight=pair.weight,
        probability=probability,
        fields=pair.fields,
        candidates=candidates,
        cluster=cluster,
        members=members,
        lookalike=pair.lookalike,
    )


def _weighed(engine: Engine, scorer: Scorer, left: _Record, right: _Record | None) -> _Pair:
    """With no `right`, the right record that weighs most is taken."""
    model, duplicates = scorer.model, scorer.model.relation.is_dedupe
    ((number, weight, lookalike, *by_field),) = engine.rows(
        "runs/explanation/pair", scorer=scorer, left=left.number, right=right and right.number, duplicates=duplicates
    )
    right = right or _record(engine, scorer.data, "right", duplicates, number=number)
    levels, weights = by_field[0::2], by_field[1::2]
    fields = tuple(
        FieldWeight(field.name, ours, theirs, "missing" if level == MISSING else field.level_names[level], bits / BIT)
        for field, ours, theirs, level, bits in zip(
            model.fields, left.values, right.values, levels, weights, strict=True
        )
    )
    return _Pair(right.id, weight / BIT, fields, None if lookalike is None else model.lookalikes[lookalike].name)


def _cluster(engine: Engine, data: PreparedTables, id: str) -> tuple[str | None, tuple[str, ...]]:
    """A record's cluster, and its members."""
    rows = engine.rows("runs/explanation/cluster", id=id, several=data.ids.left == KEY)
    return rows[0][0] if rows else None, tuple(member for _, member in rows)


def _why_not(id: str, reason: str, floor: float, duplicates: bool) -> str:
    state, reasons = ("alone", REASONS_ALONE) if duplicates else ("not linked", REASONS)
    return f"{id} is {state} ({reason}): {reasons[reason].format(floor=floor)}."


def _record(
    engine: Engine, data: PreparedTables, side: str, duplicates: bool, id: str | None = None, number: int | None = None
) -> _Record:
    """The record with this id, or with this number."""
    column, which = getattr(data.ids, side), "" if duplicates else f"{side} "
    rows = engine.rows(
        "runs/explanation/record", side=side, column=column, expressions=data.sources(side), id=id, record=number
    )
    if rows:
        found_number, found_id, *values = rows[0]
        return _Record(found_number, found_id, values)
    if column == ROW:
        raise InputError(
            f"No {which}record has the number {id}. The run found no id in that table, so give a row number, from 1,"
            " or run again with --id."
        )
    if column == KEY:
        raise InputError(f"No record has the id {id}. Give it as source:id, with a source from {data.left.label}.")
    raise InputError(f"No {which}record has the {column} {id}. Give the id exactly as the {which}table has it.")


def _listed(ids: list[str]) -> str:
    shown, more = ", ".join(ids[:MOST_LISTED]), len(ids) - MOST_LISTED
    return f"{shown} and {more:,} more" if more > 0 else shown
