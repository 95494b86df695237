"""A model formula, read into an outcome and terms. patsy expands its operators."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from patsy import INTERCEPT, ModelDesc, PatsyError

from linkdb.errors import InputError, cause
from linkdb.evaluate.analyse.arithmetic import FUNCTIONS, NotComputable, compute

EXAMPLE = 'Write it as in "died ~ age + C(stage)", with `backticks` around a name that holds spaces or signs.'

_PLAIN = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.Compare, ast.operator, ast.unaryop, ast.cmpop, ast.Load)
_TOKEN = re.compile(
    r"""`(?P<ticked>[^`]+)` | Q\(\s*(?P<quote>["'])(?P<quoted>.+?)(?P=quote)\s*\)
    | (?P<text>"[^"]*"|'[^']*') | \d[\w.]*
    | (?:np\.)?(?P<function>\w[\w.]*)(?=\s*(?:\(|=(?!=))) | (?P<bare>\w[\w.]*)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Variable:
    """A column, or an expression of columns. In `code`, the formula's i-th column is `c{i}`."""

    label: str = field(compare=False)
    code: str
    categorical: bool = False
    reference: str | float | None = None

    @property
    def positions(self) -> set[int]:
        """Of the columns that it reads, among the formula's."""
        names = {part.id for part in ast.walk(_tree(self.code)) if isinstance(part, ast.Name)}
        return {int(name[1:]) for name in names - FUNCTIONS.keys()}

    def evaluate(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
        if self.code in columns:
            return columns[self.code]
        try:
            with np.errstate(all="ignore"):
                values = compute(_tree(self.code), columns)
        except NotComputable as error:
            raise InputError(f"The formula's {self.label} cannot be computed. {error}.") from None
        if values.dtype != object and (bad := np.count_nonzero(~np.isfinite(values))):
            remedy = "Change it, for example log(x) to log(x + 1) where x can be 0."
            raise InputError(f"The formula's {self.label} is infinite or undefined for {bad:,} records. {remedy}")
        return np.where(values, "true", "false").astype(object) if values.dtype == bool else values


Term = tuple[Variable, ...]
"""One variable, or an interaction."""


@dataclass(frozen=True)
class Formula:
    text: str
    columns: tuple[str, ...]
    outcome: Variable
    """In a survival model, whether the event happened."""
    time: Variable | None
    terms: tuple[Term, ...]

    @property
    def covariates(self) -> list[Variable]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))


def parse_formula(text: str) -> Formula:
    """Columns get plain aliases first, so that any name can be used, and none is ever read as code."""
    columns: dict[str, str] = {}

    def alias(token: re.Match[str]) -> str:
        column = token["ticked"] or token["quoted"] or token["bare"]
        return f" {columns.setdefault(column, f'c{len(columns)}')} " if column else token["function"] or token[0]

    def named(code: str) -> str:
        names = {key: column for column, key in columns.items()}
        return _TOKEN.sub(lambda token: names.get(token["bare"], token[0]), code)

    def variable(node: ast.expr) -> Variable:
        return _variable(node, named)

    text = text.strip()
    outcome, tilde, covariates = _TOKEN.sub(alias, text).replace("\n", " ").partition("~")
    try:
        if not (tilde and outcome.strip()):
            raise ValueError("it needs an outcome, then ~, then the covariates")
        described = ModelDesc.from_formula(covariates)
        if described.lhs_termlist or INTERCEPT not in described.rhs_termlist:
            raise ValueError("it has a second ~" if described.lhs_termlist else "the intercept cannot be removed")
        products = [term.factors for term in described.rhs_termlist if term != INTERCEPT]
        terms = tuple(dict.fromkeys(tuple(variable(_tree(f.code)) for f in factors) for factors in products))
        if not terms:
            raise ValueError("it has no covariate")
        match _tree(outcome):
            case ast.Call(ast.Name("Surv"), [time, event], []):
                return Formula(text, tuple(columns), variable(event), variable(time), terms)
            case node:
                return Formula(text, tuple(columns), variable(node), None, terms)
    except SyntaxError, AssertionError:  # patsy asserts on some stray characters
        fault = "an operator is missing, or a sign is out of place"
    except PatsyError as error:
        fault = re.sub(r"\bc\d+\b", lambda key: named(key[0]), cause(error))
    except ValueError as error:
        fault = str(error)
    raise InputError(f"The formula {text!r} cannot be read: {fault}. {EXAMPLE}")


def _tree(code: str) -> ast.expr:
    return ast.parse(code.strip(), mode="eval").body


def _variable(node: ast.expr, named: Callable[[str], str]) -> Variable:
    categorical, reference = False, None
    match node:
        case ast.Call(ast.Name("C"), [inner, *options], keywords):
            node, categorical, reference = inner, True, _reference([*options, *(k.value for k in keywords)])
    match node:
        case ast.Call(ast.Name("I"), [inner], []):
            node = inner
    code = ast.unparse(node)
    for part in ast.walk(node):
        is_function = isinstance(part, ast.Call) and ast.unparse(part.func) in FUNCTIONS and len(part.args) == 1
        chained = isinstance(part, ast.Compare) and len(part.ops) > 1
        if chained or not (is_function or isinstance(part, _PLAIN)):
            known = f"{', '.join(FUNCTIONS)}, C(column) and, as the outcome, Surv(time, event)"
            raise ValueError(f"{named(code)} is not arithmetic, a single comparison, or one of {known}")
    if not any(isinstance(part, ast.Name) and part.id not in FUNCTIONS for part in ast.walk(node)):
        raise ValueError(f"{code} names no column")
    return Variable(named(code), code, categorical, reference)


def _reference(options: list[ast.expr]) -> str | float | None:
    """The 2 in C(stage, ref=2), or in patsy's C(stage, Treatment(2))."""
    match options:
        case []:
            return None
        case [ast.Call(ast.Name("Treatment"), arguments, keywords)]:
            return _reference([*arguments, *(keyword.value for keyword in keywords)])
        case [ast.Constant(str() | int() | float() as value)]:
            return value
        case [ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number))]:
            return -number
    raise ValueError("C takes a column and a reference category, as in C(stage, ref=2) or C(site, ref='colon')")
