"""Synthetic pairs of files whose true links are known."""

from linkdb.datasets.generate.files import synth

__all__ = ["synth"]
