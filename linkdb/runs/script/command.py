"""The command `sql`."""

from pathlib import Path
from typing import Literal

from linkdb.engines.script import Script
from linkdb.errors import InputError
from linkdb.runs.expecting import with_vitals
from linkdb.runs.results import Results, as_results
from linkdb.runs.script.duplicates import write_duplicates
from linkdb.runs.script.links import write_links
from linkdb.runs.script.text import DIALECTS, ScriptText
from linkdb.stages.assess.vitals import Limits
from linkdb.stages.write import check_outputs, save, text_writer

ENDINGS = (".sql",)


def sql(
    run: Results | str | Path,
    *,
    left: str | None = None,
    right: str | None = None,
    table: str | None = None,
    decisions: str | None = None,
    checks: bool = True,
    dialect: Literal["duckdb", "spark"] = "duckdb",
    output: str | Path | None = None,
) -> str:
    """A script that applies a run's model and spec to two tables, and creates the table `links`.

    For a run of `dedupe` it reads one `table`, and creates `clusters`.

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
    script = Script()
    if opened.summary.command == "link":
        if left is None or right is None or table:
            raise InputError("This run is from `link`. Name its two tables with --left and --right.")
        wording = ScriptText(dialect, {"left": left, "right": right} | ({"decisions": decisions} if decisions else {}))
        data, links, is_exact = write_links(script, opened, plain=dialect == "spark", has_decisions=bool(decisions))
    else:
        if not (table := table or left) or right or decisions or dialect != "duckdb":
            raise InputError(
                "This run is from `dedupe`, whose script is for DuckDB, and reads one table. Give only --table."
            )
        wording = ScriptText(dialect, {"left": table})
        data, links, is_exact = write_duplicates(script, opened)
    if checks:
        script.heading = "Check that the records, and their links, are like the run's"
        seen = script.table("stages/assess/vitals", data=data, links=links)
        script.table("runs/script/change_check", seen=seen, vitals=with_vitals(opened).vitals, limits=Limits())
    text = wording.text(script, opened.summary, is_exact, opened.model.notice)
    save(outputs, {".sql": text_writer(lambda: text)}, opened.inputs)
    return text
