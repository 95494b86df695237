"""The pairs that a drawn matching may hold, and every row that it may give the analysis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from linkdb.errors import InputError
from linkdb.evaluate.analyse.design import as_numbers
from linkdb.evaluate.analyse.formula import Formula, Variable
from linkdb.evaluate.analyse.records import Index, Mask, Records, fetch_records
from linkdb.evaluate.bias.columns import Column
from linkdb.runs.results import Results
from linkdb.stages.score.weights import Floats

Unlinked = Literal["missing", "no-event"]


@dataclass(frozen=True)
class Possible:
    left: Index
    right: Index
    """In a many-to-one run each pair has its own number, since right records are not contested."""
    log_odds: Floats
    linked: Mask
    """The run's own links."""
    rows: Records
    """The pairs that have every column. Under no-event, then each record that has the covariates, as if unlinked."""
    complete: Mask
    """Which of all the pairs, and then of all those records, are in `rows`."""
    owner: Index | None
    """Under no-event, each pair's record with the covariates, as a position in `complete`."""

    def held(self, linked: Mask) -> Mask:
        """The pairs and the unlinked records that a matching puts in the analysis, complete or not."""
        held = np.ones(len(self.complete), bool)
        held[: len(linked)] = linked
        if self.owner is not None:
            held[self.owner[linked]] = False
        return held

    def gain(self, by_row: Floats) -> Floats:
        """What linking each pair adds to a sum over the rows of the analysis."""
        full = np.zeros(len(self.complete))
        full[self.complete] = by_row
        return np.asarray(full[: len(self.left)] - (0 if self.owner is None else full[self.owner]))


def sides(variables: Sequence[Variable | None], columns: Sequence[Column]) -> set[str]:
    """The tables that these variables read."""
    return {columns[i].side for variable in variables if variable for i in variable.positions}


def possible_pairs(
    run: Results, formula: Formula, columns: Sequence[Column], unlinked: Unlinked, name: str
) -> Possible:
    summary, exclusive = run.summary, run.model.relation.is_exclusive
    if run.spec.threshold is not None or summary.threshold is not None or summary.method == "deterministic":
        raise InputError(
            "--imputations needs every plausible pair, and a run with a threshold, or of rules alone, keeps too few."
            " Link again with neither, impute on that run, and give this one to --compare."
        )
    table = run.engine.table("evaluate/analyse/possible_pairs", ids=summary.ids, exclusive=exclusive)
    pairs = run.engine.connection.table(table.name).select("* exclude (left_id, right_id)").fetchnumpy()
    found = fetch_records(run, columns, name, table)
    prior = run.model.prior_bits(summary.left.records, summary.right.records)
    log_odds = np.where(pairs["fixed"], np.inf, (np.asarray(pairs["weight"], float) + prior) * math.log(2))
    values = found.values | {"outcome": as_numbers(formula.outcome.evaluate(found.values))}
    rows, complete, owner = replace(found, values=values), found.complete.copy(), None
    if np.isnan(values["outcome"]).any():
        fault = f"The outcome {formula.outcome.label} holds text other than yes and no in a record that might be linked"
        raise InputError(f"{fault}. Mend the column, or name the event with ==.")
    if formula.time:
        values["time"] = formula.time.evaluate(found.values).astype(float)
        forwards = values["time"] >= 0
        rows = rows.only(forwards)
        log_odds[np.flatnonzero(complete)[~forwards]] = -np.inf  # follow-up cannot end before it starts
        complete[found.complete] = forwards
    if unlinked == "no-event":
        side = _cohort_side(formula, columns, exclusive)
        alone, has_covariates = _as_if_unlinked(run, columns, side, name)
        rows = replace(rows, values={key: np.concatenate([values[key], alone[key]]) for key in alone})
        owner = len(complete) + np.asarray(pairs[f"{side}_position"])
        complete = np.concatenate([complete, has_covariates])
    left = np.asarray(pairs["left_position"])
    right = np.asarray(pairs["right_position"]) if exclusive else np.arange(len(left))
    return Possible(left, right, log_odds, np.asarray(pairs["linked"]), rows, complete, owner)


def _as_if_unlinked(
    run: Results, columns: Sequence[Column], side: str, name: str
) -> tuple[dict[str, NDArray[Any]], Mask]:
    """The covariates, with no event, of each record of one side that has them all, and which records those are."""
    own = {f"c{i}": column for i, column in enumerate(columns) if column.side == side}
    other = "right" if side == "left" else "left"
    everyone = run.engine.table("evaluate/analyse/everyone", ids=run.summary.ids, side=side, other=other)
    cohort = fetch_records(run, list(own.values()), name, everyone)
    values = dict(zip(own, cohort.values.values(), strict=True))
    return values | {"outcome": np.zeros(cohort.complete.sum())}, cohort.complete


def _cohort_side(formula: Formula, columns: Sequence[Column], exclusive: bool) -> str:
    """The table whose records are all analysed, linked or not."""
    cohort, outcome = sides(formula.covariates, columns), sides([formula.outcome], columns)
    if formula.time:
        fault = "a Cox model needs a follow-up time, which an unlinked record lacks"
    elif len(cohort) > 1 or cohort & outcome:
        fault = "it needs the outcome in one table and every covariate in the other, whose unlinked records are kept"
    elif cohort == {"right"} and not exclusive:
        fault = "in a many-to-one run a right record can have several outcomes, so the covariates must be on the left"
    else:
        return cohort.pop()
    raise InputError(f"--unlinked no-event cannot be used: {fault}. Change the formula, or use --unlinked missing.")
