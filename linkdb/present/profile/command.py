"""The command `profile`."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from linkdb.engines import DuckDB
from linkdb.model.spec import Spec, load_spec
from linkdb.present.profile.survey import Survey
from linkdb.progress import show_progress
from linkdb.stages.blake import qualities
from linkdb.stages.cluster import prepare_duplicates
from linkdb.stages.fit.parents import learn_parents
from linkdb.stages.pair import Paired, pair_tables
from linkdb.stages.prepare import prepare
from linkdb.stages.prepare.pairing import check_dropped
from linkdb.stages.read import Source, read, read_both
from linkdb.stages.write import input_files


def profile(
    left: Source,
    right: Source | None = None,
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

    With one table, the pairs are those of `dedupe`.

    >>> linkdb.profile("a.csv", "b.csv", fields="age,sex").save("spec.toml", "profile.html")
    >>> "[fields.age]" in Path("spec.toml").read_text()
    True
    """
    loaded = load_spec(spec, fields, id=id)
    engine = DuckDB(memory, threads)
    with show_progress(progress, engine.connection.query_progress) as stage:
        stage("Reading")
        tables = (read(engine, left, "left", encoding),) if right is None else read_both(engine, left, right, encoding)
        check_dropped(tables, loaded)
        with engine.working():
            stage("Profiling the fields")
            if len(tables) == 1:
                paired = Paired(loaded)
                data = prepare_duplicates(engine, tables[0], loaded, None).data
            else:
                paired = pair_tables(engine, *tables, loaded)
                data = paired.start.data if paired.start else prepare(engine, *tables, paired.spec)
            with_parents = learn_parents(engine, data, loaded.seed)[0]
            table = qualities(engine, data)
    engine.connection.close()
    return Survey(
        data, dataclasses.replace(paired, start=None, rough=None), with_parents, table, input_files(left, right, spec)
    )
