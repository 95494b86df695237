"""A formula's expressions, computed as R does: in arithmetic, true is 1 and false is 0."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

FUNCTIONS = {"I": np.asarray} | {f: getattr(np, f) for f in ("abs", "exp", "log", "log2", "log10", "log1p", "sqrt")}

type Values = NDArray[Any]
"""Floats, booleans, or text as objects."""
type Operators = dict[type[ast.AST], Callable[..., Any]]

ARITHMETIC: Operators = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
}
LOGIC: Operators = {ast.BitAnd: np.logical_and, ast.BitOr: np.logical_or, ast.Invert: np.logical_not}
COMPARISONS: Operators = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class NotComputable(Exception):
    """Why an expression has no value, and the remedy."""


def compute(node: ast.expr, columns: Mapping[str, Values]) -> Values:
    match node:
        case ast.Name(name) if name in columns:
            return columns[name] if columns[name].dtype == object else columns[name].astype(float)
        case ast.Constant(str() as text):
            return np.asarray(text, object)
        case ast.Constant(int() | float() as number) if number < 1e308:
            return np.asarray(float(number))
        case ast.Call(ast.Name("I"), [inner]):
            return compute(inner, columns)
        case ast.Call(ast.Name(function), [inner]):
            return np.asarray(FUNCTIONS[function](_numbers(compute(inner, columns))))
        case ast.UnaryOp(sign, inner):
            return _apply(type(sign), compute(inner, columns))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return _apply(type(sign), compute(left, columns), compute(right, columns))
    raise NotComputable("Use columns, numbers and quoted text")


def _apply(sign: type[ast.AST], *operands: Values) -> Values:
    if sign in ARITHMETIC:
        return np.asarray(ARITHMETIC[sign](*map(_numbers, operands)))
    if sign in LOGIC:
        return np.asarray(LOGIC[sign](*map(_truths, operands)))
    if sign not in COMPARISONS:
        raise NotComputable("Use + - * /, ** for a power, == != < <= > >= to compare, and & | to join comparisons")
    are_texts = all(values.dtype == object for values in operands)
    return np.asarray(COMPARISONS[sign](*(operands if are_texts else map(_numbers, operands))), bool)


def _numbers(values: Values) -> Values:
    if (values := _read_truths(values)).dtype == object:
        raise NotComputable("Use arithmetic only on numbers and comparisons, and compare text only with text")
    return values.astype(float)


def _truths(values: Values) -> Values:
    """R would take a number too. But & binds tighter here than there, so `a > 1 & (b > 2)` must not pass."""
    if (values := _read_truths(values)).dtype != bool:
        raise NotComputable("Put each comparison in brackets to join them, as in (a > 1) & (b > 2)")
    return values


def _read_truths(values: Values) -> Values:
    """A column of true and false arrives as text."""
    if values.dtype == object and {text.lower() for text in set(values.flat)} <= {"true", "false"}:
        return np.asarray(np.strings.lower(values.astype(str)) == "true")
    return values
