"""The page: one file, whose content security policy allows only its own style and script."""

import base64
import hashlib
from pathlib import Path

import msgspec

from linkdb.present.pages.rendering import render_page
from linkdb.present.review.cases import Cases
from linkdb.present.review.earlier import CONFLICT, STAMP, Sheet
from linkdb.runs.results import Results


def review_page(run: Results, cases: Cases, earlier: list[Sheet]) -> str:
    style, script = render_page("review.css"), render_page("review.js")
    exclusive, duplicates = run.model.relation.is_exclusive, run.model.relation.is_dedupe
    tables = run.summary.left.name.split(", ") if duplicates else (run.summary.left.name, run.summary.right.name)
    settings = {"exclusive": exclusive, "duplicates": duplicates, "columns": {"conflict": CONFLICT, "stamp": STAMP}}
    return render_page(
        "review.html",
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        names=[Path(table).name for table in tables],
        data=msgspec.to_builtins(cases) | {"earlier": msgspec.to_builtins(earlier)} | settings,
    )


def _hash(text: str) -> str:
    """The name by which a content security policy allows an inline style or script."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
