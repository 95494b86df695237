"""The decisions of earlier reviews, which the page saves again with the new ones."""

from collections.abc import Sequence
from pathlib import Path

from linkdb.runs.results import Results
from linkdb.stages.read import read
from linkdb.stages.resolve.contradictions import Contradiction, contradictions
from linkdb.stages.resolve.decisions import COLUMNS, check_decisions, decisions_in
from linkdb.model.spec import Value

CONFLICT, STAMP = "linkdb_conflict", "linkdb_data"
"""The columns that the page adds: a decision that waits to be settled, and the stamp of the run's records."""


class Sheet(Value, frozen=True):
    file: str | None
    """None for the decisions that the run obeyed."""
    rows: list[tuple[str, ...]]
    """A header, then its rows."""

    def stamps(self) -> set[str]:
        header, *rows = self.rows
        return {cell for row in rows for name, cell in zip(header, row, strict=True) if name.lower() == STAMP and cell}


class Earlier(Value, frozen=True):
    sheets: list[Sheet]
    pairs: int
    conflicts: list[Contradiction]


def earlier_decisions(run: Results, paths: Sequence[str | Path]) -> Earlier:
    """The decisions that the run obeyed, then each file's, with any other columns that it has.

    It makes `review_rulings`, the pairs that the files decide, and `review_earlier`, which has the run's too. The run's
    own `rulings` must stay as they are.
    """
    run.prepared()
    engine, relation = run.engine, run.model.relation

    def sheet(file: str | None, source: str, columns: tuple[str, ...]) -> Sheet:
        return Sheet(file, [columns, *engine.rows("present/review/earlier", source=source, columns=columns)])

    sheets = [sheet(None, "decisions", COLUMNS)]
    engine.table("stages/resolve/no_rulings", "review_rulings")
    for path in paths:
        table = read(engine, path, "decisions", may_be_empty=True)
        dispute = next((column for column in table.types if column.lower() == CONFLICT), None)
        check_decisions(engine, table, dispute)
        engine.insert("stages/resolve/rulings", "review_rulings", dispute=dispute)
        sheets.append(sheet(table.label, "decisions_rows", tuple(table.types)))
    engine.table("present/review/review_earlier")
    decisions = decisions_in(engine, "review_earlier", relation)
    return Earlier(sheets, len({(d.left, d.right) for d in decisions}), contradictions(decisions, relation))
