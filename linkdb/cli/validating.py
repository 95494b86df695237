"""The commands that judge a run."""

from collections.abc import Callable
from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_result, writing
lazy from linkdb.api.run import Run

COLUMNS = click.option(
    "--columns", metavar="A,B,C", help="Compare the groups on these.  [default: the left columns that can be grouped]"
)
OUTCOMES = click.option("--outcomes", metavar="A,B,C", help="Give these columns' rates or means, with intervals.")
REPORT = click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help=".html: the run's report.")


@commands.command()
@click.argument("run")
@click.option(
    "--reference", required=True, metavar="PAIRS", help="A CSV or Parquet file of true pairs, or another run."
)
@click.option(
    "--sample/--no-sample",
    default=None,
    help="Count only the left records that the reference lists, or take the others to have no partner.",
)
@COLUMNS
@OUTCOMES
@click.option("--name", metavar="TEXT", help="What to call the reference.  [default: its path]")
@click.option("--encoding", metavar="NAME", help="The encoding of a CSV reference that is not UTF-8.")
@REPORT
@AS_JSON
def validate(run: str, outputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compare a run with a gold standard.

    RUN is a .duckdb output of `link`, and keeps the result. PAIRS has the columns left_id and right_id, or else the two
    ids first. An empty right id means that the record has no partner. For a run of `dedupe`, give clusters: id, cluster
    and, with several files, source.
    """
    _judge(run, outputs, as_json, lambda opened: linkdb.validate(opened, **options), options["reference"])


@commands.command()
@click.argument("run")
@COLUMNS
@OUTCOMES
@REPORT
@AS_JSON
def bias(run: str, outputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compare linked with unlinked records.

    RUN is a .duckdb output of `link`, and keeps the result.
    """
    _judge(run, outputs, as_json, lambda opened: linkdb.bias(opened, **options))


def _judge(path: str, outputs: tuple[str, ...], as_json: bool, work: Callable[[Run], object], *inputs: str) -> None:
    with writing(outputs, [".html"], path, *inputs):
        run = linkdb.open_run(path)
        result = work(run)
        run.save(*outputs)
        print_result(result, as_json)
