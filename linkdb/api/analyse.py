"""Regressions on linked data, under several linkages side by side."""

from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from linkdb.api.regression import Regression
from linkdb.api.run import Run, as_run
from linkdb.errors import InputError
from linkdb.evaluate.analyse.design import ModelName, plan_design
from linkdb.evaluate.analyse.formula import parse_formula
from linkdb.evaluate.analyse.imputation import NAMES, check_options, impute
from linkdb.evaluate.analyse.linkages import Compared, Thresholds, compared_sources, linked_records, parse_thresholds
from linkdb.evaluate.analyse.possible import Unlinked
from linkdb.evaluate.analyse.records import check_one_value_each
from linkdb.evaluate.analyse.regression import fit_design
from linkdb.evaluate.bias.columns import named_columns
from linkdb.model.findings import Analysis, with_latest
from linkdb.runs.by_person import by_person
from linkdb.runs.results import of_link
from linkdb.stages.write import input_files

CRUDE = " (crude: one covariate at a time)"


def analyse(
    run: Run | str | Path,
    formula: str,
    model: ModelName | None = None,
    compare: Compared = (),
    thresholds: Thresholds = None,
    crude: bool = False,
    imputations: int | None = None,
    unlinked: Unlinked | None = None,
    seed: int = 0,
) -> Regression:
    """Fit a regression on a run's links, on other linkages of its records, and at other thresholds.

    `imputations` adds a fit pooled over that many drawn matchings. `unlinked` then says what no link means.
    The run keeps the result, in place of any earlier one with the same formula and model.

    >>> result = linkdb.analyse("run.duckdb", "death_2y ~ age", compare={"truth": "truth.csv"}, thresholds=[20])
    >>> [fit.linkage for fit in result.analysis.fits]
    ['this run', 'truth', 'threshold 20']
    """
    if model not in (None, *get_args(ModelName)):
        raise InputError(f"There is no model {model!r}. Choose logistic, cox or linear.")
    parsed, sources, weights = parse_formula(formula), compared_sources(compare), parse_thresholds(thresholds)
    check_options(imputations, unlinked, seed)
    if unlinked and NAMES[unlinked] in sources:
        raise InputError(f"Two linkages are called {NAMES[unlinked]}. Give the compared one another name: NAME=PATH.")
    run = of_link(as_run(run), "`analyse`")
    columns = [named_columns(run, [name], "the formula")[0] for name in parsed.columns]
    check_one_value_each(run, columns)
    with by_person(run) as people:
        linkages = list(linked_records(people, columns, sources, weights))
        design = plan_design(parsed, linkages, model, crude)
        fits = tuple(fit_design(design, records) for records in linkages)
        if imputations and unlinked:
            fits = (fits[0], impute(people, design, columns, imputations, unlinked, seed), *fits[1:])
    analysis = Analysis(parsed.text + CRUDE if crude else parsed.text, design.model, fits)
    kept = with_latest(run.findings.analyses, analysis, lambda each: (each.formula, each.model))
    run.record(replace(run.findings, analyses=kept))
    return Regression(analysis, run, [*run.inputs, *input_files(*sources.values())])
