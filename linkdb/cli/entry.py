"""Set up the process, run a command, and turn its outcome into an exit status."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

import click

# Importing a module of commands adds them to the group.
from linkdb.cli import analysing, generating, indexing, linking, reviewing, simulating, validating  # noqa: F401
from linkdb.cli.group import commands
from linkdb.errors import CheckFailed, InputError, without_password


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0 when done, 2 if the input or the call is at fault, 3 on failing --expect, and 130 if interrupted."""
    _stop_cleanly_on_signals()
    _print_utf8()
    _tune_for_a_short_process()
    try:
        sys.exit(commands(arguments, prog_name="linkdb", standalone_mode=False))
    except click.ClickException as error:
        error.show(said := io.StringIO())
        click.echo(without_password(said.getvalue()), err=True, nl=False)
        sys.exit(2)
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except CheckFailed as error:
        click.echo(error, err=True)
        sys.exit(3)
    except click.Abort, KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        sys.exit(130)


def _stop_cleanly_on_signals() -> None:
    """Treat them as Ctrl-C, so that temporary files are removed. One that is ignored, as under nohup, stays so."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


def _print_utf8() -> None:
    """Names and values can hold any character, and a code page cannot."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _tune_for_a_short_process() -> None:
    # Arrays here are small, and idle BLAS threads would spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # imports make many objects, and no garbage
    atexit.register(gc.freeze)  # nor is it worth looking for any on the way out
