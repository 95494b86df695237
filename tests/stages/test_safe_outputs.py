"""Outputs are whole, keep ids exactly, and replace nothing of the user's."""

import csv
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import openpyxl
import pyarrow.parquet as pq
import pytest

import linkdb
from linkdb.stages.write import workbook

COMMAND = [sys.executable, "-m", "linkdb", "link", "a.csv", "b.csv"]
TEXT_IDS = ["007", "12345678901234567891", "1.10", "a,b", 'a"b', "a\nb", " a ", "NA", "=1+1", "山田", "<r>&</r>"]


def ids_in_every_output(run):
    run.save("l.csv", "l.parquet", "l.xlsx", "l.duckdb")
    with Path("l.csv").open(encoding="utf-8", newline="") as file:
        yield [row["left_id"] for row in csv.DictReader(file)]
    yield [str(id) for id in pq.read_table("l.parquet")["left_id"].to_pylist()]
    cells = [row[0] for row in openpyxl.load_workbook("l.xlsx").active.iter_rows(min_row=2)]
    assert {cell.data_type for cell in cells} == {"s"}
    yield [cell.value for cell in cells]
    yield [str(row[0]) for row in linkdb.open_run("l.duckdb").links.fetchall()]


def test_text_ids_survive_in_every_output(people, write_csv):
    for row, id in zip(people.left, TEXT_IDS, strict=False):
        row["id"] = id
    run = linkdb.link(write_csv("a.csv", people.left), write_csv("b.csv", people.right))
    for _ in ("written", "replaced"):
        for ids in ids_in_every_output(run):
            assert sorted(ids) == sorted(row["id"] for row in people.left[:30])


@pytest.mark.parametrize(("sql", "start"), [("id::hugeint + 100000000000000000000", 10**20), ("id + 0.5::double", 0.5)])
def test_numeric_ids_survive_in_every_output(files, sql, start):
    run = linkdb.link(duckdb.sql(f"select * replace ({sql} as id) from 'a.csv'"), "b.csv", id="id")
    for ids in ids_in_every_output(run):
        assert set(ids) == {str(start + n) for n in range(1, 31)}


def test_a_workbook_needs_its_extra_and_a_sheet_with_room(files, refused, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 29)
    assert "Write .csv or .parquet" in refused("link", *files, "-o", "l.xlsx")
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    assert "pip install 'linkdb[excel]'" in refused("link", "absent.csv", "b.csv", "-o", "l.xlsx")


def test_a_table_of_the_users_is_never_replaced(files, refused):
    Path("mine.csv").write_text("left_id,right_id,weight,probability,pass,checked\n1,2,3,1,1,yes\n")
    duckdb.sql("from 'a.csv'").write_parquet("mine.parquet")
    openpyxl.Workbook().save("mine.xlsx")
    for name in ("mine.csv", "mine.parquet", "mine.xlsx"):
        assert "linkdb did not make" in refused("link", *files, "-o", name)
    Path("alias.csv").symlink_to("l.parquet")
    assert "twice" in refused("link", *files, "-o", "l.parquet", "-o", "alias.csv")


def test_a_run_with_anything_of_the_users_is_never_replaced(files, refused, plain_run):
    things = ["view v as select 1", "macro m() as 1", "macro t() as table select 1", "schema s", "sequence q"]
    for thing in (*things, "type e as enum ('a')", "index i on links (left_id)"):
        plain_run.save("run.duckdb")
        with duckdb.connect("run.duckdb") as database:
            database.execute(f"create {thing}")
        assert "linkdb did not make" in refused("link", *files, "-o", "run.duckdb")
        Path("run.duckdb").unlink()


def test_a_run_that_is_open_elsewhere_and_its_log_are_safe(files, refused, plain_run):
    plain_run.save("run.duckdb")
    script = "import duckdb; c = duckdb.connect('run.duckdb'); c.sql('create table mine as select 7'); print(); input()"
    with subprocess.Popen([sys.executable, "-uc", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert "is in use" in refused("link", *files, "-o", "run.duckdb")
        other.kill()
    log = Path("run.duckdb.wal").read_bytes()
    assert "linkdb did not make" in refused("link", *files, "-o", "run.duckdb")
    linkdb.bias("run.duckdb")
    with duckdb.connect("run.duckdb") as database:
        assert database.sql("from mine").fetchall() == [(7,)]
    Path("new.duckdb.wal").write_bytes(log)
    plain_run.save("new.duckdb")
    assert not list(Path().glob("*.wal"))


def test_a_full_disk_leaves_the_earlier_files(files, plain_run):
    names = ["l.csv", "l.parquet", "l.xlsx", "l.duckdb"]
    plain_run.save(*names)
    before, limits = {path: path.read_bytes() for path in Path().iterdir()}, resource.getrlimit(resource.RLIMIT_FSIZE)
    for name, room in [*((name, 200) for name in names), ("l.xlsx", 5000), ("l.duckdb", 100_000)]:
        with pytest.raises(linkdb.InputError, match=f"{name} cannot be written"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                plain_run.save(name)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
    plain_run.save(*names)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_writing_leaves_the_earlier_file_and_nothing_that_others_can_read(files, tmp_path, stop):
    Path("links.csv").write_text("old")
    script = (
        "import os, signal, linkdb.cli; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"os.fsync = lambda _: signal.raise_signal({stop.value}); linkdb.cli.main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "link", *files], env=os.environ | {"TMPDIR": str(tmp_path)})
    left = [path.stat().st_mode & 0o777 for path in Path().glob("*linkdb-*")]
    assert (done.returncode, left) == ((-9, [0o700, 0o700]) if stop == signal.SIGKILL else (130, []))
    assert Path("links.csv").read_text() == "old"


def test_json_into_a_closed_pipe_is_no_error(files):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "--json"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 0 and "Error" not in done.stderr
