"""Runs of format 1 stored their notes only as sentences. That format is closed, so these patterns never change."""

import re

import msgspec
from msgspec.structs import replace

from linkdb.model.notes import Note, NoteKind
from linkdb.model.summary import Summary

COUNT = r"(?P<count>\d[\d,]*)"
REPEATS = f"In (?P<file>.+), {COUNT} of the records repeat another on every compared field"
OPENINGS: dict[NoteKind, str] = {
    "no_duplicates": r"No links were made\. The table has no duplicates",
    "nobody_in_common": r"No links were made\. The tables have nobody in common",
    "few_matches": r"The model is poorly determined: it rests on about (?P<matches>\d+) matches",
    "many_errors": "These fields cannot tell many of the records apart",
    "over_budget": rf"The search was over its budget\D*{COUNT} of the expected missed links",
    "empty_pass": r"Pass (?P<pass_number>\d+) made no links: its block, (?P<sql>.+), holds no pair",
    "blake_unjudged": "Blake's weights take the fields as independent",
    "rules_unjudged": "The rules' links are taken as certain",
    "rules_against_fields": f"{COUNT} of the rules' links weigh under 0 bits",
    "left_repeats": f"{REPEATS}.*many-to-one",
    "right_repeats": REPEATS,
    "household_fields": "(?P<field>.+): these tell apart people who share a household",
    "unreadable": rf"(?P<field>.+): values that are not a real (?P<field_kind>\w+) count as missing \({COUNT}\)",
    "little_overlap": "(?P<field>.+): the two tables' values hardly overlap",
    "zoned_times": "(?P<field>.+): times with a zone count on their day in UTC",
}
"""How each sentence starts. The first that fits decides."""


def upgraded(summary: Summary) -> Summary:
    """The summary, with what format 1 said only in words."""
    reasons = set(summary.left_out.values())
    return replace(
        summary,
        note_details=tuple(map(parse_note, summary.notes)),
        unpaired={"only in the left table", "only in the right table"} <= reasons,
    )


def parse_note(sentence: str) -> Note:
    for kind, opening in OPENINGS.items():
        if found := re.match(opening, sentence, re.DOTALL):
            values = found.groupdict()
            if "count" in values:
                values["count"] = values["count"].replace(",", "")
            return msgspec.convert({"kind": kind, **values}, Note, strict=False)
    return Note("unknown", sentence=sentence)
