"""A table lasts as long as its handle, in an engine and in a script."""

import gc

import duckdb
import numpy as np

import linkdb
from linkdb.engines import DuckDB
from linkdb.engines.script import Script
from linkdb.stages.write import TABLES

COPY = "stages/read/stored"


def held(engine):
    """Asking is a statement, before which the engine drops what is no longer in use."""
    return {name for (name,) in engine.execute("select table_name from information_schema.tables")}


def test_a_table_is_dropped_once_its_handle_goes_out_of_scope():
    engine = DuckDB()
    first = engine.put(n=np.arange(3))
    second = engine.table(COPY, query=f"from {first} where n > 0", width=1)
    assert held(engine) == {first.name, second.name} and (first.size, second.size) == (3, 2)
    del first
    assert held(engine) == {second.name}


def test_a_view_keeps_what_it_reads_and_a_published_table_stays():
    engine = DuckDB()
    view = engine.view("stages/read/rows", stored=engine.put(c0=np.arange(3)), columns=["n"])
    assert view.size == 3 and len(held(engine)) == 2
    engine.publish("numbers", view)
    del view
    assert engine.execute("select sum(n) from numbers") == [(3,)]
    engine.publish("numbers", engine.put(n=np.arange(5)))
    assert len(held(engine)) == 2


def test_a_run_keeps_no_work_tables_and_its_commands_leave_none(files, people, write_csv):
    gc.disable()  # or a table that only a reference cycle holds could go unnoticed
    try:
        run = linkdb.link(*files)
        kinds = {name.rstrip("0123456789_") for name in held(run.engine)} - set(TABLES)
        inputs, records = (
            {"stored", "rows"},
            {"records", "ids", "vocabulary", "left_weights", "with_texts", "with_near"},
        )
        assert kinds <= inputs | records | {"typos", "reasons", "no_decisions", "no_clusters"}
        truth = write_csv("truth.csv", [{"left_id": left, "right_id": right} for left, right in people.truth])
        counts = []
        for _ in range(2):
            linkdb.validate(run, reference=truth)
            linkdb.review(run)
            counts.append(len(held(run.engine)))
        assert counts[0] == counts[1]
    finally:
        gc.enable()


def test_a_script_drops_each_table_after_its_last_use():
    script = Script()
    first = script.table(COPY, query="from range(3)", width=1)
    second = script.table(COPY, query=f"from {first}", width=1)
    names = first.name, second.name
    del first
    result = script.results["links"] = script.table(COPY, query=f"from {second}", width=1)
    statements = script.finish()
    assert [statement.last_uses for statement in statements] == [(), names[:1], names[1:]]
    connection = duckdb.connect()
    for statement in statements:
        connection.execute(f"create table {statement.table} as {statement.query}")
    assert connection.execute(f"select count(*) from {result}").fetchall() == [(3,)]
