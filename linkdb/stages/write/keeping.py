"""Keep findings in the stored run that an engine has attached."""

from pathlib import Path

from linkdb.engines import DuckDB
from linkdb.stages.write.database import attach_run, write_findings
from linkdb.stages.write.files import write_whole


def keep_findings(engine: DuckDB, stored: Path) -> None:
    """The run is replaced whole, by a copy that has the engine's findings."""

    def write(draft: Path) -> None:
        write_findings(engine, stored, draft)
        engine.execute("detach stored")  # Windows refuses to replace a file that is open

    try:
        write_whole({stored: write})
    finally:
        attach_run(engine, stored)
