"""`update` and `find` beside a whole `dedupe`: python benchmarks/person_index.py TABLE [--batches]

TABLE is a Parquet file with the column `id`. With `truth.parquet` (id, entity) beside it, --batches counts errors.
With --stale too, the last two batches may not refit.
"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import linkdb

BATCHES, FINDS = 12, 21


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def part(table, condition, path):
    duckdb.read_parquet(str(table)).filter(condition).to_parquet(str(path))
    return path


def times(table, folder):
    old, new = (part(table, f"hash(id) % 100 {sign} 0", folder / f"{ord(sign)}.parquet") for sign in ">=")
    run = folder / "run.duckdb"
    whole = seconds(lambda: linkdb.dedupe(old).save(run))
    update = seconds(lambda: linkdb.update(run, new))
    opened, asked = linkdb.open_run(run), duckdb.read_parquet(str(new)).select("* exclude (id)").limit(FINDS).df()
    find = statistics.median(seconds(lambda row=row: opened.find(row)) for row in asked.to_dict("records"))
    print(f"dedupe {whole:.1f} s, adding 1% {update:.1f} s ({update / whole:.3f} of that), one find {find:.3f} s")


def errors(run, truth):
    result = linkdb.validate(run, reference=truth)
    expected = run.summary.expected_false + run.summary.expected_missed
    return f"{result.false_pairs + result.missed_pairs} errors, {expected:.0f} expected"


def in_batches(table, folder):
    first, *others = (part(table, f"hash(id) % {BATCHES} = {n}", folder / f"{n}.parquet") for n in range(BATCHES))
    linkdb.dedupe(first).save(run := folder / "run.duckdb")
    for number, batch in enumerate(others, 2):
        is_spared = "--stale" in sys.argv and number > BATCHES - 2
        if linkdb.update(run, batch, refit=False if is_spared else None).refitted:
            print(f"Batch {number} refitted")
    truth = table.with_name("truth.parquet")
    print(f"At once: {errors(linkdb.dedupe(table), truth)}. In batches: {errors(linkdb.open_run(run), truth)}.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        (in_batches if "--batches" in sys.argv else times)(Path(sys.argv[1]), Path(scratch))
