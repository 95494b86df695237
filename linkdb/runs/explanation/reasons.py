"""Each reason for which a record has no link, in words."""

REASONS = {
    "no candidate": "no right record reached the floor of {floor:.4g} bits",
    "too weak": "no candidate is more likely than not",
    "ambiguous": "a rival is about as good, so no pair is more likely than not",
    "partner taken": "its best candidate is linked to another left record",
    "outside every block": "its best candidate is outside every pass's block",
    "over the FDR": "one more link would pass the limit on the false discovery rate",
    "no rule": "no rule finds its best candidate, and that one alone",
}
REASONS_ALONE = REASONS | {
    "no candidate": "no other record reached the floor of {floor:.4g} bits",
    "housemate": "a candidate looks like another person of its household, and none is more likely than not",
    "loosely tied": "a candidate is more likely than not, but that one's cluster as a whole is too unlike it, or is"
    " barred by a decision or by --unique",
}
"""For a record of a run of `dedupe` that is in a cluster by itself."""
