"""A finished linkage, as the stages that come after it see it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from linkdb.stages.assess import Summary
from linkdb.stages.cluster import prepare_duplicates
from linkdb.engines import Engine
from linkdb.model.findings import Findings
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.read import describe
from linkdb.stages.resolve import sweep
from linkdb.stages.score.counts import count_values
from linkdb.model.spec import Ids, Spec
from linkdb.stages.write import keep_findings, publish_findings


@dataclass(repr=False, eq=False)
class Results:
    summary: Summary
    spec: Spec
    model: Model
    engine: Engine
    """It holds the run's public tables."""
    inputs: Sequence[Path]
    findings: Findings = field(default_factory=Findings)
    path: Path | None = None
    """The database that it was opened from."""
    _data: PreparedTables | None = None
    _swept: bool = False
    _shown: Findings | None = None

    def prepared(self) -> PreparedTables:
        """Make `left_weights`, `right_records`, `left_ids` and `right_ids`, from which any pair's weight follows."""
        if self._data is None:
            left, right = self.summary.left, self.summary.right
            tables = [describe(self.engine, side, t.name, t.records) for side, t in (("left", left), ("right", right))]
            spec = replace(self.spec, id=Ids(left.id, right.id))
            with self.engine.working():
                if self.model.relation == "duplicates":
                    self._data = prepare_duplicates(self.engine, tables[0], spec, self.model).data
                else:
                    self._data = prepare(self.engine, tables[0], tables[1], spec, self.model)
                count_values(self.engine, self._data, self.model)
        return self._data

    def swept(self) -> None:
        """Make `sweep` (left_id, right_id, weight, probability, linked): the links, and those of lower thresholds.

        The links at a threshold are its rows of that weight or more.
        """
        if not self._swept:
            sweep(self.engine, self.prepared, self.model, self.spec)
            self._swept = True

    def record(self, findings: Findings) -> None:
        """Keep these findings, in the run's database too if it was opened from one."""
        before, self.findings = self.findings, findings
        if stored := self.path:
            try:
                self._show_findings()
                keep_findings(self.engine, stored)
            except BaseException:
                self.findings = before
                raise

    def _show_findings(self) -> None:
        if self._shown is not self.findings:
            publish_findings(self.engine, self.findings)
            self._shown = self.findings
