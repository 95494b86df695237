"""The example project builds under a real dbt-duckdb."""

import os
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

import linkdb

ROOT = Path(__file__).parents[1]
DBT = os.environ.get("LINKDB_DBT")


@pytest.mark.skipif(not DBT, reason="needs LINKDB_DBT, the path of a dbt that can import linkdb")
def test_the_project_links_and_keeps_its_links_when_a_feed_is_halved(tmp_path):
    project = shutil.copytree(ROOT / "examples" / "dbt", tmp_path / "dbt")
    a, b, *_ = linkdb.synth("cohort", project / "data", scale=0.02)

    def build():
        return subprocess.run(
            [DBT, "build"], cwd=project, env=os.environ | {"DO_NOT_TRACK": "1"}, capture_output=True, text=True
        )

    assert (built := build()).returncode == 0, built.stdout
    expected = linkdb.link(a, b).links.fetchall()
    lines = Path(b).read_text().splitlines(keepends=True)
    Path(b).write_text("".join(lines[::2]))
    assert "Failure in test linkage_is_sound" in build().stdout
    with duckdb.connect(project / "warehouse.duckdb", read_only=True) as con:
        assert "records in the right table" in con.table("linkage_faults").fetchall()[0][0]
        assert con.table("links").fetchall() == expected and len(expected) > 100
        assert con.sql("select sum(linked) from linkage_by_trust").fetchall() == [(len(expected),)]
