"""The command that fits regressions on linked data."""

from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_json, writing
lazy from linkdb.api.regression import ENDINGS
lazy from linkdb.evaluate.analyse.linkages import compared_sources


@commands.command()
@click.argument("run")
@click.option("--formula", required=True, help='As in "died ~ age + C(stage)", or "Surv(days, died) ~ age".')
@click.option(
    "--model", type=click.Choice(["logistic", "cox", "linear"]), help="[default: the one that suits the outcome]"
)
@click.option("--compare", multiple=True, metavar="[NAME=]PATH", help="May repeat. Another run, or a file of pairs.")
@click.option("--thresholds", metavar="20,25,30", help="Also fit the links at each of these weights, in bits.")
@click.option("--crude", is_flag=True, help="Fit one covariate at a time.")
@click.option("--imputations", type=int, metavar="M", help="Also pool over M drawn matchings, to allow for link error.")
@click.option("--unlinked", type=click.Choice(["missing", "no-event"]), help="With --imputations: what no link means.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same imputations.")
@click.option(
    "-o", "--output", "outputs", multiple=True, metavar="PATH", help="May repeat. .csv: the table. .html: the report."
)
@AS_JSON
def analyse(run: str, formula: str, outputs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Fit a regression under several linkages, side by side.

    RUN is a .duckdb output of `link`. It keeps the estimates, for its report.
    """
    with writing(outputs, ENDINGS, run, *compared_sources(options["compare"]).values(), as_json=as_json):
        result = linkdb.analyse(run, formula, **options)
        result.save(*outputs)
        click.echo(result, err=as_json or "-" in outputs)
    if as_json:
        print_json(result.analysis)
