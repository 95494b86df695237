"""Why a record was, or was not, linked."""

from typing import Any

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import LOOKS_LIKE, MISSING, LookalikeName
from linkdb.model.spec import Value
from linkdb.stages.cluster import KEY
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.read import ROW
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT
from linkdb.terminal import counted, paragraphs, text_table

SHOWN_CANDIDATES, SURE = 10, 0.99
REASONS = {
    "no candidate": "no right record reached the floor of {floor:.4g} bits",
    "too weak": "no candidate is more likely than not",
    "ambiguous": "a rival is about as good, so no pair is more likely than not",
    "partner taken": "its best candidate is linked to another left record",
    "outside every block": "its best candidate is outside every pass's block",
    "over the FDR": "one more link would pass the limit on the false discovery rate",
    "no rule": "no rule finds its best candidate, and that one alone",
}
ALONE = REASONS | {
    "no candidate": "no other record reached the floor of {floor:.4g} bits",
    "housemate": "a candidate looks like another person of its household, and none is more likely than not",
    "loosely tied": "a candidate is more likely than not, but that one's cluster as a whole is too unlike it, or is"
    " barred by a decision or by --unique",
}


class FieldWeight(Value, frozen=True):
    field: str
    left: str | None
    right: str | None
    level: str
    weight: float


class Candidate(Value, frozen=True):
    right_id: str
    weight: float
    probability: float
    linked: bool
    taken_by: str | None


class Explanation(Value, frozen=True):
    """One pair, field by field, and the left record's candidates. A pair that was no candidate has no probability."""

    left_id: str
    right_id: str
    linked: bool
    verdict: str
    weight: float
    probability: float | None
    fields: tuple[FieldWeight, ...]
    candidates: tuple[Candidate, ...]
    cluster: str | None = None
    members: tuple[str, ...] = ()
    """In a run of `dedupe`, where two records are linked if they are in one cluster."""
    lookalike: LookalikeName | None = None
    """The class that the two belong to, if they are not one person."""

    def __repr__(self) -> str:
        fields = [(f.field, f.left or "", f.right or "", f.level, f"{f.weight:+.2f}") for f in self.fields]
        if abs(discount := self.weight - sum(field.weight for field in self.fields)) >= 0.005:
            fields.append(("Look-alikes", "", "", self.lookalike or "", f"{discount:+.2f}"))
        left, right = ("Record", "Record") if self.members else ("Left", "Right")
        header = ("Field", f"{left} {self.left_id}", f"{right} {self.right_id}", "Level", "Weight")
        parts = [self.verdict, text_table(header, [*fields, ("Total", "", "", "", f"{self.weight:+.2f}")])]
        if self.candidates:
            rows = [
                (c.right_id, _fate(c), f"{c.probability:.4f}", f"{c.weight:+.2f}")
                for c in self.candidates[:SHOWN_CANDIDATES]
            ]
            parts.append(text_table(("Candidate", "", "Probability", "Weight"), rows))
        if (more := len(self.candidates) - SHOWN_CANDIDATES) > 0:
            parts.append(f"and {counted(more, 'more candidate')}")
        return paragraphs(*parts)


def explain_pair(engine: Engine, scorer: Scorer, floor: float, left_id: str, right_id: str | None) -> Explanation:
    """Without a `right_id`, explain the link, else the best candidate, else the right record that weighs most."""
    data, duplicates = scorer.data, scorer.model.relation.is_dedupe
    left, _, *left_values = _record(engine, data, "left", duplicates, id=left_id)
    if duplicates and right_id == left_id:
        raise InputError(f"Both ids are {left_id}. Give two different records, or only one.")
    candidates = tuple(
        Candidate(*row) for row in engine.rows("runs/explanation/rivals", id=left_id, duplicates=duplicates)
    )
    if right_id is None and candidates:
        right_id = candidates[0].right_id
    right = None if right_id is None else _record(engine, data, "right", duplicates, id=right_id)[0]
    shown_id, weight, fields, lookalike = _weighed(engine, scorer, left, left_values, right)
    pair = next((each for each in candidates if each.right_id == shown_id), None)
    made_in, chosen, decision = engine.rows(
        "runs/explanation/decision", id=left_id, right_id=shown_id, duplicates=duplicates
    )[0]
    cluster, members = _cluster(engine, data, left_id) if duplicates else (None, ())
    if unlinked := engine.rows("runs/explanation/reason", id=left_id):
        verdict = _why_not(left_id, unlinked[0][0], floor, duplicates)
    elif duplicates:
        verdict = f"{left_id} is in the cluster {cluster}, with {_listed([id for id in members if id != left_id])}."
        if chosen in members:
            verdict += f" A decision joined it to {chosen}."
        if shown_id not in members:
            verdict += f" {shown_id} is not in that cluster."
    elif made_in == 0:
        verdict = f"{left_id} is linked to {candidates[0].right_id} by a {'decision' if chosen else 'rule'}."
    else:
        verdict = f"{left_id} is linked to {candidates[0].right_id}, with probability {candidates[0].probability:.4f}."
    if decision == "non-match":
        verdict += f" A decision ruled out {shown_id}."
    elif not pair:
        verdict += f" {shown_id}{' weighs most, but' if right_id is None else ''} was not one of its candidates."
    linked, probability = (pair.linked, pair.probability) if pair else (shown_id in members, None)
    if lookalike and not linked:
        verdict += f" {left_id} and {shown_id} look like {LOOKS_LIKE[lookalike]}."
    elif lookalike and probability is not None and probability < SURE:
        verdict += f" {left_id} and {shown_id} could also be {LOOKS_LIKE[lookalike]}."
    about = weight, probability, fields, candidates, cluster, members, lookalike
    return Explanation(left_id, shown_id, linked, verdict, *about)


def _weighed(
    engine: Engine, scorer: Scorer, left: int, left_values: list[str | None], right: int | None
) -> tuple[str, float, tuple[FieldWeight, ...], LookalikeName | None]:
    """The right id, the pair's weight in all and by field, and its class. With no `right`, the heaviest is taken."""
    data, model, duplicates = scorer.data, scorer.model, scorer.model.relation.is_dedupe
    pair = {"left": left, "right": right, "duplicates": duplicates}
    right, weight, number, *by_field = engine.rows("runs/explanation/pair", scorer=scorer, **pair)[0]
    _, right_id, *right_values = _record(engine, data, "right", duplicates, record=right)
    fields = tuple(
        FieldWeight(field.name, ours, theirs, "missing" if level == MISSING else field.level_names[level], bits / BIT)
        for field, ours, theirs, level, bits in zip(
            model.fields, left_values, right_values, by_field[0::2], by_field[1::2], strict=True
        )
    )
    return right_id, weight / BIT, fields, None if number is None else model.lookalikes[number].name


def _cluster(engine: Engine, data: PreparedTables, id: str) -> tuple[str | None, tuple[str, ...]]:
    """A record's cluster, and its members."""
    rows = engine.rows("runs/explanation/cluster", id=id, several=data.ids.left == KEY)
    return rows[0][0] if rows else None, tuple(member for _, member in rows)


def _why_not(id: str, reason: str, floor: float, duplicates: bool) -> str:
    fate, reasons = ("alone", ALONE) if duplicates else ("not linked", REASONS)
    return f"{id} is {fate} ({reason}): {reasons[reason].format(floor=floor)}."


def _record(
    engine: Engine, data: PreparedTables, side: str, duplicates: bool, id: str | None = None, record: int | None = None
) -> tuple[Any, ...]:
    column, which = getattr(data.ids, side), "" if duplicates else f"{side} "
    rows = engine.rows(
        "runs/explanation/record", side=side, column=column, expressions=data.sources(side), id=id, record=record
    )
    if rows:
        return rows[0]
    if column == ROW:
        raise InputError(
            f"No {which}record has the number {id}. The run found no id in that table, so give a row number, from 1,"
            " or run again with --id."
        )
    if column == KEY:
        raise InputError(f"No record has the id {id}. Give it as source:id, with a source from {data.left.label}.")
    raise InputError(f"No {which}record has the {column} {id}. Give the id exactly as the {which}table has it.")


def _listed(ids: list[str]) -> str:
    shown, more = ", ".join(ids[:SHOWN_CANDIDATES]), len(ids) - SHOWN_CANDIDATES
    return f"{shown} and {more:,} more" if more > 0 else shown


def _fate(candidate: Candidate) -> str:
    if candidate.linked:
        return "linked"
    return f"linked to left {candidate.taken_by}" if candidate.taken_by else ""
