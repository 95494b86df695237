"""The commands that make synthetic data."""

import shlex
from pathlib import Path
from typing import Any

import click

import linkdb
from linkdb.cli.group import commands, tell


@commands.command()
@click.argument("kind", type=click.Choice(["cohort", "census", "people"]))
@click.argument("folder", metavar="DIR")
@click.option("--scale", default=1.0, show_default=True, help="Multiplies the paper's sizes.")
@click.option("--noise", default=1.0, show_default=True, help="Multiplies the paper's error rates.")
@click.option("--seed", default=0, show_default=True)
@click.option("--format", type=click.Choice(["csv", "parquet"]), default="csv", show_default=True)
def synth(kind: str, folder: str, **options: Any) -> None:
    """Write synthetic files a and b, and their true links."""
    click.echo(f"Wrote {', '.join(map(str, linkdb.synth(kind, folder, **options)))}", err=True)


@commands.command()
@click.argument("folder", metavar="[DIR]", default="linkdb-demo")
def demo(folder: str) -> None:
    """Run Blake's study on synthetic data, at full size."""
    study = linkdb.demo(folder)
    run = study.runs["automatic"]
    doubtful = run.sql("select left_id from links order by probability limit 1").fetchall()[0][0]
    click.echo(f"{run.summary}\n\n{study}\n", err=True)
    tell("Wrote", f"the data, specs, runs and reports in {folder}")
    tell("Open", f"{Path(folder, 'report.html')}, and {Path(folder, 'blake.html')}")
    tell("Try", f"linkdb explain {shlex.quote(str(Path(folder, 'run.duckdb')))} {doubtful}")
