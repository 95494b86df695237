"""The command `sql`."""

from pathlib import Path
from typing import Literal

from linkdb.errors import InputError
from linkdb.runs.results import Results, as_results
from linkdb.runs.script.stages import write_stages
from linkdb.runs.script.text import DIALECTS, ScriptText
from linkdb.stages.write import check_outputs, save, text_writer

ENDINGS = (".sql",)


def sql(
    run: Results | str | Path,
    *,
    left: str,
    right: str,
    decisions: str | None = None,
    checks: bool = True,
    dialect: Literal["duckdb", "spark"] = "duckdb",
    output: str | Path | None = None,
) -> str:
    """A script that applies a run's model and spec to two tables, and creates the table `links`.

    It obeys the table of `decisions`. With `checks`, it stops if the tables are far unlike the run's.

    >>> script = linkdb.sql("run.duckdb", left="audit", right="hospital")
    >>> connection = duckdb.connect().execute("create view audit as from 'a.csv'; create view hospital as from 'b.csv'")
    >>> connection.execute(script).sql("select right_id from links where left_id = 17").fetchall()
    [(13195,)]
    """
    if dialect not in DIALECTS:
        raise InputError(f"The dialect cannot be {dialect}. Give {' or '.join(DIALECTS)}.")
    opened, outputs = as_results(run), [] if output is None else [output]
    check_outputs(outputs, ENDINGS, opened.inputs)
    wording = ScriptText(dialect, {"left": left, "right": right} | ({"decisions": decisions} if decisions else {}))
    script, is_exact = write_stages(opened, plain=dialect == "spark", has_decisions=bool(decisions), checks=checks)
    text = wording.text(script, opened.summary, is_exact, opened.model.notice)
    save(outputs, {".sql": text_writer(lambda: text)}, opened.inputs)
    return text
