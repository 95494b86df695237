"""Text that may hold a value, an id or a count: paths, SQL, formulas and the summary's notes."""

import re
from collections.abc import Iterable, Sequence

lazy import sqlglot
lazy from sqlglot import exp

from linkdb.model.notes import Note, Words
from linkdb.model.pairings import COMMON_CODE_LINKS, Form, Pairing
from linkdb.present.report.disclosure import Screen

MASK = "…"
LARGEST_SETTING = 10_000

FORMS: dict[Form, str] = {
    "same": "",
    "digits": ", without prefixes or punctuation",
    "start": ", by its first characters",
    "codes": ", recoded",
    "units": ", converted to one unit and origin",
    "date_part": ", by a part of the date",
    "age": ", by the birth date that the age implies",
    "parts": ", as a whole and its parts",
    "cut": ", by that part of the name",
    "previous": ", as a previous value",
    "apart": ", kept apart from the other files' column of that name",
}

NO_LINKS = ("no_duplicates", "nobody_in_common", "none_let_through")
"""The notes that would tell no links from a few. The report has words of its own for both."""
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


def notes(screen: Screen, found: Iterable[Note]) -> list[str]:
    sentences = (note.worded(_screened(screen, note)) for note in found if note.kind not in NO_LINKS)
    return list(dict.fromkeys(sentences))


def _screened(screen: Screen, note: Note) -> Words:
    count = screen.count(note.count)
    return Words(
        count=count.words,
        about_count=count.words if count.is_bound else f"about {count.words}",
        matches="few",  # beside the links, their number would give the hidden errors away
        file=file_name(note.file),
        sql=note.sql and sql(screen, note.sql),
        record_values="see the run's summary",
        sentence=WITHHELD,
    )


def pairing(screen: Screen, found: Pairing) -> str:
    """Where counts are hidden, so are offsets, which may have been a disguise, and codes that few links showed."""
    if not screen.hides:
        return found.with_codes
    columns = " with ".join(" + ".join(names) for names in (found.left, found.right) if names)
    codes = {} if screen.is_small(COMMON_CODE_LINKS) else found.common_codes
    how = ", ".join(f"{code} as {meaning}" for code, meaning in codes.items())
    return columns + FORMS[found.form] + (f" ({how}{', …' * (len(codes) < len(found.codes))})" if codes else "")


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
        if node.arg_key in ("modifiers", "group"):  # of a regular expression
            return bool(re.fullmatch(r"[a-z]{1,3}|\d", node.name))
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
