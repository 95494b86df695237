"""`sql`: a fitted linkage as a script that needs no Python."""

from pathlib import Path
from typing import Literal

from linkdb.errors import InputError
from linkdb.run import Run, as_run
from linkdb.runs.script.stages import record
from linkdb.runs.script.text import DIALECTS, Script
from linkdb.stages.write import check_outputs, save, text_writer

ENDINGS = (".sql",)


def sql(
    run: Run | str | Path,
    *,
    left: str,
    right: str,
    dialect: Literal["duckdb", "spark"] = "duckdb",
    output: str | Path | None = None,
) -> str:
    """A script that applies a run's model and spec to two tables, and creates the table `links`.

    >>> connection.execute(linkdb.sql("run.duckdb", left="audit", right="hospital"))
    """
    if dialect not in DIALECTS:
        raise InputError(f"The dialect cannot be {dialect}. Give {' or '.join(DIALECTS)}.")
    opened, outputs = as_run(run), [] if output is None else [output]
    check_outputs(outputs, ENDINGS, opened.inputs)
    script = Script(dialect, left, right)
    text = script.text(record(opened, dialect == "spark"), opened.summary)
    save(outputs, {".sql": text_writer(lambda: text)}, opened.inputs)
    return text
