"""A matplotlib chart, in the report's style, as SVG to go inside a page."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from linkdb.present.report.masking import told_apart

INK, BLUE, ORANGE, GREEN, PURPLE, GREY = "#1c2430", "#0b5fa5", "#c8560a", "#1a7f5a", "#7a4fa3", "#9aa3ad"
WIDTH, LONGEST_LABEL = 7.0, 36
NUMBER = FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))
STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "linkdb",
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#56606b",
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": "#e4e7eb",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
}


@dataclass
class Chart:
    axes: Axes
    svg: Markup | None = None


@contextmanager
def chart(title: str, height: float, width: float = WIDTH) -> Iterator[Chart]:
    """Draw on `axes` inside the block, and read `svg` after it. The caller's settings neither count nor change."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support", UserWarning)
        figure, text = Figure((width, height), layout="constrained"), io.StringIO()
        yield (drawn := Chart(figure.add_subplot()))
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    drawn.svg = _inline(text.getvalue(), title)


def legend_above(axes: Axes, columns: int = 3) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.2)


def labels(texts: Sequence[str]) -> list[str]:
    """User text, short enough for a chart. Texts that would look the same show the place where they differ."""
    texts = ["".join(letter if letter.isprintable() else " " for letter in text) for text in texts]
    short = []
    for text in texts:
        alike = [other for other in texts if _shortened(other) == _shortened(text)]
        short.append(_from_difference(text, alike) if len(set(alike)) > 1 else _shortened(text))
    return told_apart(short)


def _shortened(text: str) -> str:
    half = LONGEST_LABEL // 2
    return text if len(text) <= LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def _from_difference(text: str, alike: list[str]) -> str:
    """The text's start, and then from the word at which the others part from it."""
    head, width = LONGEST_LABEL // 3, LONGEST_LABEL * 2 // 3
    same = next(i for i, letters in enumerate(zip_longest(*alike)) if len(set(letters)) > 1)
    start = max(text.rfind(" ", 0, same) + 1, same - width // 2, head)
    return f"{text[:head]}…{text[start : start + width]}" + "…" * (start + width < len(text))


def _inline(svg: str, title: str) -> Markup:
    """Drop what would clash with the page: the prologue, a style for every element, group ids and the font."""
    opening = re.search(r'<svg [^>]*(viewBox="[^"]*")[^>]*>', svg)
    assert opening
    body = re.sub(r"<style.*?</style>", "", svg[opening.end() :], flags=re.DOTALL)
    body = re.sub(r"<[^>]*>", lambda tag: re.sub(r' id="[a-zA-Z][\w.]*_\d+"|font-family: [^;"]*;? ?', "", tag[0]), body)
    return Markup('<svg role="img" aria-label="{}" ').format(title) + Markup(f"{opening[1]}>{body}")
