"""Two runs side by side."""

from collections.abc import Iterator

from linkdb.model.spec import Value
from linkdb.model.summary import Summary
from linkdb.model.vitals import Change
from linkdb.terminal import counted, labelled_lines, paragraphs, text_table


class Comparison(Value, frozen=True, omit_defaults=False):
    old: Summary
    new: Summary
    kept: int
    gained: int
    lost: int
    moved: int
    """Left records that have a partner in both runs, only in the new, only in the old, or others in each."""
    changes: tuple[Change, ...]
    """Those for which `--expect` would fail."""

    def __repr__(self) -> str:
        unit = "left record" if self.new.command == "link" else "record"
        partners = f"{counted(self.kept, unit)} kept a partner, {self.gained:,} gained one, {self.lost:,} lost theirs"
        lines = [
            ("Links", f"{partners}, and {self.moved:,} moved to another"),
            ("Added", ", ".join(name for name in self.new.fields if name not in self.old.fields)),
            ("Dropped", ", ".join(name for name in self.old.fields if name not in self.new.fields)),
            *(("Changed", change.text) for change in self.changes),
            ("Changed", "" if self.changes else "nothing both by much and beyond chance"),
        ]
        return paragraphs(text_table(("", "Old", "New"), self._figures(), (1, 2)), labelled_lines(lines))

    def _figures(self) -> Iterator[tuple[str, str, str]]:
        old, new = _figures(self.old), _figures(self.new)
        return ((label, old.get(label, "-"), new.get(label, "-")) for label in old | new)


def _figures(run: Summary) -> dict[str, str]:
    counts = {"Left records": run.left.records, "Right records": run.right.records}
    if run.clusters is not None:
        counts = {"Records": run.left.records, "Clusters": run.clusters}
    figures = {label: f"{count:,}" for label, count in (counts | {"Links": run.links}).items()}
    figures |= {"Expected false": f"{run.expected_false:,.1f}", "Expected missed": f"{run.expected_missed:,.1f}"}
    for field in run.fields:
        for each in (each for each in run.vitals if each.field == field):
            if each.measure == "agreeing":
                figures[f"{field}: agrees in links"] = f"{each.value:.1%}"
            elif each.measure == "missing" and each.value:
                figures[f"{field}: missing" + f", {each.side}" * (run.command == "link")] = f"{each.value:.1%}"
    return figures
