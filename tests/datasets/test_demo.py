"""The whole study, at full size."""

import doctest
from functools import cache

from manual import check_docstring

import linkdb


def test_the_demo_repeats_the_study(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    (docstring,) = doctest.DocTestFinder().find(linkdb.demo)
    monkeypatch.setattr(linkdb, "demo", cache(linkdb.demo))  # the command and the docstring make the same call
    folder = tmp_path / "linkdb-demo"
    result = cli("demo")
    check_docstring(docstring)
    assert result.status == 0 and "10,566 records" in result.err
    for name in ("run", "blake"):
        findings = linkdb.open_run(folder / f"{name}.duckdb").findings
        counts = findings.validations[0].agreement
        assert counts.same > 0.93 * (counts.same + counts.different + counts.missed)
        assert [each.model for each in findings.analyses] == ["logistic", "cox", "linear"]
        assert all(len(each.fits) == 3 for each in findings.analyses)
    assert len(linkdb.open_run(folder / "blake.duckdb").summary.passes) == 3
    assert len(linkdb.open_run(folder / "deterministic.duckdb").summary.rules) == 8
    assert "Hazard ratio" in (folder / "report.html").read_text("utf-8")
