"""Text that may hold a value, an id or a count: paths, SQL, formulas and the summary's notes."""

import re
from collections.abc import Iterable, Sequence

lazy import sqlglot
lazy from sqlglot import exp

from linkdb.present.report.disclosure import Screen
from linkdb.stages.assess.verdict import DOUBTED, ONLY_HOUSEMATES, PLACEHOLDERS
from linkdb.stages.prepare.fields import APART, LOCAL_MIDNIGHTS, ZONED_TIMES

MASK = "…"
LARGEST_SETTING = 10_000

FILE, COUNT, WORDS = r"(?P<file>.+)", r"(?P<count>[\d,]+)", r"[^\d]*"
NOTES = (
    f"The model is poorly determined: it rests on (?P<few>about [\\d,]+) matches{WORDS}",
    f"{DOUBTED}{WORDS}",
    re.escape(ONLY_HOUSEMATES),
    f".+?: {PLACEHOLDERS} (?P<values>.+)\\.",
    f"These fields cannot tell{WORDS}",
    f"The search was over its budget{WORDS}{COUNT} of the expected{WORDS}",
    r"Pass \d+ made no links: its block, (?P<sql>.+), holds no pair that reaches the floor\.",
    f"Blake's weights take{WORDS}",
    f"The rules' links are taken{WORDS}",  # this and the next are in runs of format 1
    f".+: these tell apart people who share a household{WORDS}",
    f"The rules' links are given{WORDS}{COUNT} of them are false{WORDS}",
    f"{COUNT} of the rules' links weigh under 0 bits{WORDS}",
    f"In {FILE}, {COUNT} of the records repeat another{WORDS}",
    rf".+: values that are not a real \w+ count as missing \({COUNT}\)\.",
    *(f".+: {re.escape(caution)}" for caution in (APART, LOCAL_MIDNIGHTS, ZONED_TIMES)),
)
"""The notes that are known to be safe once their named parts are screened. No other is shown."""
INSTEAD = {"values": "see the run's summary", "few": "few"}
NO_LINKS = "No links were made."
WITHHELD = "The run has a further note, which is not shown as it may hold a small count or a value. See its summary."

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
IN_FORMULA = re.compile(
    rf"(?P<column>`[^`]+`|\bQ\(\s*(?:{QUOTED})\s*\))|{QUOTED}|(?<![\w.])(?:(?P<number>\d+(?:\.\d+)?)(?![\w.])|\d[\w.]*)"
)


def file_name(path: str) -> str:
    return re.split(r"[/\\]", re.sub(r"(?is)::\s*(\(|(select|from|with)\b).*", "::(a query)", path))[-1]


def told_apart(names: Sequence[str]) -> list[str]:
    """Names that masking or shortening has made the same are numbered."""
    return [f"{name} ({names[:i].count(name) + 1})" if names.count(name) > 1 else name for i, name in enumerate(names)]


def notes(screen: Screen, texts: Iterable[str]) -> list[str]:
    shown = (_note(screen, text) for text in texts if not text.startswith(NO_LINKS))
    return list(dict.fromkeys(shown))


def _note(screen: Screen, text: str) -> str:
    match = next(filter(None, (re.fullmatch(pattern, text, re.DOTALL) for pattern in NOTES)), None)
    if not match:
        return WITHHELD
    for part in sorted(match.groupdict(), key=match.start, reverse=True):
        if part == "count":
            safe = screen.count(int(match[part].replace(",", ""))).words
        elif part in INSTEAD:
            safe = INSTEAD[part]
        else:
            safe = file_name(match[part]) if part == "file" else sql(screen, match[part])
        text = text[: match.start(part)] + safe + text[match.end(part) :]
    text = re.sub(r"\babout (?=fewer than|at least)", "", text, flags=re.IGNORECASE)
    return re.sub(r"(?:^|(?<=\. ))(fewer than|at least)", lambda words: words[0].capitalize(), text)


def formula(screen: Screen, text: str) -> str:
    """A formula without the constants that could be a record's value. Cut points and arithmetic stay."""

    def mask(found: re.Match[str]) -> str:
        is_setting = found["number"] and re.search(r"([-+*/^]|[<>]=?)\s*$", text[: found.start()])
        return found[0] if found["column"] or (is_setting and float(found[0]) < LARGEST_SETTING) else MASK

    return IN_FORMULA.sub(mask, text) if screen.hides else text


def term(screen: Screen, text: str) -> str:
    """A term's smallest cell vouches for its categories and for one comparison, but not for each part of several."""
    return formula(screen, text) if len(re.findall(r"[=!]=", text)) > 1 or re.search(r"[=!]=.*\)", text) else text


def sql(screen: Screen, text: str) -> str:
    """An expression without comments, or constants but for tolerances, positions in text and date formats."""
    if not screen.hides:
        return text

    def is_setting(node: exp.Expr) -> bool:
        if isinstance(node.parent, exp.StrToTime | exp.TimeToStr | exp.Substring | exp.Left | exp.Right):
            return node.arg_key != "this" and bool(re.fullmatch(r"\d{1,3}|(%-?\w|\W)+", node.name))
        test = node.find_ancestor(exp.Predicate)
        if not node.is_number or not isinstance(test, exp.LT | exp.LTE | exp.GT | exp.GTE | exp.Between):
            return False
        sides = {column.table.lower() for column in test.find_all(exp.Column)}
        return sides == {"l", "r"} and float(node.name) < LARGEST_SETTING

    def is_constant(node: exp.Expr) -> bool:
        return type(node).__name__.endswith(("Literal", "Struct", "String", "National", "Heredoc", "JSONPath"))

    try:
        tree = exp.Paren(this=sqlglot.parse_one(text, dialect="duckdb"))
        constants = [node for node in tree.walk() if is_constant(node) and not is_setting(node)]
        if not constants and not re.search(r"--|/\*", text):
            return text
        for node in constants:
            node.replace(exp.Var(this=MASK))
        return str(tree.this.sql("duckdb", comments=False, normalize_functions="lower"))
    except sqlglot.errors.SqlglotError, ValueError:
        return MASK
