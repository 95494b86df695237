"""The decisions of earlier reviews, which the page saves again with the new ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from linkdb.engines import Table
from linkdb.model.spec import Value
from linkdb.runs.results import Results
from linkdb.stages.read import read
from linkdb.stages.resolve.contradictions import Contradiction, contradictions
from linkdb.stages.resolve.decisions import COLUMNS, by_ids, decided_pairs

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


@dataclass(frozen=True)
class Earlier:
    sheets: list[Sheet]
    in_files: Table
    """The pairs that the files decide."""
    decisions: Table
    """Those, and the run's own."""
    pairs: int
    conflicts: list[Contradiction]


def earlier_decisions(run: Results, paths: Sequence[str | Path]) -> Earlier:
    """The decisions that the run obeyed, then each file's, with any other columns that it has."""
    engine, data = run.engine, run.scorer().data

    def sheet(file: str | None, source: Table, columns: tuple[str, ...]) -> Sheet:
        return Sheet(file, [columns, *engine.rows("present/review/earlier", source=source, columns=columns)])

    sheets = [sheet(None, engine.public("decisions"), COLUMNS)]
    parts = [engine.table("stages/resolve/no_decisions")]
    for path in paths:
        file = read(engine, path, "decisions", may_be_empty=True)
        conflict_column = next((column for column in file.types if column.lower() == CONFLICT), None)
        parts.append(decided_pairs(engine, data, file, conflict_column))
        sheets.append(sheet(file.label, file.table, tuple(file.types)))
    in_files = engine.table("present/review/in_files", parts=parts)
    decisions = engine.table("present/review/all_decisions", data=data, in_files=in_files)
    listed = by_ids(engine, data, decisions)
    pairs = len({(each.left, each.right) for each in listed})
    return Earlier(sheets, in_files, decisions, pairs, contradictions(listed, run.model.relation))
