"""The commands that make a run, and those that describe one."""

from collections.abc import Callable
from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_json, print_result, tell, writing
from linkdb.model.relation import REPEATING
lazy from linkdb.api.run import ENDINGS as RUN_ENDINGS
lazy from linkdb.api.run import Run
lazy from linkdb.present.profile.survey import ENDINGS as PROFILE_ENDINGS
lazy from linkdb.stages.write.exporting import TABLE_ENDINGS


def _one_file(_context: click.Context, _option: click.Parameter, files: tuple[str, ...]) -> str | None:
    """Click would keep only the last, and another reviewer's decisions would be dropped."""
    if len(files) > 1:
        raise click.BadParameter("give one file. Merge them with `linkdb review RUN --decisions A --decisions B`.")
    return files[0] if files else None


MODEL = click.option("--model", metavar="FILE", help="Apply a saved model, or that of a run, and fit nothing.")
DECISIONS = click.option(
    "--decisions", multiple=True, callback=_one_file, metavar="FILE", help="Obey those that `linkdb review` saved."
)
EXPECT = click.option("--expect", metavar="RUN", help="Write nothing, and exit with 3, if far unlike this earlier run.")
PEOPLE = click.option("--people", metavar="PATH", help="Also write one best record for each person.")
ENGINE = click.option(
    "--engine", type=click.Choice(["duckdb", "spark"]), help="On spark, an input may name a table.  [default: duckdb]"
)
SEED = click.option(
    "--seed", type=click.IntRange(0), help="Picks the samples that the model is fitted on.  [default: 0]"
)
INPUT_OPTIONS = (
    click.option("--id", metavar="COLUMN", help="The column that names each record. It is not compared."),
    click.option("--fields", metavar="A,B,C", help="Compare only these."),
    click.option("--spec", metavar="FILE", help="A TOML file of choices, as `linkdb profile` writes."),
    click.option("--memory", metavar="SIZE", help="The engine's memory, as in 4GB. More work spills to disk."),
    click.option("--threads", type=int, help="The engine's threads.  [default: all cores]"),
    click.option("--encoding", metavar="NAME", help="Of CSV inputs that are not UTF-8: one, or A,B for each."),
)


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(INPUT_OPTIONS):
        command = option(command)
    return command


@commands.command()
@click.argument("left")
@click.argument("right")
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    default=["links.csv"],
    metavar="PATH",
    help="May repeat. .csv, .parquet or .xlsx: the links. .duckdb: the whole run. .html: the report. .json: the model."
    " DATABASE::SCHEMA: the run's tables. -: the links, printed.  [default: links.csv]",
)
@input_options
@MODEL
@EXPECT
@click.option(
    "--method",
    type=click.Choice(["auto", "blake", "deterministic"]),
    help="auto learns everything. blake follows Blake et al. deterministic uses only the spec's rules.",
)
@click.option("--threshold", type=float, metavar="BITS", help="Link greedily by weight, down to this.")
@click.option("--max-fdr", type=float, metavar="RATE", help="Link all that this expected share of false links allows.")
@DECISIONS
@click.option(
    "--relation",
    type=click.Choice(list(REPEATING)),
    help="Which tables hold people more than once.  [default: found out]",
)
@SEED
@ENGINE
@AS_JSON
def link(left: str, right: str, outputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Link two tables.

    LEFT and RIGHT are CSV, Parquet, Excel, Stata, SPSS, SAS, JSON Lines or DuckDB files, or tables as in
    postgresql://host/database::patients. Their columns need not have the same headers or codes.
    To see or change how they are paired, run `linkdb profile LEFT RIGHT -o spec.toml`.
    """
    _make_run(lambda: linkdb.link(left, right, **options), outputs, as_json, left, right, **options)


@commands.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    default=["clusters.csv"],
    metavar="PATH",
    help="May repeat. As for link, with the clusters in place of the links.  [default: clusters.csv]",
)
@PEOPLE
@input_options
@MODEL
@EXPECT
@click.option("--unique", multiple=True, metavar="FILE", help="May repeat. This input is free of duplicates.")
@click.option("--max-fdr", type=float, metavar="RATE", help="Join all that this expected share of false pairs allows.")
@DECISIONS
@SEED
@ENGINE
@AS_JSON
def dedupe(files: tuple[str, ...], outputs: tuple[str, ...], people: str | None, as_json: bool, **options: Any) -> None:
    """Cluster the records of one or more tables."""
    with writing([people] if people else [], TABLE_ENDINGS, *files, as_json=as_json):
        _make_run(lambda: linkdb.dedupe(*files, **options), outputs, as_json, *files, people=people, **options)


def _make_run(work: Callable[[], Run], outputs: tuple[str, ...], as_json: bool, *inputs: str, **options: Any) -> None:
    other_inputs = options["spec"], options["model"], options["decisions"]
    with writing(outputs, RUN_ENDINGS, *inputs, *other_inputs, as_json=as_json):
        run = work()
        run.save(*outputs, people=options.get("people"))
        click.echo(run.summary, err=True)
    if as_json:
        print_json(run.summary)


@commands.command()
@click.argument("left")
@click.argument("right", required=False)
@click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help=".toml: a spec to edit. .html: a page.")
@input_options
@AS_JSON
def profile(left: str, right: str | None, outputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Show how the columns pair and what each is worth, and write a spec to edit."""
    with writing(outputs, PROFILE_ENDINGS, left, right, options["spec"]):
        survey = linkdb.profile(left, right, **options)
        survey.save(*outputs)
        print_result(survey.rows if as_json else survey, as_json)


@commands.command()
@click.argument("run")
@click.option("-o", "--output", default="report.html", show_default=True, metavar="PATH")
@click.option("--hide-under", type=click.IntRange(0), metavar="N", help="Hide smaller counts.  [default: 10]")
@click.option("--round-to", type=click.IntRange(1), metavar="N", help="Round the other counts.  [default: 5]")
def report(run: str, output: str, **options: Any) -> None:
    """Write a run's report, as one HTML file.

    RUN is a .duckdb output of `link` or `dedupe`. The report has the validations and analyses that the run holds.
    """
    linkdb.report(run, output, **options)
    tell("Wrote", output)


@commands.command()
@click.argument("old_run")
@click.argument("new_run")
@click.option("-o", "--output", metavar="PATH", help="A table of the records whose partners changed.")
@AS_JSON
def compare(old_run: str, new_run: str, output: str | None, as_json: bool) -> None:
    """Show what changed between two runs.

    Each is a .duckdb output of `link`, or each of `dedupe`.
    """
    with writing([output] if output else [], TABLE_ENDINGS, old_run, new_run, as_json=as_json):
        result = linkdb.compare(old_run, new_run, output=output)
        if output != "-":
            print_result(result, as_json)


@commands.command(context_settings={"ignore_unknown_options": True})  # an id may start with a minus
@click.argument("run")
@click.argument("left_id")
@click.argument("right_id", required=False)
@AS_JSON
def explain(run: str, left_id: str, right_id: str | None, as_json: bool) -> None:
    """Say why a record was, or was not, linked.

    RUN is a .duckdb output of `link` or `dedupe`. With RIGHT_ID, weigh that pair, whether or not the search made it.
    """
    print_result(linkdb.explain(run, left_id, right_id), as_json)


@commands.command()
@click.argument("run")
@click.option("--left", metavar="TABLE", help="The left table or view, as the script will name it.")
@click.option("--right", metavar="TABLE")
@click.option("--table", metavar="TABLE", help="In their place, for a run of dedupe.")
@click.option("--decisions", metavar="TABLE", help="A table of left_id, right_id and decision, to obey.")
@click.option("--no-checks", "checks", flag_value=False, default=True, help="Allow tables far unlike those of the run.")
@click.option("--dialect", type=click.Choice(["duckdb", "spark"]), default="duckdb", show_default=True)
@click.option("-o", "--output", metavar="FILE", help="A .sql file.  [default: print it]")
def sql(run: str, output: str | None, **options: Any) -> None:
    """Write a run's linkage as a SQL script that creates the table links, or clusters."""
    if output is None or output == "-":
        click.echo(linkdb.sql(run, **options).encode(), nl=False)
    else:
        linkdb.sql(run, output=output, **options)
        tell("Wrote", output)
