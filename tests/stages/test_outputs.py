"""What is written, and what is never overwritten."""

import csv
import gc
import json
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

import linkdb
from linkdb.model.model import Model

COLUMNS = ["left_id", "right_id", "weight", "probability", "pass"]


def test_every_kind_of_output_holds_the_links(people, files, cli):
    names = ["l.csv", "it's.PARQUET", "run.duckdb", "model.json"]
    result = cli("link", *files, "-o", "-", *(word for name in names for word in ("-o", name)))
    assert {path.name for path in Path().iterdir()} == {*files, *names}
    assert result.out == Path("l.csv").read_text()
    header, *rows = csv.reader(result.out.splitlines())
    assert (header, [tuple(row[:2]) for row in rows]) == (COLUMNS, people.truth)
    assert [(row["left_id"], row["right_id"]) for row in pq.read_table(names[1]).to_pylist()] == people.truth

    model = Path("model.json").read_text()
    assert not any(row["code"] in model or row["dob"] in model for row in people.left)
    assert cli("link", *files, "--model", "model.json", "-o", "-").out == result.out


def test_ids_come_back_exactly(people, write_csv, cli):
    ids = ["007", "7", "7.0", 'say "hi"', "O'Neil, P", " padded ", "-3", "NULL", "é", "9" * 45, "1e3", "two\nlines"]
    for row, id in zip(people.left, ids, strict=False):
        row["id"] = id
    cli("link", write_csv("a.csv", people.left), write_csv("b.csv", people.right), "-o", "l.csv", "-o", "r.duckdb")
    with Path("l.csv").open(encoding="utf-8", newline="") as file:
        found = {row["right_id"]: row["left_id"] for row in csv.DictReader(file)}
    assert [found[str(101 + n)] for n in range(len(ids))] == ids
    assert json.loads(cli("explain", "r.duckdb", "-3", "--json").out)["right_id"] == "107"


def test_a_saved_run_needs_only_duckdb_and_opens_again(people, files):
    live = linkdb.link(*files)
    live.save("run.duckdb")
    for file in files:
        Path(file).unlink()
    with duckdb.connect("run.duckdb", read_only=True) as plain:
        assert plain.sql("select left_id, right_id from linked where code = code_right").fetchall() == people.truth
        assert plain.sql("select left_id from unlinked").fetchall() == [(str(n),) for n in range(31, 36)]
        error = "max(abs(weight - dob_weight - area_weight - code_weight - sex_weight))"
        assert plain.sql(f"select {error} from candidates").fetchall()[0][0] < 1e-9
        assert plain.sql("select count(distinct field) from weights").fetchall() == [(4,)]
        assert plain.sql("select format_version from linkdb_run").fetchall() == [(3,)]
    saved = linkdb.open_run("run.duckdb")
    assert (saved.summary, saved.spec, saved.model) == (live.summary, live.spec, live.model)
    assert saved.links.fetchall() == live.links.fetchall()
    with pytest.raises(linkdb.InputError, match="is an input"):
        saved.save("run.duckdb")


def test_relations_outlive_their_run(files):
    links = linkdb.link(*files).links
    gc.collect()
    assert (list(links.df()), len(links.df())) == (COLUMNS, 30)


def test_no_output_replaces_an_input_a_spec_or_an_applied_model(files, refused, plain_run):
    plain_run.save("model.json")
    Path("spec.toml").write_text("seed = 1")
    Path("alias.csv").symlink_to("b.csv")
    Path("spec.csv").symlink_to("spec.toml")
    options = {"model": "model.json", "spec": "spec.toml"}
    run = linkdb.link(*files, **options)
    for output in ("a.csv", "./b.csv", "alias.csv", "spec.csv", "model.json"):
        assert "is an input" in refused("link", *files, "--model", "model.json", "--spec", "spec.toml", "-o", output)
        with pytest.raises(linkdb.InputError, match="is an input"):
            run.save(output)


def test_a_database_is_replaced_only_if_it_is_just_a_run(files, refused, plain_run):
    plain_run.save("run.duckdb")
    plain_run.save("run.duckdb")
    for name in ("run.duckdb", "mine.duckdb"):
        with duckdb.connect(name) as database:
            database.execute("create table notes as select 1")
        assert "linkdb did not make" in refused("link", *files, "-o", name)


def test_a_failed_write_leaves_every_old_file(files, monkeypatch, plain_run):
    def full_disk(self):
        raise OSError(28, "No space left on device")

    for name in ("l.csv", "m.json"):
        Path(name).write_text("old")
    monkeypatch.setattr(Model, "to_json", full_disk)
    with pytest.raises(linkdb.InputError, match=r"m\.json cannot be written: No space"):
        plain_run.save("l.csv", "m.json")
    assert {p.name: p.read_text() for p in Path().iterdir() if p.name not in files} == {"l.csv": "old", "m.json": "old"}
