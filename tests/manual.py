"""The examples in the pages of the manual, and in docstrings."""

import doctest
import re
from pathlib import Path

import duckdb

import linkdb

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
USER_PAGES = [page for page in PAGES if page.name != "architecture.md"]


def examples(page, *languages):
    """The page's blocks of code in these languages. "" is a block that names none."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [code for language, code in blocks if language in languages]


def check_docstring(docstring):
    """Run a `doctest.DocTest` in the working folder."""
    assert any(example.want for example in docstring.examples), "Show a result, so that it is checked."
    docstring.globs |= {"linkdb": linkdb, "duckdb": duckdb, "Path": Path}
    report = []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(docstring, out=report.append)
    assert not report, "".join(report)
