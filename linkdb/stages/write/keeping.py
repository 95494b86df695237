"""Change a stored run. It is replaced whole by a changed copy, so a failure leaves it as it was."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from filelock import FileLock

from linkdb.engines import DuckDB
from linkdb.stages.write.database import attach_run, attached, copy_run, write_findings
from linkdb.stages.write.files import write_whole, writing_to


@contextmanager
def alone_with(stored: Path) -> Iterator[None]:
    """Wait until no other command is changing the run, and keep the others waiting."""
    file = stored.resolve()
    with writing_to(stored):
        lock = FileLock(file.with_name(f".{file.name}.lock")).acquire()
    with lock:
        yield


def keep_findings(engine: DuckDB, stored: Path) -> None:
    """With the engine's findings."""

    def write(draft: Path) -> None:
        write_findings(engine, stored, draft)
        engine.execute("detach stored")  # Windows refuses to replace a file that is open

    try:
        with alone_with(stored):
            write_whole({stored: write})
    finally:
        attach_run(engine, stored)


def rewrite_run(engine: DuckDB, stored: Path, change: Callable[[], None], forgets: bool) -> None:
    """`change` works on the database `saved`. If it `forgets`, what it deletes must not linger in the file."""

    def write(draft: Path) -> None:
        changed = draft.with_name("changed.duckdb") if forgets else draft
        copy_run(stored, changed)
        with attached(engine, changed):
            change()
            if forgets:
                with attached(engine, draft, "compacted"):
                    engine.execute("copy from database saved to compacted")
        engine.execute("detach stored")

    write_whole({stored: write})
