"""Every command works on a machine that is not like the developer's, or says what is wrong with the machine."""

import io
import os
import resource
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import linkdb
from linkdb.cli import main
from linkdb.cli.group import commands

CALLS = [
    "synth census Łódź --scale 0.01",
    "profile a.csv b.csv -o spec.toml",
    "link a.csv b.csv -o łinks.csv -o links.parquet -o links.xlsx",
    "dedupe a.csv b.csv",
    "update index.duckdb b.csv",
    "find index.duckdb b.csv -o Łódź.csv",
    "explain run.duckdb 17",
    "explain run.duckdb 17 --json",
    "validate run.duckdb --reference truth.csv --name Łódź",
    "bias run.duckdb",
    "compare run.duckdb run.duckdb -o Łódź.csv",
    "analyse run.duckdb --formula 'death_2y ~ age + sex' --compare Łódź=truth.csv --imputations 2 --unlinked missing",
    "simulate run.duckdb --simulations 20",
    "blocks run.duckdb sex --simulations 20",
    "review run.duckdb",
    "report run.duckdb",
    "sql run.duckdb --left Łódź --right b",
]
KEEPING = [
    "validate run.duckdb --reference truth.csv -o report.html",
    "validate run.duckdb --reference run.duckdb",
    "bias run.duckdb",
    "analyse run.duckdb --formula 'age ~ sex' --compare same=run.duckdb",
    "simulate run.duckdb --simulations 20 -o relinks.csv",
    "blocks run.duckdb sex --simulations 20",
]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    linkdb.link(*linkdb.synth("cohort", folder, scale=0.02)[:2]).save(folder / "run.duckdb")
    linkdb.dedupe(folder / "b.csv", fields="lsoa,surgery_date,age").save(folder / "index.duckdb")
    return folder


@pytest.fixture
def cohort(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "cohort"))


def with_room(size, scratch, *arguments):
    """Run a command that can write no file past this size, as on a disk that fills."""
    return subprocess.run(
        [sys.executable, "-B", "-m", "linkdb", *arguments],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        capture_output=True,
        text=True,
    )


def test_the_calls_cover_every_command_but_the_demo():
    assert {call.split()[0] for call in CALLS} == commands.commands.keys() - {"demo"}


@pytest.mark.parametrize("call", CALLS)
def test_every_command_prints_whatever_the_code_page(cohort, cli, monkeypatch, call):
    printed = io.BytesIO()
    stream = io.TextIOWrapper(printed, "cp1252", write_through=True)
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", stream)
        main(shlex.split(call))
    text = printed.getvalue().decode("utf-8")
    assert not stop.value.code and text
    assert ("Łódź" in text) == ("Łódź" in call)


@pytest.mark.skipif(sys.platform != "linux", reason="lists the open files in /proc")
@pytest.mark.parametrize("call", KEEPING)
def test_a_run_is_closed_while_it_is_replaced(cohort, cli, monkeypatch, call):
    replace, replaced = os.replace, []

    def as_on_windows(source, target):
        if {Path(source), Path(target)} & {handle.resolve() for handle in Path("/proc/self/fd").iterdir()}:
            raise PermissionError(13, "Access is denied")
        replaced.append(Path(target).name)
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    result = cli(*shlex.split(call))
    assert result.status == 0, result.err
    assert "run.duckdb" in replaced


def test_a_run_that_cannot_be_replaced_stays_usable(cohort, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Access is denied")

    run = linkdb.open_run("run.duckdb")
    links = run.links
    before = links.fetchall()
    with monkeypatch.context() as patch, pytest.raises(linkdb.InputError, match="Access is denied"):
        patch.setattr(os, "replace", refuse)
        linkdb.bias(run)
    assert not run.findings.bias
    linkdb.bias(run)
    assert links.fetchall() == before and linkdb.open_run("run.duckdb").findings.bias


@pytest.mark.parametrize("chosen", ["absent", "a.csv"])
def test_no_other_folder_is_taken_for_a_temporary_one_that_cannot_be_written(files, refused, monkeypatch, chosen):
    run = linkdb.link(*files)
    monkeypatch.setenv("TMPDIR", chosen)
    assert f"The temporary folder {chosen} cannot be written" in refused("link", *files)
    with pytest.raises(linkdb.InputError, match="Set TMPDIR"):
        run.save("-")


@pytest.mark.parametrize(
    ("room", "left", "options"),
    [(0, "a.csv", ""), (20_000, "wide.csv", "--encoding utf-16,utf-8"), (20_000, "long.csv", "--memory 40MB")],
    ids=["at the start", "for the copy of an input", "for a spill"],
)
def test_a_full_temporary_folder_is_named(cohort, tmp_path, room, left, options):
    header, *rows = Path("a.csv").read_text().splitlines(keepends=True)
    Path("wide.csv").write_text(header + "".join(rows * 10), "utf-16")
    if left == "long.csv":
        Path(left).write_text(header + "".join(rows * 3000))
    (scratch := tmp_path / "scratch").mkdir()
    done = with_room(room, scratch, "link", left, "b.csv", "--threads", "1", *options.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert f"The temporary folder {scratch} has no room" in done.stderr
    assert not list(scratch.iterdir()) and not Path("links.csv").exists()


@pytest.mark.parametrize("call", ["report run.duckdb", "bias run.duckdb", "review run.duckdb", "explain run.duckdb 17"])
def test_a_run_that_is_cut_short_or_damaged_is_named(cohort, refused, call):
    whole = Path("run.duckdb").read_bytes()
    header, block = 3 * 4096, 256 * 1024
    cut = [whole[: len(whole) * tenths // 10] for tenths in (0, 1, 5, 8, 9)]
    damaged = [whole[:at] + b"spoilt" + whole[at + 6 :] for at in range(header + 100, len(whole), block)]
    for contents in (*cut, whole[:-1], *damaged):
        Path("run.duckdb").write_bytes(contents)
        assert refused(*call.split()).startswith("Error: run.duckdb cannot be opened")
