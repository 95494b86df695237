"""The whole study, at full size."""

import linkdb


def test_the_demo_repeats_the_study(tmp_path, cli):
    result = cli("demo", str(tmp_path))
    assert result.status == 0 and "10,566 records" in result.err
    for name in ("run", "blake"):
        findings = linkdb.open_run(tmp_path / f"{name}.duckdb").findings
        counts = findings.validations[0].agreement
        assert counts.same > 0.93 * (counts.same + counts.different + counts.missed)
        assert [each.model for each in findings.analyses] == ["logistic", "cox", "linear"]
        assert all(len(each.fits) == 3 for each in findings.analyses)
    assert len(linkdb.open_run(tmp_path / "blake.duckdb").summary.passes) == 3
    assert len(linkdb.open_run(tmp_path / "deterministic.duckdb").summary.rules) == 8
    assert "Hazard ratio" in (tmp_path / "report.html").read_text("utf-8")
