"""A design's terms as the columns of a matrix, for one linkage's records."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np
import pandas as pd

from linkdb.errors import InputError
from linkdb.evaluate.analyse.design import MOST_TERMS, Design, shown
from linkdb.evaluate.analyse.formula import Term, Variable
from linkdb.evaluate.analyse.records import Mask, Records
from linkdb.stages.score.weights import Floats


@dataclass(frozen=True)
class Regressor:
    label: str
    values: Floats | Mask
    cells: dict[str, Mask]
    """The groups of records that its estimate compares, by name. A continuous covariate has one, with no name."""
    interaction: bool = False


def regressors(design: Design, terms: Sequence[Term], records: Records) -> list[Regressor]:
    """Each term gets the columns that the intercept and the simpler terms do not already span, as in R."""
    by_degree: list[Term] = [(), *sorted(terms, key=len)]
    codings = [_Coding(design, records, term, by_degree[: by_degree.index(term)]) for term in terms]
    if (count := sum(math.prod(map(len, coding.parts.values())) for coding in codings)) > MOST_TERMS:
        raise InputError(f"The formula makes {count:,} terms, and a model takes {MOST_TERMS} at most. Leave some out.")
    return [column for coding in codings for column in coding.columns()]


class _Coding:
    """One term. A cell is one category of each of its factors, and has a column unless the earlier terms span it."""

    def __init__(self, design: Design, records: Records, term: Term, earlier: Sequence[Term]) -> None:
        self.linkage = records.linkage
        self.factors = {variable for variable in term if variable in design.levels}
        slopes = set(term) - self.factors
        self.margins = [set(other) & self.factors for other in earlier if set(other) - design.levels.keys() == slopes]
        """The sets of its factors whose cells are already fitted, with the same slopes."""
        self.contrasted = {variable for variable in self.factors if self._is_spanned(self.factors - {variable})}
        self.parts = {v: list(_coded(design, v, records, against_reference=v in self.contrasted)) for v in term}

    def columns(self) -> Iterator[Regressor]:
        # Two or more factors that no margin holds, as in a:b alone, have their reference categories as one baseline.
        joint = self.factors.difference(*self.margins)
        has_baseline = len(joint) > 1 and self._is_spanned(self.factors - joint)
        for parts in product(*self.parts.values()):
            cell = dict(zip(self.parts, parts, strict=True))
            off_reference = {v for v in self.factors if v in self.contrasted or cell[v] is not self.parts[v][0]}
            is_empty = not np.all([cell[variable].values for variable in self.factors], axis=0).any()
            if is_empty or self._is_spanned(off_reference):
                continue
            column = reduce(_product, parts)
            yield self._against(column, cell | {v: self.parts[v][0] for v in joint}) if has_baseline else column

    def _is_spanned(self, factors: set[Variable]) -> bool:
        return any(factors <= margin for margin in self.margins)

    def _against(self, column: Regressor, cell: dict[Variable, Regressor]) -> Regressor:
        baseline = reduce(_product, (part for variable, part in cell.items() if variable in self.factors))
        if not baseline.values.any():
            fault = f"no record is in the reference cell, {baseline.label}"
            raise InputError(f"Under {self.linkage}, {fault}. Choose another with C(column, ref=...).")
        cells = column.cells | reduce(_product, cell.values()).cells
        return Regressor(f"{column.label} vs {baseline.label}", column.values, cells, interaction=True)


def _coded(design: Design, variable: Variable, records: Records, against_reference: bool) -> Iterator[Regressor]:
    values, label = variable.evaluate(records.values), variable.label
    codes, distinct = pd.factorize(values)
    if len(distinct) == 1:
        fault = f"{label} has the same value in every record, so it has no effect to estimate"
        raise InputError(f"Under {records.linkage}, {fault}. Leave it out.")
    levels = design.levels.get(variable)
    if not levels and len(distinct) > 2:
        yield Regressor(label, values.astype(float), {"": np.ones(len(values), bool)})
        return
    groups = {level: codes == code for code, level in enumerate(distinct.tolist())}
    if not levels:
        yield Regressor(label, values.astype(float), {f"{label} is {shown(k)}": groups[k] for k in sorted(groups)})
        return
    if (reference := levels[0]) not in groups:
        fault = f"no record has the reference category of {label}, {shown(reference)}"
        raise InputError(f"Under {records.linkage}, {fault}. Choose another with C({label}, ref=...).")
    for level in levels[1:] if against_reference else levels:
        if level in groups:
            compared = (level, reference) if against_reference else (level,)
            cells = {f"{label} is {shown(k)}": groups[k] for k in compared}
            yield Regressor(f"{label}: {' vs '.join(map(shown, compared))}", groups[level], cells)


def _product(first: Regressor, other: Regressor) -> Regressor:
    cells = {f"{a} and {b}": first.cells[a] & other.cells[b] for a, b in product(first.cells, other.cells)}
    return Regressor(f"{first.label} × {other.label}", first.values * other.values, cells, interaction=True)
