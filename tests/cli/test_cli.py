"""The command line: its messages, its exit statuses, and how it behaves as a process."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

LINKDB = [sys.executable, "-m", "linkdb"]


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """The temporary folder of child processes."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def test_link_writes_links_csv_and_a_summary_on_standard_error(files, cli):
    result = cli("link", *files)
    assert (result.status, result.out, len(Path("links.csv").read_text().splitlines())) == (0, "", 31)
    assert all(
        words in result.err
        for words in ("id column id", "dob (date, one typing error)", "every pair", "false links", "links.csv")
    )


def test_json_goes_to_standard_output(files, cli):
    summary = json.loads(cli("link", *files, "--json").out)
    assert (summary["links"], summary["search_exact"]) == (30, True)
    assert 0 <= summary["expected_false"] + summary["expected_missed"] < 1


def test_the_first_file_stays_on_the_left(people, write_csv, cli):
    out = cli("link", write_csv("z.csv", people.left), write_csv("a.csv", people.right), "-o", "-").out
    assert [tuple(line.split(",")[:2]) for line in out.splitlines()[1:]] == people.truth


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("link a.csv nope.csv", "nope.csv: no such file"),
        ("link . b.csv", "Give files that have the same columns"),
        ("link a.csv empty.csv", "empty.csv has no records"),
        ("link a.csv other.csv", "share no column"),
        ("link a.csv b.csv --fields dob,nope", "a.csv has no column nope. Its columns are id, dob"),
        ("link a.csv b.csv --fields ,", "list of fields is empty"),
        ("link a.csv b.csv --id nope", "a.csv has no column nope"),
        ("link a.csv b.csv --spec nope.toml", "nope.toml: No such file"),
        ("link a.csv b.csv --model b.csv", "b.csv is not a linkdb model"),
        ("link a.csv b.csv --memory lots", "memory limit cannot be lots"),
        ("link a.csv b.csv --memory 100KB", "Raise --memory"),
        ("link a.csv b.csv --threads 0", "threads cannot be 0"),
        ("link a.csv b.csv -o l.csv -o l.xls", "l.xls: this output must end in"),
        ("link a.csv b.csv -o nope/l.csv", "does not exist"),
        ("link a.csv b.csv -o - --json", "both print"),
        ("explain nope.duckdb 1", "nope.duckdb: no such file"),
        ("explain a.csv 1", "cannot be opened as a linkdb run"),
    ],
)
def test_a_faulty_call_gets_one_message_and_no_output(files, refused, command, message):
    Path("empty.csv").write_text("id,dob\n")
    Path("other.csv").write_text("id,height\n1,180\n")
    assert message in refused(*command.split())


def test_an_unknown_option_exits_2_and_help_0(cli):
    assert (cli("link", "a.csv", "b.csv", "--nope").status, cli("link", "--help").status) == (2, 0)


def test_a_closed_pipe_is_no_error_and_nothing_temporary_is_left(files, scratch):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*LINKDB, "link", *files, "-o", "-"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, "Error" in done.stderr, list(scratch.iterdir())) == (0, False, [])


def test_printed_links_are_utf8_in_any_locale(people, files, write_csv, monkeypatch):
    write_csv("a.csv", [row | {"id": "ł" + row["id"]} for row in people.left])
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "ł1,101".encode() in subprocess.check_output([*LINKDB, "link", *files, "-o", "-"])


SLOW_FIT = """
import threading, linkdb.api.learning, linkdb.cli
def fit(engine, *rest):
    threading.Timer(0.2, lambda: print(flush=True)).start()
    engine.execute("select sum(hash(range)) from range(100000000000)")
linkdb.api.learning.fit = fit
linkdb.cli.main()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_query_exits_130_and_leaves_nothing(files, scratch, number):
    with subprocess.Popen(
        [sys.executable, "-c", SLOW_FIT, "link", *files, "--threads", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        try:
            process.stdout.readline()
            process.send_signal(number)
            _, err = process.communicate(timeout=20)
        finally:
            process.kill()
    assert (process.returncode, err.strip()) == (130, "Interrupted.")
    assert (list(scratch.iterdir()), sorted(path.name for path in Path().iterdir())) == ([], sorted(files))
