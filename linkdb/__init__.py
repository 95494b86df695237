"""Link two tables about the same people, with or without names, and know how far to trust the links."""

from linkdb.errors import InputError
lazy from linkdb.evaluate.analyse import analyse
lazy from linkdb.api import explain, link, report
lazy from linkdb.deduplication import dedupe
lazy from linkdb.datasets.generate import synth
lazy from linkdb.present.profile import profile
lazy from linkdb.present.review import review
lazy from linkdb.run import Run, open_run
lazy from linkdb.runs.script import sql
lazy from linkdb.evaluate.macsim import blocks, simulate
lazy from linkdb.datasets.demo import demo
lazy from linkdb.evaluate.validate import bias, validate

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
