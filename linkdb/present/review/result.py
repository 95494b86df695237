"""What `review` tells its caller."""

from typing import Literal

from linkdb.evaluate.estimators import band_text
from linkdb.model.findings import ReviewBand
from linkdb.model.spec import Value
from linkdb.terminal import counted, labelled


class Review(Value, frozen=True, omit_defaults=False):
    """What went on the page."""

    output: str
    doubtful: int
    shown: int
    earlier: int
    """Pairs carried in from a file of decisions, or from those that the run obeyed."""
    band: ReviewBand | None = None
    command: Literal["link", "dedupe"] = "link"
    """The one that made the run, and that takes the decisions."""
    conflicts: int = 0
    """Sets of earlier decisions that cannot all hold."""
    other_data: tuple[str, ...] = ()
    """The files of decisions that were saved from a run on other records."""

    def __repr__(self) -> str:
        lines = [("Band", band_text(self.band))] if self.band else []
        lines.append(("Doubtful", self._doubtful_text()))
        if self.earlier:
            lines.append(("Earlier", f"{self.earlier:,} decided pairs, which the page saves again with the new ones"))
        if self.conflicts:
            lines.append(("To settle", f"{counted(self.conflicts, 'conflict')} among those. The page opens there"))
        for file in self.other_data:
            lines.append(("Warning", f"{file} was saved from other data. Check that its ids mean the same records."))
        lines.append(("Wrote", self.output))
        if self.shown or self.earlier:
            lines.append(("Caution", "The page holds records. Keep it where the data is kept."))
        if self.shown or self.conflicts:
            lines.append(
                ("Next", f"Open it in a browser, save your decisions, and {self.command} again with --decisions FILE.")
            )
        return "\n".join(labelled(label, text) for label, text in lines)

    def _doubtful_text(self) -> str:
        record = "left record" if self.command == "link" else "record"
        if not self.doubtful and self.conflicts:
            return f"no {record}"
        if not self.doubtful:
            return f"no {record}, so there is nothing to decide. --between LOW HIGH picks records by weight"
        if self.shown < self.doubtful:
            return f"{self.doubtful:,} {record}s. The page has the {self.shown:,} most doubtful: see --limit"
        return counted(self.doubtful, record)
