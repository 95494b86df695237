"""The commands that keep a run of `dedupe` as an index of people."""

from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_json, print_result, tell, writing
from linkdb.cli.linking import DECISIONS, PEOPLE
from linkdb.errors import InputError
lazy from linkdb.api.run import ENDINGS
lazy from linkdb.engines.adbc import is_url
lazy from linkdb.runs.index.arrivals import compared_columns
lazy from linkdb.runs.index.finding import find_table
lazy from linkdb.stages.read import read
lazy from linkdb.stages.read.sources import ENDINGS as INPUT_ENDINGS
lazy from linkdb.stages.write import input_files, save, table_writer
lazy from linkdb.stages.write.exporting import TABLE_ENDINGS
lazy from linkdb.terminal import counted

ENCODING = click.option("--encoding", metavar="NAME", help="Of a CSV input that is not UTF-8.")


@commands.command()
@click.argument("run")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--remove", metavar="IDS", help="The records to remove: a table of their ids, or a list, as in 17,204.")
@DECISIONS
@click.option(
    "--refit/--no-refit", default=None, help="Learn the model again.  [default: after a quarter more records]"
)
@click.option(
    "--source", metavar="NAME", help="In a run of several files, which one FILE adds to.  [default: a new one]"
)
@click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help="May repeat. As for dedupe.")
@PEOPLE
@click.option("--memory", metavar="SIZE", help="The engine's memory, as in 4GB.")
@click.option("--threads", type=int, help="The engine's threads.  [default: all cores]")
@ENCODING
@AS_JSON
def update(
    run: str,
    files: tuple[str, ...],
    remove: str | None,
    outputs: tuple[str, ...],
    people: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Add, change and remove records in a run, and keep each person's id.

    RUN is a .duckdb output of `dedupe`. A record of FILE replaces any that has its id.
    """
    inputs = run, *files, remove, options["decisions"]
    with (
        writing([people] if people else [], TABLE_ENDINGS, *inputs, as_json=as_json),
        writing(outputs, ENDINGS, *inputs, as_json=as_json),
    ):
        result = linkdb.update(run, *files, remove=None if remove is None else _removals(remove), **options)
        click.echo(result, err=True)
        if outputs or people:
            linkdb.open_run(run).save(*outputs, people=people)
    if as_json:
        print_json(result)


@commands.command()
@click.argument("run")
@click.argument("asked", metavar="[FIELD=VALUE... | FILE]", nargs=-1)
@click.option("-o", "--output", metavar="PATH", help="For a FILE: .csv, .parquet, .xlsx or -.  [default: found.csv]")
@click.option("--person", metavar="ID", help="Show this person, even if a merge has retired the id.")
@ENCODING
@AS_JSON
def find(
    run: str, asked: tuple[str, ...], output: str | None, person: str | None, encoding: str | None, as_json: bool
) -> None:
    """Say who a record is, how surely, and who else it could be.

    RUN is a .duckdb output of `dedupe`. Give any of its fields, as in surname=Okafor born=1980-03-04, or a table of
    records.
    """
    is_file = len(asked) == 1 and ("=" not in asked[0] or _is_table(asked[0]))
    if bool(asked) == bool(person) or not (is_file or all("=" in value for value in asked)):
        raise InputError("Give either values, as in surname=Okafor, or one FILE, or --person ID.")
    if output and not is_file:
        raise InputError("-o is for a FILE of records. For one record, use --json.")
    opened = linkdb.open_run(run)
    if is_file:
        _find_file(opened, asked[0], output or "found.csv", encoding, as_json)
    elif person:
        if not (row := opened.person(person)):
            raise InputError(f"All the records of {person} have been removed. The table `changes` says when.")
        print_result(row if as_json else "\n".join(f"{name}: {value}" for name, value in row.items()), as_json)
    else:
        print_result(opened.find(dict(value.partition("=")[::2] for value in asked)), as_json)


def _find_file(run: linkdb.Run, file: str, output: str, encoding: str | None, as_json: bool) -> None:
    with writing([output], TABLE_ENDINGS, run.path, file, as_json=as_json):
        given = read(run.engine, file, "left", encoding)
        found = find_table(run, given)
        if not run.model.layouts and (lacking := [name for name in compared_columns(run) if not given.column(name)]):
            tell("Not given", f"{', '.join(lacking)}. A column counts only under the index's name for it.")
        save([output], dict.fromkeys(TABLE_ENDINGS, table_writer(run.engine, found.alias)), run.inputs)
        ((records, known),) = found.aggregate("count(*), count(cluster)").fetchall()
        tell("Found", f"{known:,} of {counted(records, 'record')}")
    if as_json:
        print_json({"records": records, "found": known})


def _removals(text: str) -> str | list[str]:
    is_file = _is_table(text) or text.lower().endswith(INPUT_ENDINGS)
    return text if is_file else [id.strip() for id in text.split(",") if id.strip()]


def _is_table(text: str) -> bool:
    return is_url(text) or bool(input_files(text))
