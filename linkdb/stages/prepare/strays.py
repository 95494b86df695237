"""Real columns hold a few slips, which must not decide how the rest are read."""

FEW_STRAYS = 3
RARE_SHARE = 0.01
"""A column of any size may have the few, and a long one this share."""
MAX_STRAY_SHARE = 0.1
"""In a very short column, even a few records are more than slips."""


def are_strays(records: int, total: int) -> bool:
    return records <= min(max(FEW_STRAYS, RARE_SHARE * total), MAX_STRAY_SHARE * total)
