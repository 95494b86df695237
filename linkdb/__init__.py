"""Link two tables about the same people, with or without names, and know how far to trust the links."""

from linkdb.errors import CheckFailed, InputError
lazy from linkdb.api.analyse import analyse
lazy from linkdb.api.indexing import find, update
lazy from linkdb.api.linking import dedupe, explain, link, report
lazy from linkdb.api.run import Run, open_run
lazy from linkdb.api.simulate import simulate
lazy from linkdb.datasets.demo import demo
lazy from linkdb.datasets.generate import synth
lazy from linkdb.evaluate.compare import compare
lazy from linkdb.evaluate.macsim.blocking import blocks
lazy from linkdb.evaluate.validate import bias, validate
lazy from linkdb.present.profile.command import profile
lazy from linkdb.present.review import review
lazy from linkdb.runs.script.command import sql

__all__ = [
    "CheckFailed",
    "InputError",
    "Run",
    "analyse",
    "bias",
    "blocks",
    "compare",
    "dedupe",
    "demo",
    "explain",
    "find",
    "link",
    "open_run",
    "profile",
    "report",
    "review",
    "simulate",
    "sql",
    "synth",
    "update",
    "validate",
]
