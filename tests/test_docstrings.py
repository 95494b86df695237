"""Every example in a docstring runs, and prints what it shows."""

import doctest
import importlib
import shutil
from pathlib import Path

import pandas as pd
import pytest
from manual import check_docstring, small_cohort

import linkdb

PACKAGE = Path(linkdb.__file__).parent
RUN_ELSEWHERE = {"linkdb.datasets.demo.study.demo"}
"""The demo has only one size, so test_demo.py checks its example on the study that it makes anyway."""


def docstrings_with_examples():
    for file in sorted(PACKAGE.rglob("*.py")):
        if ">>>" in file.read_text("utf-8"):
            name = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
            yield from (each for each in doctest.DocTestFinder().find(importlib.import_module(name)) if each.examples)


DOCSTRINGS = list(docstrings_with_examples())


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The files that examples may read: a small cohort, its run, and 100 patients of whom 20 appear twice."""
    folder = tmp_path_factory.mktemp("examples")
    patients = small_cohort(folder)[0].head(100)
    copies = patients.head(20).assign(id=lambda rows: "copy" + rows.id)
    pd.concat([patients, copies]).to_csv(folder / "patients.csv", index=False)
    return folder


@pytest.mark.parametrize(
    "docstring",
    [each for each in DOCSTRINGS if each.name not in RUN_ELSEWHERE],
    ids=lambda docstring: docstring.name.removeprefix("linkdb."),
)
def test_the_examples_print_what_they_show(docstring, prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "files"))
    check_docstring(docstring)


def test_no_example_is_overlooked():
    written = sum(file.read_text("utf-8").count(">>> ") for file in PACKAGE.rglob("*.py"))
    assert sum(len(docstring.examples) for docstring in DOCSTRINGS) == written


@pytest.mark.parametrize("name", sorted(set(linkdb.__all__) - {"InputError", "Run"}))
def test_every_public_function_has_an_example(name):
    assert f"linkdb.{name}(" in getattr(linkdb, name).__doc__
