"""The command line. Each command calls the Python function of the same name."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

import click

from linkdb.cli import analysing, linking, reviewing, simulating, validating  # noqa: F401
from linkdb.cli.group import commands
from linkdb.errors import InputError


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0 when done, 2 when the input or the call is at fault, and 130 when interrupted."""
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)  # so that temporary files are removed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # names and values can hold any character, and a code page cannot
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Arrays here are small, and idle BLAS threads would spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # imports make many objects, and no garbage
    atexit.register(gc.freeze)  # nor is it worth looking for any on the way out
    try:
        sys.exit(commands(arguments, prog_name="linkdb", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except click.Abort, KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(130)
