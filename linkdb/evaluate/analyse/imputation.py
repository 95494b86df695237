"""Prior-informed multiple imputation of whole matchings (Goldstein et al.), by data augmentation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from typing import get_args

import numpy as np

from linkdb.errors import InputError
from linkdb.evaluate.analyse.density import Density
from linkdb.evaluate.analyse.design import Design, plan_design
from linkdb.evaluate.analyse.formula import Variable
from linkdb.evaluate.analyse.matchings import Matchings
from linkdb.evaluate.analyse.pooling import pool
from linkdb.evaluate.analyse.possible import Possible, Unlinked, possible_pairs, sides
from linkdb.evaluate.analyse.records import Mask, Records
from linkdb.evaluate.analyse.regression import estimates, regress
from linkdb.evaluate.bias.columns import Column
from linkdb.model.findings import Fit
from linkdb.runs.results import Results

NAMES = {"missing": "imputed", "no-event": "imputed, no link as no event"}
PENALTIES = (1, 0.75, 0.5, 0.25, 0, 0, 0)
"""How much of the first penalty comes off a contested pair's log odds, in each round.

Without it, free records would take poor partners at the start, and those links are slow to undo.
"""
SWEEPS = 20
"""Of the chain over matchings, in each round."""


def check_options(imputations: int | None, unlinked: Unlinked | None, seed: int) -> None:
    if imputations is None:
        if unlinked is not None:
            raise InputError("--unlinked applies only to imputed links. Add --imputations 20, or leave it out.")
    elif not isinstance(imputations, Integral) or imputations < 2:
        raise InputError(f"--imputations cannot be {imputations!r}. Give a whole number from 2; 20 or more is usual.")
    elif unlinked not in get_args(Unlinked):
        raise InputError("--imputations needs to know what no link means. Add --unlinked missing, or no-event.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed cannot be {seed!r}. Give a whole number, 0 or more.")


def impute(run: Results, design: Design, columns: Sequence[Column], count: int, unlinked: Unlinked, seed: int) -> Fit:
    """The pooled fit. Its counts are means over the imputations."""
    formula, name = design.formula, NAMES[unlinked]
    if unlinked == "no-event" and design.model == "linear":
        raise InputError("--unlinked no-event cannot be used: a linear model has no event. Use --unlinked missing.")
    possible = possible_pairs(run, formula, columns, unlinked, name)
    outcome_sides = sides([formula.outcome, formula.time], columns)
    # Covariates in the outcome's own record say nothing about a link, so f(y) is conditional on them.
    own_terms = tuple(term for term in formula.terms if len(sides(term, columns) | outcome_sides) == 1)
    design = _on_rows(design, possible.rows)
    full = replace(design, crude=False)
    own = replace(full, formula=replace(design.formula, terms=own_terms))

    fits, counts = [], []
    for held in _draws(possible, full, own, count, np.random.default_rng(seed)):
        rows = possible.rows.only(held[possible.complete])
        outcome = rows.values["outcome"]
        fits.append(regress(design, rows))
        counts.append((len(outcome), outcome.sum(), held.sum() - len(outcome)))
    pooled = (term for draws in zip(*fits, strict=True) for term in pool(draws))
    records, events, dropped = (round(np.mean(column)) for column in zip(*counts, strict=True))
    terms = tuple(estimate for term in pooled for estimate in estimates(term, design.model))
    return Fit(name, records, None if design.model == "linear" else events, terms, dropped)


def _on_rows(design: Design, rows: Records) -> Design:
    """The design for rows that hold `outcome` and `time` ready computed: their categories, with the same references."""
    formula = design.formula
    time = formula.time and Variable(formula.time.label, "time")
    formula = replace(formula, outcome=Variable(formula.outcome.label, "outcome"), time=time)
    references = {variable: levels[0] for variable, levels in design.levels.items()}
    found = plan_design(formula, [rows], design.model, design.crude).levels
    levels = {v: sorted(found[v], key=lambda level: level != references[v]) for v in references}
    return replace(design, formula=formula, levels=levels)


def _draws(possible: Possible, full: Design, own: Design, count: int, random: np.random.Generator) -> Iterator[Mask]:
    """Each round multiplies the pairs' odds by f(y | x) / f(y), as fitted on the last matching, and draws another.

    Each imputation has its own chain: draws from one chain are too alike, and Rubin's rules take them as independent.
    """
    chain = Matchings(possible.left, possible.right, possible.linked, random)
    given, marginal = Density(full, possible.rows), Density(own, possible.rows)
    contested_links = possible.log_odds[possible.linked & chain.contested]
    typical_log_odds = np.median(contested_links).clip(0) if contested_links.size else 0
    first_penalty = np.where(chain.contested, typical_log_odds / 2, 0)
    for _ in range(count):
        chain.linked = possible.linked[chain.contested]
        held, log_odds = possible.held(possible.linked), possible.log_odds
        for penalty in PENALTIES:
            if full != own:
                fitted = held[possible.complete]
                log_odds = possible.log_odds + possible.gain(given.log(fitted, random) - marginal.log(fitted))
            held = possible.held(chain.draw(log_odds - penalty * first_penalty, SWEEPS))
        yield held
