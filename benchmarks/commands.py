"""Time every command as a whole process, and its Python call, on the cohort at several sizes and in two odd shapes.

usage: commands.py [SHAPE...]     (0.1, 1, 10, wide or skewed; all by default)
"""

import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from race import run

import linkdb

LINKDB = Path(sys.executable).with_name("linkdb")
A, B, RUN = "a.parquet", "b.parquet", "run.duckdb"
COMMANDS = {
    "profile": (f"profile {A} {B}", lambda: linkdb.profile(A, B)),
    "link": (f"link {A} {B} -o {RUN}", lambda: linkdb.link(A, B).save(RUN)),
    "link --model": (f"link {A} {B} --model {RUN}", lambda: linkdb.link(A, B, model=RUN)),
    "link --method blake": (f"link {A} {B} --method blake", lambda: linkdb.link(A, B, method="blake")),
    "explain": (f"explain {RUN} 17", lambda: linkdb.explain(RUN, 17)),
    "validate": (f"validate {RUN} --reference truth.parquet", lambda: linkdb.validate(RUN, reference="truth.parquet")),
    "simulate": (f"simulate {RUN} --block trust", lambda: linkdb.simulate(RUN, block="trust")),
    "analyse": (f"analyse {RUN} --formula death_2y~age+C(stage)", lambda: linkdb.analyse(RUN, "death_2y~age+C(stage)")),
    "review": (f"review {RUN} -o review.html", lambda: linkdb.review(RUN, "review.html")),
    "sql": (f"sql {RUN} --left a --right b", lambda: linkdb.sql(RUN, left="a", right="b")),
    "report": (f"report {RUN}", lambda: linkdb.report(RUN)),
}
MACROS = ("links_at(20)", "candidates_of(17)", "why(17, (select min(right_id) from candidates_of(17)))")

# Each is computed on a record's `person`, so that partners mostly agree.
WIDE = ", ".join(
    f"hash(case when hash(id, {k}) % 20 = 0 then -id else person end, {k}) % {2 + k**2 % 30} as extra{k}"
    for k in range(48)
)
SKEWED = ", ".join(
    f"case when hash(person) % 2 = 0 then first({column}) over (order by person) else {column} end as {column}"
    for column in ("lsoa", "trust", "alliance", "surgeon")
)
RESHAPED = {"wide": f"* exclude (person), {WIDE}", "skewed": f"* exclude (person) replace ({SKEWED})"}
"""60 fields; and half of the records in one area, with one surgeon."""


def generate(shape):
    linkdb.synth("cohort", ".", scale=1 if shape in RESHAPED else float(shape), seed=7, format="parquet")
    if shape in RESHAPED:
        left = f"select a.*, coalesce(b_id, id) as person from '{A}' as a left join 'truth.parquet' on a_id = id"
        both = duckdb.sql(f"select *, '{A}' as file from ({left}) union all by name select *, id as person from '{B}'")
        reshaped = both.select(RESHAPED[shape]).to_arrow_table()
        for path in (A, B):
            own = duckdb.read_parquet(path).columns + [name for name in reshaped.column_names if "extra" in name]
            duckdb.from_arrow(reshaped).filter(f"coalesce(file, '{B}') = '{path}'").select(*own).write_parquet(path)


def seconds(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def times(shape):
    generate(shape)
    yield "--help", f"{run(LINKDB, '--help')[1]:.1f}"
    for name, (command, call) in COMMANDS.items():
        yield name, f"{run(LINKDB, *command.split())[1]:.1f}, {seconds(call):.1f}"
    with duckdb.connect(RUN, read_only=True) as client:
        for macro in MACROS:
            yield (
                macro.partition("(")[0],
                f"{seconds(lambda call=macro: client.execute(f'from {call}').fetchall()):.2f}",
            )


def main(shapes):
    columns = []
    for shape in shapes:
        with TemporaryDirectory() as folder, chdir(folder):
            columns.append(dict(times(shape)))
    print(f"| Command | {' | '.join(shapes)} |\n|---|{'---|' * len(shapes)}")
    for name in columns[0]:
        print(f"| `{name}` | {' | '.join(column[name] for column in columns)} |")


if __name__ == "__main__":
    main(sys.argv[1:] or ["0.1", "1", "10", *RESHAPED])
