"""Link two tables about the same people, with or without names, and know how far to trust the links."""

from linkdb.errors import InputError
lazy from linkdb.analysis import analyse
lazy from linkdb.api import explain, link, report
lazy from linkdb.deduplication import dedupe
lazy from linkdb.generate import synth
lazy from linkdb.profiling import profile
lazy from linkdb.reviewing import review
lazy from linkdb.run import Run, open_run
lazy from linkdb.script import sql
lazy from linkdb.simulation import blocks, simulate
lazy from linkdb.study import demo
lazy from linkdb.validation import bias, validate

__all__ = [
    "InputError",
    "Run",
    "analyse",
    "bias",
    "blocks",
    "dedupe",
    "demo",
    "explain",
    "link",
    "open_run",
    "profile",
    "report",
    "review",
    "simulate",
    "sql",
    "synth",
    "validate",
]
