"""The commands that judge a run with no gold standard."""

from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_json, print_result, writing
lazy from linkdb.api.simulated import ENDINGS

SEED = click.option("--seed", default=0, show_default=True, help="The same seed gives the same result.")


@commands.command()
@click.argument("run")
@click.option("--block", metavar="COLUMN", help="Simulate within blocks of this column, or of several, as in A+B.")
@click.option("--simulations", default=1000, show_default=True)
@click.option("--cutoffs", metavar="LIST", help="As in 0,4,8 or -15..20.  [default: -15..20, or up to the top weight]")
@click.option("--sampler", type=click.Choice(["fast", "chain"]), default="fast", help="chain is the paper's, and slow.")
@SEED
@click.option("--mu", type=float, help="Fellegi and Sunter's target: the share of non-matching pairs that are linked.")
@click.option("--lambda", "lambda_", type=float, help="Their other target: the share of matches that are rejected.")
@click.option("--labels", metavar="PAIRS", help="The true partners of a sample of left records, for Belin and Rubin.")
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="PATH",
    help="May repeat. .csv, .parquet or .xlsx: each link's re-link proportion. .html: the report.",
)
@AS_JSON
def simulate(run: str, outputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Estimate a run's errors by MaCSim and other methods.

    RUN is a .duckdb output of `link`, and keeps the result.
    """
    with writing(outputs, ENDINGS, run, options["labels"], as_json=as_json):
        result = linkdb.simulate(run, **options)
        result.save(*outputs)
        click.echo(result, err=as_json or "-" in outputs)
    if as_json:
        print_json({"simulation": result.simulation, "estimates": result.estimates})


@commands.command()
@click.argument("run")
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--simulations", default=40, show_default=True)
@SEED
@AS_JSON
def blocks(run: str, keys: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compare ways to block, and recommend one.

    RUN is a .duckdb output of `link`, and keeps the result. A KEY is a column, or several, as in byear+sex. The default
    is each compared field.
    """
    result = linkdb.blocks(run, keys, **options)
    print_result(result.keys if as_json else result, as_json)
