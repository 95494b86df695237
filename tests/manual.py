"""The examples in the pages of the manual, and in docstrings."""

import doctest
import re
from pathlib import Path

import duckdb
import pandas as pd

import linkdb

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
USER_PAGES = [page for page in PAGES if page.name != "architecture.md"]


def examples(page, *languages):
    """The page's blocks of code in these languages. "" is a block that names none."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [code for language, code in blocks if language in languages]


def small_cohort(folder):
    """Write a.csv, b.csv, truth.csv and run.duckdb. Each column costs time, so few but those of the examples stay."""
    wanted = {"id", "lsoa", "trust", "surgery_date", "age", "sex", "emergency", "stage", "death_2y", "a_id", "b_id"}
    paths = linkdb.synth("cohort", folder, scale=0.05)[:3]
    tables = [pd.read_csv(path, dtype=str, usecols=lambda column: column in wanted) for path in paths]
    for path, table in zip(paths, tables, strict=True):
        table.to_csv(path, index=False)
    linkdb.link(*paths[:2]).save(folder / "run.duckdb")
    return tables


def check_docstring(docstring):
    """Run a `doctest.DocTest` in the working folder."""
    assert any(example.want for example in docstring.examples), "Show a result, so that it is checked."
    docstring.globs |= {"linkdb": linkdb, "duckdb": duckdb, "Path": Path}
    report = []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(docstring, out=report.append)
    assert not report, "".join(report)
