"""A local page on which a person decides the doubtful pairs."""

from linkdb.present.review.writing import review

__all__ = ["review"]
