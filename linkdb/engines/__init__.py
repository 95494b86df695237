"""Render SQL templates and run them. An engine knows nothing of linkage."""

from linkdb.engines.choice import start_engine
from linkdb.engines.duck import DuckDB
from linkdb.engines.protocol import Builder, Engine, Table

__all__ = ["Builder", "DuckDB", "Engine", "Table", "start_engine"]
