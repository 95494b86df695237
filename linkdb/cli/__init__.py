"""The command line. Each command calls the Python function of the same name."""

from linkdb.cli.entry import main

__all__ = ["main"]
