"""The group that every command joins, and what commands share."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import click
lazy import msgspec

from linkdb.errors import InputError, without_password
from linkdb.version import VERSION
lazy from linkdb.stages.write import check_outputs, input_files

AS_JSON = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON on standard output.")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BrokenPipeError:  # a reader such as `head` has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION)
def commands() -> None:
    """Link two tables about the same people, with or without names, and know how far to trust the links."""


@contextmanager
def writing(outputs: Sequence[str], endings: Collection[str], *inputs: object, as_json: bool = False) -> Iterator[None]:
    """Refuse a bad output before any work is done, and name the files afterwards."""
    if as_json and "-" in outputs:
        raise InputError("--json and -o - both print on standard output. Write the table to a file.")
    check_outputs(outputs, endings, input_files(*inputs))
    yield
    if files := [output for output in outputs if output != "-"]:
        tell("Wrote", ", ".join(map(without_password, files)))


def tell(label: str, text: str) -> None:
    """A line on standard error, in line with those of the summary."""
    click.echo(f"{label:11}{text}", err=True)


def print_result(result: object, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        click.echo(result)


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)).decode())
