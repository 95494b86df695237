"""Render SQL templates and run them."""

from linkdb.engines.choice import start_engine
from linkdb.engines.duck import Engine

__all__ = ["Engine", "start_engine"]
