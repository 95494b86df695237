"""What is settled once for all linkages: the model, and each covariate's categories and reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linkdb.errors import InputError
from linkdb.evaluate.analyse.formula import Formula, Variable
from linkdb.evaluate.analyse.records import Records
from linkdb.stages.score.weights import Floats

ModelName = Literal["logistic", "cox", "linear"]
Level = str | float

MOST_TERMS = 250
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_ANSWERS = {"yes": 1, "no": 0, "y": 1, "n": 0, "true": 1, "false": 0, "t": 1, "f": 0, "1": 1, "0": 0}


@dataclass(frozen=True)
class Design:
    formula: Formula
    model: ModelName
    levels: dict[Variable, list[Level]]
    """The categories of each covariate that has them, with the reference first."""
    crude: bool


def plan_design(formula: Formula, linkages: Sequence[Records], model: ModelName | None, crude: bool) -> Design:
    if crude and any(len(term) > 1 for term in formula.terms):
        raise InputError("--crude fits one covariate at a time, so it cannot fit an interaction. Leave out either.")
    levels = {v: found for v in formula.covariates if (found := _levels(v, linkages))}
    return Design(formula, _model(formula, linkages, model), levels, crude)


def as_numbers(values: NDArray[Any]) -> Floats:
    """An outcome as numbers: yes is 1, no is 0, and other text is NaN."""
    if values.dtype == object:
        codes, texts = pd.factorize(values)
        values = np.array([_ANSWERS.get(text.lower(), np.nan) for text in texts])[codes]
    return values.astype(float)


def shown(level: Level) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def _model(formula: Formula, linkages: Sequence[Records], asked: ModelName | None) -> ModelName:
    outcome, time = formula.outcome, formula.time
    if asked and (asked == "cox") != bool(time):
        raise InputError(
            f"A {asked} model cannot take this outcome: Surv(time, event) ~ goes with cox, and only with cox."
            " Change the outcome or --model."
        )
    if time:
        times = np.concatenate([time.evaluate(records.values) for records in linkages])
        if times.dtype == object or times.min() < 0:
            fault = f"holds text, such as {_stray(times)!r}" if times.dtype == object else "is sometimes negative"
            raise InputError(f"The time {time.label} {fault}. Surv(time, event) needs times of 0 or more.")
    distinct = pd.unique(np.concatenate([outcome.evaluate(records.values) for records in linkages]))
    values = as_numbers(distinct)
    if np.isin(values, (0, 1)).all():
        return asked or ("cox" if time else "logistic")
    is_text = distinct.dtype == object
    if not is_text and not time and (asked == "linear" or (not asked and len(distinct) != 2)):
        return "linear"
    example = repr(_stray(distinct)) if is_text else shown(float(distinct.max()))
    holds = f"has {len(distinct):,} different values, such as {example}, and is not 0/1, yes/no or true/false"
    other = "" if time else ", or give numbers and --model linear"
    remedy = f"Name the event, as in {outcome.label} == {example}{other}."
    raise InputError(f"The outcome {outcome.label} {holds}. {remedy}")


def _levels(variable: Variable, linkages: Sequence[Records]) -> list[Level]:
    evaluated = [variable.evaluate(records.values) for records in linkages]
    if not variable.categorical and evaluated[0].dtype != object:
        return []
    held = [set(pd.unique(values).tolist()) for values in evaluated]
    levels, label = sorted(set.union(*held)), variable.label
    if not variable.categorical and 2 * pd.to_numeric(pd.Series(levels), errors="coerce").count() > len(levels):
        remedy = f"Mend the column, or write C({label}) if these are categories."
        raise InputError(f"{label} looks numeric, but holds text such as {_stray(levels)!r}. {remedy}")
    if len(levels) > MOST_TERMS:
        remedy = "Use a column that groups them, or leave it out."
        raise InputError(f"{label} has {len(levels):,} categories, and a model takes {MOST_TERMS} at most. {remedy}")
    if evaluated[0].dtype != object and max(map(abs, levels)) >= 1e15:
        raise InputError(f"{label} has codes of over 15 digits, which numbers cannot hold. Put a letter before each.")
    shared = sorted(set.intersection(*held))
    wanted = [level for level in shared if variable.reference is None or shown(level) == shown(variable.reference)]
    if not wanted:
        which = "no category" if variable.reference is None else f"no category {variable.reference!r}"
        remedy = f"Take the reference from {', '.join(map(shown, shared[:20]))}" if shared else "Leave it out"
        raise InputError(f"{label} has {which} that every linkage holds. {remedy}.")
    return [wanted[0], *(level for level in levels if level != wanted[0])]


def _stray(texts: Any) -> str:
    """A value that shows why a column is neither numbers nor yes and no."""
    return str(min(texts, key=lambda text: (bool(_NUMBER.fullmatch(text)), text.lower() in _ANSWERS, text)))
