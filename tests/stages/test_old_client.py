"""The oldest DuckDB that the docs name reads a saved run. .ci/old-client sets LINKDB_OLD_CLIENT to its Python."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import linkdb

pytestmark = pytest.mark.skipif("LINKDB_OLD_CLIENT" not in os.environ, reason="needs LINKDB_OLD_CLIENT")

DOCS = (Path(__file__).parents[2] / "docs/sql.md").read_text("utf-8")
CLIENT = """
import duckdb, sys
run = duckdb.connect("run.duckdb", read_only=True)
print(duckdb.__version__)
tables = [f"from {table}" for table, in run.execute("show tables").fetchall()]
for query in tables + sys.argv[1:]:
    print(query, sorted(run.execute(f"select columns(*)::varchar from ({query})").fetchall(), key=str))
"""


def answers(python, queries):
    version, *lines = subprocess.check_output([python, "-c", CLIENT, *queries], text=True).splitlines()
    return version, lines


@pytest.mark.parametrize("command", ["link", "dedupe"])
def test_the_oldest_client_gets_the_same_tables_and_answers(files, people, command):
    getattr(linkdb, command)(*files).save("run.duckdb")
    queries = [f"from find(dob := {people.left[0]['dob']!r}, sex := 'F')", "from person('a.csv:1')"]
    if command == "link":
        linkdb.bias("run.duckdb")
        queries = ["from links_at(12)", "from candidates_of(1)", "from why(1, 101)"]
    version, old = answers(os.environ["LINKDB_OLD_CLIENT"], queries)
    assert version == re.search(r"which DuckDB ([\d.]+) or later opens", DOCS)[1]
    assert old == answers(sys.executable, queries)[1]
    assert not any(f"{query} []" in old for query in queries)
