"""Results as plain text: tables, labelled lines and paragraphs."""

import io
import textwrap
from collections.abc import Iterable, Sequence

lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table

WIDTH, LABEL_WIDTH = 110, 11


def labelled(label: str, text: str) -> str:
    return label.ljust(LABEL_WIDTH) + text


def labelled_lines(lines: Iterable[tuple[str, str]]) -> str:
    """Each text wrapped beside its label. A label with no text is left out."""
    return "\n".join(wrapped(labelled(label, text), LABEL_WIDTH) for label, text in lines if text)


def wrapped(text: str, indent: int = 0) -> str:
    """Lines break only at spaces, so that a path or an option can be copied whole."""
    return textwrap.fill(text, WIDTH, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(number: float | None, style: str) -> str:
    return "-" if number is None else format(number, style)


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]], numbers: Iterable[int] = (-1,)) -> str:
    """The columns at the positions `numbers` line up on the right."""
    table = Table(*header, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position in numbers:
        table.columns[position].justify = "right"
    for row in rows:
        table.add_row(*row)
    text = io.StringIO()
    Console(file=text, width=120, markup=False, emoji=False, color_system=None, force_jupyter=False).print(table)
    return text.getvalue().rstrip()
