"""Frozen values: what was asked, what was learned, and what was found later."""
