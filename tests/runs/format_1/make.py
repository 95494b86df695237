"""Makes runs.tar.xz from the specs beside it. Run it with linkdb 0.1.0, whose stored work is the point."""

import contextlib
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import linkdb

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[2] / "benchmarks"))
from world import World  # noqa: E402


def keep(name, run):
    run.save(f"{name}.duckdb", f"{name}.json", f"{name}.csv")
    return f"{name}.duckdb"


def links():
    linkdb.synth("cohort", ".", scale=0.03)
    first = linkdb.link("a.csv", "b.csv").links.df().head(2)[["left_id", "right_id"]]
    first.assign(decision=["match", "non-match"]).to_csv("decisions.csv", index=False)
    for name, options in {"link": {"decisions": "decisions.csv"}, "blake": {}}.items():
        run = keep(name, linkdb.link("a.csv", "b.csv", spec=f"{name}.toml", **options))
        linkdb.validate(run, reference="truth.csv", outcomes="death_90d,length_of_stay")
        linkdb.bias(run, outcomes="age")
        linkdb.analyse(run, "death_2y ~ age + sex", compare=["truth.csv"])
        linkdb.simulate(run, block="alliance", simulations=40, labels="truth.csv")
        linkdb.blocks(run, keys=["alliance", "sex"], simulations=40)
    keep("plain", linkdb.link("a.csv", "b.csv"))


def clusters():
    world = World(7)
    people = world.people(300)
    register = world.table(enumerate(map(world.written, people)))
    (visits,) = world.repeated(people[:120], 0.4, world.written)
    for name, table in {"register": register, "visits": visits}.items():
        table.drop(columns="person").to_csv(f"{name}.csv", index=False)
    visits[["id", "person"]].to_csv("people.csv", index=False)
    keep("dedupe", linkdb.dedupe("register.csv", "visits.csv", spec="dedupe.toml"))
    linkdb.validate(keep("single", linkdb.dedupe("visits.csv")), reference="people.csv")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for spec in HERE.glob("*.toml"):
        shutil.copy(spec, ".")
    links()
    clusters()
    with tarfile.open(HERE / "runs.tar.xz", "w:xz") as archive:
        for path in sorted(Path().iterdir()):
            archive.add(path, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))
