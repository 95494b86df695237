"""What changed between two runs."""

from linkdb.evaluate.compare.command import compare

__all__ = ["compare"]
