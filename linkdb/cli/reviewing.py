"""The command that puts doubtful pairs before a person."""

from typing import Any

import click

import linkdb
from linkdb.cli.group import AS_JSON, commands, print_json


@commands.command()
@click.argument("run")
@click.option("-o", "--output", default="review.html", show_default=True, metavar="PATH", help="The page to write.")
@click.option("--limit", default=500, show_default=True, metavar="N", help="Show at most this many left records.")
@click.option("--between", type=(float, float), metavar="LOW HIGH", help="Pick the records by weight, in bits.")
@click.option("--band", is_flag=True, help="Pick those between Fellegi and Sunter's two cut-offs.")
@click.option("--decisions", multiple=True, metavar="FILE", help="Earlier decisions to carry on from. Repeat to merge.")
@AS_JSON
def review(run: str, as_json: bool, **options: Any) -> None:
    """Write a page for deciding doubtful pairs. It holds records.

    RUN is a .duckdb output of `link` or `dedupe`. The page saves a CSV file for that command's --decisions.
    """
    result = linkdb.review(run, **options)
    click.echo(result, err=True)
    if as_json:
        print_json(result)
