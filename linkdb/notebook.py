"""Results as HTML for a notebook. It takes the notebook's own colours and type, and needs no script."""

from collections.abc import Iterable, Mapping, Sequence

lazy from markupsafe import Markup

FOR, AGAINST = "#1a7f5a", "#c8560a"
CHART_WIDTH = 320
BAR = "display:inline-block;height:.9em;vertical-align:middle"
CELL = "vertical-align:top;padding:.15em .6em"


def page(*parts: str) -> str:
    """Text is escaped, unless it comes from this module."""
    return str(Markup("").join(Markup('<div style="margin:.6em 0">{}</div>').format(part) for part in parts if part))


def html_lines(lines: Iterable[tuple[str, str]]) -> Markup:
    """Each text beside its label. A label with no text is left out."""
    return _table(_cell(label, "th") + _cell(text) for label, text in lines if text)


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]], numbers: Iterable[int] = (-1,)) -> Markup:
    """The columns at the positions `numbers` line up on the right."""
    right = {position % len(header) for position in numbers}

    def row(cells: Sequence[str], tag: str) -> Markup:
        return Markup("").join(_cell(text, tag, "right" if i in right else "left") for i, text in enumerate(cells))

    return _table([row(header, "th"), *(row(cells, "td") for cells in rows)])


def weight_chart(title: str, weights: Mapping[str, Sequence[float]]) -> Markup:
    """A bar for each field, from its least weight to its greatest, or from 0 to its only one."""
    spans = {name: (min(0, *bits), max(0, *bits)) for name, bits in weights.items()}
    lowest, highest = min(low for low, _ in spans.values()), max(high for _, high in spans.values())
    if lowest == highest:
        return Markup()
    scale = CHART_WIDTH / max(highest - lowest, 1)

    def bar(bits: float, colour: str) -> Markup:
        return Markup('<span style="{};width:{:.0f}px;background:{}"></span>').format(BAR, abs(bits) * scale, colour)

    def row(name: str, low: float, high: float) -> Markup:
        bars = bar(low - lowest, "none") + bar(low, AGAINST) + bar(high, FOR)
        ends = [f"{bits:+.1f}" if bits else "" for bits in (low, high)]
        return (
            _cell(name)
            + _cell(ends[0], align="right")
            + _cell(Markup("<nobr>{}</nobr>").format(bars))
            + _cell(ends[1], align="right")
        )

    return Markup("<b>{}</b>").format(title) + _table(row(name, *span) for name, span in spans.items())


def _table(rows: Iterable[Markup]) -> Markup:
    return Markup("<table>{}</table>").format(Markup("").join(Markup("<tr>{}</tr>").format(row) for row in rows))


def _cell(text: str, tag: str = "td", align: str = "left") -> Markup:
    # A notebook would typeset what lies between two dollar signs.
    cell = Markup('<{0} class="tex2jax_ignore mathjax_ignore" style="text-align:{1};{2}">{3}</{0}>')
    return cell.format(tag, align, CELL, text)
