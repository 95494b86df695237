"""The command `profile`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from linkdb.engines import DuckDB
from linkdb.model.spec import Spec, load_spec
from linkdb.present.profile.survey import Survey
from linkdb.progress import show_progress
from linkdb.stages.blake import qualities
from linkdb.stages.fit.parents import learn_parents
from linkdb.stages.prepare import prepare
from linkdb.stages.read import Source, read_both
from linkdb.stages.write import input_files


def profile(
    left: Source,
    right: Source,
    *,
    id: str | Mapping[str, str] | None = None,
    fields: str | Sequence[str] | None = None,
    spec: str | Path | Mapping[str, Any] | Spec | None = None,
    memory: str | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Survey:
    """Each field's quality, whether Blake's method would select it, and the fields that it depends on.

    >>> linkdb.profile("a.csv", "b.csv", fields="age,sex").save("spec.toml", "profile.html")
    >>> "[fields.age]" in Path("spec.toml").read_text()
    True
    """
    loaded = load_spec(spec, fields, id=id)
    engine = DuckDB(memory, threads)
    with show_progress(progress, engine.connection.query_progress) as stage:
        stage("Reading")
        tables = read_both(engine, left, right, encoding)
        with engine.working():
            stage("Profiling the fields")
            data = prepare(engine, *tables, loaded)
            with_parents = learn_parents(engine, data, loaded.seed)[0]
            table = qualities(engine, data)
    engine.connection.close()
    return Survey(data, loaded, with_parents, table, input_files(left, right, spec))
