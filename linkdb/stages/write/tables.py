"""The run's public tables. Most are views, computed when they are read."""

from collections.abc import Iterable, Iterator

import msgspec

from linkdb.engines import Builder, Engine, Table
from linkdb.model.model import Model
from linkdb.model.plans import SearchPlan
from linkdb.model.spec import KEY, Spec
from linkdb.model.summary import Summary
from linkdb.stages.cluster import Clustering
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.read import InputTable
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.write.weights import weight_rows

FORMAT = 3
TABLES = (
    "linkdb_run",
    "left_rows",
    "right_rows",
    "links",
    "clusters",
    "linked",
    "candidates",
    "unlinked",
    "decisions",
    "weights",
)
INDEX_TABLES = ("people", "changes", "linkdb_index", "linkdb_index_state")
"""Those of a saved run of `dedupe` too, since format 3."""
RECORD_TABLES = ("linkdb_left", "linkdb_right", "linkdb_profiles")
"""And those of a saved run of `link`, from which `why` weighs any pair."""
DESCRIPTIONS = ("linkdb_run", "weights")
"""These are made from Python's values, so they need no cluster."""


def publish(engine: Engine, scorer: Scorer, spec: Spec, outcome: Outcome, summary: Summary) -> None:
    data, model = scorer.data, scorer.model
    links = link_table(engine, data, outcome.links, spec)
    if isinstance(outcome, Clustering):
        clusters = engine.view(
            "stages/cluster/clusters", data=data, members=outcome.members, is_stacked=data.ids.left == KEY
        )
    elif data.people:
        clusters = engine.view("stages/people/clusters", data=data)
    else:
        clusters = engine.view("stages/cluster/no_clusters", links=links)
    columns = list(side_by_side([data.left, data.right], list(engine.types(links))))
    tables = {
        "left_rows": data.left.table,
        "right_rows": data.right.table,
        "links": links,
        "clusters": clusters,
        "linked": engine.view("stages/write/linked", data=data, links=links, columns=columns),
        "candidates": engine.view(
            "stages/write/candidates", scorer=scorer, pairs=outcome.candidates, links=outcome.links
        ),
        "unlinked": outcome.unlinked,
        "decisions": engine.view("stages/write/decisions", data=data, decisions=outcome.decisions),
    }
    for table_name, table in tables.items():
        engine.publish(table_name, table)

    publish_description(engine.files, spec, model, summary, outcome.plans)
    engine.files.publish("weights", engine.files.table("stages/write/weights", rows=list(weight_rows(engine, scorer))))


def publish_description(
    engine: Builder, spec: Spec, model: Model, summary: Summary, plans: tuple[SearchPlan, ...]
) -> None:
    stored = {"spec": spec, "model": model, "summary": summary, "plans": plans}
    texts = {key: msgspec.json.encode(value).decode() for key, value in stored.items()}
    engine.publish("linkdb_run", engine.table("stages/write/linkdb_run", format=FORMAT, **texts))


def link_table(engine: Builder, data: PreparedTables, links: Table, spec: Spec) -> Table:
    """The links as users see them. Those of `dedupe` may be very many, and are seldom read."""
    make = engine.view if data.is_one_table else engine.table
    return make("stages/write/links", data=data, links=links, ranked=bool(spec.rules))


def side_by_side(tables: Iterable[InputTable], link_columns: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each column's side, name, and name in `linked`, where it takes its side as a suffix if the name is taken."""
    taken = set(link_columns)
    for table in tables:
        for column in table.types:
            alias = column
            while alias.casefold() in taken:
                alias += f"_{table.side}"
            taken.add(alias.casefold())
            yield table.side, column, alias
