"""The commands that keep a run of `dedupe` as an index of people."""

from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_json, print_result, writing
from linkdb.cli.linking import DECISIONS, PEOPLE
from linkdb.errors import InputError
lazy from linkdb.api.run import ENDINGS, TABLE_ENDINGS
lazy from linkdb.stages.write import save, table_writer

ENCODING = click.option("--encoding", metavar="NAME", help="Of a CSV input that is not UTF-8.")


@commands.command()
@click.argument("run")
@click.argument("file", required=False)
@click.option("--remove", metavar="FILE", help="A table with the ids of the records to remove.")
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
    run: str, file: str | None, outputs: tuple[str, ...], people: str | None, as_json: bool, **options: Any
) -> None:
    """Add, change and remove records in a run, and keep each person's id.

    RUN is a .duckdb output of `dedupe`. A record of FILE replaces any that has its id.
    """
    inputs = run, file, options["remove"], options["decisions"]
    with (
        writing([people] if people else [], TABLE_ENDINGS, *inputs, as_json=as_json),
        writing(outputs, ENDINGS, *inputs, as_json=as_json),
    ):
        result = linkdb.update(run, file, **options)
        click.echo(result, err=True)
        if outputs or people:
            linkdb.open_run(run).save(*outputs, people=people)
    if as_json:
        print_json(result)


@commands.command()
@click.argument("run")
@click.argument("values", metavar="[FIELD=VALUE]...", nargs=-1)
@click.option("--batch", metavar="FILE", help="Find each record of a table.")
@click.option("-o", "--output", default="found.csv", show_default=True, metavar="PATH", help="For --batch.")
@click.option("--person", metavar="ID", help="Show this person, even if a merge has retired the id.")
@ENCODING
@AS_JSON
def find(
    run: str,
    values: tuple[str, ...],
    batch: str | None,
    output: str,
    person: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Say who a record is, how surely, and who else it could be.

    RUN is a .duckdb output of `dedupe`. Give any of its fields, as in surname=Okafor born=1980-03-04.
    """
    if sum(map(bool, (values, batch, person))) != 1 or not all("=" in value for value in values):
        raise InputError("Give either values, as in surname=Okafor, or --batch FILE, or --person ID.")
    opened = linkdb.open_run(run)
    if batch:
        with writing([output], TABLE_ENDINGS, run, batch):
            linkdb.find(opened, batch, encoding=encoding)
            save([output], dict.fromkeys(TABLE_ENDINGS, table_writer(opened.engine, "found")), opened.inputs)
    elif person:
        if not (row := opened.person(person)):
            raise InputError(f"All the records of {person} have been removed. The table `changes` says when.")
        print_result(row if as_json else "\n".join(f"{name}: {value}" for name, value in row.items()), as_json)
    else:
        print_result(opened.find(dict(value.partition("=")[::2] for value in values)), as_json)
