"""Copy an input into the engine, with its values exactly as they are."""

from linkdb.stages.read.names import UNNAMED
from linkdb.stages.read.relations import on_connection
from linkdb.stages.read.sources import locate
from linkdb.stages.read.table import InputTable, Source, describe, read, read_both

__all__ = ["UNNAMED", "InputTable", "Source", "describe", "locate", "on_connection", "read", "read_both"]
