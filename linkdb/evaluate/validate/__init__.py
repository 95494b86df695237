"""A run against a reference linkage, and its linked records against its unlinked ones."""

from linkdb.evaluate.validate.commands import bias, validate

__all__ = ["bias", "validate"]
