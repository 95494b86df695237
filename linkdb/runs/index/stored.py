"""What a run keeps, so that new records can be weighed without preparing the old ones again."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import msgspec
from msgspec.structs import replace

from linkdb.engines import Table
from linkdb.engines.templates import name
from linkdb.errors import InputError
from linkdb.model.model import Field, Model
from linkdb.model.spec import KEY, Value
from linkdb.runs.results import Results
from linkdb.stages.prepare import Profile
from linkdb.stages.prepare.encoding import Encoding
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import counted_levels, near_column

REFIT_GROWTH = 0.25
"""A model from half of the records can make a fifth more errors. Refitting after this share of new ones costs no more,
over the years, than five fits on them all."""


class Reading(Value, frozen=True):
    """How the run's records spell a field, which a few new ones cannot show."""

    order: Literal["dmy", "mdy", "ymd"] | None
    decimal: Literal[".", ","]
    last_year: int | None
    months: dict[str, int]

    @classmethod
    def of(cls, run: Results, field: Field, encoding: Encoding) -> Self:
        """Dates that all have the form 1980-03-04 show no order."""
        own, column = encoding.readings["left"], run.input_table("left").column(field.left)
        is_open = field.kind == "date" and column and not field.spelling.dates and not _shows_an_order(run, column)
        known = {"order": None if is_open else own.order, "decimal": own.decimal, "last_year": encoding.last_year}
        return msgspec.convert(known | {"months": dict(encoding.months or {})}, cls)


class State(Value, frozen=True):
    profiles: tuple[Profile, ...]
    readings: tuple[Reading, ...]
    last_record: int
    """The highest number that a record has had."""
    fitted_records: int
    unfitted_records: int = 0
    """Those that the model was fitted on, and those that have been added or changed since."""
    batch: int = 0
    """The updates so far."""

    def has_outgrown_its_model(self, new_records: int) -> bool:
        return self.unfitted_records + new_records >= REFIT_GROWTH * self.fitted_records


@dataclass(frozen=True)
class Index:
    records: Table
    """One row for each record: its id, its person, its codes and their text, and how rare its values are."""
    state: State

    @classmethod
    def of(cls, run: Results, user: str) -> Self:
        """The stored one. A run that has none, being new or of an older format, is prepared for it."""
        check_is_dedupe(run, user)
        if not run.engine.is_published("linkdb_index"):
            publish_index(run, memberships(run))
        ((state,),) = run.engine.execute("select state from linkdb_index_state")
        try:
            return cls(run.engine.published("linkdb_index"), msgspec.json.decode(state, type=State))
        except msgspec.DecodeError as error:
            raise InputError(f"The index of {run.path} is damaged: {error}. Restore the file from a copy.") from None


def at_todays_rate(run: Results) -> Model:
    """The model with the index's own rate of duplicates, which changes as it grows."""
    return replace(run.model, match_rate=2 * max(run.summary.expected_matches, 1) / run.summary.left.records)


def check_is_dedupe(run: Results, user: str) -> None:
    if run.summary.command != "dedupe":
        raise InputError(f"{user} needs a run of `dedupe`, and {run.path or 'this'} is a run of `link`.")


def publish_index(run: Results, members: Table) -> State:
    engine, scorer = run.engine, run.scorer()

    ((last,),) = engine.execute("select max(linkdb_row) from left_rows")
    readings = tuple(Reading.of(run, *each) for each in zip(run.model.fields, scorer.data.encodings, strict=True))
    state = State(without_values(scorer.data.profiles), readings, last, scorer.data.left.rows)
    engine.publish("linkdb_index", index_rows(run, scorer, members))
    publish_state(run, state)
    return state


def without_values(profiles: Iterable[Profile]) -> tuple[Profile, ...]:
    return tuple(dataclasses.replace(profile, commonest=(), labels={}) for profile in profiles)


def publish_state(run: Results, state: State) -> None:
    text = msgspec.json.encode(state).decode()
    run.engine.publish("linkdb_index_state", run.engine.table("runs/index/state", state=text))


def index_rows(run: Results, scorer: Scorer, members: Table) -> Table:
    """For the scorer's left records. `members` has each one's id and person."""
    rarities = [column for column in scorer.counted_columns if not column.startswith("beyond_parent")]
    near = [near_column(i, level) for i, field in enumerate(scorer.model.fields) for level in counted_levels(field)]
    columns = [*scorer.data.left_columns, *rarities, *near, *(f"left_respelled{i}" for i in scorer.words)]
    return run.engine.view("runs/index/records", scorer=scorer, members=members, columns=columns)


def memberships(run: Results) -> Table:
    """Each record's id and person, as the public table `clusters` now has them."""
    return run.engine.table("runs/index/memberships", is_stacked=is_stacked(run))


def needs_an_order(column: str) -> str:
    """SQL for whether a date is written as 03/04/1980 or 03041980 is."""
    pattern = "^ *([0-9]{1,2}[-/. ][0-9]{1,2}[-/. ]|[0-9]{3,4}(19|20)[0-9]{2}$)"
    return f"regexp_matches(cast({name(column)} as varchar), '{pattern}')"


def _shows_an_order(run: Results, column: str) -> bool:
    return bool(run.engine.execute(f"from left_rows where {needs_an_order(column)} limit 1"))


def is_stacked(run: Results) -> bool:
    return run.summary.left.id == KEY
