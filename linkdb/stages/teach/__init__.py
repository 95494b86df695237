"""A reviewer's decisions as labels, from which the model learns about like pairs."""

from linkdb.stages.teach.regression import teach

__all__ = ["teach"]
